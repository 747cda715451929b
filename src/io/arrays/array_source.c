#include "io/arrays/array_source.h"

#include "core/shape.h"
#include "core/types.h"
#include "platform/files.h"

#include <string.h>

typedef struct array_source {
    retino_source base;
    rt_stream *stream;
    rt_array_form form;
    int64_t offset;

    /* Fortran order: a block of each column, or the whole array where the stream cannot seek. */
    rt_buffer columns;
    char *whole;
} array_source;

static retino_status read_fortran(retino_context *context, array_source *self, int64_t rows) {
    retino_source *source = &self->base;
    int64_t size = (int64_t)retino_type_size(source->type), run = rows * size;
    if (self->stream->size < 0 && !self->whole) {
        RT_CHECK(rt_require_memory(
            context, (double)source->rows * (double)rt_source_row_bytes(source),
            "a packed array in Fortran order", "unpack it, or save it in C order"));
        self->whole = rt_allocate(context, &source->arena, source->rows, source->columns, size);
        RT_CHECK(source->arena.status);
        RT_CHECK(rt_stream_need(context, self->stream, self->whole,
                                (size_t)source->rows * rt_source_row_bytes(source)));
    }
    RT_CHECK(rt_buffer_reserve(context, &self->columns, source->columns, run, 1));
    for (int64_t column = 0; column < source->columns; column++) {
        int64_t at =
            (rt_fortran_rank(&source->row_shape, column) * source->rows + source->position) * size;
        char *to = (char *)self->columns.data + column * run;
        if (self->whole)
            memcpy(to, self->whole + at, (size_t)run);
        else if (!rt_read_at(self->stream->descriptor, to, (size_t)run, self->offset + at))
            return RT_FAIL(context, RETINO_IO_ERROR, "cannot read %s at byte %" PRId64,
                           source->name, self->offset + at);
    }
    rt_copy_strided(self->columns.data, rows, source->columns, size, run, (size_t)size,
                    source->buffer.data);
    return RETINO_OK;
}

static retino_status refuse_more(retino_context *context, const array_source *self) {
    return RT_FAIL(context, RETINO_BAD_INPUT,
                   "%s goes on after the %" PRId64
                   " rows that its header gives, as when arrays are "
                   "appended to one file; save them as one array, or each in a file of its own",
                   self->base.name, self->base.rows);
}

/* Reading to the very end also makes zlib check its sum. */
static retino_status check_end(retino_context *context, array_source *self) {
    char extra;
    size_t got;
    RT_CHECK(rt_stream_read(context, self->stream, &extra, 1, &got));
    return got > 0 && !self->form.may_go_on ? refuse_more(context, self) : RETINO_OK;
}

static retino_status refuse_part_row(retino_context *context, const array_source *self,
                                     int64_t left) {
    return RT_FAIL(context, RETINO_BAD_INPUT,
                   "%s has %" PRId64 " byte%s left over after its rows of %" PRId64
                   " %s; check --raw, --raw-channels and --raw-offset",
                   self->base.name, left, rt_plural(left), self->base.columns,
                   retino_type_name(self->base.type));
}

static retino_status read_what_comes(retino_context *context, array_source *self, int64_t *rows) {
    size_t got, row_bytes = rt_source_row_bytes(&self->base);
    RT_CHECK(
        rt_stream_read(context, self->stream, self->base.buffer.data, *rows * row_bytes, &got));
    *rows = (int64_t)(got / row_bytes);
    return got % row_bytes ? refuse_part_row(context, self, (int64_t)(got % row_bytes)) : RETINO_OK;
}

static retino_status read_rows(retino_context *context, retino_source *source, int64_t rows,
                               rt_block *block) {
    array_source *self = (array_source *)source;
    size_t size = retino_type_size(source->type);
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, rows, source->columns, size));
    if (self->form.fortran)
        RT_CHECK(read_fortran(context, self, rows));
    else if (source->rows < 0)
        RT_CHECK(read_what_comes(context, self, &rows));
    else
        RT_CHECK(rt_stream_need(context, self->stream, source->buffer.data,
                                (size_t)rows * rt_source_row_bytes(source)));
    if (source->position + rows == source->rows && (!self->form.fortran || self->whole))
        RT_CHECK(check_end(context, self));
    if (self->form.swapped && size > 1)
        rt_swap_bytes(source->buffer.data, rows * source->columns, size);
    *block = (rt_block){.data = source->buffer.data, .rows = rows};
    return RETINO_OK;
}

static retino_status seek_row(retino_context *context, retino_source *source, int64_t row) {
    array_source *self = (array_source *)source;
    int64_t at = self->offset + row * (int64_t)rt_source_row_bytes(source);
    return self->form.fortran ? RETINO_OK : rt_stream_seek(context, self->stream, at);
}

static retino_status rewind_rows(retino_context *context, retino_source *source) {
    return seek_row(context, source, 0);
}

static void close_rows(retino_source *source) {
    array_source *self = (array_source *)source;
    rt_stream_close(self->stream);
    rt_buffer_free(&self->columns);
}

static const rt_source_kind array_kind = {read_rows, rewind_rows, close_rows, seek_row};

static retino_status describe(retino_context *context, array_source *self) {
    const retino_shape *shape = &self->form.shape;
    if (shape->axes == 0)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s holds one number, not a table",
                       self->base.name);
    double bytes = (double)retino_type_size(self->form.type);
    for (int64_t axis = 0; axis < shape->axes; axis++)
        bytes *= (double)shape->extent[axis];
    if (bytes > (double)(self->stream->most_size - self->offset))
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s is cut off: its header promises %s values of %s (%.0f bytes), more than "
                       "the file holds",
                       self->base.name, rt_shape_format(shape).text,
                       retino_type_name(self->form.type), bytes);

    retino_shape row_shape = rt_row_shape(shape);
    RT_CHECK(
        rt_source_describe(context, &self->base, self->form.type, shape->extent[0], &row_shape));
    self->base.rereads_fast = self->base.can_seek = self->stream->size >= 0;
    if (shape->extent[0] >= 0 && !self->form.may_go_on &&
        bytes < (double)(self->stream->size - self->offset))
        return refuse_more(context, self);
    if (shape->extent[0] >= 0 || self->stream->size < 0)
        return RETINO_OK;
    int64_t left = self->stream->size - self->offset,
            row_bytes = (int64_t)rt_source_row_bytes(&self->base);
    self->base.rows = left / row_bytes;
    return left % row_bytes ? refuse_part_row(context, self, left % row_bytes) : RETINO_OK;
}

retino_status rt_open_array(retino_context *context, rt_stream *stream, const rt_array_form *form,
                            retino_source **source) {
    array_source *self = rt_source_new(context, &array_kind, sizeof *self, stream->name);
    if (!self) {
        rt_stream_close(stream);
        return RETINO_NO_MEMORY;
    }
    self->stream = stream;
    self->form = *form;
    self->offset = stream->position;
    return rt_source_deliver(describe(context, self), &self->base, source);
}
