#include "stats/partners/motion.h"

#include "core/blas.h"
#include "core/memory.h"
#include "core/pool.h"
#include "core/random.h"
#include "stats/partners/motion_regression.h"
#include "stats/partners/near_rows.h"

/* Chosen on the Frey faces of bench/accuracy.py. */
enum {
    NEAR_ROWS = 4,
    LEAST_ROWS = 300,   /* whose pairs are some thirty times a regression's terms */
    LEAST_COLUMNS = 64, /* on fewer, no picture has room to move */
    FIRST_ROUNDS = 8,   /* on the motion alone, which find the changes' leading factors */
    ROUNDS = 4,
    CHUNK = 64, /* pairs that are solved together */
    BAND = 16   /* carriers whose sums are formed together */
};
#define NEAR_ENOUGH 0.3 /* of the squared distance between any two rows */
#define MOST_WORK 1e9   /* rows times columns squared, which takes a second or two */
#define MEMORY_SHARE 0.5

/* Every array has rows of one value for each pair of near rows. */
typedef struct row_pairs {
    int32_t count, columns;
    float *change;   /* per column */
    float *level;    /* per carrier: the pair's mean in each column, and then 1 */
    float *motion;   /* RT_MOTIONS */
    float *products; /* RT_MOTION_PRODUCTS, of two parts of the motion */
} row_pairs;

typedef struct motion_job {
    row_pairs pairs;
    rt_motion_sums sums;
    rt_motion_fit *fits;
    float *weighted; /* per worker, as is the next */
    double *scratch;
} motion_job;

/* A change has length 1, so that every pair counts alike. */
static void describe_pair(const rt_float_rows *rows, const rt_ranked *near, int64_t pair,
                          const row_pairs *pairs) {
    const float *a = rows->values + pair / NEAR_ROWS * rows->dims,
                *b = rows->values + near[pair].index * rows->dims;
    float scale = (float)(1 / sqrt(fmax(near[pair].cost, 1e-3 * (double)rows->dims)));
    for (int64_t column = 0; column < rows->dims; column++) {
        pairs->change[column * pairs->count + pair] = (a[column] - b[column]) * scale;
        pairs->level[column * pairs->count + pair] = (a[column] + b[column]) / 2;
    }
    pairs->level[rows->dims * pairs->count + pair] = 1;
}

/* Leaves no pairs where the rows are far apart. */
static retino_status pair_rows(retino_context *context, rt_arena *arena,
                               const rt_correlations *columns, int32_t count, row_pairs *pairs) {
    retino_status status;
    rt_arena scratch = {0};
    int32_t length = count * NEAR_ROWS;
    rt_ranked *near = RT_NEW(context, &scratch, rt_ranked, length);
    rt_float_rows rows;
    RT_TRY(rt_find_near_rows(context, &scratch, columns, count, NEAR_ROWS, near, &rows));
    double distance = 0;
    for (int32_t pair = 0; pair < length; pair++)
        distance += near[pair].cost / length / (2.0 * columns->count);
    if (distance > NEAR_ENOUGH)
        goto cleanup;
    *pairs = (row_pairs){length,
                         columns->count,
                         RT_NEW_2D(context, arena, float, columns->count, length),
                         RT_NEW_2D(context, arena, float, columns->count + 1, length),
                         RT_NEW_2D(context, arena, float, RT_MOTIONS, length),
                         RT_NEW_2D(context, arena, float, RT_MOTION_PRODUCTS, length)};
    RT_TRY(arena->status);
    for (int32_t pair = 0; pair < length; pair++)
        describe_pair(&rows, near, pair, pairs);
cleanup:
    rt_arena_free(&scratch);
    return status;
}

/* By Gram and Schmidt. It also forms the products. */
static void whiten_motion(const row_pairs *pairs) {
    int64_t count = pairs->count;
    float *product = pairs->products;
    for (int i = 0; i < RT_MOTIONS; i++) {
        float *own = pairs->motion + i * count;
        for (int j = 0; j <= i; j++) {
            const float *other = pairs->motion + j * count;
            double mean = 0;
            for (int64_t pair = 0; pair < count; pair++)
                mean += (double)own[pair] * other[pair] / (double)count;
            for (int64_t pair = 0; pair < count; pair++)
                own[pair] = (float)(j < i ? own[pair] - mean * other[pair]
                                          : own[pair] / sqrt(mean + 1e-30));
        }
        for (int j = 0; j <= i; j++)
            for (int64_t pair = 0; pair < count; pair++)
                *product++ = own[pair] * pairs->motion[j * count + pair];
    }
}

