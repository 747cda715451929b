#include "layout/views/values.h"

#include "core/shape.h"
#include "core/types.h"

#include <string.h>

/* The logarithm's unit, as a share of the geometric mean of how far values lie above their columns'
 * least. On the pressure mat of the scorecard, a tenth and a hundredth do equally well. */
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

void rt_read_gapped_values(const rt_value_reader *reader, const void *row, float *values) {
    rt_read_values(reader, row, values);
    for (int32_t a = 0; reader->plain->moments->has_gaps && a < reader->plain->count; a++)
        values[a] = isnan(excess(reader, a)) ? NAN : values[a];
}

/* The mean of the values that are there, or of their squares. */
static double average(const float *values, int64_t count, bool of_squares) {
    double sum = 0, known = 1e-30;
    for (const float *value = values; value < values + count; value++) {
        sum += isnan(*value) ? 0 : of_squares ? (double)*value * *value : *value;
        known += !isnan(*value);
    }
    return sum / known;
}

void rt_subtract_row_means(rt_rows table) {
    for (float *row = table.values; row < table.values + table.rows * table.columns;
         row += table.columns) {
        float mean = (float)average(row, table.columns, false);
        for (int64_t a = 0; a < table.columns; a++)
            row[a] -= mean;
    }
}

/* Two rounds of Sinkhorn's scaling leave both nearly even. */
retino_status rt_calm(retino_context *context, rt_rows table) {
    rt_arena arena = {0};
    double *squares = RT_NEW_2D(context, &arena, double, 2, table.columns), *known;
    RT_CHECK(arena.status);
    known = squares + table.columns;
    float *end = table.values + table.rows * table.columns;
    for (int round = 0; round < 2; round++) {
        for (int64_t a = 0; a < table.columns; a++)
            squares[a] = known[a] = 1e-30;
        for (const float *row = table.values; row < end; row += table.columns) {
            for (int64_t a = 0; a < table.columns; a++) {
                squares[a] += isnan(row[a]) ? 0 : (double)row[a] * row[a];
                known[a] += !isnan(row[a]);
            }
        }
        for (int64_t a = 0; a < table.columns; a++)
            squares[a] = sqrt(known[a] / squares[a]);
        for (float *row = table.values; row < end; row += table.columns) {
            for (int64_t a = 0; a < table.columns; a++)
                row[a] *= (float)squares[a];
            float scale = (float)(1 / sqrt(average(row, table.columns, true) + 1e-30));
            for (int64_t a = 0; a < table.columns; a++)
                row[a] *= scale;
        }
    }
    rt_arena_free(&arena);
    return RETINO_OK;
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
    retino_moments_set_min_shared(seen->moments, table->min_shared);
    status = retino_moments_add(context, seen->moments, &self->base, 0);
cleanup:
    retino_source_free(&self->base);
    return status;
}

retino_status rt_set_correlations(retino_context *context, const rt_correlations *plain,
                                  const double *correlations, int64_t rows, rt_seen *seen) {
    int64_t count = plain->count, width = plain->moments->columns;
    RT_CHECK(rt_moments_expect_products(context, seen->moments, rows));
    for (int32_t a = 0; a < count; a++)
        for (int32_t b = 0; b < count; b++)
            seen->moments->products[plain->column[a] * width + plain->column[b]] =
                (double)rows * correlations[a * count + b];
    return RETINO_OK;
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
