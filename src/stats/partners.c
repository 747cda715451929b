#include "stats/partners.h"

#include "core/blas.h"
#include "core/pool.h"
#include "core/types.h"
#include "kernels/kernels.h"

#include <pthread.h>
#include <string.h>

enum {
    PANELS_PER_STRIP = 8,
    STRIP = PANELS_PER_STRIP * RT_PANEL_COLUMNS,
    MARGIN = 8, /* extra candidates, which cover the rounding of floats */
    CHUNK = 16
};

typedef struct partner_job {
    const rt_correlations *correlations;
    rt_partners *partners;

    /* The wide route screens with float products, then ranks the candidates exactly. */
    rt_partners candidates;
    int64_t part, parts;
    float *centre, *scale; /* correlation = (product - centre a * centre b) * scale a * scale b */
    float *bar;            /* the strength of each column's weakest candidate */
    const float *signals;  /* of just these columns, in turn */
    float *tiles;          /* STRIP x STRIP per worker */
    pthread_mutex_t *strip_locks;

    const rt_kernels *kernels;
    const void **rows;
    rt_panel *panels; /* row blocks x panel_count */
    int64_t row_blocks, panel_count;
    uint8_t *gathered; /* one panel's bytes per worker */
} partner_job;

static void rank_matrix_row(void *argument, int64_t a, int worker) {
    (void)worker;
    const partner_job *job = argument;
    int32_t count = job->correlations->count, length = job->partners->length;
    const int32_t *slot = job->correlations->slot;
    const double *row = job->correlations->matrix + slot[a] * job->correlations->slots;
    rt_ranked *list = rt_partners_of(job->partners, a);
    double sign = job->correlations->ignores_opposites ? 0 : -1;
    rt_shortlist_clear(list, length);
    for (int32_t b = 0; b < count; b++)
        if (b != a)
            rt_shortlist_offer(list, length,
                               (rt_ranked){-RT_MAX(row[slot[b]], sign * row[slot[b]]), b});
}

static void pack_panel(void *argument, int64_t index, int worker) {
    const partner_job *job = argument;
    const rt_correlations *correlations = job->correlations;
    int64_t first = index * RT_PANEL_COLUMNS;
    uint8_t *bytes = job->gathered + (int64_t)worker * RT_PANEL_ROWS * RT_PANEL_COLUMNS;
    for (int64_t block = 0; block < job->row_blocks; block++) {
        rt_panel *panel = &job->panels[block * job->panel_count + index];
        for (int64_t row = 0; row < panel->rows; row++)
            rt_gather(job->rows[block * RT_PANEL_ROWS + row], correlations->column + first,
                      panel->columns, 1, NULL, bytes + row * RT_PANEL_COLUMNS);
        job->kernels->pack(bytes, RT_PANEL_COLUMNS, rt_byte_flip(correlations->moments->type),
                           panel);
    }
    double root_rows = sqrt((double)correlations->rows);
    for (int64_t a = first; a < RT_MIN(first + RT_PANEL_COLUMNS, correlations->count); a++) {
        double deviation = correlations->deviation[a];
        job->scale[a] = deviation > 0 ? (float)(1 / (deviation * root_rows)) : 0;
    }
}

static retino_status prepare_bytes(retino_context *context, rt_arena *arena, partner_job *job) {
    const rt_correlations *correlations = job->correlations;
    RT_CHECK(rt_choose_kernels(context, &job->kernels));
    job->rows = rt_row_sample_rows(context, arena, &correlations->moments->sample);
    job->row_blocks = rt_ceil_div(correlations->rows, RT_PANEL_ROWS);
    job->panel_count = rt_ceil_div(correlations->count, RT_PANEL_COLUMNS);
    job->panels = RT_NEW_2D(context, arena, rt_panel, job->row_blocks, job->panel_count);
    job->gathered = RT_NEW_2D(context, arena, uint8_t, context->threads,
                              (int64_t)RT_PANEL_ROWS * RT_PANEL_COLUMNS);
    char *values = RT_NEW_2D(context, arena, char, job->panel_count,
                             rt_panel_bytes(job->kernels, correlations->rows));
    RT_CHECK(arena->status);
    for (int64_t i = 0; i < job->row_blocks * job->panel_count; i++) {
        int64_t rows_left = correlations->rows - i / job->panel_count * RT_PANEL_ROWS;
        int64_t columns_left = correlations->count - i % job->panel_count * RT_PANEL_COLUMNS;
        job->panels[i] = (rt_panel){.rows = (int)RT_MIN(rows_left, RT_PANEL_ROWS),
                                    .columns = (int)RT_MIN(columns_left, RT_PANEL_COLUMNS),
                                    .values = values};
        values += rt_panel_bytes(job->kernels, job->panels[i].rows);
    }
    return rt_parallel(context, job->panel_count, pack_panel, job);
}

