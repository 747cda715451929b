/* Runs of the site search, improved side by side in rounds. */
#ifndef RT_LAYOUT_SITE_SEARCH_ROUNDS_H
#define RT_LAYOUT_SITE_SEARCH_ROUNDS_H

#include "layout/geometry/symmetries.h"
#include "layout/search/vote.h"
#include "layout/site_search/graduated_assignment.h"
#include "layout/site_search/problem.h"
#include "layout/site_search/regrowth.h"
#include "layout/site_search/sweeps.h"

typedef struct rt_site_run {
    rt_standing standing;
    bool is_seed; /* its next round starts with rt_grow_from_seed() */
    rt_site_assignment state;
    int32_t *best; /* during a round */
} rt_site_run;

typedef struct rt_round_plan {
    int steps, regrowths, kept;
    bool
        is_polished; /* each run begins with the swaps that gain, and on a strip ends with sweeps */
} rt_round_plan;

typedef struct rt_site_runs {
    const rt_site_problem *problem;
    rt_arena *arena;
    rt_symmetries symmetries;
    rt_graduation **graduation; /* per worker */
    rt_regrowth **regrowth;
    rt_sweeper **sweeper;
    rt_site_run *runs;
    int count, started;
    bool *is_pinned; /* per column, once the anchors are */
} rt_site_runs;

retino_status rt_new_site_runs(retino_context *context, rt_arena *arena,
                               const rt_site_problem *problem, const rt_embedding *outline,
                               int most, rt_site_runs *runs);

/* Adds a run under the problem's judge. */
retino_status rt_add_site_run(retino_context *context, rt_site_runs *runs, const int32_t *site_of);

/* Gives a run this layout, in the mirror image that suits the anchors best, and with any anchors
 * that are pinned moved to their sites. */
void rt_restart_run(const rt_site_runs *runs, rt_site_assignment *state, const int32_t *site_of);

/* The layout's match, less what it costs to miss the anchors or to leave a map. */
double rt_measure_quality(const rt_site_problem *problem, const rt_site_assignment *state);

/* Improves the runs, puts the best first, and drops all but the plan's `kept`. */
retino_status rt_run_round(retino_context *context, rt_site_runs *runs, rt_round_plan plan);

#endif
