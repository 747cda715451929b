#include "layout/site_search/site_costs.h"

#include "layout/columns/bonds.h"
#include "layout/site_search/tuning.h"

void rt_scale_ties(const rt_graph *graph) {
    double squares = 1e-30;
    for (int64_t i = 0; i < graph->start[graph->vertices]; i++)
        squares += graph->links[i].weight * graph->links[i].weight;
    for (int64_t i = 0; i < graph->start[graph->vertices]; i++)
        graph->links[i].weight *= (float)sqrt(graph->vertices / squares);
}

/* `edges` has `length` from each vertex in turn, whose weights are likenesses. Each counts by how
 * far it exceeds the vertex's least, and is divided by the root of the sums at its two ends. So it
 * does not matter how smooth the signal is, or how dense the sites are, in that part of the array.
 */
static retino_status tie(retino_context *context, rt_arena *arena, rt_edge *edges, int32_t vertices,
                         int32_t length, rt_graph *graph) {
    int64_t count = 0;
    for (int64_t first = 0; first < (int64_t)vertices * length; first += length) {
        float least = INFINITY;
        for (int i = 0; i < length; i++)
            least = fminf(least, edges[first + i].weight);
        for (int i = 0; i < length; i++) {
            edges[count] = edges[first + i];
            edges[count].weight -= least;
            count += edges[count].weight > LEAST_TIE;
        }
    }
    double *sum = RT_NEW(context, arena, double, vertices);
    RT_CHECK(rt_graph_build(context, arena, vertices, edges, count, RT_ADD_UP, graph));
    for (int32_t vertex = 0; vertex < vertices; vertex++) {
        RT_EACH_LINK (link, graph, vertex) {
            sum[vertex] += link->weight;
        }
    }
    for (int32_t vertex = 0; vertex < vertices; vertex++)
        for (int64_t i = graph->start[vertex]; i < graph->start[vertex + 1]; i++)
            graph->links[i].weight /= (float)sqrt(sum[vertex] * sum[graph->links[i].to]);
    rt_scale_ties(graph);
    return RETINO_OK;
}

/* Fisher's z of a smooth signal's correlation falls as the logarithm of the distance. */
static void list_partners(const rt_partner_graph *usable, int32_t length, rt_edge *edges) {
    for (int32_t column = 0; column < usable->columns.count; column++) {
        for (int i = 0; i < length; i++) {
            rt_ranked partner = rt_partners_of(&usable->partners, column)[i];
            double likeness = atanh(fmin(-partner.cost, MOST_CORRELATION));
            *edges++ = (rt_edge){column, partner.index, (float)likeness};
        }
    }
}

static void list_near_sites(const rt_sites *sites, int32_t length, rt_edge *edges) {
    for (int32_t site = 0; site < sites->count; site++) {
        for (int i = 0; i < length; i++) {
            rt_ranked near = rt_near_sites(sites, site)[i];
            *edges++ =
                (rt_edge){site, near.index, (float)-log(near.cost / sites->spacing[site] + CORE)};
        }
    }
}

/* Parts that share no signal are not close, however near they lie. */
static void part_sites(const rt_pieces *parts, int32_t sites, int32_t length, rt_edge *edges) {
    for (int64_t i = 0; i < (int64_t)sites * length; i++)
        if (parts->piece_of[edges[i].from] != parts->piece_of[edges[i].to])
            edges[i].weight = edges[i - i % length + length - 1].weight;
}

retino_status rt_find_site_costs(retino_context *context, rt_arena *arena,
                                 const rt_partner_graph *usable, const rt_sites *sites,
                                 rt_site_costs *costs) {
    retino_status status;
    rt_arena scratch = {0};
    int32_t length = RT_MIN(TIES, usable->partners.length);
    rt_edge *edges = RT_NEW_2D(context, &scratch, rt_edge, sites->count, length);
    *costs = (rt_site_costs){sites};
    RT_TRY(scratch.status);
    RT_TRY(rt_affinity_graph(context, arena, usable, &costs->affinity));

    list_partners(usable, length, edges);
    RT_TRY(tie(context, arena, edges, usable->columns.count, length, &costs->ties));
    RT_TRY(rt_find_array_parts(context, arena, usable, &costs->ties, sites, &costs->array));
    rt_sites measured = *sites;
    if (costs->array.are_layers)
        RT_TRY(rt_separate_layers(context, &scratch, &measured));
    list_near_sites(&measured, length, edges);
    if (costs->array.parts.count && !costs->array.share_signal)
        part_sites(&costs->array.parts, sites->count, length, edges);
    status = tie(context, arena, edges, sites->count, length, &costs->closeness);
cleanup:
    rt_arena_free(&scratch);
    return status;
}
