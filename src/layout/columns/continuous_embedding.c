/* Isomap, made to suit sensors: how fast correlation falls with distance varies across an array, so
 * each edge is measured against those around it, and shortened where its two ends predict each
 * other directly. Paths on a sparse and on a denser graph are added, and fitted by stress. */
#include "layout/columns/continuous_embedding.h"

#include "core/pool.h"

#include "layout/columns/column_space.h"
#include "manifold/neighbour_graph.h"

#include "numeric/graphs/paths.h"

#include <string.h>

/* These were chosen on the free layouts of bench/geometry.py. */
#define DOUBT 2.5 /* standard errors taken off the correlation of a pair with few shared rows */
#define LEAST_CORRELATION 1e-3 /* keeps the distance of unrelated columns moderate */
#define OF_CHANCE 0.75         /* about the strongest of a column's chance correlations */
#define LEAST_DISTANCE 1e-4    /* keeps duplicates apart, since paths divide the stress */
#define AFFINITY_FLOOR 0.03    /* bounds the length of an edge that has no direct affinity */
#define ALL_LANDMARKS 512      /* up to so many columns, each is a landmark */
#define LANDMARKS 256          /* beyond that */
#define SWEEPS 40              /* of stress majorisation, from the classical start */

static const int neighbour_counts[] = {6, 12};

static double cautious_distance(const rt_correlations *columns, int32_t a, int32_t b, double rho) {
    double shared = rt_shared_rows(columns, a, b), rows = (double)columns->rows;
    if (shared < rows)
        rho = tanh(atanh(fmin(rho, 1 - 1e-12)) -
                   DOUBT * (1 / sqrt(fmax(shared - 3, 1)) - 1 / sqrt(fmax(rows - 3, 1))));
    return fmax(rt_correlation_distance(fmax(rho, LEAST_CORRELATION)), LEAST_DISTANCE);
}

static double distance(const rt_space *space, int32_t a, int32_t b) {
    const rt_correlations *columns = &((const rt_partner_graph *)space->self)->columns;
    return cautious_distance(columns, a, b, fabs(rt_correlation(columns, a, b)));
}

static retino_status nearest(retino_context *context, const rt_space *space, int32_t k,
                             rt_ranked *lists) {
    const rt_partner_graph *usable = space->self;
    double by_chance = rt_correlation_distance(OF_CHANCE * rt_chance_level(&usable->columns));
    for (int32_t column = 0; column < space->count; column++) {
        const rt_ranked *partners = rt_partners_of(&usable->partners, column);
        rt_ranked *list = lists + (int64_t)column * k;
        rt_shortlist_clear(list, k);
        for (int i = 0; i < usable->partners.length; i++) {
            double cost =
                cautious_distance(&usable->columns, column, partners[i].index, -partners[i].cost);
            rt_shortlist_offer(list, k, (rt_ranked){cost, partners[i].index});
        }
        /* A partner by chance would be a short circuit, so the last true one stands in for it. */
        for (int32_t i = 1; i < k; i++)
            list[i] = list[i].cost > by_chance ? list[i - 1] : list[i];
        RT_CHECK(rt_poll(context));
    }
    return RETINO_OK;
}

typedef struct embedder {
    rt_space space;
    const rt_graph *affinity;
    int32_t landmarks; /* the first columns, which are in the order of a hash */
    float *paths;      /* landmarks x columns */
    rt_embedding *embedding;
} embedder;

static retino_status build_graph(retino_context *context, rt_arena *arena, const embedder *self,
                                 int k, rt_neighbourhood *near) {
    retino_embed_options options;
    retino_embed_options_init(&options, sizeof options);
    options.neighbors = k;
    RT_CHECK(rt_find_neighbourhood(context, arena, &self->space, &options, near));
    double *scale = RT_NEW(context, arena, double, self->space.count);
    RT_CHECK(arena->status);
    for (int64_t i = 0; i < (int64_t)self->space.count * near->k; i++)
        scale[i / near->k] += near->lists[i].cost / near->k;
    const rt_graph *graph = &near->graph;
    for (int32_t from = 0; from < graph->vertices; from++) {
        for (rt_link *link = graph->links + graph->start[from];
             link < graph->links + graph->start[from + 1]; link++) {
            double affinity = rt_graph_weight(self->affinity, from, link->to) + AFFINITY_FLOOR;
            link->weight =
                (float)sqrt(link->weight / sqrt(scale[from] * scale[link->to] * affinity));
        }
    }
    return RETINO_OK;
}

