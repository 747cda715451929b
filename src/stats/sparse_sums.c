/* Rows wait until there are many, and are then multiplied column by column (Gustavson, 1978). The
 * products are merged as centred sums (Chan, Golub and LeVeque, 1979) and kept as correlations, so
 * floats serve for any mean and scale. */
#include "stats/sparse_sums.h"

#include "core/pool.h"
#include "core/random.h"
#include "core/source.h"
#include "core/types.h"

#include <string.h>

enum {
    MOST_ENTRIES = 3 << 20, /* that wait, in 60 MiB; a flush also costs a pass over the triangle */
    MOST_WAITING = 1 << 14, /* rows */
    BAND = 2048, /* columns, whose products stay in the first cache while they are summed */
    TOGETHER = 8,
    AHEAD = 2 /* rows that are fetched before their turn */
};

/* Lists the values of a part of a row that are not 0, by their place in it. */
static int find_entries(retino_type type, const char *part, int count, int *places,
                        double *values) {
    int found = 0;
    rt_to_doubles(type, part, count, values);
    for (int i = 0; i < count; i++) {
        places[found] = i;
        found += values[i] != 0;
    }
    return found;
}

double rt_sample_density(const retino_moments *moments) {
    int64_t cells = moments->sample.count * moments->columns, found = 0;
    int places[BAND] = {0};
    double values[BAND];
    for (int64_t first = 0; first < cells; first += BAND)
        found += find_entries(moments->type,
                              (const char *)moments->sample.rows.data +
                                  (size_t)first * retino_type_size(moments->type),
                              (int)RT_MIN(BAND, cells - first), places, values);
    return (double)found / (double)RT_MAX(cells, 1);
}

retino_status rt_start_sparse_sums(retino_context *context, retino_moments *moments) {
    int64_t columns = moments->columns;
    rt_sparse_sums *sums = RT_NEW(context, &moments->arena, rt_sparse_sums, 1);
    RT_CHECK(moments->arena.status);
    *sums = (rt_sparse_sums){
        .each = RT_NEW(context, &moments->arena, rt_sparse_column, columns),
        .triangle = RT_NEW(context, &moments->arena, float, columns *(columns - 1) / 2),
        .capacity = (int32_t)(RT_MIN(MOST_ENTRIES, columns * columns / 32) + columns)};
    moments->sparse = sums;
    return moments->arena.status;
}

static retino_status make_room(retino_context *context, retino_moments *moments) {
    rt_sparse_sums *sums = moments->sparse;
    if (sums->waiting == MOST_WAITING || sums->entries + moments->columns > sums->capacity)
        RT_CHECK(rt_flush_sparse_rows(context, moments));
    if (sums->waiting > 0)
        return RETINO_OK;
    sums->band_start = RT_NEW_2D(context, &sums->waiting_arena, int32_t, MOST_WAITING + 1,
                                 rt_ceil_div(moments->columns, BAND));
    sums->column = RT_NEW(context, &sums->waiting_arena, int32_t, sums->capacity);
    sums->value = RT_NEW(context, &sums->waiting_arena, double, sums->capacity);
    return sums->waiting_arena.status;
}

retino_status rt_add_sparse_rows(retino_context *context, retino_moments *moments, const void *data,
                                 int64_t rows, int64_t *bad_cell) {
    rt_sparse_sums *sums = moments->sparse;
    int64_t columns = moments->columns;
    size_t size = retino_type_size(moments->type);
    int places[BAND] = {0};
    double values[BAND];
    *bad_cell = -1;
    for (int64_t row = 0; row < rows; row++) {
        RT_CHECK(make_room(context, moments));
        int32_t *band_start = sums->band_start + sums->waiting++ * rt_ceil_div(columns, BAND);
        for (int64_t first = 0; first < columns; first += BAND) {
            int64_t cell = row * columns + first;
            int found = find_entries(moments->type, (const char *)data + (size_t)cell * size,
                                     (int)RT_MIN(BAND, columns - first), places, values);
            for (const int *place = places; place < places + found; place++) {
                if (fabs(values[*place]) > RT_LARGEST_VALUE) {
                    *bad_cell = cell + *place;
                    return RETINO_OK;
                }
                sums->column[sums->entries] = (int32_t)first + *place;
                sums->value[sums->entries] = values[*place];
                sums->entries += !isnan(values[*place]);
                moments->has_gaps |= isnan(values[*place]) != 0;
            }
            *++band_start = sums->entries;
        }
    }
    return RETINO_OK;
}

typedef struct row_entry {
    int32_t row, entry;
} row_entry;

typedef struct flush {
    retino_moments *moments;
    int64_t bands, band;
    int32_t *start; /* of each column's entries */
    row_entry *by_column;
    /* Per column: correlation' = scale a * scale b * (correlation * root a * root b + product
     * - centre a * centre b + step a * step b). */
    double *scale, *root, *centre, *step;
} flush;

static void sort_by_column(const flush *job) {
    const rt_sparse_sums *sums = job->moments->sparse;
    int32_t *next = job->start + 1;
    for (int32_t i = 0; i < sums->entries; i++)
        next[sums->column[i] + 1]++;
    for (int64_t column = 0; column < job->moments->columns; column++)
        next[column + 1] += next[column];
    for (int32_t row = 0, i = 0; row < sums->waiting; row++)
        for (; i < sums->band_start[(row + 1) * job->bands]; i++)
            job->by_column[next[sums->column[i]]++] = (row_entry){row, i};
}

