#include "core/sources/cached_source.h"

typedef struct cached_source {
    retino_source base;
    retino_source *input;
    rt_table table;
    double room;
    bool is_keeping;
} cached_source;

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    cached_source *self = (cached_source *)source;
    rt_table *table = &self->table;
    size_t row_bytes = rt_source_row_bytes(source);
    if (source->position < table->rows) {
        *block = (rt_block){(char *)table->values.data + source->position * row_bytes,
                            RT_MIN(most_rows, table->rows - source->position)};
        if (source->label_count > 0)
            block->labels =
                (const char **)table->labels.data + source->position * source->label_count;
        return RETINO_OK;
    }
    RT_CHECK(rt_source_next(context, self->input, most_rows, block));
    double bytes = (double)RT_MAX(source->rows, table->rows + block->rows) *
                   ((double)row_bytes + 32 * (double)source->label_count);
    if (self->is_keeping && bytes > self->room) {
        rt_table_free(table);
        *table = (rt_table){0};
        self->is_keeping = false;
    }
    return self->is_keeping ? rt_table_append(context, self->input, table) : RETINO_OK;
}

static retino_status rewind_rows(retino_context *context, retino_source *source) {
    cached_source *self = (cached_source *)source;
    return self->is_keeping ? RETINO_OK : retino_source_rewind(context, self->input);
}

static void close_cache(retino_source *source) {
    rt_table_free(&((cached_source *)source)->table);
}

retino_status rt_cached_source(retino_context *context, retino_source *input, double room,
                               retino_source **source) {
    static const rt_source_kind kind = {read_rows, rewind_rows, close_cache};
    RT_CHECK(retino_source_rewind(context, input));
    cached_source *self = rt_source_new(context, &kind, sizeof *self, input->name);
    if (!self)
        return RETINO_NO_MEMORY;
    self->input = input;
    self->room = room;
    self->is_keeping = !input->rereads_fast;
    self->base.column_names = input->column_names;
    self->base.choice = input->choice;
    retino_status status =
        rt_source_follow(context, &self->base, input, input->type, &input->row_shape);
    self->base.missing = input->missing;
    return rt_source_deliver(status, &self->base, source);
}
