/* Columns on known sites, and their annealing by swaps. */
#ifndef RT_LAYOUT_SITE_SEARCH_SITE_ASSIGNMENT_H
#define RT_LAYOUT_SITE_SEARCH_SITE_ASSIGNMENT_H

#include "core/random.h"
#include "layout/search/assignment.h"
#include "layout/search/vote.h"
#include "layout/site_search/site_costs.h"

typedef struct rt_site_assignment {
    rt_standing standing; /* the score, as of the last annealing */
    const rt_site_costs *costs;
    const bool *is_pinned; /* per column; may be NULL */
    rt_assignment placed;
    rt_random random;
} rt_site_assignment;

retino_status rt_new_site_assignment(retino_context *context, rt_arena *arena,
                                     const rt_site_costs *costs, const int32_t *site_of,
                                     rt_site_assignment *state);

/* What rt_move_column() would add to the score. */
double rt_move_gain(const rt_site_assignment *state, int32_t column, int32_t site);

double rt_site_score(const rt_site_assignment *state);

/* Swaps by Metropolis's rule, at a temperature that falls from `heat` to 0. */
void rt_anneal_swaps(retino_context *context, int worker, rt_site_assignment *state, int sweeps,
                     double heat);

#endif
