#include "stats/accumulate.h"

#include "core/blas.h"
#include "core/pool.h"
#include "core/source.h"
#include "core/types.h"
#include "kernels/kernels.h"
#include "numeric/ranking.h"
#include "stats/pairwise.h"
#include "stats/route.h"

#include <string.h>

#define REAL_BLOCK_ROWS 512
#define REAL_STRIP 256

/* Both paths cut the columns into strips, prepare each strip, and multiply each pair of them. */
typedef struct block_job {
    retino_moments *moments;
    const void *data;
    int64_t rows, strip_width, strips;
    const rt_kernels *kernels;
    rt_panel *panels;
    double *shifted;
    bool *is_gap; /* rows x columns */
    atomic_bool found_bad_value, found_gap;
} block_job;

int64_t rt_accumulate_rows(const retino_moments *moments) {
    int64_t rows =
        rt_is_bytes(moments->type) || rt_is_shorts(moments->type) ? RT_PANEL_ROWS : REAL_BLOCK_ROWS;
    if (moments->products)
        return rows;
    return RT_MIN(rows, rt_block_rows(moments->sample.row_bytes));
}

static int64_t strip_columns(const block_job *job, int64_t strip) {
    return RT_MIN(job->strip_width, job->moments->columns - strip * job->strip_width);
}

static void pack_strip(void *argument, int64_t strip, int worker) {
    (void)worker;
    block_job *job = argument;
    retino_moments *moments = job->moments;
    rt_panel *panel = &job->panels[strip];
    int64_t first = strip * RT_PANEL_COLUMNS;
    job->kernels->pack((const uint8_t *)job->data + first, moments->columns,
                       rt_byte_flip(moments->type), panel);
    for (int64_t i = 0, column = first; i < panel->columns; i++, column++) {
        double shift = moments->shift[column];
        moments->sum[column] += panel->sum[i];
        moments->minimum[column] = RT_MIN(moments->minimum[column], shift + panel->minimum[i]);
        moments->maximum[column] = RT_MAX(moments->maximum[column], shift + panel->maximum[i]);
    }
}

static void multiply_panels(void *argument, int64_t pair, int worker) {
    (void)worker;
    block_job *job = argument;
    int64_t down, across, columns = job->moments->columns;
    rt_triangle_pair(pair, &down, &across);
    const rt_panel *a = &job->panels[down], *b = &job->panels[across];
    int32_t tile[RT_PANEL_COLUMNS * RT_PANEL_COLUMNS];
    job->kernels->multiply(a, b, tile);
    double *corner = job->moments->products + (down * columns + across) * RT_PANEL_COLUMNS;
    for (int64_t i = 0; i < a->columns; i++)
        for (int64_t j = 0; j < b->columns; j++)
            corner[i * columns + j] += tile[i * RT_PANEL_COLUMNS + j];
}

static retino_status add_bytes(retino_context *context, block_job *job, rt_buffer *scratch) {

    job->strip_width = RT_PANEL_COLUMNS;
    job->strips = rt_ceil_div(job->moments->columns, RT_PANEL_COLUMNS);
    int64_t panel_bytes = rt_panel_bytes(job->kernels, job->rows);
    RT_CHECK(rt_buffer_reserve(context, scratch, job->strips,
                               panel_bytes + (int64_t)sizeof(rt_panel) + 64, 1));
    job->panels = scratch->data;
    char *values = rt_align_up(job->panels + job->strips, 64);
    for (int64_t strip = 0; strip < job->strips; strip++)
        job->panels[strip] = (rt_panel){.rows = (int)job->rows,
                                        .columns = (int)strip_columns(job, strip),
                                        .values = values + strip * panel_bytes};
    RT_CHECK(rt_parallel(context, job->strips, pack_strip, job));
    if (!job->moments->products)
        return RETINO_OK;
    return rt_parallel(context, rt_triangle_size(job->strips), multiply_panels, job);
}

static bool is_usable(double value) {
    return !(fabs(value) > RT_LARGEST_VALUE);
}

static double *shifted_strip(const block_job *job, int64_t strip) {
    return job->shifted + strip * job->strip_width * job->rows;
}

/* The slow way for a row: a gap becomes 0, and a column's first value its shift. */
static void shift_with_care(block_job *job, int64_t strip, int64_t row, double *values) {
    retino_moments *moments = job->moments;
    int64_t first = strip * job->strip_width;
    for (int64_t i = 0, column = first; i < strip_columns(job, strip); i++, column++) {
        double *low = &moments->minimum[column], *high = &moments->maximum[column];
        if (isnan(values[i])) {
            job->is_gap[row * moments->columns + column] = true;
            job->found_gap = true;
            values[i] = 0;
            continue;
        }
        if (*low > *high)
            moments->shift[column] = values[i];
        *low = RT_MIN(*low, values[i]);
        *high = RT_MAX(*high, values[i]);
        values[i] -= moments->shift[column];
        moments->sum[column] += values[i];
    }
}

