/* A source with rows and columns swapped. It holds the whole table in memory. */
#include "io/adapters/adapters.h"

#include "core/names.h"
#include "core/shape.h"
#include "core/types.h"

typedef struct transposed {
    retino_source base;
    rt_table table;
    const char *const *row_names;
} transposed;

static retino_status read_rows(retino_context *context, retino_source *source, int64_t rows,
                               rt_block *block) {
    const transposed *self = (transposed *)source;
    int64_t size = (int64_t)retino_type_size(source->type);
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, rows, source->columns, (size_t)size));
    rt_copy_strided((const char *)self->table.values.data + source->position * size, rows,
                    source->columns, size, source->rows * size, (size_t)size, source->buffer.data);
    *block = (rt_block){source->buffer.data, rows,
                        self->row_names ? self->row_names + source->position : NULL};
    return RETINO_OK;
}

static void close_table(retino_source *source) {
    rt_table_free(&((transposed *)source)->table);
}

static const rt_source_kind transposed_kind = {.read = read_rows, .close = close_table};

/* The new columns are named by the first label that tells all the old rows apart, or else by the
 * first label. */
static retino_status name_columns(retino_context *context, transposed *self, int64_t label_count) {
    retino_source *source = &self->base;
    const char *const *labels = self->table.labels.data;
    for (int64_t label = 0; label < label_count; label++) {
        const char **names = RT_NEW(context, &source->arena, const char *, source->columns);
        RT_CHECK(source->arena.status);
        for (int64_t row = 0; row < source->columns; row++)
            names[row] = labels[row * label_count + label];
        rt_name_index index;
        RT_CHECK(rt_index_names(context, &source->arena, names, source->columns, &index));
        if (label == 0 || !index.repeated)
            source->column_names = names;
        if (!index.repeated)
            break;
    }
    return RETINO_OK;
}

static retino_status describe(retino_context *context, transposed *self, retino_source *table) {
    static const char *const label_names[] = {"name"};
    retino_source *source = &self->base;
    RT_CHECK(rt_table_read(context, table, &self->table));
    retino_shape row_shape = rt_shape_1d(self->table.rows);
    RT_CHECK(rt_source_describe(context, source, table->type, table->columns, &row_shape));
    self->row_names = (const char *const *)rt_copy_texts(context, &source->arena,
                                                         table->column_names, table->columns);
    RT_CHECK(source->arena.status);
    source->label_count = self->row_names != NULL;
    source->label_names = label_names;
    source->can_seek = true;
    return name_columns(context, self, table->label_count);
}

retino_status rt_transpose(retino_context *context, retino_source *table, retino_source **source) {
    transposed *self = rt_source_new(context, &transposed_kind, sizeof *self, table->name);
    retino_status status = self ? describe(context, self, table) : RETINO_NO_MEMORY;
    retino_source_free(table);
    return rt_source_deliver(status, (retino_source *)self, source);
}
