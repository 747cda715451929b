/* All shortest paths, for a group of sources at a time with vector minima.
 *
 * The sources of a group lie close together, so their paths meet the vertices in nearly the same
 * order. One search by Dijkstra's method gives that order. Sweeps along it (Bellman, 1958) then
 * settle the whole group, and each after the first visits only what a change has touched. */
#include "core/pool.h"
#include "numeric/graphs/paths.h"

#include <math.h>
#include <string.h>

#define STRIP 64 /* of vertices, whose lanes stay in the cache while they are written out */

typedef struct path_job {
    const rt_graph *graph;
    const rt_kernels *kernels;
    rt_lengths lengths;
    int width;                /* the most sources in a group */
    int32_t *sources, *first; /* group by group, and where each group begins */
    int32_t groups;

    /* Per worker. */
    rt_lengths lanes; /* vertices x width */
    uint64_t *scratch;
    int32_t *order;
    bool *is_stale;
} path_job;

typedef struct walk {
    int32_t *queue, *seen_in;
    bool *is_taken;
} walk;

/* Takes up to `most` free vertices, by their hops from `root`. Returns how many. */
static int32_t take_near(const rt_graph *graph, const walk *self, int32_t root, int32_t most,
                         int32_t *taken) {
    int32_t count = 0, size = 1;
    self->queue[0] = root;
    self->seen_in[root] = root;
    for (int32_t head = 0; head < size && count < most; head++) {
        int32_t vertex = self->queue[head];
        if (!self->is_taken[vertex])
            self->is_taken[taken[count++] = vertex] = true;
        RT_EACH_LINK (link, graph, vertex) {
            if (self->seen_in[link->to] != root)
                self->seen_in[self->queue[size++] = link->to] = root;
        }
    }
    return count;
}

/* The groups' roots follow a front across the graph, which leaves few stragglers far apart. */
static retino_status group_sources(retino_context *context, rt_arena *arena, path_job *job) {
    int32_t vertices = job->graph->vertices, listed = 0;
    walk self = {RT_NEW(context, arena, int32_t, vertices),
                 RT_NEW(context, arena, int32_t, vertices), RT_NEW(context, arena, bool, vertices)};
    int32_t *roots = RT_NEW(context, arena, int32_t, vertices);
    job->sources = RT_NEW(context, arena, int32_t, vertices);
    job->first = RT_NEW(context, arena, int32_t, vertices + 1);
    RT_CHECK(arena->status);
    memset(self.seen_in, -1, sizeof(int32_t) * (uint32_t)vertices);
    for (int32_t vertex = 0; vertex < vertices; vertex++)
        if (!self.is_taken[vertex])
            listed += take_near(job->graph, &self, vertex, vertices, roots + listed);
    memset(self.seen_in, -1, sizeof(int32_t) * (uint32_t)vertices);
    memset(self.is_taken, 0, (uint32_t)vertices);
    for (int32_t i = 0; i < vertices; i++) {
        if (self.is_taken[roots[i]])
            continue;
        int32_t first = job->first[job->groups];
        job->first[++job->groups] =
            first + take_near(job->graph, &self, roots[i], job->width, job->sources + first);
    }
    return RETINO_OK;
}

static bool relax(const path_job *job, rt_lengths lanes, int64_t vertex) {
    const rt_graph *graph = job->graph;
    int64_t first = graph->start[vertex], count = graph->start[vertex + 1] - first;
    if (lanes.doubles)
        return job->kernels->relax_precisely(lanes.doubles, graph->links + first,
                                             graph->precise + first, count,
                                             lanes.doubles + vertex * job->width);
    return job->kernels->relax(lanes.floats, graph->links + first, count,
                               lanes.floats + vertex * job->width);
}

static void sweep(const path_job *job, rt_lengths lanes, const int32_t *order, int32_t count,
                  bool *is_stale) {
    for (int32_t i = 0; i < count; i++)
        is_stale[order[i]] = true;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (int32_t i = 0; i < count; i++) {
            if (!is_stale[order[i]])
                continue;
            is_stale[order[i]] = false;
            if (!relax(job, lanes, order[i]))
                continue;
            has_changed = true;
            RT_EACH_LINK (link, job->graph, order[i]) {
                is_stale[link->to] = true;
            }
        }
    }
}

static void settle_group(void *argument, int64_t group, int worker) {
    const path_job *job = argument;
    int64_t vertices = job->graph->vertices, width = job->width, own = worker * vertices * width;
    const int32_t *sources = job->sources + job->first[group];
    int32_t count = job->first[group + 1] - job->first[group],
            *order = job->order + worker * vertices;
    rt_lengths lanes = job->lanes.doubles ? (rt_lengths){.doubles = job->lanes.doubles + own}
                                          : (rt_lengths){job->lanes.floats + own};
    for (int64_t i = 0; i < vertices * width; i++)
        rt_set_length(lanes, i, INFINITY);
    for (int32_t lane = 0; lane < count; lane++)
        rt_set_length(lanes, sources[lane] * width + lane, 0);
    int32_t reached = rt_order_by_paths(job->graph, sources[count / 4],
                                        job->scratch + worker * rt_path_scratch(job->graph), order);
    sweep(job, lanes, order, reached, job->is_stale + worker * vertices);
    for (int64_t left = 0; left < vertices; left += STRIP)
        for (int32_t lane = 0; lane < count; lane++)
            for (int64_t vertex = left; vertex < RT_MIN(left + STRIP, vertices); vertex++)
                rt_set_length(job->lengths, sources[lane] * vertices + vertex,
                              rt_length_at(lanes, vertex * width + lane));
}

retino_status rt_all_paths(retino_context *context, const rt_graph *graph, rt_lengths lengths) {
    retino_status status;
    rt_arena arena = {0};
    int64_t vertices = graph->vertices, workers = context->threads;
    int width = lengths.doubles ? RT_PRECISE_LANES : RT_PATH_LANES;
    path_job job = {
        .graph = graph,
        .lengths = lengths,
        .width = width,
        .lanes = RT_NEW_LENGTHS(context, &arena, workers, vertices * width, lengths.doubles),
        .scratch = RT_NEW_2D(context, &arena, uint64_t, workers, rt_path_scratch(graph)),
        .order = RT_NEW_2D(context, &arena, int32_t, workers, vertices),
        .is_stale = RT_NEW_2D(context, &arena, bool, workers, vertices)};
    RT_TRY(group_sources(context, &arena, &job));
    RT_TRY(rt_choose_kernels(context, &job.kernels));
    status = rt_parallel_stage(context, "shortest paths", job.groups, settle_group, &job);
cleanup:
    rt_arena_free(&arena);
    return status;
}
