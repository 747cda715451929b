#include "manifold/distance_matrix.h"

#include "numeric/paths.h"

#include <stdio.h>
#include <string.h>

#define ROUNDING 1e-6 /* of the largest value, which is about 1 */

static rt_column_text describe_pair(const retino_source *source, int64_t a, int64_t b) {
    rt_column_text out;
    if (source->column_names)
        snprintf(out.text, sizeof out.text, "'%.56s' and '%.56s'", source->column_names[a],
                 source->column_names[b]);
    else
        snprintf(out.text, sizeof out.text, "points %" PRId64 " and %" PRId64 " (from 0)", a, b);
    return out;
}

retino_status rt_make_symmetric(retino_context *context, const retino_source *source,
                                rt_points *matrix, const char *what) {
    for (int64_t a = 0; a < matrix->count; a++) {
        double *row = rt_point(matrix, a);
        if (row[a] > ROUNDING && strcmp(what, "distance") == 0)
            return RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s: the distance between %s is %g, not 0; are these similarities?",
                           source->name, describe_pair(source, a, a).text, row[a] * matrix->unit);
        row[a] = 0;
        for (int64_t b = a + 1; b < matrix->count; b++) {
            double *back = rt_point(matrix, b) + a;
            if (fabs(row[b] - *back) > ROUNDING)
                return RT_FAIL(context, RETINO_BAD_INPUT,
                               "%s is not symmetric: the %s between %s is %.9g one way and %.9g "
                               "the other",
                               source->name, what, describe_pair(source, a, b).text,
                               row[b] * matrix->unit, *back * matrix->unit);
            row[b] = *back = (fmin(row[b], *back) + fmax(row[b], *back)) / 2;
        }
    }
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
    RT_TRY(rt_all_paths(context, &graph, paths));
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
