#include "layout/site_search/judge.h"

#include "layout/site_search/tuning.h"

#include <string.h>

static void scale_to_unit(const rt_graph *graph) {
    double squares = 1e-30;
    for (int64_t i = 0; i < graph->start[graph->vertices]; i++)
        squares += graph->links[i].weight * graph->links[i].weight;
    for (int64_t i = 0; i < graph->start[graph->vertices]; i++)
        graph->links[i].weight *= (float)sqrt(graph->vertices / squares);
}

/* The mean product of each of the mixture's graphs with another, on whose vertices they are laid.
 */
static void multiply(const rt_mixture *mixture, const rt_graph *other, const int32_t *image,
                     float *field, double *products) {
    int32_t vertices = mixture->graphs->vertices;
    memset(products, 0, sizeof *products * (size_t)mixture->count);
    for (int32_t vertex = 0; vertex < vertices; vertex++) {
        int32_t own = image ? image[vertex] : vertex;
        RT_EACH_LINK (link, other, own) {
            field[link->to] = link->weight / (float)vertices;
        }
        for (int i = 0; i < mixture->count; i++) {
            RT_EACH_LINK (link, &mixture->graphs[i], vertex) {
                products[i] += link->weight * field[image ? image[link->to] : link->to];
            }
        }
        RT_EACH_LINK (link, other, own) {
            field[link->to] = 0;
        }
    }
}

/* `edges` has `length` from each vertex in turn, whose weights are likenesses. Each counts by how
 * far it exceeds the vertex's least, and is divided by the root of the sums at its two ends. So it
 * does not matter how smooth the signal is, or how dense the sites are, in that part of the array.
 */
static retino_status add_graph(retino_context *context, const rt_judge *judge, rt_edge *edges,
                               int32_t vertices, int32_t length, rt_mixture *mixture) {
    int64_t count = 0;
    for (int64_t first = 0; first < (int64_t)vertices * length; first += length) {
        float least = INFINITY;
        for (int i = 0; i < length; i++)
            least = fminf(least, edges[first + i].weight);
        for (int i = 0; i < length; i++) {
            edges[count] = edges[first + i];
            edges[count].weight -= least;
            count += edges[count].weight > (float)ROUNDING;
        }
    }
    int own = mixture->count++;
    rt_graph *graph = &mixture->graphs[own];
    double *sum = RT_NEW(context, judge->arena, double, vertices);
    RT_CHECK(rt_graph_build(context, judge->arena, vertices, edges, count, RT_ADD_UP, graph));
    for (int32_t vertex = 0; vertex < vertices; vertex++) {
        RT_EACH_LINK (link, graph, vertex) {
            sum[vertex] += link->weight;
        }
    }
    for (int32_t vertex = 0; vertex < vertices; vertex++)
        for (int64_t i = graph->start[vertex]; i < graph->start[vertex + 1]; i++)
            graph->links[i].weight /= (float)sqrt(sum[vertex] * sum[graph->links[i].to]);
    scale_to_unit(graph);
    multiply(mixture, graph, NULL, judge->field, mixture->cosines[own]);
    for (int i = 0; i < own; i++)
        mixture->cosines[i][own] = mixture->cosines[own][i];
    return RETINO_OK;
}

static int32_t count_ties(const rt_judge *judge) {
    return RT_MIN(TIES, judge->usable->partners.length);
}

/* The partners are among the columns `all`, of which the judge may have only some. Fisher's z of a
 * smooth signal's correlation falls as the logarithm of the distance. */