/* out[row][k][carrier] = the sum over pairs of rows[row] * by[k] * level[carrier] */
static void sum_with_levels(const motion_job *job, const float *rows, int64_t count,
                            const float *by, int parts, int carriers, float *weighted, float *out) {
    int pairs = job->pairs.count;
    for (int64_t i = 0; i < count * parts; i++)
        for (int64_t pair = 0; pair < pairs; pair++)
            weighted[i * pairs + pair] =
                rows[i / parts * pairs + pair] * by[i % parts * pairs + pair];
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)count * parts, carriers, pairs, 1,
                weighted, pairs, job->pairs.level, pairs, 0, out, (int)job->sums.carriers);
}

/* The squares are symmetric, so a band takes the carriers up to its own and mirrors them. */
static void sum_band(void *argument, int64_t band, int worker) {
    const motion_job *job = argument;
    const row_pairs *pairs = &job->pairs;
    int64_t carriers = job->sums.carriers, first = band * BAND,
            end = RT_MIN(first + BAND, carriers);
    float *weighted = job->weighted + (int64_t)worker * BAND * RT_MOTION_PRODUCTS * pairs->count;
    float *squares = job->sums.squares;
    sum_with_levels(job, pairs->level + first * pairs->count, end - first, pairs->products,
                    RT_MOTION_PRODUCTS, (int)end, weighted,
                    squares + first * RT_MOTION_PRODUCTS * carriers);
    for (int64_t row = 0; row < first * RT_MOTION_PRODUCTS; row++)
        for (int64_t own = first; own < end; own++)
            squares[row * carriers + own] =
                squares[(own * RT_MOTION_PRODUCTS + row % RT_MOTION_PRODUCTS) * carriers +
                        row / RT_MOTION_PRODUCTS];
    sum_with_levels(job, pairs->change + first * pairs->count, RT_MIN(end, pairs->columns) - first,
                    pairs->motion, RT_MOTIONS, (int)carriers, weighted,
                    job->sums.targets + first * RT_MOTIONS * carriers);
}

static void fit_column(void *argument, int64_t column, int worker) {
    const motion_job *job = argument;
    rt_fit_motion(&job->sums, (int32_t)column,
                  job->scratch + job->sums.carriers * worker * RT_MOTION_SCRATCH,
                  &job->fits[column]);
}

/* The motion is white, so each coefficient is a mean. */
static void fit_motion_alone(void *argument, int64_t column, int worker) {
    (void)worker;
    const motion_job *job = argument;
    const row_pairs *pairs = &job->pairs;
    const float *change = pairs->change + column * pairs->count;
    job->fits[column] = (rt_motion_fit){1, {pairs->columns}, .weight = 1};
    for (int64_t i = 0; i < RT_MOTIONS; i++)
        job->fits[column].coefficient[0][i] =
            cblas_sdot(pairs->count, change, 1, pairs->motion + i * pairs->count, 1) /
            (float)pairs->count;
    job->sums.wholes[column] = cblas_sdot(pairs->count, change, 1, change, 1);
}

typedef struct equations {
    float square[RT_MOTION_PRODUCTS][CHUNK], target[RT_MOTIONS][CHUNK];
} equations;

static void add_column(const motion_job *job, int64_t column, int64_t first, int count,
                       equations *sums) {
    const row_pairs *pairs = &job->pairs;
    const rt_motion_fit *fit = &job->fits[column];
    const float *change = pairs->change + column * pairs->count + first;
    float slope[RT_MOTIONS][CHUNK] = {{0}};
    float weight = (float)fit->weight;
    for (int group = 0; group < fit->groups; group++) {
        const float *level = pairs->level + (int64_t)fit->carrier[group] * pairs->count + first;
        for (int i = 0; i < RT_MOTIONS; i++)
            for (int pair = 0; pair < count; pair++)
                slope[i][pair] += fit->coefficient[group][i] * level[pair];
    }
    for (int i = 0, product = 0; i < RT_MOTIONS; i++) {
        for (int pair = 0; pair < count; pair++)
            sums->target[i][pair] += weight * slope[i][pair] * change[pair];
        for (int j = 0; j <= i; j++, product++)
            for (int pair = 0; pair < count; pair++)
                sums->square[product][pair] += weight * slope[i][pair] * slope[j][pair];
    }
}

