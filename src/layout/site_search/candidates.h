/* The layouts that independent runs have ended with. */
#ifndef RT_LAYOUT_SITE_SEARCH_CANDIDATES_H
#define RT_LAYOUT_SITE_SEARCH_CANDIDATES_H

#include "layout/site_search/rounds.h"

#define RT_MOST_CANDIDATES 16
#define RT_START_LINEAGE 0 /* of what grows out of the problem's start, which is the first run */

typedef struct rt_candidate {
    rt_standing standing; /* its quality is under the judge that suits it best */
    int lineage;          /* shared by candidates of which one grew out of the other */
    int32_t *site_of;
} rt_candidate;

typedef struct rt_candidates {
    rt_arena *arena;
    const rt_site_problem *problem;
    const rt_symmetries *symmetries;
    int count;
    rt_candidate list[RT_MOST_CANDIDATES + 1]; /* best first; the last is scratch */
} rt_candidates;

/* Fits the judge to the run's layout, and keeps that unless all the others are better. */
retino_status rt_keep_candidate(retino_context *context, rt_candidates *all, const rt_site_run *run,
                                int lineage);

/* Takes a layout to the mirror image or turn in which it agrees most with a reference, which may
 * have RT_NO_SITE. Gives the number of columns that then agree. */
int32_t rt_turn_like(const rt_sites *sites, const rt_symmetries *symmetries,
                     const int32_t *reference, int32_t columns, int32_t *site_of);

/* The same for the map that is the problem's start. */
retino_status rt_turn_to_map(retino_context *context, const rt_candidates *all, int32_t *site_of);

/* The candidates of other lineages vote on the best one. So does the problem's start, as far as
 * other runs had agreed with that. The vote's support is in the arena. */
retino_status rt_hold_vote(retino_context *context, rt_arena *arena, const rt_candidates *all,
                           rt_vote *vote);

#endif
