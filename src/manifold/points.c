#include "manifold/points.h"

#include "core/pool.h"
#include "core/random.h"
#include "core/types.h"
#include "manifold/distance_matrix.h"

#include <string.h>

#define BAND 256

static rt_row_form form_of(const rt_points *points) {
    return points->are_distances ? RT_ROW_IN_UNITS : rt_metrics[points->metric].form;
}

static bool to_unit_length(const rt_points *points, double *values) {
    double low = INFINITY, high = -INFINITY, mean = 0, squares = 0;
    bool is_centred = form_of(points) == RT_ROW_CENTRED_OF_LENGTH_1;
    for (int64_t i = 0; i < points->dims; i++) {
        low = RT_MIN(low, values[i]);
        high = RT_MAX(high, values[i]);
        mean += is_centred ? values[i] / (double)points->dims : 0;
    }
    double reach = is_centred ? high - low : fmax(high, -low);
    if (reach < 1e-300)
        return false;
    for (int64_t i = 0; i < points->dims; i++) {
        values[i] = (values[i] - mean) / reach;
        squares += values[i] * values[i];
    }
    for (int64_t i = 0; i < points->dims; i++)
        values[i] /= sqrt(squares);
    return true;
}

static retino_status refuse_negative(retino_context *context, const rt_points *points,
                                     const retino_source *source, int64_t row, int64_t column,
                                     double value) {
    return RT_FAIL(context, RETINO_BAD_INPUT,
                   "%s: row %" PRId64 ", %s, counting from 0: the %s %g is negative%s",
                   source->name, rt_input_row(source, row),
                   rt_describe_chosen_column(&source->choice, source->column_names, column).text,
                   points->are_affinities  ? "affinity"
                   : points->are_distances ? "distance"
                                           : "value",
                   value, points->are_distances ? "" : ", and Bray-Curtis compares amounts");
}

retino_status rt_prepare_distance(retino_context *context, const rt_points *points,
                                  const retino_source *source, int64_t row, int64_t column,
                                  double *value) {
    if (fabs(*value) > RT_LARGEST_VALUE)
        return rt_refuse_value(context, source, row, column, *value);
    if (*value < -RT_DISTANCE_ROUNDING * points->unit)
        return refuse_negative(context, points, source, row, column, *value);
    *value = *value <= 0 ? 0 : *value / points->unit;
    return RETINO_OK;
}

retino_status rt_prepare_row(retino_context *context, const rt_points *points,
                             const retino_source *source, int64_t row, double *values) {
    double per_unit = 1 / points->unit;
    rt_row_form form = form_of(points);
    for (int64_t i = 0; points->are_distances && i < points->dims; i++)
        RT_CHECK(rt_prepare_distance(context, points, source, row, i, &values[i]));
    for (int64_t i = 0; !points->are_distances && i < points->dims; i++) {
        if (!(fabs(values[i]) <= RT_LARGEST_VALUE))
            return rt_refuse_value(context, source, row, i, values[i]);
        if (form == RT_ROW_NOT_NEGATIVE && values[i] < 0)
            return refuse_negative(context, points, source, row, i, values[i]);
        /* The sum makes -0 equal 0, bit for bit. */
        values[i] = form == RT_ROW_OF_FLAGS ? values[i] != 0 : values[i] * per_unit + 0.0;
    }
    bool uses_angles = form == RT_ROW_OF_LENGTH_1 || form == RT_ROW_CENTRED_OF_LENGTH_1;
    if (uses_angles && !to_unit_length(points, values))
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s: row %" PRId64 ", counting from 0, is %s, so it has no angle to the "
                       "others; drop it, or use another --metric",
                       source->name, rt_input_row(source, row),
                       points->metric == RETINO_METRIC_COSINE ? "all zeros" : "constant");
    return RETINO_OK;
}

double rt_unit_for(double reach) {
    return reach > 1e-150 && reach < 1e150 ? ldexp(1, ilogb(reach)) : 1;
}

typedef struct loader {
    const rt_points *points;
    retino_type type;
    const char *table;
    double *first, *rooms; /* the first row, and a row for each worker */
    double *reaches;       /* of each band, from the first row */
    bool *has_odd;         /* a value in the band is missing or too large */
} loader;

