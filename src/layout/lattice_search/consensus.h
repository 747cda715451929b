/* Judges a layout without a truth, from how far independent runs bear it out. */
#ifndef RT_LAYOUT_LATTICE_SEARCH_CONSENSUS_H
#define RT_LAYOUT_LATTICE_SEARCH_CONSENSUS_H

#include "layout/lattice_search/run.h"
#include "layout/search/result.h"

/* `runs` are in order of quality. Judges the first one's layout by the others and by `bonds`. */
retino_status rt_judge_runs(retino_context *context, const rt_correlations *correlations,
                            const rt_run *runs, int count, const rt_graph *bonds,
                            rt_search_result *result);

/* Its second half, for a result that has its agreement, and each column's share of the votes. */
retino_status rt_judge_layout(retino_context *context, const rt_correlations *correlations,
                              const rt_lattice_assignment *state, const rt_graph *bonds,
                              const double *votes, rt_search_result *result);

#endif
