#include "layout/column_space.h"

#include "stats/partners.h"

/* Keeps the distance of uncorrelated columns finite. */
#define LEAST_CORRELATION 1e-12

double rt_correlation_distance(double correlation) {
    return sqrt(fabs(log(fmax(fabs(correlation), LEAST_CORRELATION))));
}

static double distance(const rt_space *space, int32_t a, int32_t b) {
    return rt_correlation_distance(rt_correlation(space->self, a, b));
}

static retino_status nearest(retino_context *context, const rt_space *space, int32_t k,
                             rt_ranked *lists) {
    rt_arena arena = {0};
    rt_partners partners;
    retino_status status = rt_find_partners(context, &arena, space->self, k, &partners);
    for (int64_t i = 0; status == RETINO_OK && i < (int64_t)space->count * k; i++)
        lists[i] =
            (rt_ranked){rt_correlation_distance(partners.lists[i].cost), partners.lists[i].index};
    rt_arena_free(&arena);
    return status;
}

rt_space rt_column_space(const rt_correlations *correlations) {
    return (rt_space){correlations->count, "columns", correlations, distance, nearest};
}
