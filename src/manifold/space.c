#include "manifold/space.h"

#include "core/pool.h"

#define TILE 64

typedef struct distance_job {
    const rt_space *space;
    rt_lengths lengths;
} distance_job;

static void measure_tile(void *argument, int64_t pair, int worker) {
    (void)worker;
    const distance_job *job = argument;
    int64_t down, across, count = job->space->count;
    rt_triangle_pair(pair, &down, &across);
    for (int64_t a = down * TILE; a < RT_MIN((down + 1) * TILE, count); a++) {
        for (int64_t b = across * TILE; b < RT_MIN((across + 1) * TILE, a + 1); b++) {
            double distance = a == b ? 0 : job->space->distance(job->space, (int32_t)a, (int32_t)b);
            rt_set_length(job->lengths, a * count + b, distance);
            rt_set_length(job->lengths, b * count + a, distance);
        }
    }
}

retino_status rt_all_distances(retino_context *context, const rt_space *space, rt_lengths lengths) {
    distance_job job = {space, lengths};
    return rt_parallel_stage(context, "distances",
                             rt_triangle_size(rt_ceil_div(space->count, TILE)), measure_tile, &job);
}

void rt_centre_points(double *points, int64_t count, int64_t dims, double *mean) {
    enum {
        STRIP = 64
    };
    for (int64_t first = 0; first < dims; first += STRIP) {
        int64_t width = RT_MIN(STRIP, dims - first);
        double centre[STRIP] = {0};
        for (int64_t i = 0; i < count; i++)
            for (int64_t j = 0; j < width; j++)
                centre[j] += points[i * dims + first + j];
        for (int64_t j = 0; j < width; j++)
            centre[j] /= (double)count;
        for (int64_t i = 0; i < count; i++)
            for (int64_t j = 0; j < width; j++)
                points[i * dims + first + j] -= centre[j];
        for (int64_t j = 0; mean && j < width; j++)
            mean[first + j] += centre[j];
    }
}