static retino_status add_paths(retino_context *context, const embedder *self, int k,
                               int32_t *pieces) {
    retino_status status;
    rt_arena arena = {0};
    rt_neighbourhood near;
    int64_t count = (int64_t)self->landmarks * self->space.count;
    float *lengths = RT_NEW(context, &arena, float, count);
    RT_TRY(arena.status);
    RT_TRY(build_graph(context, &arena, self, k, &near));
    RT_TRY(rt_paths_from(context, &near.graph, NULL, self->landmarks, lengths));
    *pieces = near.pieces.count;
    double sum = 1e-30;
    for (int64_t i = 0; i < count; i++)
        sum += lengths[i];
    for (int64_t i = 0; i < count; i++)
        self->paths[i] += (float)(lengths[i] * ((double)count / sum));
cleanup:
    rt_arena_free(&arena);
    return status;
}

/* One step of majorisation for one point, with Sammon's weights of 1 / path. */
static void relax(const embedder *self, int64_t column) {
    int64_t dims = self->embedding->dims;
    double *point = self->embedding->points + column * dims, next[RETINO_MAX_AXES] = {0}, total = 0;
    for (int64_t other = 0; other < self->landmarks; other++) {
        const double *landmark = self->embedding->points + other * dims;
        double path = self->paths[other * self->space.count + column];
        double gap = sqrt(rt_squared_gap(point, landmark, dims));
        for (int axis = 0; other != column && axis < dims; axis++)
            next[axis] +=
                landmark[axis] / path + (gap > 0 ? (point[axis] - landmark[axis]) / gap : 0);
        total += other != column ? 1 / path : 0;
    }
    for (int axis = 0; total > 0 && axis < dims; axis++)
        point[axis] = next[axis] / total;
}

static void relax_follower(void *argument, int64_t index, int worker) {
    (void)worker;
    const embedder *self = argument;
    for (int sweep = 0; sweep < SWEEPS / 4; sweep++)
        relax(self, self->landmarks + index);
}

static retino_status embed(retino_context *context, rt_arena *arena, embedder *self, int dims) {
    int64_t columns = self->space.count, landmarks = self->landmarks;
    float *among = RT_NEW_2D(context, arena, float, landmarks, landmarks);
    RT_CHECK(arena->status);
    for (int64_t i = 0; i < landmarks * landmarks; i++)
        among[i] = self->paths[i / landmarks * columns + i % landmarks];
    rt_embedding *embedding = self->embedding;
    RT_CHECK(rt_classical_scaling(context, arena, (rt_lengths){among}, self->landmarks, dims,
                                  embedding));
    embedding->count = self->space.count;
    embedding->points = RT_NEW_2D(context, arena, double, columns, dims);
    RT_CHECK(arena->status);
    for (int64_t i = 0; i < landmarks * columns; i++)
        rt_add_anchor_pull(embedding, i / columns, self->paths[i],
                           embedding->points + i % columns * dims);
    for (int64_t step = 0; step < SWEEPS * landmarks; step++)
        relax(self, step % landmarks);
    return rt_parallel_stage(context, "placing", columns - landmarks, relax_follower, self);
}

retino_status rt_embed_continuously(retino_context *context, rt_arena *arena,
                                    const rt_partner_graph *usable, const rt_graph *affinity,
                                    int dims, rt_embedding *embedding, int32_t *pieces) {
    retino_status status;
    rt_arena scratch = {0};
    int32_t columns = usable->columns.count;
    embedder self = {.space = {columns, "columns", usable, distance, nearest},
                     .landmarks = columns <= ALL_LANDMARKS ? columns : LANDMARKS,
                     .affinity = affinity,
                     .embedding = embedding};
    self.paths = RT_NEW_2D(context, &scratch, float, self.landmarks, columns);
    RT_TRY(scratch.status);

    for (int i = 0; i < RT_COUNT_OF(neighbour_counts); i++)
        RT_TRY(add_paths(context, &self, neighbour_counts[i], pieces));
    status = embed(context, arena, &self, dims);
cleanup:
    rt_arena_free(&scratch);
    return status;
}

void rt_note_pieces(retino_context *context, int32_t pieces) {
    if (pieces > 1)
        rt_note(context, RETINO_WARNING,
                "the columns fall into %d groups with little between them; how the groups lie to "
                "each other is a guess",
                pieces);
}
