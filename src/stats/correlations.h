/* Correlations among chosen columns, which are renumbered from 0 in the order given.
 * The tall and the wide route give the same bits on integer data. */
#ifndef RT_STATS_CORRELATIONS_H
#define RT_STATS_CORRELATIONS_H

#include "stats/signals.h"

#include <math.h>

typedef struct rt_correlations {
    const retino_moments *moments;
    int64_t rows; /* fewer than the table's when the wide route could not keep them all */
    int32_t count;
    const int32_t *column;  /* the table's index of each */
    bool is_in_local_order; /* like columns come together; otherwise the order is that of a hash */
    double *mean, *deviation;

    /* Values are centred near their mean; `sum` is what that leaves, and `scale` is 1 over the
     * root of the sum of squared deviations, or 0 for a column that does not vary. */
    double *sum, *scale, per_row;
    double *matrix;     /* tall route: slots x slots */
    rt_signals signals; /* wide route */
    /* Each column's place in those, which narrowed correlations share with the whole. */
    const int32_t *slot;
    int64_t slots;
    /* With gaps, each pair is correlated over the rows that it shares. */
    int64_t min_shared;
    double shared_rows;     /* of a typical pair; all the rows when there are no gaps */
    double *counts;         /* each column's values */
    bool ignores_opposites; /* tall route: a negative correlation makes no partner */
} rt_correlations;

/* `columns`, which may be NULL for all in turn, and `moments` are borrowed. */
retino_status rt_correlate(retino_context *context, rt_arena *arena, const retino_moments *moments,
                           const int32_t *columns, int32_t count, rt_correlations *correlations);

/* Correlates all the columns. On the tall route the matrix takes the place of the products, after
 * which the moments can only be freed. */
retino_status rt_correlate_in_place(retino_context *context, rt_arena *arena,
                                    retino_moments *moments, rt_correlations *correlations);

/* The correlations of all the columns, in a matrix of columns x columns. */
retino_status rt_fill_matrix(retino_context *context, const retino_moments *moments,
                             double *matrix);

/* Keeps the columns that are marked, by their number in the table. It borrows from the whole. */
retino_status rt_narrow_correlations(retino_context *context, rt_arena *arena,
                                     const rt_correlations *whole, const bool *is_kept,
                                     rt_correlations *narrow);

/* For each of the table's columns, its index among these, or -1. NULL when the arena fails. */
int32_t *rt_index_columns(retino_context *context, rt_arena *arena, const rt_correlations *some);

/* The first so many of these columns are a fair sample of all. */
static inline int32_t rt_drawn_column(const rt_correlations *columns, int32_t draw) {
    const int64_t prime = 2654435761;
    return columns->is_in_local_order ? (int32_t)(draw * prime % columns->count) : draw;
}

double rt_signal_correlation(const rt_correlations *correlations, int32_t a, int32_t b);

static inline double rt_correlation(const rt_correlations *correlations, int32_t a, int32_t b) {
    if (correlations->matrix)
        return correlations
            ->matrix[correlations->slot[a] * correlations->slots + correlations->slot[b]];
    return rt_signal_correlation(correlations, a, b);
}

/* How many rows have a value in both columns. */
double rt_shared_rows(const rt_correlations *correlations, int32_t a, int32_t b);

/* Standard errors that chance seldom reaches. The strongest of N chance correlations has about
 * sqrt(2 ln N). */
static inline double rt_chance_deviations(const rt_correlations *correlations) {
    return sqrt(2 * log(correlations->count)) + 1;
}

/* The same as a correlation, by Fisher's z. */
static inline double rt_chance_level(const rt_correlations *correlations) {
    double z = rt_chance_deviations(correlations);
    return correlations->shared_rows > 3 ? tanh(z / sqrt(correlations->shared_rows - 3)) : 1;
}

/* Correlations over different rows contradict each other a little, and a regression on them needs
 * this much more ridge. 0 without gaps. */
static inline double rt_gap_ridge(const rt_correlations *correlations) {
    return 2.5 *
           sqrt(fmax(1 / fmax(correlations->shared_rows, 1) - 1 / (double)correlations->rows, 0));
}

/* Column `a` of one of the table's rows, in deviations from its mean. */
static inline float rt_standardise(const rt_correlations *correlations, int32_t a,
                                   const double *row) {
    double deviation = correlations->deviation[a];
    return deviation > 0 && !isnan(row[correlations->column[a]])
               ? (float)((row[correlations->column[a]] - correlations->mean[a]) / deviation)
               : 0;
}

/* Fails unless there are at least two rows, and a column that varies. Very many columns are put in
 * a local order, so that those which are used together lie close in memory. */
retino_status rt_correlate_varying(retino_context *context, rt_arena *arena,
                                   const retino_moments *moments, rt_correlations *correlations);

/* The columns that vary, in an order set by their values alone, so that shuffling a table's
 * columns changes nothing downstream. `columns` has room for all. */
retino_status rt_varying_columns(retino_context *context, const retino_moments *moments,
                                 int32_t *columns, int32_t *count);

#endif
