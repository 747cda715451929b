#include "layout/search/vote.h"

#include "layout/search/result.h"

#include <math.h>
#include <stdlib.h>

/* A run's say is the share of the columns on which it agrees, to this power. So one that agrees on
 * 90% has under half a vote, and one that failed as a whole has next to none. */
#define SHARPNESS 8
/* The other run has mistakes of its own, which lower the agreement by about so much. */
#define OTHERS_MISTAKES 0.05
/* Where under this share of the columns seemed sure, up to half of those were wrong. */
#define LEAST_CORE 0.2

void rt_cast_vote(rt_vote *vote, const bool *agrees) {
    int32_t count = 0;
    for (int32_t column = 0; column < vote->columns; column++)
        count += agrees[column];
    double share = (double)count / vote->columns, say = pow(share, SHARPNESS);
    vote->agreement = fmax(vote->agreement, share);
    vote->total += say;
    for (int32_t column = 0; column < vote->columns; column++)
        vote->support[column] += say * agrees[column];
}

double rt_confidence(double agreement, double votes, double stability) {
    return fmin(fmin(agreement + OTHERS_MISTAKES, 1) * (1 + votes * votes) / 2, stability);
}

void rt_doubt_small_core(double *confidence, int32_t columns) {
    int32_t sure = 0;
    for (int32_t column = 0; column < columns; column++)
        sure += confidence[column] >= RT_SURE;
    for (int32_t column = 0; sure < LEAST_CORE * columns && column < columns; column++)
        confidence[column] = fmin(confidence[column], RT_NEARLY_SURE);
}

static int compare_standings(const void *first, const void *second) {
    const rt_standing *a = first, *b = second;
    return a->quality > b->quality ? -1 : a->quality < b->quality ? 1 : a->number - b->number;
}

void rt_rank_runs(void *runs, int count, size_t run_size) {
    qsort(runs, (size_t)count, run_size, compare_standings);
}
