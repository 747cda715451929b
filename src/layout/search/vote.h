/* Independent runs vote on the best run's layout, column by column. */
#ifndef RT_LAYOUT_SEARCH_VOTE_H
#define RT_LAYOUT_SEARCH_VOTE_H

#include "core/context.h"

typedef struct rt_vote {
    int32_t columns;
    double *support; /* per column, zeroed: the say of the runs that agree on it */
    double total;
    double agreement; /* of the closest run */
} rt_vote;

/* Adds a run, from the columns on which it agrees with the best. */
void rt_cast_vote(rt_vote *vote, const bool *agrees);

/* The share of the say that is for a column. */
static inline double rt_share_of_votes(const rt_vote *vote, int32_t column) {
    return vote->total > 0 ? vote->support[column] / vote->total : 0;
}

/* The one rule of confidence, which is the chance that a column is right. It rests on how far
 * another run agrees with the whole layout, and on the column's share of the votes. Runs can share
 * a mistake, so it is at most the column's `stability`: how firmly the evidence itself holds it in
 * place. */
double rt_confidence(double agreement, double votes, double stability);

/* The most that a column can have without being sure. */
#define RT_NEARLY_SURE 0.88

/* A few columns that fit each other are placed only by way of the rest. Where that is in doubt, so
 * are they. */
void rt_doubt_small_core(double *confidence, int32_t columns);

/* What orders the runs of a search. It is the first member of each kind of run. */
typedef struct rt_standing {
    double quality;
    int number; /* the earlier run wins a tie */
} rt_standing;

/* Puts the best first. */
void rt_rank_runs(void *runs, int count, size_t run_size);

#endif