static void merge_column(void *argument, int64_t column, int worker) {
    (void)worker;
    const flush *job = argument;
    const rt_sparse_sums *sums = job->moments->sparse;
    rt_sparse_column *own = &sums->each[column];
    double *low = &job->moments->minimum[column], *high = &job->moments->maximum[column];
    double before = (double)sums->rows, more = sums->waiting, sum = 0, squares = 0;
    const row_entry *first = job->by_column + job->start[column],
                    *end = job->by_column + job->start[column + 1];
    for (const row_entry *part = first; part < end; part++) {
        double value = sums->value[part->entry];
        uint64_t bits;
        memcpy(&bits, &value, sizeof bits);
        own->print = rt_hash(own->print + bits, (uint64_t)(sums->rows + part->row));
        sum += value;
        *low = RT_MIN(*low, value);
        *high = RT_MAX(*high, value);
    }
    double mean = sum / more, zeros = more - (double)(end - first);
    for (const row_entry *part = first; part < end; part++)
        squares += (sums->value[part->entry] - mean) * (sums->value[part->entry] - mean);
    *low = zeros > 0 ? RT_MIN(*low, 0) : *low;
    *high = zeros > 0 ? RT_MAX(*high, 0) : *high;
    job->root[column] = sqrt(own->spread);
    job->centre[column] = sum / sqrt(more);
    job->step[column] = (mean - own->mean) * sqrt(before * more / (before + more));
    own->spread += squares + zeros * mean * mean + job->step[column] * job->step[column];
    own->mean += (mean - own->mean) * more / (before + more);
    job->scale[column] = *low < *high && own->spread > 1e-300 ? 1 / sqrt(own->spread) : 0;
}

/* Adds the products of column `a` with those of the band that come before it. */
static void sum_products(const flush *job, int64_t a, double *restrict products) {
    const rt_sparse_sums *sums = job->moments->sparse;
    const int32_t *restrict column = sums->column, *band_start = sums->band_start + job->band;
    const double *restrict value = sums->value;
    int64_t first = job->band * BAND;
    const row_entry *last = job->by_column + job->start[a + 1];
    for (const row_entry *own = job->by_column + job->start[a]; own < last; own++) {
        const row_entry *next = own + RT_MIN(AHEAD, last - own - 1);
        const int32_t *coming = band_start + next->row * job->bands;
        __builtin_prefetch(value + next->entry);
        for (int32_t entry = coming[0]; entry < coming[1]; entry += 16) {
            __builtin_prefetch(column + entry);
            __builtin_prefetch(value + entry);
            __builtin_prefetch(value + entry + 8);
        }
        const int32_t *span = band_start + own->row * job->bands;
        int32_t end = RT_MIN(span[1], own->entry);
        double factor = value[own->entry];
        int64_t entry = span[0];
        /* A row's columns differ, so several sums are loaded before any is stored. */
        for (; entry + TOGETHER <= end; entry += TOGETHER) {
            double sums_of[TOGETHER], *targets[TOGETHER];
            for (int i = 0; i < TOGETHER; i++) {
                targets[i] = products + (column[entry + i] - first);
                sums_of[i] = *targets[i] + factor * value[entry + i];
            }
            for (int i = 0; i < TOGETHER; i++)
                *targets[i] = sums_of[i];
        }
        for (; entry < end; entry++)
            products[column[entry] - first] += factor * value[entry];
    }
}

static void merge_band(void *argument, int64_t task, int worker) {
    (void)worker;
    const flush *job = argument;
    int64_t first = job->band * BAND, a = first + task;
    double products[BAND] = {0};
    sum_products(job, a, products);
    float *restrict line = (float *)rt_triangle_row(job->moments->sparse, a);
    double scale = job->scale[a], root = job->root[a], centre = job->centre[a], step = job->step[a];
    for (int64_t b = first; b < RT_MIN(a, first + BAND); b++)
        line[b] = (float)((line[b] * (root * job->root[b]) +
                           (products[b - first] - centre * job->centre[b]) + step * job->step[b]) *
                          (scale * job->scale[b]));
}

retino_status rt_flush_sparse_rows(retino_context *context, retino_moments *moments) {
    retino_status status = RETINO_OK;
    rt_sparse_sums *sums = moments->sparse;
    rt_arena *arena = &sums->waiting_arena;
    int64_t columns = moments->columns;
    if (sums->waiting == 0)
        return RETINO_OK;
    flush job = {moments,
                 rt_ceil_div(columns, BAND),
                 0,
                 RT_NEW(context, arena, int32_t, columns + 2),
                 RT_NEW(context, arena, row_entry, sums->entries),
                 RT_NEW(context, arena, double, columns),
                 RT_NEW(context, arena, double, columns),
                 RT_NEW(context, arena, double, columns),
                 RT_NEW(context, arena, double, columns)};
    RT_TRY(arena->status);
    sort_by_column(&job);
    RT_TRY(rt_parallel(context, columns, merge_column, &job));
    for (; job.band < job.bands; job.band++)
        RT_TRY(rt_parallel(context, columns - job.band * BAND, merge_band, &job));
cleanup:
    sums->rows += sums->waiting;
    sums->waiting = sums->entries = 0;
    rt_arena_free(arena);
    return status;
}