static void solve_chunk(void *argument, int64_t chunk, int worker) {
    (void)worker;
    const motion_job *job = argument;
    int64_t first = chunk * CHUNK;
    int count = (int)RT_MIN(CHUNK, job->pairs.count - first);
    equations sums = {{{0}}};
    for (int32_t column = 0; column < job->pairs.columns; column++)
        add_column(job, column, first, count, &sums);
    for (int pair = 0; pair < count; pair++) {
        double square[RT_MOTION_PRODUCTS], target[RT_MOTIONS];
        for (int i = 0, k = 0; i < RT_MOTIONS; i++) {
            target[i] = sums.target[i][pair];
            for (int j = 0; j <= i; j++, k++)
                square[k] = j < i ? sums.square[k][pair] : sums.square[k][pair] * 1.0001 + 1e-12;
        }
        rt_solve_motion(square, target);
        for (int64_t i = 0; i < RT_MOTIONS; i++)
            job->pairs.motion[i * job->pairs.count + first + pair] = (float)target[i];
    }
}

static retino_status alternate(retino_context *context, motion_job *job) {
    const row_pairs *pairs = &job->pairs;
    rt_random random = rt_random_stream(0, 0);
    for (int32_t i = 0; i < RT_MOTIONS * pairs->count; i++)
        pairs->motion[i] = (float)rt_random_between(&random, -1, 1);
    for (int round = 0; round < FIRST_ROUNDS + ROUNDS; round++) {
        RT_CHECK(rt_progress(context, "following motion", (double)round / (FIRST_ROUNDS + ROUNDS)));
        if (round > 0)
            RT_CHECK(rt_parallel(context, rt_ceil_div(pairs->count, CHUNK), solve_chunk, job));
        whiten_motion(pairs);
        if (round >= FIRST_ROUNDS)
            RT_CHECK(rt_parallel(context, rt_ceil_div(job->sums.carriers, BAND), sum_band, job));
        RT_CHECK(rt_parallel(context, pairs->columns,
                             round < FIRST_ROUNDS ? fit_motion_alone : fit_column, job));
    }
    return RETINO_OK;
}

static double bytes_for(const retino_context *context, double rows, double columns) {
    double per_pair = 2 * columns + (double)context->threads * BAND * RT_MOTION_PRODUCTS;
    return sizeof(float) * (rows * (columns + NEAR_ROWS * per_pair) +
                            (RT_MOTION_PRODUCTS + RT_MOTIONS) * columns * columns);
}

retino_status rt_regress_on_motion(retino_context *context, const rt_correlations *columns,
                                   rt_edge *edges, bool *is_found) {
    int64_t count = columns->count, carriers = count + 1, workers = context->threads;
    double rows = fmin((double)RT_MIN(columns->moments->sample.count, RT_SAMPLE_ROWS),
                       MOST_WORK / (double)(count * count));
    *is_found = false;
    if (rows < LEAST_ROWS || count < LEAST_COLUMNS ||
        bytes_for(context, rows, (double)count) > MEMORY_SHARE * rt_memory_limit(context))
        return RETINO_OK;
    retino_status status;
    rt_arena arena = {0};
    motion_job job = {{0}};
    RT_TRY(pair_rows(context, &arena, columns, (int32_t)rows, &job.pairs));
    if (job.pairs.count == 0)
        goto cleanup;
    job.sums = (rt_motion_sums){
        carriers, RT_NEW_2D(context, &arena, float, carriers *RT_MOTION_PRODUCTS, carriers),
        RT_NEW_2D(context, &arena, float, carriers *RT_MOTIONS, carriers),
        RT_NEW(context, &arena, float, count)};
    job.fits = RT_NEW(context, &arena, rt_motion_fit, count);
    job.weighted =
        RT_NEW_2D(context, &arena, float, workers *BAND *RT_MOTION_PRODUCTS, job.pairs.count);
    job.scratch = RT_NEW_2D(context, &arena, double, workers *RT_MOTION_SCRATCH, carriers);
    RT_TRY(arena.status);
    RT_TRY(alternate(context, &job));
    for (int32_t column = 0; column < count; column++)
        for (int group = RT_MOTION_GROUPS - RT_MOTION_PARTNERS; group < RT_MOTION_GROUPS; group++)
            *edges++ = (rt_edge){column, job.fits[column].carrier[group],
                                 job.fits[column].explained[group]};
    *is_found = true;
cleanup:
    rt_arena_free(&arena);
    return status;
}
