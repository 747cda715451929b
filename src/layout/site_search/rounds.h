/* Runs of the site search, improved side by side in rounds. */
#ifndef RT_LAYOUT_SITE_SEARCH_ROUNDS_H
#define RT_LAYOUT_SITE_SEARCH_ROUNDS_H

#include "layout/search/vote.h"
#include "layout/site_search/graduated_assignment.h"
#include "layout/site_search/regrowth.h"
#include "layout/site_search/site_problem.h"
#include "layout/site_search/slides.h"
#include "layout/site_search/twists.h"

typedef struct rt_site_run {
    rt_standing standing;
    int lineage;  /* the number of the independent run that it comes from, or its own */
    bool is_seed; /* its next round starts with rt_grow_from_seed() */
    rt_site_assignment state;
    int32_t *best; /* during a round */
} rt_site_run;

typedef struct rt_round_plan {
    rt_cooling cooling;
    int regrowths, kept;
} rt_round_plan;

typedef struct rt_site_runs {
    const rt_site_problem *problem; /* which has its costs */
    rt_arena *arena;
    rt_strip strip;
    rt_lanes lanes;
    rt_graduation **graduation; /* per worker */
    rt_regrowth **regrowth;
    rt_site_run *runs;
    int count, started;
} rt_site_runs;

retino_status rt_new_site_runs(retino_context *context, rt_arena *arena,
                               const rt_site_problem *problem, const rt_embedding *outline,
                               int most, rt_site_runs *runs);

/* A lineage of -1 makes it independent. */
retino_status rt_add_site_run(retino_context *context, rt_site_runs *runs, const int32_t *site_of,
                              int lineage);

/* Moves the anchors to their sites in every run, for good. */
retino_status rt_pin_anchors(retino_context *context, rt_site_runs *runs);

/* Improves the runs from `first` on, puts the best of them first, and drops all but the plan's
 * `kept`. Those dropped can be read until another is added. */
retino_status rt_run_round(retino_context *context, rt_site_runs *runs, int first,
                           rt_round_plan plan);

#endif