static retino_status add_view(retino_context *context, rt_judge *judge, const rt_correlations *all,
                              const rt_partners *partners) {
    retino_status status;
    rt_arena scratch = {0};
    const rt_correlations *own = &judge->usable->columns;
    int32_t length = count_ties(judge);
    const int32_t *in_all = rt_index_columns(context, &scratch, all),
                  *in_own = rt_index_columns(context, &scratch, own);
    rt_edge *edges = RT_NEW_2D(context, &scratch, rt_edge, own->count, length), *edge = edges;
    RT_TRY(scratch.status);
    for (int32_t column = 0; column < own->count; column++) {
        const rt_ranked *list = rt_partners_of(partners, in_all[own->column[column]]);
        const rt_edge *end = edge + length;
        for (int i = 0; i < partners->length && edge < end; i++) {
            *edge = (rt_edge){column, in_own[all->column[list[i].index]],
                              (float)atanh(fmin(-list[i].cost, MOST_CORRELATION))};
            edge += edge->to >= 0;
        }
        for (; edge < end; edge++)
            *edge =
                (rt_edge){column, column,
                          (float)atanh(fmin(-list[partners->length - 1].cost, MOST_CORRELATION))};
    }
    status = add_graph(context, judge, edges, own->count, length, &judge->views);
cleanup:
    rt_arena_free(&scratch);
    return status;
}

/* Each site is close to the nearest `reach`. */
static retino_status add_metric(retino_context *context, rt_judge *judge, double stretch,
                                int32_t reach) {
    retino_status status;
    rt_arena scratch = {0};
    const rt_array_parts *array = &judge->array;
    rt_sites sites = *judge->sites;
    int32_t length = RT_MIN(reach, count_ties(judge));
    rt_edge *edges = RT_NEW_2D(context, &scratch, rt_edge, sites.count, length), *edge = edges;
    RT_TRY(rt_measure_anew(context, &scratch, stretch, array->are_layers, &sites));
    for (int32_t site = 0; site < sites.count; site++) {
        const rt_ranked *near = rt_near_sites(&sites, site);
        for (int i = 0; i < length; i++) {
            /* Parts that share no signal are not close, however near they lie. */
            bool is_apart = array->parts.count && !array->share_signal &&
                            array->parts.piece_of[site] != array->parts.piece_of[near[i].index];
            double distance = near[is_apart ? length - 1 : i].cost / sites.spacing[site];
            *edge++ = (rt_edge){site, near[i].index, (float)-log(distance + CORE)};
        }
    }
    status = add_graph(context, judge, edges, sites.count, length, &judge->metrics);
cleanup:
    rt_arena_free(&scratch);
    return status;
}

/* Makes room for any mix of the graphs. */
static retino_status reserve_mix(retino_context *context, rt_arena *arena,
                                 const rt_mixture *mixture, rt_graph *mixed) {
    int32_t vertices = mixture->graphs->vertices;
    int64_t links = 0;
    for (int i = 0; i < mixture->count; i++)
        links += mixture->graphs[i].start[vertices];
    *mixed = (rt_graph){vertices, RT_NEW(context, arena, int64_t, vertices + 1),
                        RT_NEW(context, arena, rt_link, links + 1)};
    return arena->status;
}

/* A vertex's links come in no order. The faintest are dropped, as they cost time and decide
 * nothing. */
static void mix(const rt_mixture *mixture, float *field, const rt_graph *mixed) {
    rt_link *end = mixed->links;
    for (int32_t vertex = 0; vertex < mixed->vertices; vertex++) {
        for (int pass = 0; pass < 2; pass++) {
            for (int i = 0; i < mixture->count; i++) {
                if (mixture->shares[i] == 0)
                    continue;
                RT_EACH_LINK (link, &mixture->graphs[i], vertex) {
                    *end = (rt_link){link->to, field[link->to]};
                    end += pass && end->weight > FAINT_TIE;
                    field[link->to] =
                        pass ? 0 : field[link->to] + (float)mixture->shares[i] * link->weight;
                }
            }
        }
        mixed->start[vertex + 1] = end - mixed->links;
    }
    scale_to_unit(mixed);
}

static void choose_only(rt_mixture *mixture, int chosen) {
    for (int i = 0; i < mixture->count; i++)
        mixture->shares[i] = i == chosen;
}

void rt_judge_by_view(rt_judge *judge, int view) {
    choose_only(&judge->views, view);
    choose_only(&judge->metrics, 0);
    mix(&judge->views, judge->field, &judge->ties);
    mix(&judge->metrics, judge->field, &judge->closeness);
}