static retino_status prepare_reals(retino_context *context, rt_arena *arena, partner_job *job) {
    const rt_correlations *correlations = job->correlations;
    int64_t rows = correlations->rows;
    float *gathered = correlations->count < correlations->slots
                          ? RT_NEW_2D(context, arena, float, correlations->count, rows)
                          : NULL;
    RT_CHECK(arena->status);
    job->signals = gathered ? gathered : correlations->signals;
    for (int32_t a = 0; a < correlations->count; a++) {
        job->centre[a] = (float)(correlations->sum[a] / sqrt((double)rows));
        job->scale[a] = (float)RT_MIN(correlations->scale[a], 1e15);
        if (gathered)
            memcpy(gathered + a * rows, rt_signal(correlations, a), sizeof(float) * (size_t)rows);
    }
    return RETINO_OK;
}

/* Bytes are not centred, so the subtraction is done in doubles, where it loses nothing. */
static void multiply_panels(const partner_job *job, int64_t down, int64_t across, float *corner) {
    int32_t part[RT_PANEL_COLUMNS * RT_PANEL_COLUMNS];
    double total[RT_PANEL_COLUMNS * RT_PANEL_COLUMNS] = {0};
    double left[RT_PANEL_COLUMNS] = {0}, right[RT_PANEL_COLUMNS] = {0};
    int height = job->panels[down].columns, width = job->panels[across].columns;
    for (int64_t block = 0; block < job->row_blocks; block++) {
        const rt_panel *panels = job->panels + block * job->panel_count;
        job->kernels->multiply(&panels[down], &panels[across], part);
        for (int i = 0; i < height * RT_PANEL_COLUMNS; i++)
            total[i] += part[i];
        for (int i = 0; i < RT_PANEL_COLUMNS; i++) {
            left[i] += panels[down].sum[i] / (double)job->correlations->rows;
            right[i] += panels[across].sum[i];
        }
    }
    for (int i = 0; i < height; i++)
        for (int j = 0; j < width; j++)
            corner[i * STRIP + j] = (float)(total[i * RT_PANEL_COLUMNS + j] - left[i] * right[j]);
}

static void screen_tile(const partner_job *job, int64_t top, int64_t left, int height, int width,
                        float *tile) {
    const rt_correlations *correlations = job->correlations;
    int rows = (int)correlations->rows;
    if (job->panels) {
        for (int64_t i = 0; i < height; i += RT_PANEL_COLUMNS)
            for (int64_t j = 0; j < width; j += RT_PANEL_COLUMNS)
                multiply_panels(job, (top + i) / RT_PANEL_COLUMNS, (left + j) / RT_PANEL_COLUMNS,
                                tile + i * STRIP + j);
    } else {
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, height, width, rows, 1,
                    job->signals + top * rows, rows, job->signals + left * rows, rows, 0, tile,
                    STRIP);
    }
    for (int64_t i = 0; i < height; i++) {
        float *line = tile + i * STRIP, centre = job->centre[top + i], scale = job->scale[top + i];
        for (int64_t j = 0; j < width; j++)
            line[j] =
                fabsf(line[j] - centre * job->centre[left + j]) * scale * job->scale[left + j];
    }
}

static void offer(partner_job *job, int64_t column, int64_t candidate, float strength) {
    if (strength < job->bar[column] || column == candidate)
        return;
    rt_ranked *list = rt_partners_of(&job->candidates, column);
    rt_shortlist_offer(list, job->candidates.length, (rt_ranked){-strength, (int32_t)candidate});
    job->bar[column] = (float)-list[job->candidates.length - 1].cost;
}

/* Few entries pass a bar, so whole chunks are ruled out first, which vectorises. */
static void offer_line(partner_job *job, int64_t row, int64_t left, const float *line, int width,
                       bool to_row) {
    for (int64_t first = 0; first < width; first += CHUNK) {
        const float *bars = job->bar + left + first, row_bar = to_row ? job->bar[row] : 0;
        int passed = 0;
        if (to_row)
            for (int j = 0; j < CHUNK; j++)
                passed |= line[first + j] >= row_bar;
        else
            for (int j = 0; j < CHUNK; j++)
                passed |= line[first + j] >= bars[j];
        for (int64_t j = first; passed && j < RT_MIN(first + CHUNK, width); j++)
            offer(job, to_row ? row : left + j, to_row ? left + j : row, line[j]);
    }
}

static void screen_strips(void *argument, int64_t task, int worker) {
    partner_job *job = argument;
    int64_t down, across, count = job->correlations->count;
    rt_triangle_pair(job->part + task * job->parts, &down, &across);
    int64_t top = down * STRIP, left = across * STRIP;
    int height = (int)RT_MIN(STRIP, count - top), width = (int)RT_MIN(STRIP, count - left);
    float *tile = job->tiles + (int64_t)worker * STRIP * STRIP;
    screen_tile(job, top, left, height, width, tile);
    for (int side = 0; side < (down == across ? 1 : 2); side++) {
        pthread_mutex_t *lock = &job->strip_locks[side == 0 ? across : down];
        pthread_mutex_lock(lock);
        for (int64_t i = 0; i < height; i++)
            offer_line(job, top + i, left, tile + i * STRIP, width, side == 1);
        pthread_mutex_unlock(lock);
    }
}

