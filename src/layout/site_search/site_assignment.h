/* Columns on known sites, and their annealing by swaps. */
#ifndef RT_LAYOUT_SITE_SEARCH_SITE_ASSIGNMENT_H
#define RT_LAYOUT_SITE_SEARCH_SITE_ASSIGNMENT_H

#include "core/random.h"
#include "layout/search/assignment.h"
#include "layout/site_search/site_costs.h"

typedef struct rt_site_assignment {
    const rt_site_costs *costs;
    const bool *is_pinned; /* per column; may be NULL */
    rt_assignment placed;
    rt_random random;
    float *field; /* scratch, per site; all 0 between calls */
} rt_site_assignment;

retino_status rt_new_site_assignment(retino_context *context, rt_arena *arena,
                                     const rt_site_costs *costs, const int32_t *site_of,
                                     rt_site_assignment *state);

/* Half the sum of the columns' worths, less a cost for crowding where sites are spare. */
double rt_site_score(const rt_site_assignment *state);

/* The sum over a column's ties of weight x closeness. */
double rt_column_worth(const rt_site_assignment *state, int32_t column);

/* The cosine between its ties and the closeness of their sites: 1 for a perfect match. */
double rt_column_match(const rt_site_assignment *state, int32_t column);

/* What rt_move_column() would add to the score. */
double rt_move_gain(const rt_site_assignment *state, int32_t column, int32_t site);

/* Swaps by Metropolis's rule, at a temperature that falls from `heat` to 0. */
void rt_anneal_swaps(retino_context *context, int worker, rt_site_assignment *state, int sweeps,
                     double heat);

static inline bool rt_is_pinned_at(const rt_site_assignment *state, int32_t site) {
    int32_t column = state->placed.column_at[site];
    return state->is_pinned && column != RT_NO_COLUMN && state->is_pinned[column];
}

/* Exchanges what is on two sites, unless either is pinned. Returns the gain. */
double rt_exchange_sites(rt_site_assignment *state, int32_t a, int32_t b);

#endif