retino_status rt_new_judge(retino_context *context, rt_arena *arena, const rt_partner_graph *usable,
                           const rt_sites *sites, rt_judge *judge) {
    *judge = (rt_judge){arena, sites, usable, .toll = RT_NEW(context, arena, float, sites->count),
                        .field = RT_NEW(context, arena, float, sites->count)};
    RT_CHECK(arena->status);
    RT_CHECK(add_view(context, judge, &usable->columns, &usable->partners));
    RT_CHECK(
        rt_find_array_parts(context, arena, usable, judge->views.graphs, sites, &judge->array));
    RT_CHECK(add_metric(context, judge, 1, TIES));
    RT_CHECK(add_metric(context, judge, 1, RING));
    if (sites->axes == 2) {
        RT_CHECK(add_metric(context, judge, STRETCH, TIES));
        RT_CHECK(add_metric(context, judge, 1 / STRETCH, TIES));
    }
    RT_CHECK(reserve_mix(context, arena, &judge->views, &judge->ties));
    RT_CHECK(reserve_mix(context, arena, &judge->metrics, &judge->closeness));
    rt_judge_by_view(judge, 0);
    return RETINO_OK;
}

retino_status rt_add_views(retino_context *context, rt_evidence *evidence, rt_judge *judge) {
    RT_CHECK(rt_gather_evidence(context, evidence));
    if (judge->views.count > evidence->count)
        return RETINO_OK;
    for (int i = 0; i < evidence->count; i++)
        RT_CHECK(add_view(context, judge, &evidence->plain->columns, &evidence->views[i].partners));
    RT_CHECK(reserve_mix(context, judge->arena, &judge->views, &judge->ties));
    mix(&judge->views, judge->field, &judge->ties);
    return RETINO_OK;
}

/* Non-negative least squares by coordinate descent, for the mix that comes closest to a target with
 * which the graphs have these products. The shares are then made to add up to 1. */
static void fit_shares(rt_mixture *mixture, const double *products) {
    double *shares = mixture->shares, total = 0;
    for (int step = 0; step < DESCENT_SWEEPS * mixture->count; step++) {
        int own = step % mixture->count;
        double rest = products[own];
        for (int i = 0; i < mixture->count; i++)
            rest -= i == own ? 0 : mixture->cosines[own][i] * shares[i];
        shares[own] = fmax(rest, 0) / (1 + RIDGE);
    }
    mixture->clearest = 0;
    for (int i = 0; i < mixture->count; i++) {
        total += shares[i];
        mixture->clearest = products[i] > products[mixture->clearest] ? i : mixture->clearest;
    }
    for (int i = 0; i < mixture->count; i++)
        shares[i] = total > 0 ? shares[i] / total : i == 0;
}

/* Alternating least squares, which finds the canonical correlation of the two mixtures. */
void rt_fit_judge(rt_judge *judge, const int32_t *site_of) {
    rt_mixture *views = &judge->views, *metrics = &judge->metrics;
    double matches[RT_MOST_MIXED][RT_MOST_MIXED] = {0};
    for (int metric = 0; metric < metrics->count; metric++)
        multiply(views, &metrics->graphs[metric], site_of, judge->field, matches[metric]);
    choose_only(views, 0);
    choose_only(metrics, 0);
    for (int round = 0; round < 3; round++) {
        double of_views[RT_MOST_MIXED] = {0}, of_metrics[RT_MOST_MIXED] = {0};
        for (int i = 0; i < metrics->count * views->count; i++)
            of_views[i % views->count] +=
                metrics->shares[i / views->count] * matches[i / views->count][i % views->count];
        fit_shares(views, of_views);
        for (int i = 0; i < metrics->count * views->count; i++)
            of_metrics[i / views->count] +=
                views->shares[i % views->count] * matches[i / views->count][i % views->count];
        fit_shares(metrics, of_metrics);
    }
    mix(views, judge->field, &judge->ties);
    mix(metrics, judge->field, &judge->closeness);
}

rt_view rt_clearest_view(const rt_judge *judge, const rt_evidence *evidence) {
    return judge->views.clearest ? evidence->views[judge->views.clearest - 1].view : (rt_view){0};
}
