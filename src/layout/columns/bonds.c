#include "layout/columns/bonds.h"

#include "stats/partners/motion.h"
#include "stats/partners/signs.h"

/* Ridges keep the regressions steady where partners are nearly copies of each other. Signs are
 * noisier than values, and need more. */
#define VALUE_RIDGE 0.003
#define SIGN_RIDGE 0.01
#define LEAST_AFFINITY 0.01 /* a weaker coefficient is noise, which the power would inflate */
#define MOTION_WEIGHT 2     /* on the Frey faces, 1 and 3.5 place fewer */

/* For rt_favour_closest(). */
#define CLOSEST 4      /* two lie in the column's row, so four reach into the next rows */
#define FAVOUR 0.1F    /* added to a coefficient: well over noise, and under an even sixth */
#define SIDE_SHARE 0.5 /* of the way from the strongest partner to the first that has no side */

static retino_status regress(retino_context *context, rt_arena *arena,
                             const rt_correlations *correlations, const rt_partners *partners,
                             double ridge, rt_affinity *affinity) {
    *affinity =
        (rt_affinity){correlations->count, partners->length,
                      RT_NEW_2D(context, arena, rt_edge, correlations->count, partners->length)};
    RT_CHECK(arena->status);
    return rt_regress_on_partners(context, correlations, partners, ridge, affinity->edges);
}

retino_status rt_value_affinity(retino_context *context, rt_arena *arena,
                                const rt_partner_graph *columns, rt_affinity *affinity) {
    return regress(context, arena, &columns->columns, &columns->partners, VALUE_RIDGE, affinity);
}

retino_status rt_sign_affinity(retino_context *context, rt_arena *arena,
                               const rt_correlations *correlations, rt_affinity *affinity) {
    retino_status status;
    rt_arena scratch = {0};
    retino_moments *moments;
    rt_correlations signs;
    rt_partners partners;
    RT_TRY(rt_sign_moments(context, correlations, &moments));
    RT_TRY(rt_correlate_in_place(context, &scratch, moments, &signs));
    RT_TRY(rt_find_partners(context, &scratch, &signs, RT_MOST_PARTNERS, &partners));
    status = regress(context, arena, &signs, &partners, SIGN_RIDGE, affinity);
cleanup:
    rt_arena_free(&scratch);
    retino_moments_free(moments);
    return status;
}

static double total_weight(const rt_affinity *affinity) {
    double sum = 0;
    for (int64_t i = 0; i < (int64_t)affinity->columns * affinity->per_column; i++)
        sum += affinity->edges[i].weight;
    return sum;
}

retino_status rt_motion_affinity(retino_context *context, rt_arena *arena,
                                 const rt_correlations *columns, const rt_affinity *peer,
                                 rt_affinity *affinity) {
    bool is_found;
    *affinity =
        (rt_affinity){columns->count, RT_MOTION_PARTNERS,
                      RT_NEW_2D(context, arena, rt_edge, columns->count, RT_MOTION_PARTNERS)};
    RT_CHECK(arena->status);
    RT_CHECK(rt_regress_on_motion(context, columns, affinity->edges, &is_found));
    if (!is_found || !(total_weight(affinity) > 0))
        affinity->per_column = 0;
    float scale = (float)(MOTION_WEIGHT * total_weight(peer) / (total_weight(affinity) + 1e-30));
    for (int64_t i = 0; i < (int64_t)affinity->columns * affinity->per_column; i++)
        affinity->edges[i].weight *= scale;
    return RETINO_OK;
}

static retino_status average(retino_context *context, rt_arena *arena,
                             const rt_affinity *affinities, int count, rt_graph *graph) {
    int32_t columns = affinities[0].columns;
    int64_t total = 0;
    for (const rt_affinity *each = affinities; each < affinities + count; each++)
        for (int64_t i = 0; i < (int64_t)columns * each->per_column; i++)
            total += each->edges[i].weight > 0;
    rt_edge *edges = RT_NEW(context, arena, rt_edge, total + 1);
    RT_CHECK(arena->status);
    total = 0;
    for (const rt_affinity *each = affinities; each < affinities + count; each++) {
        for (int64_t i = 0; i < (int64_t)columns * each->per_column; i++) {
            edges[total] = each->edges[i];
            edges[total].weight /= 2 * (float)count;
            total += edges[total].weight > 0;
        }
    }
    return rt_graph_build(context, arena, columns, edges, total, RT_ADD_UP, graph);
}

retino_status rt_affinity_graph(retino_context *context, rt_arena *arena,
                                const rt_partner_graph *columns, rt_graph *graph) {
    rt_affinity affinity;
    RT_CHECK(rt_value_affinity(context, arena, columns, &affinity));
    return average(context, arena, &affinity, 1, graph);
}

void rt_normalise_bonds(const rt_graph *bonds) {
    double sum = 0;
    for (int64_t i = 0; i < bonds->start[bonds->vertices]; i++)
        sum += bonds->links[i].weight;
    for (int64_t i = 0; i < bonds->start[bonds->vertices]; i++)
        bonds->links[i].weight *= (float)(bonds->vertices / sum);
}

retino_status rt_make_bonds(retino_context *context, rt_arena *arena, const rt_affinity *affinities,
                            int count, int sides, rt_graph *bonds) {
    retino_status status;
    rt_arena scratch = {0};
    rt_graph all;
    RT_TRY(average(context, &scratch, affinities, count, &all));
    int32_t most = 2 * sides;
    rt_ranked *strongest = RT_NEW(context, &scratch, rt_ranked, most);
    rt_edge *edges = RT_NEW_2D(context, &scratch, rt_edge, all.vertices, most);
    RT_TRY(scratch.status);
    int64_t total = 0;
    for (int32_t column = 0; column < all.vertices; column++) {
        rt_shortlist_clear(strongest, most);
        RT_EACH_LINK (link, &all, column) {
            rt_shortlist_offer(strongest, most, (rt_ranked){-link->weight, link->to});
        }
        for (int i = 0; i < most && -strongest[i].cost > LEAST_AFFINITY; i++)
            edges[total++] = (rt_edge){column, strongest[i].index,
                                       powf((float)-strongest[i].cost, RT_BOND_EXPONENT)};
    }
    RT_TRY(rt_graph_build(context, arena, all.vertices, edges, total, RT_KEEP_LEAST, bonds));
    rt_normalise_bonds(bonds);
cleanup:
    rt_arena_free(&scratch);
    return status;
}

void rt_favour_closest(const rt_affinity *affinity, const rt_partners *partners, int sides) {
    for (int64_t column = 0; column < affinity->columns; column++) {
        const rt_ranked *list = rt_partners_of(partners, column);
        double bar = partners->length > sides
                         ? list->cost + SIDE_SHARE * (list[sides].cost - list->cost)
                         : INFINITY;
        for (int i = 0; i < RT_MIN(CLOSEST, partners->length) && list[i].cost <= bar; i++)
            affinity->edges[column * affinity->per_column + i].weight += FAVOUR;
    }
}
