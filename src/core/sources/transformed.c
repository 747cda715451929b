#include "core/sources/transformed.h"

#include "core/pool.h"
#include "core/types.h"

#include <math.h>

#define BAND 256

typedef struct transformed {
    retino_source base;
    retino_source *input;
    rt_transform transform;
    rt_block block;
} transformed;

/* As if any gaps were as large as the rest. */
static void normalise(double *row, int64_t columns) {
    double largest = 0, squares = 0, present = 0;
    for (int64_t i = 0; i < columns; i++)
        largest = fmax(largest, fabs(row[i]));
    if (!(largest > 0 && largest <= RT_LARGEST_VALUE))
        return;
    for (int64_t i = 0; i < columns; i++) {
        squares += isnan(row[i]) ? 0 : (row[i] / largest) * (row[i] / largest);
        present += !isnan(row[i]);
    }
    for (int64_t i = 0; i < columns; i++)
        row[i] = row[i] / largest / sqrt(squares * (double)columns / present);
}

static void transform_band(void *argument, int64_t band, int worker) {
    (void)worker;
    const transformed *self = argument;
    int64_t columns = self->base.columns;
    for (int64_t row = band * BAND; row < RT_MIN((band + 1) * BAND, self->block.rows); row++) {
        double *values = (double *)self->base.buffer.data + row * columns;
        rt_to_doubles(self->input->type,
                      (const char *)self->block.data + row * rt_source_row_bytes(self->input),
                      columns, values);
        for (int64_t i = 0; self->transform.cofactor > 0 && i < columns; i++)
            values[i] = asinh(values[i] / self->transform.cofactor);
        if (self->transform.normalises)
            normalise(values, columns);
    }
}

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    transformed *self = (transformed *)source;
    RT_CHECK(rt_source_next(context, self->input, most_rows, &self->block));
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, self->block.rows, source->columns,
                               sizeof(double)));
    *block = (rt_block){source->buffer.data, self->block.rows, self->block.labels};
    return rt_parallel(context, rt_ceil_div(block->rows, BAND), transform_band, self);
}

static retino_status rewind_rows(retino_context *context, retino_source *source) {
    return retino_source_rewind(context, ((transformed *)source)->input);
}

retino_status rt_transform_rows(retino_context *context, retino_source *input,
                                rt_transform transform, retino_source **source) {
    static const rt_source_kind kind = {read_rows, rewind_rows};
    *source = NULL;
    if (!(transform.cofactor > 0) && !transform.normalises)
        return RETINO_OK;
    transformed *self = rt_source_new(context, &kind, sizeof *self, input->name);
    if (!self)
        return RETINO_NO_MEMORY;
    self->input = input;
    self->transform = transform;
    retino_status status =
        rt_source_follow(context, &self->base, input, RETINO_FLOAT64, &input->row_shape);
    self->base.column_names = input->column_names;
    self->base.choice = input->choice;
    self->base.missing = input->missing;
    return rt_source_deliver(status, &self->base, source);
}
