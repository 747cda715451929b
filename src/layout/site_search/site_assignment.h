/* Columns on known sites, and their annealing by swaps. */
#ifndef RT_LAYOUT_SITE_SEARCH_SITE_ASSIGNMENT_H
#define RT_LAYOUT_SITE_SEARCH_SITE_ASSIGNMENT_H

#include "core/random.h"
#include "layout/search/assignment.h"
#include "layout/site_search/judge.h"

typedef struct rt_site_assignment {
    const rt_judge *judge;
    const bool *is_pinned; /* per column; may be NULL */
    rt_assignment placed;
    rt_random random;
    float *field; /* scratch, per site; all 0 between calls */
} rt_site_assignment;

retino_status rt_new_site_assignment(retino_context *context, rt_arena *arena,
                                     const rt_judge *judge, const int32_t *site_of,
                                     rt_site_assignment *state);

/* 1 less half the sum of squared differences between ties and closeness, per column. Without vacant
 * sites that is the cosine between the two. */
double rt_layout_match(const rt_site_assignment *state);

/* The cosine between its ties and the closeness of their sites: 1 for a perfect match. */
double rt_column_match(const rt_site_assignment *state, int32_t column);

/* What rt_move_column() would add to the score, which is half the match times the columns. */
double rt_move_gain(const rt_site_assignment *state, int32_t column, int32_t site);

/* Swaps by Metropolis's rule, at a temperature that falls from `heat` to 0. */
void rt_anneal_swaps(retino_context *context, int worker, rt_site_assignment *state, int sweeps,
                     double heat);

static inline bool rt_is_pinned_at(const rt_site_assignment *state, int32_t site) {
    int32_t column = state->placed.column_at[site];
    return state->is_pinned && column != RT_NO_COLUMN && state->is_pinned[column];
}

#endif
