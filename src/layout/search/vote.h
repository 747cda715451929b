/* Independent runs vote on the best run's layout, column by column. */
#ifndef RT_LAYOUT_SEARCH_VOTE_H
#define RT_LAYOUT_SEARCH_VOTE_H

#include "core/context.h"

typedef struct rt_vote {
    int32_t columns;
    /* A run's say is the share of the columns on which it agrees, to this power, so that one which
     * failed as a whole has next to none. */
    double sharpness;
    double *support; /* per column, zeroed: the say of the runs that agree on it */
    double total;
    double agreement; /* of the closest run */
} rt_vote;

/* Adds a run, from the columns on which it agrees with the best. */
void rt_cast_vote(rt_vote *vote, const bool *agrees);

/* Turns the support into shares of the total. */
void rt_count_votes(rt_vote *vote);

/* What orders the runs of a search. It is the first member of each kind of run. */
typedef struct rt_standing {
    double quality;
    int number; /* the earlier run wins a tie */
} rt_standing;

/* Puts the best first. */
void rt_rank_runs(void *runs, int count, size_t run_size);

#endif