static const double *load_row(const loader *self, int64_t row, double *room) {
    int64_t dims = self->points->dims;
    double *values = self->points->values ? rt_point(self->points, row) : room;
    rt_to_doubles(self->type, self->table + (size_t)(row * dims) * retino_type_size(self->type),
                  dims, values);
    return values;
}

static void load_band(void *argument, int64_t band, int worker) {
    const loader *self = argument;
    int64_t dims = self->points->dims;
    double reach = 0;
    bool has_odd = false;
    for (int64_t row = band * BAND; row < RT_MIN((band + 1) * BAND, self->points->count); row++) {
        const double *values = load_row(self, row, self->rooms + worker * dims);
        for (int64_t i = 0; i < dims; i++) {
            double gap = fabs(values[i] - self->first[i]);
            if (gap > reach)
                reach = gap;
            has_odd |= !(fabs(values[i]) <= RT_LARGEST_VALUE);
        }
    }
    self->reaches[band] = reach;
    self->has_odd[band] = has_odd;
}

/* Bytes need no check. */
static double reach_of_bytes(const uint8_t *table, int64_t rows, int64_t dims) {
    uint8_t reach = 0;
    for (const uint8_t *row = table; row < table + rows * dims && reach <= INT8_MAX; row += dims)
        for (int64_t i = 0; i < dims; i++)
            reach = RT_MAX(reach, (uint8_t)(RT_MAX(row[i], table[i]) - RT_MIN(row[i], table[i])));
    return reach;
}

static retino_status load_table(retino_context *context, rt_arena *arena,
                                const retino_source *source, const void *table, rt_points *points) {
    int64_t dims = points->dims, bands = rt_ceil_div(points->count, BAND);
    loader self = {points,
                   source->type,
                   table,
                   RT_NEW(context, arena, double, dims),
                   RT_NEW_2D(context, arena, double, context->threads, dims),
                   RT_NEW(context, arena, double, bands),
                   RT_NEW(context, arena, bool, bands)};
    RT_CHECK(arena->status);
    if (!points->are_distances)
        rt_to_doubles(source->type, table, dims, self.first);
    RT_CHECK(rt_parallel(context, bands, load_band, &self));
    double reach = 0;
    for (int64_t band = 0; band < bands; band++)
        reach = fmax(reach, self.reaches[band]);
    points->unit = form_of(points) == RT_ROW_IN_UNITS ? rt_unit_for(reach) : 1;
    for (int64_t row = 0; row < points->count; row++) {
        if (row % BAND == 0)
            RT_CHECK(rt_poll(context));
        if (!points->values && self.has_odd[row / BAND])
            load_row(&self, row, self.rooms);
        if (points->values || self.has_odd[row / BAND])
            RT_CHECK(rt_prepare_row(context, points, source, row,
                                    points->values ? rt_point(points, row) : self.rooms));
    }
    return RETINO_OK;
}

retino_status rt_load_points(retino_context *context, rt_arena *arena, const retino_source *source,
                             const void *table, int64_t rows, rt_points *points) {
    retino_type type = source->type;
    points->count = (int32_t)rows;
    points->dims = source->columns;
    RT_CHECK(rt_choose_kernels(context, &points->kernels));
    if (points->are_distances)
        RT_CHECK(rt_require_square(context, source, rows));
    bool stays = points->may_stay_in_table && rt_are_euclidean(points) &&
                 points->dims > RT_MOST_TREE_DIMS &&
                 (type == RETINO_UINT8 || type == RETINO_FLOAT32 || type == RETINO_FLOAT64);
    if (!stays)
        points->values = RT_NEW_2D(context, arena, double, rows, points->dims);
    if (stays && type == RETINO_UINT8)
        points->unit = rt_unit_for(reach_of_bytes(table, rows, points->dims));
    else
        RT_CHECK(load_table(context, arena, source, table, points));
    if (stays)
        points->table = (rt_stored_row){table, type, 1 / points->unit};
    return points->are_distances ? rt_make_symmetric(context, source, points, "distance")
                                 : RETINO_OK;
}

