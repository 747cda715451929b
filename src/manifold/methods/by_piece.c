/* Given a graph in pieces, LLE shrinks each to a dot and MVU pulls them into a line. So each piece
 * is embedded by itself, and set at the centre that Isomap finds for it over the bridges. */
#include "manifold/methods/by_piece.h"

#include "manifold/geodesic.h"

#define GUIDE_LANDMARKS 200

typedef struct piece {
    const rt_embed_job *whole;
    int32_t size;
    const int32_t *members;
    const int32_t *number_of; /* each point's number within its piece */
} piece;

static double distance(const rt_space *space, int32_t a, int32_t b) {
    const piece *self = space->self;
    return self->whole->space->distance(self->whole->space, self->members[a], self->members[b]);
}

static retino_status narrow_neighbourhood(retino_context *context, rt_arena *arena,
                                          const piece *self, rt_neighbourhood *near) {
    const rt_neighbourhood *whole = &self->whole->near;
    int64_t k = whole->k, links = 0, count = 0;
    for (int32_t i = 0; i < self->size; i++)
        links += whole->graph.start[self->members[i] + 1] - whole->graph.start[self->members[i]];
    *near = (rt_neighbourhood){whole->k, RT_NEW_2D(context, arena, rt_ranked, self->size, k)};
    rt_edge *edges = RT_NEW(context, arena, rt_edge, links);
    RT_CHECK(arena->status);
    for (int32_t i = 0; i < self->size; i++) {
        int32_t point = self->members[i];
        for (int64_t j = 0; j < k; j++) {
            rt_ranked neighbour = whole->lists[point * k + j];
            near->lists[i * k + j] = (rt_ranked){neighbour.cost, self->number_of[neighbour.index]};
        }
        RT_EACH_LINK (link, &whole->graph, point) {
            if (link->to < point &&
                whole->pieces.piece_of[link->to] == whole->pieces.piece_of[point])
                edges[count++] = (rt_edge){i, self->number_of[link->to], link->weight};
        }
    }
    return rt_graph_build(context, arena, self->size, edges, count, RT_KEEP_LEAST, &near->graph);
}

/* Gives axes of length 1 about the piece's own spread. */
static double spread_per_axis(const rt_space *space, int64_t dims) {
    double squares = 0;
    for (int32_t i = 0; i < space->count; i++)
        squares += pow(space->distance(space, i, (i + space->count / 2) % space->count), 2);
    return sqrt(squares / 2 / (double)dims);
}

static retino_status embed_piece(retino_context *context, const piece *self,
                                 const rt_method *method, rt_embed_job *whole) {
    retino_status status = RETINO_OK;
    rt_arena arena = {0};
    rt_space space = {self->size, whole->space->noun, self, distance, NULL};
    rt_embed_job job = {
        .space = &space, .options = whole->options, .arena = &arena, .account = whole->account};
    int64_t dims = whole->options.dims;
    RT_TRY(narrow_neighbourhood(context, &arena, self, &job.near));
    RT_TRY(method->run(context, &job));
    whole->account = job.account;
    double scale = method->has_unit_axes ? spread_per_axis(&space, dims) : 1;
    for (int64_t axis = 0; axis < dims; axis++) {
        double centre = 0, *values = whole->embedding.points + axis;
        for (int32_t i = 0; i < self->size; i++)
            centre += values[self->members[i] * dims] / self->size;
        for (int32_t i = 0; i < self->size; i++)
            values[self->members[i] * dims] =
                centre + scale * job.embedding.points[i * dims + axis];
    }
cleanup:
    rt_arena_free(&arena);
    return status;
}

retino_status rt_run_by_piece(retino_context *context, rt_embed_job *job, const rt_method *method) {
    retino_status status;
    rt_arena arena = {0};
    const rt_pieces *pieces = &job->near.pieces;
    int32_t count = job->space->count, dims = (int32_t)job->options.dims;
    int32_t *number_of = RT_NEW(context, &arena, int32_t, count);
    int32_t *members = RT_NEW(context, &arena, int32_t, count);
    int32_t *first = RT_NEW(context, &arena, int32_t, pieces->count + 1);
    int32_t *filled = RT_NEW(context, &arena, int32_t, pieces->count);
    rt_geodesic_embedding guide;
    RT_TRY(rt_isomap(context, job->arena, &arena, &job->near.graph, dims, GUIDE_LANDMARKS + dims,
                     (uint64_t)job->options.seed, &guide));
    job->embedding = (rt_embedding){count, dims, guide.embedding.points};
    for (int32_t i = 0; i < pieces->count; i++)
        first[i + 1] = first[i] + pieces->size[i];
    for (int32_t point = 0; point < count; point++) {
        number_of[point] = filled[pieces->piece_of[point]]++;
        members[first[pieces->piece_of[point]] + number_of[point]] = point;
    }
    for (int32_t i = 0; i < pieces->count && pieces->size[i] > 1; i++)
        RT_TRY(embed_piece(context, &(piece){job, pieces->size[i], members + first[i], number_of},
                           method, job));
cleanup:
    rt_arena_free(&arena);
    return status;
}
