#include "manifold/distance_matrix.h"

#include "numeric/graphs/paths.h"

#include <stdio.h>
#include <string.h>

#define MOST_UNEVEN 0.25 /* by which a way back may be longer, as on roads; more is a mistake */

static rt_column_text describe_pair(const retino_source *source, int64_t a, int64_t b) {
    rt_column_text out;
    if (source->column_names)
        snprintf(out.text, sizeof out.text, "'%.56s' and '%.56s'", source->column_names[a],
                 source->column_names[b]);
    else
        snprintf(out.text, sizeof out.text, "points %" PRId64 " and %" PRId64 " (from 0)", a, b);
    return out;
}

retino_status rt_require_square(retino_context *context, const retino_source *source,
                                int64_t rows) {
    if (rows == source->columns)
        return RETINO_OK;
    return RT_FAIL(context, RETINO_BAD_INPUT,
                   "%s has %" PRId64 " rows and %" PRId64 " columns of numbers, but a distance "
                   "matrix is square; `retino convert` shows what was read",
                   source->name, rows, source->columns);
}

retino_status rt_check_diagonal(retino_context *context, const retino_source *source,
                                const rt_points *matrix, int64_t point, double value) {
    if (matrix->are_affinities || !(value > RT_DISTANCE_ROUNDING))
        return RETINO_OK;
    return RT_FAIL(context, RETINO_BAD_INPUT,
                   "%s: the distance between %s is %g, not 0; are these similarities?",
                   source->name, describe_pair(source, point, point).text, value * matrix->unit);
}

retino_status rt_check_both_ways(retino_context *context, const retino_source *source,
                                 const rt_points *matrix, const char *what, int64_t a, int64_t b,
                                 const double ways[2]) {
    double allowed = strcmp(what, "distance") == 0 ? MOST_UNEVEN * fmin(ways[0], ways[1]) : 0;
    if (!(fabs(ways[0] - ways[1]) > RT_DISTANCE_ROUNDING + allowed))
        return RETINO_OK;
    return RT_FAIL(context, RETINO_BAD_INPUT,
                   "%s is not symmetric: the %s between %s is %.9g one way and %.9g the other; if "
                   "that is no mistake, give their mean",
                   source->name, what, describe_pair(source, a, b).text, ways[0] * matrix->unit,
                   ways[1] * matrix->unit);
}

void rt_note_uneven_ways(retino_context *context, const retino_source *source) {
    rt_note(context, RETINO_WARNING, "%s is not symmetric; each pair got the mean of its two ways",
            source->name);
}

retino_status rt_make_symmetric(retino_context *context, const retino_source *source,
                                rt_points *matrix, const char *what) {
    bool is_uneven = false;
    for (int64_t a = 0; a < matrix->count; a++) {
        double *row = rt_point(matrix, a);
        RT_CHECK(rt_poll(context));
        if (strcmp(what, "distance") == 0)
            RT_CHECK(rt_check_diagonal(context, source, matrix, a, row[a]));
        row[a] = 0;
        for (int64_t b = a + 1; b < matrix->count; b++) {
            double *back = rt_point(matrix, b) + a, ways[2] = {row[b], *back};
            for (int way = 0; matrix->are_affinities && way < 2; way++)
                ways[way] = fmax(ways[way], 0);
            if (!matrix->are_affinities)
                RT_CHECK(rt_check_both_ways(context, source, matrix, what, a, b, ways));
            is_uneven |= fabs(ways[0] - ways[1]) > RT_DISTANCE_ROUNDING;
            row[b] = *back = (fmin(ways[0], ways[1]) + fmax(ways[0], ways[1])) / 2;
        }
    }
    if (is_uneven)
        rt_note_uneven_ways(context, source);
    return RETINO_OK;
}

retino_status rt_complete_distances(retino_context *context, rt_arena *arena, rt_points *points,
                                    int64_t *missing_pairs) {
    int64_t count = points->count, missing = 0, known = 0;
    for (int64_t i = 0; points->are_distances && i < count * count; i++)
        missing += isnan(points->values[i]) != 0;
    *missing_pairs = missing / 2;
    if (missing == 0)
        return RETINO_OK;

    retino_status status;
    rt_arena scratch = {0};
    rt_edge *edges = RT_NEW(context, &scratch, rt_edge, (count * count - missing) / 2);
    float *paths = RT_NEW_2D(context, &scratch, float, count, count);
    double *completed = RT_NEW_2D(context, arena, double, count, count);
    RT_TRY(scratch.status);
    RT_TRY(arena->status);
    for (int32_t a = 0; a < count; a++)
        for (int32_t b = 0; b < a; b++)
            if (!isnan(rt_point(points, a)[b]))
                edges[known++] = (rt_edge){a, b, (float)rt_point(points, a)[b]};
    rt_graph graph;
    RT_TRY(rt_graph_build(context, &scratch, points->count, edges, known, RT_KEEP_LEAST, &graph));
    RT_TRY(rt_all_paths(context, &graph, (rt_lengths){paths}));
    for (int64_t i = 0; i < count * count; i++) {
        completed[i] = isnan(points->values[i]) ? paths[RT_MIN(i, i % count * count + i / count)]
                                                : points->values[i];
        if (isinf(completed[i]))
            RT_TRY(RT_FAIL(context, RETINO_BAD_INPUT,
                           "no chain of known distances joins points %" PRId64 " and %" PRId64
                           " (from 0)",
                           i / count, i % count));
    }
    points->values = completed;
cleanup:
    rt_arena_free(&scratch);
    return status;
}
