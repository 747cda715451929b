/* A caller's array as a row source. */
#include "core/shape.h"
#include "core/source.h"
#include "core/types.h"

typedef struct memory_source {
    retino_source base;
    const char *data;
    int64_t row_stride, column_stride;
} memory_source;

static retino_status read_rows(retino_context *context, retino_source *source, int64_t rows,
                               rt_block *block) {
    const memory_source *self = (memory_source *)source;
    const char *first = self->data + source->position * self->row_stride;
    size_t size = retino_type_size(source->type);
    if (self->column_stride == (int64_t)size && (uintptr_t)first % size == 0 &&
        self->row_stride == source->columns * self->column_stride) {
        *block = (rt_block){.data = first, .rows = rows};
        return RETINO_OK;
    }
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, rows, source->columns, size));
    rt_copy_strided(first, rows, source->columns, self->row_stride, self->column_stride, size,
                    source->buffer.data);
    *block = (rt_block){.data = source->buffer.data, .rows = rows};
    return RETINO_OK;
}

static const rt_source_kind memory_kind = {.read = read_rows};

retino_status retino_source_from_strided(retino_context *context, const void *data,
                                         retino_type type, int64_t rows, int64_t columns,
                                         int64_t row_stride, int64_t column_stride,
                                         retino_source **source) {
    *source = NULL;
    if (rows < 0 || columns < 0 || (rows > 0 && !data))
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "the array is NULL or has a negative size (%" PRId64 " x %" PRId64 ")", rows,
                       columns);
    memory_source *self = rt_source_new(context, &memory_kind, sizeof *self, "the array");
    if (!self)
        return RETINO_NO_MEMORY;
    self->data = data;
    self->base.rereads_fast = self->base.can_seek = true;
    self->row_stride = row_stride;
    self->column_stride = column_stride;
    retino_shape row_shape = rt_shape_1d(columns);
    return rt_source_deliver(rt_source_describe(context, &self->base, type, rows, &row_shape),
                             &self->base, source);
}

retino_status retino_source_from_memory(retino_context *context, const void *data, retino_type type,
                                        int64_t rows, int64_t columns, retino_source **source) {
    int64_t size = (int64_t)retino_type_size(type);
    int64_t row_stride = columns >= 0 && columns <= RT_MAX_CELLS ? columns * size : 0;
    return retino_source_from_strided(context, data, type, rows, columns, row_stride, size, source);
}
