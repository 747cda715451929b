/* 16-bit values on the byte kernel: each is two byte columns, and the four products of a pair are
 * put together in 64-bit integers. */
#include "core/pool.h"
#include "kernels/kernels.h"
#include "numeric/ranking.h"
#include "stats/accumulate.h"

#define WIDTH (RT_PANEL_COLUMNS / 2)
#define HIGH (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) /* the place of the high byte */
#define LOW (1 - HIGH)
#define MIDDLE 0x8080 /* what the kernel takes off an unsigned value, 128 from each byte */

typedef struct short_job {
    retino_moments *moments;
    const rt_kernels *kernels;
    const uint16_t *data;
    rt_panel *panels;
    uint16_t *copies; /* one strip per worker */
    int64_t rows;
} short_job;

static int32_t zero_of(const retino_moments *moments) {
    return moments->type == RETINO_INT16 ? 0x8000 : 0;
}

/* From the kernel's value to the one that the moments sum. */
static int64_t offset_of(const retino_moments *moments, int64_t column) {
    return MIDDLE - zero_of(moments) - (int64_t)moments->shift[column];
}

static int64_t sum_of(const rt_panel *panel, int64_t i) {
    return 256 * (int64_t)panel->sum[2 * i + HIGH] + panel->sum[2 * i + LOW];
}

static void pack_strip(void *argument, int64_t strip, int worker) {
    const short_job *job = argument;
    retino_moments *moments = job->moments;
    rt_panel *panel = &job->panels[strip];
    int64_t first = strip * WIDTH, width = panel->columns / 2;
    uint16_t *copy = job->copies + worker * job->rows * WIDTH, zero = (uint16_t)zero_of(moments);
    uint16_t inverted_low[WIDTH] = {0}, high[WIDTH] = {0};
    for (int64_t row = 0; row < job->rows; row++) {
        const uint16_t *restrict from = job->data + row * moments->columns + first;
        uint16_t *restrict to = copy + row * WIDTH;
        for (int64_t i = 0; i < width; i++) {
            uint16_t value = from[i] ^ zero, inverted = (uint16_t)~value;
            to[i] = value;
            high[i] = RT_MAX(high[i], value);
            inverted_low[i] = RT_MAX(inverted_low[i], inverted);
        }
    }
    job->kernels->pack((const uint8_t *)copy, RT_PANEL_COLUMNS, 0x80, panel);
    for (int64_t i = 0, column = first; i < width; i++, column++) {
        if (moments->minimum[column] > moments->maximum[column])
            moments->shift[column] = copy[i] - zero;
        moments->minimum[column] =
            RT_MIN(moments->minimum[column], 0xffff - inverted_low[i] - zero);
        moments->maximum[column] = RT_MAX(moments->maximum[column], high[i] - zero);
        moments->sum[column] += (double)(sum_of(panel, i) + job->rows * offset_of(moments, column));
    }
}

static void multiply_strips(void *argument, int64_t pair, int worker) {
    (void)worker;
    const short_job *job = argument;
    retino_moments *moments = job->moments;
    int64_t down, across;
    rt_triangle_pair(pair, &down, &across);
    const rt_panel *a = &job->panels[down], *b = &job->panels[across];
    int32_t tile[RT_PANEL_COLUMNS][RT_PANEL_COLUMNS];
    job->kernels->multiply(a, b, tile[0]);
    for (int64_t i = 0; i < a->columns / 2; i++) {
        const int32_t *high = tile[2 * i + HIGH], *low = tile[2 * i + LOW];
        int64_t d = offset_of(moments, down * WIDTH + i);
        double *line = moments->products + (down * WIDTH + i) * moments->columns + across * WIDTH;
        for (int64_t j = 0; j < b->columns / 2; j++) {
            int64_t e = offset_of(moments, across * WIDTH + j);
            int64_t product = 65536 * (int64_t)high[2 * j + HIGH] +
                              256 * ((int64_t)high[2 * j + LOW] + low[2 * j + HIGH]) +
                              low[2 * j + LOW];
            line[j] += (double)(product + d * sum_of(b, j) + e * sum_of(a, i) + job->rows * d * e);
        }
    }
}

retino_status rt_accumulate_shorts(retino_context *context, retino_moments *moments,
                                   const rt_kernels *kernels, const void *data, int64_t rows,
                                   rt_buffer *scratch) {
    int64_t strips = rt_ceil_div(moments->columns, WIDTH), bytes = rt_panel_bytes(kernels, rows);
    RT_CHECK(rt_buffer_reserve(context, scratch, strips + context->threads,
                               bytes + (int64_t)sizeof(rt_panel) + 64, 1));
    short_job job = {moments, kernels, data, scratch->data, .rows = rows};
    char *values = rt_align_up(job.panels + strips, 64);
    job.copies = (uint16_t *)(values + strips * bytes);
    for (int64_t strip = 0; strip < strips; strip++)
        job.panels[strip] =
            (rt_panel){.rows = (int)rows,
                       .columns = 2 * (int)RT_MIN(WIDTH, moments->columns - strip * WIDTH),
                       .values = values + strip * bytes};
    RT_CHECK(rt_parallel(context, strips, pack_strip, &job));
    return rt_parallel(context, moments->products ? rt_triangle_size(strips) : 0, multiply_strips,
                       &job);
}
