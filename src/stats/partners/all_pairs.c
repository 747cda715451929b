#include "stats/partners/all_pairs.h"

#include "core/blas.h"
#include "core/pool.h"
#include "core/types.h"
#include "kernels/kernels.h"

enum {
    PANELS_PER_STRIP = 8,
    STRIP = PANELS_PER_STRIP * RT_PANEL_COLUMNS,
    CHUNK = 16
};

typedef struct screen_job {
    const rt_correlations *correlations;
    int32_t length;
    rt_ranked *lists;
    int64_t part, parts;
    float *centre, *scale; /* correlation = (product - centre a * centre b) * scale a * scale b */
    float *bar;            /* the strength of each column's weakest candidate */
    const float *signals;  /* of just these columns, in turn */
    int stride;
    float *tiles; /* STRIP x STRIP per worker */
    atomic_bool *strip_locks;

    const rt_kernels *kernels;
    const void **rows;
    rt_panel *panels; /* row blocks x panel_count */
    int64_t row_blocks, panel_count;
    uint8_t *gathered; /* one panel's bytes per worker */
} screen_job;

static void pack_panel(void *argument, int64_t index, int worker) {
    const screen_job *job = argument;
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

static retino_status prepare_bytes(retino_context *context, rt_arena *arena, screen_job *job) {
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

static retino_status prepare_reals(retino_context *context, rt_arena *arena, screen_job *job) {
    const rt_correlations *correlations = job->correlations;
    int64_t rows = correlations->rows;
    const rt_signals *signals = &correlations->signals;
    float *gathered = correlations->count < correlations->slots || signals->type != RETINO_FLOAT32
                          ? RT_NEW_2D(context, arena, float, correlations->count, rows)
                          : NULL;
    RT_CHECK(arena->status);
    job->signals = gathered ? gathered : signals->values;
    job->stride = (int)(gathered ? rows : signals->length);
    for (int32_t a = 0; a < correlations->count; a++) {
        job->centre[a] = (float)(correlations->sum[a] / sqrt((double)rows));
        job->scale[a] = (float)RT_MIN(correlations->scale[a], 1e15);
        if (gathered)
            rt_read_signal(signals, correlations->slot[a], gathered + a * rows);
    }
    return RETINO_OK;
}

/* Bytes are not centred, so the subtraction is done in doubles, where it loses nothing. */
static void multiply_panels(const screen_job *job, int64_t down, int64_t across, float *corner) {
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

static void screen_tile(const screen_job *job, int64_t top, int64_t left, int height, int width,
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
                    job->signals + top * job->stride, job->stride,
                    job->signals + left * job->stride, job->stride, 0, tile, STRIP);
    }
    for (int64_t i = 0; i < height; i++) {
        float *line = tile + i * STRIP, centre = job->centre[top + i], scale = job->scale[top + i];
        for (int64_t j = 0; j < width; j++)
            line[j] =
                fabsf(line[j] - centre * job->centre[left + j]) * scale * job->scale[left + j];
    }
}

static void offer(screen_job *job, int64_t column, int64_t candidate, float strength) {
    if (strength < job->bar[column] || column == candidate)
        return;
    rt_ranked *list = job->lists + column * job->length;
    rt_shortlist_offer(list, job->length, (rt_ranked){-strength, (int32_t)candidate});
    job->bar[column] = (float)-list[job->length - 1].cost;
}

/* Few entries pass a bar, so whole chunks are ruled out first, which vectorises. */
static void offer_line(screen_job *job, int64_t row, int64_t left, const float *line, int width,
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
    screen_job *job = argument;
    int64_t down, across, count = job->correlations->count;
    rt_triangle_pair(job->part + task * job->parts, &down, &across);
    int64_t top = down * STRIP, left = across * STRIP;
    int height = (int)RT_MIN(STRIP, count - top), width = (int)RT_MIN(STRIP, count - left);
    float *tile = job->tiles + (int64_t)worker * STRIP * STRIP;
    screen_tile(job, top, left, height, width, tile);
    for (int side = 0; side < (down == across ? 1 : 2); side++) {
        atomic_bool *lock = &job->strip_locks[side == 0 ? across : down];
        while (atomic_exchange(lock, true))
            rt_yield();
        for (int64_t i = 0; i < height; i++)
            offer_line(job, top + i, left, tile + i * STRIP, width, side == 1);
        atomic_store(lock, false);
    }
}

retino_status rt_screen_all_pairs(retino_context *context, const rt_correlations *correlations,
                                  int64_t part, int64_t parts, int32_t length, rt_ranked *lists) {
    retino_status status;
    rt_arena arena = {0};
    int32_t count = correlations->count;
    int64_t strips = rt_ceil_div(count, STRIP);
    screen_job job = {
        .correlations = correlations,
        .length = length,
        .lists = lists,
        .part = part,
        .parts = parts,
        .centre = RT_NEW(context, &arena, float, count),
        .scale = RT_NEW(context, &arena, float, count),
        .bar = RT_NEW_2D(context, &arena, float, strips, STRIP),
        .tiles = RT_NEW_2D(context, &arena, float, context->threads, (int64_t)STRIP *STRIP),
        .strip_locks = RT_NEW(context, &arena, atomic_bool, strips)};
    RT_TRY(arena.status);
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
