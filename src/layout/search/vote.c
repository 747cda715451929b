#include "layout/search/vote.h"

#include <math.h>
#include <stdlib.h>

void rt_cast_vote(rt_vote *vote, const bool *agrees) {
    int32_t count = 0;
    for (int32_t column = 0; column < vote->columns; column++)
        count += agrees[column];
    double share = (double)count / vote->columns, say = pow(share, vote->sharpness);
    vote->agreement = fmax(vote->agreement, share);
    vote->total += say;
    for (int32_t column = 0; column < vote->columns; column++)
        vote->support[column] += say * agrees[column];
}

void rt_count_votes(rt_vote *vote) {
    for (int32_t column = 0; vote->total > 0 && column < vote->columns; column++)
        vote->support[column] /= vote->total;
}

static int compare_standings(const void *first, const void *second) {
    const rt_standing *a = first, *b = second;
    return a->quality > b->quality ? -1 : a->quality < b->quality ? 1 : a->number - b->number;
}

void rt_rank_runs(void *runs, int count, size_t run_size) {
    qsort(runs, (size_t)count, run_size, compare_standings);
}