static void rank_candidates(void *argument, int64_t a, int worker) {
    (void)worker;
    const partner_job *job = argument;
    const rt_ranked *candidates = rt_partners_of(&job->candidates, a);
    rt_ranked *list = rt_partners_of(job->partners, a);
    rt_shortlist_clear(list, job->partners->length);
    for (int32_t i = 0; i < job->candidates.length; i++) {
        int32_t b = candidates[i].index;
        double strength = fabs(rt_signal_correlation(job->correlations, (int32_t)a, b));
        rt_shortlist_offer(list, job->partners->length, (rt_ranked){-strength, b});
    }
}

retino_status rt_screen_partners(retino_context *context, const rt_correlations *correlations,
                                 int64_t part, int64_t parts, rt_partners candidates) {
    retino_status status;
    rt_arena arena = {0};
    int32_t count = correlations->count;
    int64_t strips = rt_ceil_div(count, STRIP);
    partner_job job = {
        .correlations = correlations,
        .candidates = candidates,
        .part = part,
        .parts = parts,
        .centre = RT_NEW(context, &arena, float, count),
        .scale = RT_NEW(context, &arena, float, count),
        .bar = RT_NEW_2D(context, &arena, float, strips, STRIP),
        .tiles = RT_NEW_2D(context, &arena, float, context->threads, (int64_t)STRIP *STRIP),
        .strip_locks = RT_NEW(context, &arena, pthread_mutex_t, strips)};
    RT_TRY(arena.status);
    for (int64_t strip = 0; strip < strips; strip++)
        job.strip_locks[strip] = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    if (rt_is_bytes(correlations->moments->type))
        RT_TRY(prepare_bytes(context, &arena, &job));
    else
        RT_TRY(prepare_reals(context, &arena, &job));
    status =
        rt_parallel_stage(context, "correlating",
                          rt_ceil_div(rt_triangle_size(strips) - part, parts), screen_strips, &job);
cleanup:
    rt_arena_free(&arena);
    return status;
}

/* False unless the moments came with enough candidates among the columns in hand. */
static bool take_given_candidates(const partner_job *job, const int32_t *index_of) {
    const rt_correlations *correlations = job->correlations;
    const retino_moments *moments = correlations->moments;
    if (!moments->candidates || moments->candidate_rows != moments->rows)
        return false;
    for (int32_t a = 0; a < correlations->count; a++) {
        const int32_t *given =
            moments->candidates + (int64_t)correlations->column[a] * RT_SHARED_CANDIDATES;
        int32_t taken = 0;
        for (int i = 0; i < RT_SHARED_CANDIDATES && taken < job->candidates.length; i++)
            if (given[i] >= 0 && index_of[given[i]] >= 0)
                rt_partners_of(&job->candidates, a)[taken++].index = index_of[given[i]];
        if (taken < job->candidates.length)
            return false;
    }
    return true;
}

static retino_status find_by_tiles(retino_context *context, partner_job *job) {
    retino_status status;
    rt_arena arena = {0};
    int32_t count = job->correlations->count;
    job->candidates.length = RT_MIN(job->partners->length + MARGIN, count - 1);
    job->candidates.lists = RT_NEW_2D(context, &arena, rt_ranked, count, job->candidates.length);
    const int32_t *index_of = rt_index_columns(context, &arena, job->correlations);
    RT_TRY(arena.status);
    if (!take_given_candidates(job, index_of)) {
        rt_shortlist_clear(job->candidates.lists, (int64_t)count * job->candidates.length);
        RT_TRY(rt_screen_partners(context, job->correlations, 0, 1, job->candidates));
    }
    status = rt_parallel(context, count, rank_candidates, job);
cleanup:
    rt_arena_free(&arena);
    return status;
}

retino_status rt_find_partners(retino_context *context, rt_arena *arena,
                               const rt_correlations *correlations, int32_t wanted,
                               rt_partners *partners) {
    partners->length = RT_MAX(RT_MIN(wanted, correlations->count - 1), 0);
    partners->lists = RT_NEW_2D(context, arena, rt_ranked, correlations->count, partners->length);
    RT_CHECK(arena->status);
    if (partners->length == 0)
        return RETINO_OK;
    partner_job job = {.correlations = correlations, .partners = partners};
    if (correlations->matrix)
        return rt_parallel(context, correlations->count, rank_matrix_row, &job);
    return find_by_tiles(context, &job);
}
