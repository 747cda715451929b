/* --rows START:STOP[:STEP], which means what it does in Python. */
#include "io/adapters/adapters.h"

#include <stdlib.h>
#include <string.h>

#define NO_END ((int64_t)1 << 61) /* beyond any table, and the sum of two still fits */
#define WORTH_A_JUMP 16384        /* bytes; fewer are read faster than passed over */

typedef struct row_slice {
    retino_source base;
    int64_t start, stop, step;
    rt_buffer labels;
} row_slice;

static int64_t input_row(const retino_source *source, int64_t row) {
    const row_slice *self = (const row_slice *)source;
    return self->start + row * self->step;
}

/* Reads a block of the input that begins with our `row` and holds at most `most_rows` of ours. */
static retino_status read_span(retino_context *context, row_slice *self, int64_t row,
                               int64_t most_rows, rt_block *span) {
    retino_source *input = self->base.owned;
    int64_t first = input_row(&self->base, row), rows = most_rows;
    size_t row_bytes = rt_source_row_bytes(input);
    *span = (rt_block){0};
    if (first >= self->stop)
        return RETINO_OK;
    if (self->step > 1 && input->can_seek && self->step > (int64_t)(WORTH_A_JUMP / row_bytes) + 1)
        rows = 1;
    else if (self->step > 1)
        rows = (RT_MIN(most_rows, rt_ceil_div(rt_block_rows(row_bytes), self->step)) - 1) *
                   self->step +
               1;
    RT_CHECK(rt_source_seek(context, input, first));
    if (input->position == first)
        RT_CHECK(rt_source_next(context, input, RT_MIN(rows, self->stop - first), span));
    if (span->rows == 0 && row == 0)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "--rows selects none of the %" PRId64 " rows of %s", input->position,
                       input->name);
    return RETINO_OK;
}

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    row_slice *self = (row_slice *)source;
    if (self->step == 1)
        return read_span(context, self, source->position, most_rows, block);
    size_t row_bytes = rt_source_row_bytes(source);
    int64_t labels = source->label_count, rows = 0;
    most_rows = RT_MIN(most_rows, rt_block_rows(row_bytes));
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, most_rows, 1, row_bytes));
    RT_CHECK(rt_buffer_reserve(context, &self->labels, most_rows, labels, sizeof(char *)));
    const char **label = self->labels.data;
    rt_block span;
    /* Labels last only until the input's next block. */
    do {
        RT_CHECK(read_span(context, self, source->position + rows, most_rows - rows, &span));
        for (int64_t row = 0; row < span.rows; row += self->step, rows++) {
            memcpy((char *)source->buffer.data + rows * row_bytes,
                   (const char *)span.data + row * row_bytes, row_bytes);
            for (int64_t i = 0; i < labels; i++)
                *label++ = span.labels[row * labels + i];
        }
    } while (span.rows > 0 && rows < most_rows && labels == 0);
    *block = (rt_block){source->buffer.data, rows, self->labels.data};
    return RETINO_OK;
}

static void close_slice(retino_source *source) {
    rt_buffer_free(&((row_slice *)source)->labels);
}

/* A part that is left out keeps its value. */
static bool parse_slice(const char *text, row_slice *self) {
    int64_t *parts[] = {&self->start, &self->stop, &self->step};
    for (int part = 0; part < 3; part++) {
        char *end;
        long long value = strtoll(text, &end, 10);
        if (end > text)
            *parts[part] = RT_MAX(RT_MIN(value, NO_END), -NO_END);
        if (*end != ':')
            return !*end && part > 0 && self->step > 0;
        text = end + 1;
    }
    return false;
}

static retino_status describe(retino_context *context, row_slice *self, const char *slice) {
    retino_source *source = &self->base, *input = source->owned;
    self->stop = NO_END;
    self->step = 1;
    if (!parse_slice(slice, self))
        return RT_FAIL(
            context, RETINO_BAD_OPTION,
            "--rows takes START:STOP or START:STOP:STEP in whole numbers, with a step of "
            "1 or more, not '%.60s'",
            slice);
    if (input->rows < 0 && (self->start < 0 || self->stop < 0))
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "--rows cannot count from the end of %s, whose length is not known before "
                       "it is read",
                       input->name);
    if (input->rows >= 0) {
        self->start = self->start < 0 ? RT_MAX(self->start + input->rows, 0) : self->start;
        self->stop = self->stop < 0 ? self->stop + input->rows : RT_MIN(self->stop, input->rows);
    }
    if (self->start >= self->stop && input->rows >= 0)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "--rows selects none of the %" PRId64 " rows of %s", input->rows,
                       input->name);
    if (self->start >= self->stop)
        return RT_FAIL(context, RETINO_BAD_OPTION, "--rows %.60s selects no row", slice);
    RT_CHECK(rt_source_follow(context, source, input, input->type, &input->row_shape));
    source->rows = input->rows < 0 ? -1 : rt_ceil_div(self->stop - self->start, self->step);
    source->column_names = input->column_names;
    source->choice = input->choice;
    source->rate /= (double)self->step;
    source->can_seek = input->can_seek;
    source->rereads_fast = input->rereads_fast && self->step == 1;
    return RETINO_OK;
}

retino_status rt_slice_rows(retino_context *context, retino_source *table, const char *slice,
                            retino_source **source) {
    static const rt_source_kind kind = {read_rows, rt_rewind_owned, close_slice,
                                        .input_row = input_row};
    row_slice *self = rt_source_new(context, &kind, sizeof *self, table->name);
    if (!self)
        return rt_source_deliver(RETINO_NO_MEMORY, table, source);
    self->base.owned = table;
    return rt_source_deliver(describe(context, self, slice), &self->base, source);
}
