#include "stats/route.h"

#include "stats/pairwise.h"

#define FEWEST_KEPT_ROWS 64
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

/* A kept row is stored as it came, and later as floats and in a packed form. */
static int64_t rows_within(const retino_moments *moments, double bytes) {
    int64_t size = (int64_t)retino_type_size(moments->type);
    int64_t per_row = moments->columns * (size + size / 2 + 8);
    return (int64_t)fmin(fmax(bytes / (double)per_row, FEWEST_KEPT_ROWS), INT32_MAX);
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
