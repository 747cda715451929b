/* Moments start on the wide route, which only keeps rows. They change to the tall route, sums of
 * products and a small sample, once that is the cheaper one and its matrix fits the budget.
 * Those of a fit may take the sparse route instead. */
#ifndef RT_STATS_MOMENTS_H
#define RT_STATS_MOMENTS_H

#include "stats/row_sample.h"

#include <retino/moments.h>

#include <math.h>

#define RT_SAMPLE_ROWS 2000
#define RT_SHARED_CANDIDATES 48

struct retino_moments {
    rt_arena arena;
    const char *name; /* of the first source, for messages */
    const char *const *column_names;
    retino_type type;
    int64_t seed, rows, columns;
    double *minimum, *maximum;

    /* Sums are over value - shift. The shift is a value of the column, or 128 for unsigned bytes,
     * so integer sums are exact and a large mean costs no accuracy. */
    double *shift, *sum;
    double *products; /* columns x columns, the lower triangle; NULL on the wide route */
    /* Once there are gaps, on the tall route: [j][i] is what column i has where j has a gap. */
    struct rt_gap_sums *gap_sums;
    bool has_gaps;
    const retino_missing
        *missing;       /* the fill values that were made gaps; NULL until that is settled */
    bool may_be_sparse; /* the moments will be neither merged nor packed; false once decided */
    struct rt_sparse_sums *sparse; /* NULL off that route */
    bool is_only_sample; /* for a reader that needs no more than the sample and the ranges */
    int64_t min_shared;
    rt_arena products_arena;
    double *lent_matrix; /* may be NULL; holds the products, and then the correlations */
    /* From retino_moments_set_partners(): each column's likely partners, strongest first, then -1.
     */
    const int32_t *candidates;
    int64_t candidate_rows; /* that the moments had then */

    rt_row_sample sample;
    int64_t sample_rows; /* to keep on the tall route */
};

/* Gives empty moments their columns. */
retino_status rt_moments_shape(retino_context *context, retino_moments *moments, const char *name,
                               retino_type type, int64_t columns, const char *const *column_names);

/* For moments that hold only a sample of `rows` rows: makes room for the products, about a shift of
 * 0 and with sums of 0, which the caller works out in another way. */
retino_status rt_moments_expect_products(retino_context *context, retino_moments *moments,
                                         int64_t rows);

/* Frees the largest part, after which the moments can no longer be added to or correlated. */
void rt_moments_drop_products(retino_moments *moments);

static inline bool rt_is_bytes(retino_type type) {
    return retino_type_size(type) == 1;
}

static inline bool rt_is_shorts(retino_type type) {
    return type == RETINO_INT16 || type == RETINO_UINT16;
}

/* About this centre whole numbers stay whole, and every route and shift arrives at the same. */
static inline double rt_whole_mean(double sum, int64_t rows) {
    return floor(sum / (double)rows + 0.5);
}

/* What turns a byte into the kernels' signed value, by exclusive or. */
static inline uint8_t rt_byte_flip(retino_type type) {
    return type == RETINO_INT8 ? 0 : 0x80;
}

#endif
