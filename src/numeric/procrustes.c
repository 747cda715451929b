#include "numeric/procrustes.h"

#include <lapacke.h>
#include <math.h>
#include <string.h>

enum {
    MOST = RETINO_MAX_AXES
};

static void find_centre(const double *points, int64_t count, int axes, double *centre) {
    for (int64_t i = 0; i < count * axes; i++)
        centre[i % axes] += points[i] / (double)count;
}

retino_status rt_procrustes(retino_context *context, double *points, const double *target,
                            int64_t count, int axes, double *error) {
    double from[MOST] = {0}, to[MOST] = {0}, cross[MOST][MOST] = {{0}}, spread = 0;
    find_centre(points, count, axes, from);
    find_centre(target, count, axes, to);
    for (int64_t i = 0; i < count; i++) {
        for (int a = 0; a < axes; a++) {
            double offset = points[i * axes + a] -= from[a];
            spread += offset * offset;
            for (int b = 0; b < axes; b++)
                cross[a][b] += offset * (target[i * axes + b] - to[b]);
        }
    }

    double left[MOST][MOST], right[MOST][MOST], singular[MOST], unused[MOST], scale = 0;
    if (LAPACKE_dgesvd(LAPACK_ROW_MAJOR, 'A', 'A', axes, axes, cross[0], MOST, singular, left[0],
                       MOST, right[0], MOST, unused) != 0)
        return RT_FAIL(context, RETINO_NOT_CONVERGED, "the points could not be aligned");
    for (int a = 0; a < axes && spread > 0; a++)
        scale += singular[a] / spread;

    double squares = 0;
    for (int64_t i = 0; i < count; i++) {
        double *point = points + i * axes, turned[MOST] = {0};
        for (int k = 0; k < axes; k++)
            for (int a = 0; a < axes; a++)
                turned[k] += point[a] * left[a][k];
        memcpy(point, to, sizeof(double) * axes);
        for (int b = 0; b < axes; b++) {
            for (int k = 0; k < axes; k++)
                point[b] += scale * turned[k] * right[k][b];
            squares += pow(point[b] - target[i * axes + b], 2);
        }
    }
    *error = sqrt(squares / (double)count);
    return RETINO_OK;
}
