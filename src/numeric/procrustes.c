#include "numeric/procrustes.h"

#include "core/blas.h"

#include <lapacke.h>
#include <math.h>
#include <string.h>

enum {
    MOST = RETINO_MAX_AXES
};

#define FLAT 1e-6

static void find_centre(const double *points, int64_t count, int axes, double *centre) {
    for (int64_t i = 0; i < count * axes; i++)
        centre[i % axes] += points[i] / (double)count;
}

retino_status rt_fit_similarity(retino_context *context, const double *points, const double *target,
                                int64_t count, int axes, rt_similarity *similarity) {
    RT_CHECK(rt_blas_reserve(context));
    *similarity = (rt_similarity){axes};
    double cross[MOST][MOST] = {{0}}, spread = 0;
    find_centre(points, count, axes, similarity->from);
    find_centre(target, count, axes, similarity->to);
    for (int64_t i = 0; i < count; i++) {
        for (int a = 0; a < axes; a++) {
            double offset = points[i * axes + a] - similarity->from[a];
            spread += offset * offset;
            for (int b = 0; b < axes; b++)
                cross[a][b] += offset * (target[i * axes + b] - similarity->to[b]);
        }
    }
    double left[MOST][MOST], right[MOST][MOST], singular[MOST], unused[MOST], scale = 0;
    if (LAPACKE_dgesvd(LAPACK_ROW_MAJOR, 'A', 'A', axes, axes, cross[0], MOST, singular, left[0],
                       MOST, right[0], MOST, unused) != 0)
        return RT_FAIL(context, RETINO_NOT_CONVERGED, "the points could not be aligned");
    for (int a = 0; a < axes && spread > 0; a++) {
        scale += singular[a] / spread;
        similarity->rank += singular[a] > FLAT * singular[0];
    }
    for (int a = 0; a < axes; a++)
        for (int b = 0; b < axes; b++)
            for (int k = 0; k < axes; k++)
                similarity->matrix[a][b] += scale * left[a][k] * right[k][b];
    return RETINO_OK;
}

void rt_apply_similarity(const rt_similarity *similarity, double *point) {
    double moved[MOST];
    memcpy(moved, similarity->to, sizeof moved);
    for (int a = 0; a < similarity->axes; a++)
        for (int b = 0; b < similarity->axes; b++)
            moved[b] += (point[a] - similarity->from[a]) * similarity->matrix[a][b];
    memcpy(point, moved, sizeof(double) * (size_t)similarity->axes);
}

retino_status rt_procrustes(retino_context *context, double *points, const double *target,
                            int64_t count, int axes, double *error) {
    rt_similarity similarity;
    RT_CHECK(rt_fit_similarity(context, points, target, count, axes, &similarity));
    double squares = 0;
    for (int64_t i = 0; i < count; i++) {
        rt_apply_similarity(&similarity, points + i * axes);
        for (int axis = 0; axis < axes; axis++)
            squares += pow(points[i * axes + axis] - target[i * axes + axis], 2);
    }
    *error = sqrt(squares / (double)count);
    return RETINO_OK;
}
