#include "stats/accumulate.h"

#include "core/blas.h"
#include "core/pool.h"
#include "core/source.h"
#include "core/types.h"
#include "kernels/kernels.h"
#include "numeric/ranking.h"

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
    atomic_bool found_bad_value;
} block_job;

int64_t rt_accumulate_rows(const retino_moments *moments) {
    int64_t rows = rt_is_bytes(moments->type) ? RT_PANEL_ROWS : REAL_BLOCK_ROWS;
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
    RT_CHECK(rt_choose_kernels(context, &job->kernels));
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
    return fabs(value) <= RT_LARGEST_VALUE;
}

static double *shifted_strip(const block_job *job, int64_t strip) {
    return job->shifted + strip * job->strip_width * job->rows;
}

static void shift_strip(void *argument, int64_t strip, int worker) {
    (void)worker;
    block_job *job = argument;
    retino_moments *moments = job->moments;
    int64_t first = strip * job->strip_width, width = strip_columns(job, strip);
    size_t size = retino_type_size(moments->type);
    double *restrict shift = moments->shift + first, *restrict sum = moments->sum + first;
    double *restrict low = moments->minimum + first, *restrict high = moments->maximum + first;
    for (int64_t row = 0; row < job->rows; row++) {
        double *values = shifted_strip(job, strip) + row * width;
        rt_to_doubles(moments->type,
                      (const char *)job->data + (size_t)(row * moments->columns + first) * size,
                      width, values);
        for (int64_t i = 0; row == 0 && i < width; i++)
            if (low[i] > high[i])
                shift[i] = values[i];
        for (int64_t i = 0; i < width; i++) {
            low[i] = RT_MIN(low[i], values[i]);
            high[i] = RT_MAX(high[i], values[i]);
            values[i] -= shift[i];
            sum[i] += values[i];
        }
    }
    for (int64_t i = 0; i < width; i++)
        if (isnan(sum[i]) || !is_usable(low[i]) || !is_usable(high[i]))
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
    RT_CHECK(rt_buffer_reserve(context, scratch, job->rows, columns, sizeof(double)));
    job->shifted = scratch->data;
    RT_CHECK(rt_parallel(context, job->strips, shift_strip, job));
    if (job->found_bad_value)
        *bad_cell = first_bad_cell(job);
    if (job->found_bad_value || !job->moments->products)
        return RETINO_OK;
    return rt_parallel(context, rt_triangle_size(job->strips), multiply_strips, job);
}

retino_status rt_accumulate(retino_context *context, retino_moments *moments, const void *data,
                            int64_t rows, rt_buffer *scratch, int64_t *bad_cell) {
    block_job job = {.moments = moments, .data = data, .rows = rows};
    *bad_cell = -1;
    return rt_is_bytes(moments->type) ? add_bytes(context, &job, scratch)
                                      : add_reals(context, &job, scratch, bad_cell);
}
