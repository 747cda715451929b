/* A caller's function as a row source. */
#include "core/shape.h"
#include "core/source.h"

typedef struct reader_source {
    retino_source base;
    retino_row_reader read;
    void *user;
} reader_source;

static retino_status read_rows(retino_context *context, retino_source *source, int64_t rows,
                               rt_block *block) {
    const reader_source *self = (reader_source *)source;
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, rows, 1, rt_source_row_bytes(source)));
    if (!self->read(self->user, source->position, rows, source->buffer.data))
        return RT_FAIL(context, RETINO_IO_ERROR, "cannot read %s from row %" PRId64, source->name,
                       source->position);
    *block = (rt_block){.data = source->buffer.data, .rows = rows};
    return RETINO_OK;
}

retino_status retino_source_from_reader(retino_context *context, retino_row_reader read, void *user,
                                        retino_type type, int64_t rows, int64_t columns,
                                        retino_source **source) {
    static const rt_source_kind kind = {.read = read_rows};
    *source = NULL;
    if (!read || rows < 0)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "a reader needs a function, and its count of rows");
    reader_source *self = rt_source_new(context, &kind, sizeof *self, "the recording");
    if (!self)
        return RETINO_NO_MEMORY;
    self->read = read;
    self->user = user;
    self->base.can_seek = true;
    retino_shape row_shape = rt_shape_1d(columns);
    return rt_source_deliver(rt_source_describe(context, &self->base, type, rows, &row_shape),
                             &self->base, source);
}
