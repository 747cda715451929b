#include "manifold/points.h"

#include "core/random.h"
#include "core/types.h"
#include "manifold/distance_matrix.h"

#include <string.h>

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

static double choose_unit(const rt_points *points) {
    double reach = 0;
    for (int64_t row = 0; row < points->count; row++) {
        const double *values = rt_point(points, row);
        for (int64_t i = 0; i < points->dims; i++) {
            double gap = fabs(values[i] - (points->are_distances ? 0 : points->values[i]));
            reach = gap > reach ? gap : reach;
        }
    }
    return form_of(points) == RT_ROW_IN_UNITS ? rt_unit_for(reach) : 1;
}

retino_status rt_load_points(retino_context *context, rt_arena *arena, const retino_source *source,
                             const void *table, int64_t rows, rt_points *points) {
    points->count = (int32_t)rows;
    points->dims = source->columns;
    if (points->are_distances)
        RT_CHECK(rt_require_square(context, source, rows));
    points->values = RT_NEW_2D(context, arena, double, rows, points->dims);
    RT_CHECK(arena->status);
    rt_to_doubles(source->type, table, rows * points->dims, points->values);
    points->unit = choose_unit(points);
    for (int64_t row = 0; row < rows; row++) {
        RT_CHECK(rt_poll(context));
        RT_CHECK(rt_prepare_row(context, points, source, row, rt_point(points, row)));
    }
    return points->are_distances ? rt_make_symmetric(context, source, points, "distance")
                                 : RETINO_OK;
}

retino_status rt_find_duplicates(retino_context *context, const rt_points *points,
                                 int32_t *first_of, int32_t *distinct) {
    rt_arena arena = {0};
    uint64_t size = 2 * (uint64_t)points->count + 1;
    int32_t *slots = RT_NEW(context, &arena, int32_t, (int64_t)size); /* a point + 1, or 0 */
    RT_CHECK(arena.status);
    *distinct = 0;
    for (int32_t point = 0; point < points->count; point++) {
        const double *values = rt_point(points, point);
        uint64_t key = 0, bits;
        for (int64_t i = 0; i < points->dims; i++) {
            memcpy(&bits, &values[i], sizeof bits);
            key = (key ^ bits ^ bits >> 32) * RT_GOLDEN_GAMMA;
        }
        uint64_t slot = rt_scramble(key) % size;
        while (slots[slot] && memcmp((const void *)rt_point(points, slots[slot] - 1), values,
                                     sizeof(double) * (size_t)points->dims) != 0)
            slot = (slot + 1) % size;
        if (!slots[slot]) {
            slots[slot] = point + 1;
            ++*distinct;
        }
        first_of[point] = slots[slot] - 1;
    }
    rt_arena_free(&arena);
    return RETINO_OK;
}

void rt_keep_points(rt_points *points, const int32_t *kept, int32_t count) {
    if (count == points->count)
        return;
    int64_t dims = points->are_distances ? count : points->dims;
    for (int64_t row = 0; row < count; row++)
        for (int64_t i = 0; i < dims; i++)
            points->values[row * dims + i] =
                rt_point(points, kept[row])[points->are_distances ? kept[i] : i];
    points->count = count;
    points->dims = dims;
}
