#include "core/sources/picked_columns.h"

#include "core/shape.h"
#include "core/types.h"

typedef struct picked_source {
    retino_source base;
    retino_source *input;
    int32_t *picks;
} picked_source;

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    const picked_source *self = (picked_source *)source;
    size_t input_bytes = rt_source_row_bytes(self->input), row_bytes = rt_source_row_bytes(source);
    RT_CHECK(
        rt_source_next(context, self->input, RT_MIN(most_rows, rt_block_rows(input_bytes)), block));
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, block->rows, 1, row_bytes));
    for (int64_t row = 0; row < block->rows; row++)
        rt_gather((const char *)block->data + row * input_bytes, self->picks, source->columns,
                  retino_type_size(source->type), NULL,
                  (char *)source->buffer.data + row * row_bytes);
    block->data = source->buffer.data;
    return RETINO_OK;
}

static retino_status rewind_rows(retino_context *context, retino_source *source) {
    return retino_source_rewind(context, ((picked_source *)source)->input);
}

static retino_status seek_row(retino_context *context, retino_source *source, int64_t row) {
    return rt_source_seek(context, ((picked_source *)source)->input, row);
}

retino_status rt_pick_columns(retino_context *context, retino_source *input, const int32_t *picks,
                              int64_t count, retino_source **source) {
    static const rt_source_kind kind = {read_rows, rewind_rows, .seek = seek_row};
    picked_source *self = rt_source_new(context, &kind, sizeof *self, input->name);
    if (!self)
        return rt_source_deliver(RETINO_NO_MEMORY, NULL, source);
    retino_status status;
    rt_arena *arena = &self->base.arena;
    const char **names = input->column_names ? RT_NEW(context, arena, const char *, count) : NULL;
    self->input = input;
    self->picks = RT_NEW(context, arena, int32_t, count);
    RT_TRY(arena->status);
    for (int64_t i = 0; i < count; i++) {
        self->picks[i] = picks[i];
        if (names)
            names[i] = input->column_names[picks[i]];
    }
    self->base.column_names = names;
    self->base.can_seek = input->can_seek && input->position == 0;
    retino_shape row_shape = rt_shape_1d(count);
    status = rt_source_follow(context, &self->base, input, input->type, &row_shape);
cleanup:
    return rt_source_deliver(status, &self->base, source);
}
