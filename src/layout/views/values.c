#include "layout/views/values.h"

#include "core/shape.h"
#include "core/types.h"

#include <string.h>

/* The logarithm's unit, as a share of the geometric mean of how far values lie above their columns'
 * least. On the pressure mat of bench/instruments.py, a tenth and a hundredth do equally well. */
#define UNIT_SHARE 0.1
#define SKEWED 3 /* times as far from the mean to the greatest value as to the least */

bool rt_is_skewed(const rt_correlations *plain) {
    const retino_moments *moments = plain->moments;
    int32_t skewed = 0;
    for (int32_t a = 0; a < plain->count; a++)
        skewed += moments->maximum[plain->column[a]] - plain->mean[a] >
                  SKEWED * (plain->mean[a] - moments->minimum[plain->column[a]]);
    return 2 * skewed > plain->count;
}

static double excess(const rt_value_reader *reader, int32_t a) {
    int32_t column = reader->plain->column[a];
    return reader->line[column] - reader->plain->moments->minimum[column];
}

static retino_status learn_logarithm(retino_context *context, rt_arena *arena,
                                     rt_value_reader *reader) {
    const rt_correlations *plain = reader->plain;
    const retino_moments *moments = plain->moments;
    const void **rows = rt_row_sample_rows(context, arena, &moments->sample);
    double *count = RT_NEW(context, arena, double, plain->count), sum = 0, above = 0;
    int64_t sampled = RT_MIN(moments->sample.count, RT_SAMPLE_ROWS);
    RT_CHECK(arena->status);
    for (int64_t row = 0; row < sampled; row++) {
        rt_to_doubles(moments->type, rows[row], moments->columns, reader->line);
        for (int32_t a = 0; a < plain->count; a++) {
            sum += excess(reader, a) > 0 ? log(excess(reader, a)) : 0;
            above += excess(reader, a) > 0;
        }
    }
    reader->unit = fmax(UNIT_SHARE * exp(sum / fmax(above, 1)), 1e-150);
    for (int64_t row = 0; row < sampled; row++) {
        rt_to_doubles(moments->type, rows[row], moments->columns, reader->line);
        for (int32_t a = 0; a < plain->count; a++)
            if (!isnan(excess(reader, a)))
                reader->mean[a] +=
                    (log1p(excess(reader, a) / reader->unit) - reader->mean[a]) / ++count[a];
    }
    return RETINO_OK;
}

retino_status rt_new_value_reader(retino_context *context, rt_arena *arena,
                                  const rt_correlations *plain, bool is_logarithm,
                                  rt_value_reader *reader) {
    *reader = (rt_value_reader){plain, 0, RT_NEW(context, arena, double, plain->count),
                                RT_NEW(context, arena, double, plain->moments->columns)};
    RT_CHECK(arena->status);
    return is_logarithm ? learn_logarithm(context, arena, reader) : RETINO_OK;
}

void rt_read_values(const rt_value_reader *reader, const void *row, float *values) {
    const rt_correlations *plain = reader->plain;
    rt_to_doubles(plain->moments->type, row, plain->moments->columns, reader->line);
    for (int32_t a = 0; a < plain->count; a++) {
        if (reader->unit == 0 || isnan(excess(reader, a)))
            values[a] = rt_standardise(plain, a, reader->line);
        else
            values[a] = (float)(log1p(fmax(excess(reader, a), 0) / reader->unit) - reader->mean[a]);
    }
}

typedef struct value_source {
    retino_source base;
    const rt_correlations *plain;
    const float *values;
} value_source;

static retino_status read_rows(retino_context *context, retino_source *source, int64_t rows,
                               rt_block *block) {
    const value_source *self = (value_source *)source;
    const rt_correlations *plain = self->plain;
    rows = RT_MIN(rows, rt_block_rows(rt_source_row_bytes(source)));
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, rows, source->columns, sizeof(float)));
    float *out = memset(source->buffer.data, 0, (size_t)rows * rt_source_row_bytes(source));
    for (int64_t row = 0; row < rows; row++)
        for (int32_t a = 0; a < plain->count; a++)
            out[row * source->columns + plain->column[a]] =
                self->values[(source->position + row) * plain->count + a];
    *block = (rt_block){.data = out, .rows = rows};
    return RETINO_OK;
}

retino_status rt_gather_values(retino_context *context, const rt_correlations *plain,
                               const float *values, int64_t rows, bool is_only_sample,
                               rt_seen *seen) {
    static const rt_source_kind kind = {.read = read_rows};
    const retino_moments *table = plain->moments;
    value_source *self = rt_source_new(context, &kind, sizeof *self, table->name);
    if (!self)
        return RETINO_NO_MEMORY;
    retino_status status;
    retino_shape row_shape = rt_shape_1d(table->columns);
    self->plain = plain;
    self->values = values;
    self->base.column_names = table->column_names;
    RT_TRY(rt_source_describe(context, &self->base, RETINO_FLOAT32, rows, &row_shape));
    RT_TRY(retino_moments_new(context, table->seed, &seen->moments));
    seen->moments->is_only_sample = is_only_sample;
    status = retino_moments_add(context, seen->moments, &self->base, 0);
cleanup:
    retino_source_free(&self->base);
    return status;
}

retino_status rt_correlate_seen(retino_context *context, const rt_correlations *plain,
                                rt_seen *seen) {
    int32_t *columns = RT_NEW(context, &seen->arena, int32_t, plain->count);
    RT_CHECK(seen->arena.status);
    memcpy(columns, plain->column, sizeof *columns * (size_t)plain->count);
    RT_CHECK(
        rt_correlate(context, &seen->arena, seen->moments, columns, plain->count, &seen->columns));
    seen->columns.is_in_local_order = plain->is_in_local_order;
    rt_moments_drop_products(seen->moments);
    return RETINO_OK;
}
