#include "layout/views/time_sample.h"

#include "core/memory.h"

#include <math.h>
#include <string.h>

#define MOST_VALUES (1 << 23) /* in all, which bounds the time that a view takes */
#define MEMORY_SHARE 0.125

typedef struct sampler {
    retino_source base;
    retino_source *input;
    rt_time_sample *stretches;
    int64_t capacity; /* in stretches */
} sampler;

/* A source of unknown length fills the sample, which then drops every other stretch. */
static void thin_out(rt_time_sample *stretches) {
    int64_t kept = rt_ceil_div(stretches->row_count / RT_STRETCH_ROWS, 2);
    size_t bytes = RT_STRETCH_ROWS * stretches->row_bytes;
    for (size_t i = 1; i < (size_t)kept; i++) {
        stretches->first_row[i] = stretches->first_row[2 * i];
        memcpy((char *)stretches->rows.data + i * bytes,
               (char *)stretches->rows.data + 2 * i * bytes, bytes);
    }
    stretches->row_count = kept * RT_STRETCH_ROWS;
    stretches->stride *= 2;
}

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    const sampler *self = (sampler *)source;
    rt_time_sample *stretches = self->stretches;
    RT_CHECK(rt_source_next(context, self->input, most_rows, block));
    for (int64_t done = 0, rows; self->capacity > 0 && done < block->rows; done += rows) {
        int64_t row = source->position + done, number = row / RT_STRETCH_ROWS;
        rows = RT_MIN(block->rows - done, RT_STRETCH_ROWS - row % RT_STRETCH_ROWS);
        if (number % stretches->stride == 0 && self->input->stretch_rows == 0 &&
            stretches->row_count == self->capacity * RT_STRETCH_ROWS && self->capacity > 1)
            thin_out(stretches);
        if (number % stretches->stride || stretches->row_count == self->capacity * RT_STRETCH_ROWS)
            continue;
        if (row % RT_STRETCH_ROWS == 0)
            stretches->first_row[stretches->row_count / RT_STRETCH_ROWS] =
                rt_input_row(self->input, row);
        if (stretches->row_count < 2 && stretches->row_count + rows >= 2)
            stretches->row_step = rt_input_row(self->input, 1) - stretches->first_row[0];
        int64_t room = source->rows < 0 ? stretches->row_count + rows
                                        : RT_MIN(source->rows, self->capacity * RT_STRETCH_ROWS);
        RT_CHECK(rt_buffer_reserve(context, &stretches->rows, room, 1, stretches->row_bytes));
        memcpy((char *)stretches->rows.data + (size_t)stretches->row_count * stretches->row_bytes,
               (const char *)block->data + (size_t)done * stretches->row_bytes,
               (size_t)rows * stretches->row_bytes);
        stretches->row_count += rows;
    }
    return RETINO_OK;
}

retino_status rt_sampling_source(retino_context *context, retino_source *input,
                                 rt_time_sample *stretches, retino_source **source) {
    static const rt_source_kind kind = {.read = read_rows};
    sampler *self = rt_source_new(context, &kind, sizeof *self, input->name);
    if (!self)
        return RETINO_NO_MEMORY;
    retino_status status =
        rt_source_follow(context, &self->base, input, input->type, &input->row_shape);
    int64_t rows = self->base.rows, row_bytes = (int64_t)rt_source_row_bytes(input);
    double room = MEMORY_SHARE * fmin(rt_memory_limit(context), (double)context->memory_budget) /
                  (double)row_bytes;
    self->input = input;
    self->stretches = stretches;
    self->base.column_names = input->column_names;
    self->base.choice = input->choice;
    self->capacity =
        RT_MIN(RT_MOST_STRETCHES, MOST_VALUES / RT_STRETCH_ROWS / RT_MAX(input->columns, 1));
    if (rows < 0 || (double)rows > room)
        self->capacity = RT_MIN(self->capacity, (int64_t)room / RT_STRETCH_ROWS);
    stretches->row_bytes = (size_t)row_bytes;
    stretches->stride =
        RT_MAX(rt_ceil_div(RT_MAX(rows, 0), RT_MAX(self->capacity, 1) * RT_STRETCH_ROWS), 1);
    /* A long recording comes in an order of which every beginning is evenly spread. */
    if (input->stretch_rows > 0)
        stretches->stride = input->stretch_rows / RT_STRETCH_ROWS;
    return rt_source_deliver(status, &self->base, source);
}
