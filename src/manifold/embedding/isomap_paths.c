/* What scikit-learn's Isomap keeps, worked out from a model on request. */
#include <math.h>

#include "core/model.h"
#include "core/shape.h"
#include "manifold/embedding/embedding_model.h"
#include "numeric/graphs/paths.h"

/* The norm of the centred kernel that the embedding leaves out, over the number of points. */
static double kernel_error(const rt_embedding_model *view, rt_lengths paths, double *means) {
    int64_t count = view->kept_count, dims = view->embedding.dims;
    double half = -0.5 * view->unit * view->unit, mean = 0, left = 0;
    for (int64_t a = 0; a < count; a++) {
        for (int64_t b = 0; b < count; b++)
            means[a] += half * pow(rt_length_at(paths, a * count + b), 2) / (double)count;
        mean += means[a] / (double)count;
    }
    for (int64_t a = 0; a < count; a++) {
        for (int64_t b = 0; b < count; b++) {
            double path = rt_length_at(paths, a * count + b),
                   entry = half * path * path - means[a] - means[b] + mean;
            left += entry * entry;
        }
    }
    for (int64_t axis = 0; axis < dims; axis++) {
        double eigenvalue = 0;
        for (int64_t a = 0; a < count; a++)
            eigenvalue += pow(view->embedding.points[view->kept_rows[a] * dims + axis], 2);
        left -= eigenvalue * eigenvalue;
    }
    return sqrt(fmax(left, 0)) / (double)count;
}

retino_status retino_isomap_paths(retino_context *context, const retino_model *model,
                                  double *matrix, double *error) {
    rt_embedding_model view;
    RT_CHECK(rt_open_embedding(context, model, &view));
    if (view.placement != RT_PLACE_BY_PATHS)
        return RT_FAIL(context, RETINO_BAD_INPUT, "the model is not Isomap's");
    int64_t rows = view.rows, count = view.kept_count;
    const int32_t *point_of = rt_model_find(model, "point_of_row", RETINO_INT32, rt_shape_1d(rows));
    for (int64_t row = 0; row < rows; row++)
        if (point_of ? point_of[row] < 0 || point_of[row] >= count : count != rows)
            return rt_refuse_model(context);
    RT_CHECK(rt_require_memory(context, (view.precise_lengths ? 8 : 4) * (double)(count * count),
                               "all the paths", "embed fewer rows"));

    retino_status status;
    rt_arena arena = {0};
    rt_graph graph;
    rt_lengths paths = RT_NEW_LENGTHS(context, &arena, count, count, view.precise_lengths);
    double *means = RT_NEW(context, &arena, double, count);
    if (!means || !(paths.floats || paths.doubles)) {
        status = arena.status;
        goto cleanup;
    }
    RT_TRY(rt_embedding_graph(context, &arena, &view, &graph));
    RT_TRY(rt_all_paths(context, &graph, paths));
    for (int64_t a = 0; matrix && a < rows; a++)
        for (int64_t b = 0; b < rows; b++)
            matrix[a * rows + b] =
                view.unit *
                rt_length_at(paths, point_of ? point_of[a] * count + point_of[b] : a * count + b);
    if (error)
        *error = kernel_error(&view, paths, means);
cleanup:
    rt_arena_free(&arena);
    return status;
}
