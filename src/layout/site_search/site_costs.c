#include "layout/site_search/site_costs.h"

#include "layout/columns/bonds.h"
#include "manifold/space.h"

#define RANK_SCALE 6.0
#define LEAST_TIE 0.04
#define CORE 0.1
#define TABLED_SITES 2048

float rt_compute_closeness(const rt_sites *sites, int32_t a, int32_t b) {
    /* Only spread columns meet on one site, and that earns them nothing. */
    if (a == b)
        return 0;
    double squared = rt_squared_gap(rt_site_point(sites, a), rt_site_point(sites, b), sites->axes);
    return -logf((float)(sqrt(squared / (sites->spacing[a] * sites->spacing[b])) + CORE));
}

static int rank_of(const rt_partners *partners, int32_t column, int32_t other) {
    int rank = 0;
    while (rank < partners->length && rt_partners_of(partners, column)[rank].index != other)
        rank++;
    return rank;
}

/* Direct affinity tells next-door neighbours, and the ranks of the plain correlations keep the
 * wider order. Neither depends on how smooth the signal is in that part of the array. */
static retino_status tie_columns(retino_context *context, rt_arena *arena,
                                 const rt_partner_graph *usable, const rt_graph *affinity,
                                 rt_graph *ties) {
    retino_status status;
    rt_arena scratch = {0};
    const rt_partners *partners = &usable->partners;
    int32_t columns = usable->columns.count;
    rt_edge *edges = RT_NEW_2D(context, &scratch, rt_edge, columns, partners->length);
    RT_TRY(scratch.status);
    int64_t count = 0;
    for (int32_t column = 0; column < columns; column++) {
        for (int rank = 0; rank < partners->length; rank++) {
            rt_ranked partner = rt_partners_of(partners, column)[rank];
            double weight =
                sqrtf(rt_graph_weight(affinity, column, partner.index)) +
                exp(-(rank + rank_of(partners, partner.index, column)) / (2 * RANK_SCALE));
            if (weight > LEAST_TIE && partner.cost < 0)
                edges[count++] = (rt_edge){column, partner.index, (float)weight};
        }
    }
    RT_TRY(rt_graph_build(context, arena, columns, edges, count, RT_KEEP_LEAST, ties));
    rt_normalise_bonds(ties);
cleanup:
    rt_arena_free(&scratch);
    return status;
}

retino_status rt_find_site_costs(retino_context *context, rt_arena *arena,
                                 const rt_partner_graph *usable, const rt_sites *sites,
                                 rt_site_costs *costs) {
    int32_t count = sites->count;
    *costs = (rt_site_costs){sites};
    if (count <= TABLED_SITES)
        costs->closeness = RT_NEW_2D(context, arena, float, count, count);
    RT_CHECK(arena->status);
    for (int32_t pair = 0; costs->closeness && pair < count * count; pair++)
        costs->closeness[pair] = rt_compute_closeness(sites, pair / count, pair % count);
    RT_CHECK(rt_affinity_graph(context, arena, usable, &costs->affinity));
    return tie_columns(context, arena, usable, &costs->affinity, &costs->ties);
}
