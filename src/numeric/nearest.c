#include "numeric/nearest.h"

#include "core/blas.h"
#include "core/pool.h"

enum {
    BAND = 256,
    STRIP = 32 /* of products that are screened together */
};

/* Until the end each list is a heap, whose worst is first. */
typedef struct nearest_job {
    const rt_float_rows *points, *queries;
    int32_t k;
    rt_ranked *lists;
    float *lengths, *query_lengths; /* squared */
    float *bars;                    /* each list's worst cost */
    float *tiles;                   /* BAND x BAND per worker */
    int64_t bands;                  /* of the points */
    int64_t round, *partners;       /* the bands that meet those that add up to `round` with them */
} nearest_job;

static void sift_down(rt_ranked *heap, int32_t size, rt_ranked item) {
    int32_t place = 0;
    for (int32_t child; (child = 2 * place + 1) < size; place = child) {
        child += child + 1 < size && rt_ranks_before(heap[child], heap[child + 1]);
        if (!rt_ranks_before(item, heap[child]))
            break;
        heap[place] = heap[child];
    }
    heap[place] = item;
}

static void offer(const nearest_job *job, int64_t query, rt_ranked item) {
    rt_ranked *heap = job->lists + query * job->k;
    if (!rt_ranks_before(item, heap[0]))
        return;
    sift_down(heap, job->k, item);
    job->bars[query] = (float)heap[0].cost;
}

static void sort_band(void *argument, int64_t band, int worker) {
    (void)worker;
    const nearest_job *job = argument;
    for (int64_t row = band * BAND; row < RT_MIN((band + 1) * BAND, job->queries->count); row++) {
        rt_ranked *heap = job->lists + row * job->k;
        for (int32_t size = job->k - 1; size > 0; size--) {
            rt_ranked last = heap[size];
            heap[size] = heap[0];
            sift_down(heap, size, last);
        }
    }
}

/* Nearly every strip is of no use to either side, which the first loop finds with vectors. */
static void offer_strip(const nearest_job *job, int64_t query, int64_t first, int64_t count,
                        const float *products, bool is_mutual) {
    const float *lengths = job->lengths + first;
    const float *bars = is_mutual ? job->bars + first : NULL;
    float length = job->query_lengths[query], bar = job->bars[query];
    int is_near = 0;
    for (int64_t i = 0; i < count; i++)
        is_near |= products[i] + lengths[i] + length <= (bars ? RT_MAX(bar, bars[i]) : bar);
    for (int64_t i = 0; is_near && i < count; i++) {
        float cost = products[i] + lengths[i] + length;
        if (cost <= job->bars[query])
            offer(job, query, (rt_ranked){cost, (int32_t)(first + i)});
        if (bars && cost <= bars[i])
            offer(job, first + i, (rt_ranked){cost, (int32_t)query});
    }
}

static void search_tile(const nearest_job *job, int64_t top, int64_t left, int worker) {
    const rt_float_rows *points = job->points, *queries = job->queries;
    int64_t height = RT_MIN(BAND, queries->count - top), width = RT_MIN(BAND, points->count - left);
    int64_t dims = points->dims;
    float *tile = job->tiles + (int64_t)worker * BAND * BAND;
    bool is_mutual = queries == points;
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)height, (int)width, (int)dims, -2,
                queries->values + top * dims, (int)dims, points->values + left * dims, (int)dims, 0,
                tile, BAND);
    for (int64_t i = 0; i < height; i++) {
        int64_t end = is_mutual && top == left ? i : width, j = 0;
        for (; j + STRIP <= end; j += STRIP)
            offer_strip(job, top + i, left + j, STRIP, tile + i * BAND + j, is_mutual);
        offer_strip(job, top + i, left + j, end - j, tile + i * BAND + j, is_mutual);
    }
}

static void search_band(void *argument, int64_t band, int worker) {
    const nearest_job *job = argument;
    for (int64_t other = 0; other < job->bands; other++)
        search_tile(job, band * BAND, other * BAND, worker);
}

static int64_t partner_of(const nearest_job *job, int64_t band) {
    return (job->round + job->bands - band) % job->bands;
}

static void search_pair(void *argument, int64_t index, int worker) {
    const nearest_job *job = argument;
    int64_t band = job->partners[index];
    search_tile(job, band * BAND, partner_of(job, band) * BAND, worker);
}

/* Each pair is multiplied once, for both its ends. No band comes twice in a round. */
static retino_status search_in_rounds(retino_context *context, nearest_job *job) {
    for (job->round = 0; job->round < job->bands; job->round++) {
        int64_t count = 0;
        for (int64_t band = 0; band < job->bands; band++)
            if (partner_of(job, band) <= band)
                job->partners[count++] = band;
        RT_CHECK(rt_progress(context, "nearest rows", (double)job->round / (double)job->bands));
        RT_CHECK(rt_parallel(context, count, search_pair, job));
    }
    return RETINO_OK;
}

static float *squared_lengths(retino_context *context, rt_arena *arena, const rt_float_rows *rows) {
    float *lengths = RT_NEW(context, arena, float, rows->count);
    for (int64_t row = 0; lengths && row < rows->count; row++) {
        const float *values = rows->values + row * rows->dims;
        lengths[row] = cblas_sdot((int)rows->dims, values, 1, values, 1);
    }
    return lengths;
}

retino_status rt_nearest_by_products(retino_context *context, const rt_float_rows *points,
                                     const rt_float_rows *queries, int32_t k, rt_ranked *lists) {
    RT_CHECK(rt_blas_reserve(context));
    retino_status status;
    rt_arena arena = {0};
    nearest_job job = {points, queries ? queries : points, k, lists,
                       squared_lengths(context, &arena, points)};
    int64_t count = job.queries->count;
    job.query_lengths = queries ? squared_lengths(context, &arena, queries) : job.lengths;
    job.bars = RT_NEW(context, &arena, float, count);
    job.tiles = RT_NEW_2D(context, &arena, float, context->threads, (int64_t)BAND *BAND);
    job.bands = rt_ceil_div(points->count, BAND);
    job.partners = RT_NEW(context, &arena, int64_t, job.bands);
    RT_TRY(arena.status);
    rt_shortlist_clear(lists, count * k);
    for (int64_t query = 0; query < count; query++)
        job.bars[query] = INFINITY;
    RT_TRY(queries ? rt_parallel_stage(context, "nearest rows", rt_ceil_div(count, BAND),
                                       search_band, &job)
                   : search_in_rounds(context, &job));
    status = rt_parallel(context, rt_ceil_div(count, BAND), sort_band, &job);
cleanup:
    rt_arena_free(&arena);
    return status;
}
