#include "layout/columns/column_space.h"

/* Keeps the distance of uncorrelated columns finite. */
#define LEAST_CORRELATION 1e-12

double rt_correlation_distance(double correlation) {
    return sqrt(fabs(log(fmax(fabs(correlation), LEAST_CORRELATION))));
}

static double distance(const rt_space *space, int32_t a, int32_t b) {
    const rt_partner_graph *graph = space->self;
    return rt_correlation_distance(rt_correlation(&graph->columns, a, b));
}

static retino_status nearest(retino_context *context, const rt_space *space, int32_t k,
                             rt_ranked *lists) {
    const rt_partner_graph *graph = space->self;
    for (int64_t i = 0; i < (int64_t)space->count * k; i++) {
        rt_ranked partner = rt_partners_of(&graph->partners, i / k)[i % k];
        lists[i] = (rt_ranked){rt_correlation_distance(partner.cost), partner.index};
    }
    return rt_poll(context);
}

rt_space rt_column_space(const rt_partner_graph *graph) {
    return (rt_space){graph->columns.count, "columns", graph, distance, nearest};
}
