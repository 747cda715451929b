/* An array of shots, each a matrix of channels and samples, as one table with a column per channel.
 */
#include "io/adapters/adapters.h"

#include "core/shape.h"
#include "core/types.h"

typedef struct joined_shots {
    retino_source base; /* owns the array */
    const char *shot;
    int64_t samples;                       /* of a shot */
    int64_t sample_stride, channel_stride; /* in bytes */
} joined_shots;

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    joined_shots *self = (joined_shots *)source;
    int64_t first = source->position % self->samples,
            rows = RT_MIN(most_rows, self->samples - first);
    if (first == 0) {
        RT_CHECK(rt_source_next(context, source->owned, 1, block));
        if (block->rows == 0)
            return RETINO_OK;
        self->shot = block->data;
    }
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, rows, 1, rt_source_row_bytes(source)));
    rt_copy_strided(self->shot + first * self->sample_stride, rows, source->columns,
                    self->sample_stride, self->channel_stride, retino_type_size(source->type),
                    source->buffer.data);
    *block = (rt_block){source->buffer.data, rows};
    return RETINO_OK;
}

retino_status rt_join_shots(retino_context *context, retino_source *array, int64_t channel_axis,
                            retino_source **source) {
    static const rt_source_kind kind = {read_rows, rt_rewind_owned};
    if (array->row_shape.axes != 2) {
        retino_status status = RT_FAIL(context, RETINO_BAD_OPTION,
                                       "--channel-axis needs an array of 3 axes, and %s has %d",
                                       array->name, (int)array->row_shape.axes + 1);
        return rt_source_deliver(status, array, source);
    }
    if (channel_axis == 0)
        return rt_transpose(context, array, source);
    joined_shots *self = rt_source_new(context, &kind, sizeof *self, array->name);
    if (!self)
        return rt_source_deliver(RETINO_NO_MEMORY, array, source);
    int64_t size = (int64_t)retino_type_size(array->type),
            strides[] = {size * array->row_shape.extent[1], size};
    retino_shape row_shape = rt_shape_1d(array->row_shape.extent[channel_axis - 1]);
    self->base.owned = array;
    self->samples = array->row_shape.extent[2 - channel_axis];
    self->channel_stride = strides[channel_axis - 1];
    self->sample_stride = strides[2 - channel_axis];
    return rt_source_deliver(rt_source_describe(context, &self->base, array->type,
                                                array->rows < 0 ? -1 : array->rows * self->samples,
                                                &row_shape),
                             &self->base, source);
}
