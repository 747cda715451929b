#include "stats/route.h"

#include "stats/pairwise.h"
#include "stats/sparse_sums.h"

#define COLUMNS_PER_ROW 8     /* beyond so many, the rows take far less room than their triangle */
#define SAMPLE_SHARE 0.0625   /* of the triangle's bytes */
#define TRIANGLE_SHARE 0.7    /* of the memory */
#define MOST_FOR_SIGNS 0x1p30 /* signs.c takes at most 2^27 of them, at under 8 bytes each */
#define OVERFULL 1.5          /* a sample grows by half before it is trimmed */

static double matrix_bytes(const retino_moments *moments) {
    return sizeof(double) * (double)moments->columns * (double)moments->columns;
}

static double row_bytes(const retino_moments *moments) {
    return (double)retino_type_size(moments->type) * (double)moments->columns;
}

double rt_sums_bytes(const retino_moments *moments) {
    double pairs = (double)moments->columns * (double)moments->columns;
    return matrix_bytes(moments) + (moments->has_gaps ? sizeof(rt_gap_sums) * pairs : 0);
}

/* The products, and later the correlations beside them, are held against the budget. With the gap
 * sums and the sample, they must also stay within the limit. */
bool rt_tall_route_fits(const retino_context *context, const retino_moments *moments) {
    double limit = rt_memory_limit(context), matrix = matrix_bytes(moments);
    if (moments->lent_matrix)
        return rt_sums_bytes(moments) <= limit;
    double sample = OVERFULL * RT_SAMPLE_ROWS * row_bytes(moments);
    return 2 * matrix <= (double)context->memory_budget &&
           rt_sums_bytes(moments) + matrix + sample <= limit;
}

/* A kept row is stored as it came, and later by column. Bytes are packed once more, at up to twice
 * their size, and other values get a sketch or the marks of their gaps. */
static int64_t rows_within(const retino_moments *moments, double bytes) {
    int64_t size = (int64_t)retino_type_size(moments->type);
    int64_t signal = (int64_t)retino_type_size(rt_signal_type(moments->type));
    int64_t per_row = moments->columns * (size + size / 2 + (signal < 4 ? 3 : 8));
    return (int64_t)fmin(fmax(bytes / (double)per_row, RT_FEWEST_KEPT_ROWS), INT32_MAX);
}

int64_t rt_affordable_rows(const retino_context *context, const retino_moments *moments) {
    double limit = rt_memory_limit(context), beside = matrix_bytes(moments);
    /* A fit gathers second moments, of signs, while it holds these. */
    if (!moments->lent_matrix)
        beside = fmin(beside, fmin(limit / 2, MOST_FOR_SIGNS));
    return rows_within(moments, fmin((double)context->memory_budget, limit - beside));
}

int64_t rt_first_capacity(const retino_context *context, const retino_moments *moments) {
    int64_t rows =
        rt_tall_route_fits(context, moments) ? INT32_MAX : rt_affordable_rows(context, moments);
    if (!moments->is_only_sample)
        return rows;
    return RT_MIN(RT_MIN(rows, RT_SAMPLE_ROWS), rows_within(moments, rt_memory_limit(context)));
}

bool rt_sparse_route_suits(const retino_context *context, const retino_moments *moments,
                           int64_t rows) {
    return moments->columns > RT_ALWAYS_TALL_COLUMNS &&
           rt_triangle_bytes(moments->columns) <= TRIANGLE_SHARE * rt_memory_limit(context) &&
           (moments->columns <= COLUMNS_PER_ROW * rows ||
            rows > rt_affordable_rows(context, moments));
}

int64_t rt_sparse_sample_rows(const retino_moments *moments) {
    double rows = SAMPLE_SHARE * rt_triangle_bytes(moments->columns) / row_bytes(moments);
    return (int64_t)fmin(fmax(rows, RT_SAMPLE_ROWS / 4.0), RT_SAMPLE_ROWS);
}
