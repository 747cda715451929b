#include "core/sources/fill_values.h"

#include <string.h>

#include "core/types.h"

const retino_missing *rt_copy_missing(retino_context *context, rt_arena *arena,
                                      const retino_missing *missing, int64_t columns) {
    if (!missing)
        return NULL;
    retino_missing *copy = RT_NEW(context, arena, retino_missing, 1);
    uint8_t *marks = missing->columns ? RT_NEW(context, arena, uint8_t, columns) : NULL;
    if (arena->status != RETINO_OK)
        return NULL;
    *copy = *missing;
    copy->count = RT_MAX(RT_MIN(missing->count, RETINO_MAX_FILL_VALUES), 0);
    copy->columns = marks ? memcpy(marks, missing->columns, (size_t)columns) : NULL;
    return copy;
}

typedef struct blanked_source {
    retino_source base;
    retino_source *input;
    double *line;
} blanked_source;

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    const blanked_source *self = (blanked_source *)source;
    const retino_source *input = self->input;
    int64_t columns = source->columns;
    RT_CHECK(rt_source_next(context, self->input, most_rows, block));
    if (source->missing->count == 0)
        return RETINO_OK;
    RT_CHECK(
        rt_buffer_reserve(context, &source->buffer, block->rows, 1, rt_source_row_bytes(source)));
    for (int64_t row = 0; row < block->rows; row++) {
        double *values = source->type == RETINO_FLOAT64
                             ? (double *)source->buffer.data + row * columns
                             : self->line;
        rt_to_doubles(input->type, (const char *)block->data + row * rt_source_row_bytes(input),
                      columns, values);
        for (int64_t column = 0; column < columns; column++)
            values[column] =
                rt_is_missing(source->missing, column, values[column]) ? NAN : values[column];
        for (int64_t column = 0; source->type == RETINO_FLOAT32 && column < columns; column++)
            ((float *)source->buffer.data)[row * columns + column] = (float)values[column];
    }
    block->data = source->buffer.data;
    return RETINO_OK;
}

static retino_status rewind_rows(retino_context *context, retino_source *source) {
    return retino_source_rewind(context, ((blanked_source *)source)->input);
}

static retino_status seek_row(retino_context *context, retino_source *source, int64_t row) {
    return rt_source_seek(context, ((blanked_source *)source)->input, row);
}

retino_status retino_source_with_missing(retino_context *context, retino_source *input,
                                         const retino_missing *missing, retino_source **source) {
    static const rt_source_kind kind = {read_rows, rewind_rows, .seek = seek_row};
    blanked_source *self = rt_source_new(context, &kind, sizeof *self, input->name);
    if (!self)
        return rt_source_deliver(RETINO_NO_MEMORY, NULL, source);
    retino_status status;
    retino_source *base = &self->base;
    self->input = input;
    self->line = RT_NEW(context, &base->arena, double, input->columns);
    RT_TRY(rt_source_follow(context, base, input,
                            missing->count > 0 ? rt_floating_type(input->type) : input->type,
                            &input->row_shape));
    base->missing = rt_copy_missing(context, &base->arena, missing, input->columns);
    base->column_names = input->column_names;
    base->choice = input->choice;
    base->is_sparse = input->is_sparse;
    base->rereads_fast = input->rereads_fast;
    base->can_seek = input->can_seek && input->position == 0;
    status = base->arena.status;
cleanup:
    return rt_source_deliver(status, base, source);
}
