#include "numeric/nearest.h"

#include "core/blas.h"
#include "core/pool.h"

enum {
    BAND = 256,
    TILE = 512
};

typedef struct nearest_job {
    const rt_float_rows *points, *queries;
    int32_t k;
    rt_ranked *lists;
    float *lengths; /* squared, of the points */
    float *tiles;   /* BAND x TILE per worker */
} nearest_job;

static float squared_length(const rt_float_rows *rows, int64_t row) {
    const float *values = rows->values + row * rows->dims;
    return cblas_sdot((int)rows->dims, values, 1, values, 1);
}

static void search_band(void *argument, int64_t band, int worker) {
    const nearest_job *job = argument;
    const rt_float_rows *points = job->points, *queries = job->queries;
    int64_t top = band * BAND, height = RT_MIN(BAND, queries->count - top), dims = points->dims;
    float *tile = job->tiles + (int64_t)worker * BAND * TILE;
    rt_ranked *lists = job->lists + top * job->k;
    rt_shortlist_clear(lists, height * job->k);
    for (int32_t left = 0; left < points->count; left += TILE) {
        int32_t width = RT_MIN(TILE, points->count - left);
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)height, width, (int)dims, -2,
                    queries->values + top * dims, (int)dims, points->values + left * dims,
                    (int)dims, 0, tile, TILE);
        for (int64_t i = 0; i < height; i++)
            for (int32_t j = 0; j < width; j++)
                if (queries != points || top + i != left + j)
                    rt_shortlist_offer(
                        lists + i * job->k, job->k,
                        (rt_ranked){tile[i * TILE + j] + job->lengths[left + j], left + j});
    }
    for (int64_t i = 0; i < height; i++) {
        float length = squared_length(queries, top + i);
        for (int32_t j = 0; j < job->k; j++)
            lists[i * job->k + j].cost += length;
    }
}

retino_status rt_nearest_by_products(retino_context *context, const rt_float_rows *points,
                                     const rt_float_rows *queries, int32_t k, rt_ranked *lists) {
    RT_CHECK(rt_blas_reserve(context));
    retino_status status;
    rt_arena arena = {0};
    nearest_job job = {points,
                       queries ? queries : points,
                       k,
                       lists,
                       RT_NEW(context, &arena, float, points->count),
                       RT_NEW_2D(context, &arena, float, context->threads, (int64_t)BAND *TILE)};
    RT_TRY(arena.status);
    for (int32_t point = 0; point < points->count; point++)
        job.lengths[point] = squared_length(points, point);
    status = rt_parallel_stage(context, "nearest rows", rt_ceil_div(job.queries->count, BAND),
                               search_band, &job);
cleanup:
    rt_arena_free(&arena);
    return status;
}