static void shift_strip(void *argument, int64_t strip, int worker) {
    (void)worker;
    block_job *job = argument;
    retino_moments *moments = job->moments;
    int64_t first = strip * job->strip_width, width = strip_columns(job, strip);
    size_t size = retino_type_size(moments->type);
    double *shift = moments->shift + first, *sum = moments->sum + first;
    double *low = moments->minimum + first, *high = moments->maximum + first;
    for (int64_t row = 0; row < job->rows; row++) {
        double *values = shifted_strip(job, strip) + row * width;
        rt_to_doubles(moments->type,
                      (const char *)job->data + (size_t)(row * moments->columns + first) * size,
                      width, values);
        int64_t needs_care = 0;
        for (int64_t i = 0; i < width; i++)
            needs_care |= isnan(values[i]) | (low[i] > high[i]);
        if (needs_care) {
            shift_with_care(job, strip, row, values);
            continue;
        }
        for (int64_t i = 0; i < width; i++) {
            low[i] = RT_MIN(low[i], values[i]);
            high[i] = RT_MAX(high[i], values[i]);
            values[i] -= shift[i];
            sum[i] += values[i];
        }
    }
    for (int64_t i = 0; i < width; i++)
        if (low[i] <= high[i] && !(is_usable(low[i]) && is_usable(high[i])))
            job->found_bad_value = true;
}

static void multiply_strips(void *argument, int64_t pair, int worker) {
    (void)worker;
    block_job *job = argument;
    int64_t down, across, columns = job->moments->columns;
    rt_triangle_pair(pair, &down, &across);
    int height = (int)strip_columns(job, down), width = (int)strip_columns(job, across);
    double *corner = job->moments->products + (down * columns + across) * job->strip_width;
    if (down == across)
        cblas_dsyrk(CblasRowMajor, CblasLower, CblasTrans, height, (int)job->rows, 1,
                    shifted_strip(job, down), height, 1, corner, (int)columns);
    else
        cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, height, width, (int)job->rows, 1,
                    shifted_strip(job, down), height, shifted_strip(job, across), width, 1, corner,
                    (int)columns);
}

/* Costs a row of additions per gap. */
static void add_gap_sums(void *argument, int64_t column, int worker) {
    (void)worker;
    const block_job *job = argument;
    int64_t columns = job->moments->columns;
    for (int64_t row = 0; row < job->rows; row++) {
        const bool *is_gap = job->is_gap + row * columns;
        for (int64_t strip = 0; is_gap[column] && strip < job->strips; strip++) {
            int64_t first = strip * job->strip_width, width = strip_columns(job, strip);
            const double *values = shifted_strip(job, strip) + row * width;
            rt_gap_sums *sums = job->moments->gap_sums + column * columns + first;
            for (int64_t i = 0; i < width; i++) {
                sums[i].sum += values[i];
                sums[i].squares += values[i] * values[i];
                sums[i].gaps += is_gap[first + i];
            }
        }
    }
}

static int64_t first_bad_cell(const block_job *job) {
    retino_type type = job->moments->type;
    for (int64_t cell = 0; cell < job->rows * job->moments->columns; cell++) {
        double value;
        rt_to_doubles(type, (const char *)job->data + (size_t)cell * retino_type_size(type), 1,
                      &value);
        if (!is_usable(value))
            return cell;
    }
    return -1;
}

static retino_status add_reals(retino_context *context, block_job *job, rt_buffer *scratch,
                               int64_t *bad_cell) {
    int64_t columns = job->moments->columns;
    job->strips = rt_ceil_div(columns, REAL_STRIP);
    job->strip_width = rt_ceil_div(columns, job->strips);
    RT_CHECK(rt_buffer_reserve(context, scratch, job->rows, columns, sizeof(double) + 1));
    job->shifted = scratch->data;
    job->is_gap = memset(job->shifted + job->rows * columns, 0, (size_t)(job->rows * columns));
    RT_CHECK(rt_parallel(context, job->strips, shift_strip, job));
    if (job->found_bad_value)
        *bad_cell = first_bad_cell(job);
    job->moments->has_gaps |= job->found_gap;
    if (job->found_bad_value || !job->moments->products)
        return RETINO_OK;
    /* The moments then leave the tall route. */
    if (job->found_gap && !job->moments->gap_sums && !rt_tall_route_fits(context, job->moments))
        return RETINO_OK;
    RT_CHECK(rt_blas_reserve(context));
    if (job->found_gap) {
        RT_CHECK(rt_moments_allow_gaps(context, job->moments));
        RT_CHECK(rt_parallel(context, columns, add_gap_sums, job));
    }
    return rt_parallel(context, rt_triangle_size(job->strips), multiply_strips, job);
}

retino_status rt_accumulate(retino_context *context, retino_moments *moments, const void *data,
                            int64_t rows, rt_buffer *scratch, int64_t *bad_cell) {
    block_job job = {.moments = moments, .data = data, .rows = rows};
    *bad_cell = -1;
    RT_CHECK(rt_choose_kernels(context, &job.kernels));
    /* Four byte products beat one of doubles only with VNNI; doubles are just as exact. */
    if (rt_is_shorts(moments->type) && job.kernels->panel_value_bytes == 1)
        return rt_accumulate_shorts(context, moments, job.kernels, data, rows, scratch);
    return rt_is_bytes(moments->type) ? add_bytes(context, &job, scratch)
                                      : add_reals(context, &job, scratch, bad_cell);
}

retino_status rt_moments_allow_gaps(retino_context *context, retino_moments *moments) {
    if (!moments->gap_sums)
        moments->gap_sums = RT_NEW_2D(context, &moments->products_arena, rt_gap_sums,
                                      moments->columns, moments->columns);
    return moments->products_arena.status;
}