const double *rt_read_point(const rt_points *points, int64_t index, double *room) {
    rt_stored_row row = rt_stored_point(points, index);
    if (points->values)
        return row.values;
    rt_to_doubles(row.type, row.values, points->dims, room);
    for (int64_t i = 0; i < points->dims; i++)
        room[i] = room[i] * row.factor + 0.0;
    return room;
}

typedef struct hasher {
    const rt_points *points;
    double *rooms;
    uint64_t *keys;
} hasher;

static void hash_band(void *argument, int64_t band, int worker) {
    const hasher *self = argument;
    int64_t dims = self->points->dims;
    for (int64_t point = band * BAND; point < RT_MIN((band + 1) * BAND, self->points->count);
         point++) {
        const double *values = rt_read_point(self->points, point, self->rooms + worker * dims);
        uint64_t key = 0, bits;
        for (int64_t i = 0; i < dims; i++) {
            memcpy(&bits, &values[i], sizeof bits);
            key = (key ^ bits ^ bits >> 32) * RT_GOLDEN_GAMMA;
        }
        self->keys[point] = rt_scramble(key);
    }
}

static bool are_equal(const hasher *self, int32_t a, int32_t b) {
    const rt_points *points = self->points;
    return self->keys[a] == self->keys[b] &&
           !memcmp((const void *)rt_read_point(points, a, self->rooms),
                   (const void *)rt_read_point(points, b, self->rooms + points->dims),
                   sizeof(double) * (size_t)points->dims);
}

retino_status rt_find_duplicates(retino_context *context, const rt_points *points,
                                 int32_t *first_of, int32_t *distinct) {
    retino_status status;
    rt_arena arena = {0};
    uint64_t size = 2 * (uint64_t)points->count + 1;
    int32_t *slots = RT_NEW(context, &arena, int32_t, (int64_t)size); /* a point + 1, or 0 */
    hasher self = {points, RT_NEW_2D(context, &arena, double, context->threads + 1, points->dims),
                   RT_NEW(context, &arena, uint64_t, points->count)};
    RT_TRY(arena.status);
    RT_TRY(rt_parallel(context, rt_ceil_div(points->count, BAND), hash_band, &self));
    *distinct = 0;
    for (int32_t point = 0; point < points->count; point++) {
        uint64_t slot = self.keys[point] % size;
        while (slots[slot] && !are_equal(&self, slots[slot] - 1, point))
            slot = (slot + 1) % size;
        if (!slots[slot]) {
            slots[slot] = point + 1;
            ++*distinct;
        }
        first_of[point] = slots[slot] - 1;
    }
cleanup:
    rt_arena_free(&arena);
    return status;
}

void rt_keep_points(rt_points *points, const int32_t *kept, int32_t count) {
    if (count == points->count)
        return;
    if (!points->values) {
        points->row_of = kept;
        points->count = count;
        return;
    }
    int64_t dims = points->are_distances ? count : points->dims;
    for (int64_t row = 0; row < count; row++)
        for (int64_t i = 0; i < dims; i++)
            points->values[row * dims + i] =
                rt_point(points, kept[row])[points->are_distances ? kept[i] : i];
    points->count = count;
    points->dims = dims;
}

retino_status rt_choose_points(retino_context *context, rt_arena *arena, const rt_points *points,
                               const int32_t *chosen, int32_t count, rt_points *subset) {
    *subset = *points;
    subset->count = count;
    int32_t *row_of = RT_NEW(context, arena, int32_t, count);
    subset->dims = points->are_distances ? count : points->dims;
    if (points->values)
        subset->values = RT_NEW_2D(context, arena, double, count, subset->dims);
    RT_CHECK(arena->status);
    for (int32_t i = 0; i < count; i++)
        row_of[i] = chosen ? chosen[i] : i;
    for (int32_t i = 0; points->values && i < count; i++)
        for (int64_t j = 0; j < subset->dims; j++)
            rt_point(subset, i)[j] =
                rt_point(points, row_of[i])[points->are_distances ? row_of[j] : j];
    for (int32_t i = 0; points->row_of && i < count; i++)
        row_of[i] = points->row_of[row_of[i]];
    subset->row_of = points->values ? NULL : row_of;
    return RETINO_OK;
}
