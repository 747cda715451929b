/* Sweeps over the vertices (Bellman, 1958) settle a group of sources at a time, with vector minima,
 * and each sweep after the first visits only what a change has touched.
 *
 * Where all paths have few hops, any order of the vertices will do. In a deep graph the sources of
 * a group must lie close together, and one search by Dijkstra's method gives the order in which
 * their paths meet the vertices. Scattered sources in such a graph each get a search of their own.
 */
#include "numeric/graphs/paths.h"

#include "core/pool.h"
#include "numeric/graphs/dijkstra.h"

#include <math.h>
#include <string.h>

#define STRIP 128 /* of vertices, whose lanes stay in the cache while they are written out */

#define FEW_HOPS 40

typedef struct path_job {
    const rt_graph *graph; /* renumbered by locality, as all the vertices here are */
    rt_numbering numbering;
    bool is_shallow;
    const rt_kernels *kernels;
    rt_lengths lengths;
    bool is_square;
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

static retino_status measure_depth(retino_context *context, rt_arena *arena, path_job *job) {
    const rt_graph *graph = job->graph;
    int32_t *queue = RT_NEW(context, arena, int32_t, graph->vertices), size = 0;
    uint8_t *hops = RT_NEW(context, arena, uint8_t, graph->vertices); /* plus 1 */
    RT_CHECK(arena->status);
    for (int32_t root = 0, head = 0; root < graph->vertices; root++) {
        if (!hops[root])
            hops[queue[size++] = root] = 1;
        for (; head < size; head++) {
            if (hops[queue[head]] > FEW_HOPS)
                return RETINO_OK;
            RT_EACH_LINK (link, graph, queue[head]) {
                if (!hops[link->to])
                    hops[queue[size++] = link->to] = hops[queue[head]] + 1;
            }
        }
    }
    job->is_shallow = true;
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

static void find_lanes(const path_job *job, const int32_t *sources, int32_t count, rt_lengths lanes,
                       int worker) {
    int64_t vertices = job->graph->vertices, width = job->width;
    int32_t *order = job->order + worker * vertices, reached = job->graph->vertices;
    if (job->is_shallow)
        for (int32_t vertex = 0; vertex < vertices; vertex++)
            order[vertex] = vertex;
    else
        reached = rt_dijkstra(job->graph, sources[count / 4],
                              job->scratch + worker * rt_path_scratch(job->graph),
                              lanes.doubles ? (float *)lanes.doubles : lanes.floats, order);
    if (width == 1)
        return;
    for (int64_t i = 0; lanes.doubles && i < vertices * width; i++)
        lanes.doubles[i] = INFINITY;
    for (int64_t i = 0; !lanes.doubles && i < vertices * width; i++)
        lanes.floats[i] = INFINITY;
    for (int32_t lane = 0; lane < count; lane++)
        rt_set_length(lanes, sources[lane] * width + lane, 0);
    sweep(job, lanes, order, reached, job->is_stale + worker * vertices);
}

static void settle_group(void *argument, int64_t group, int worker) {
    const path_job *job = argument;
    int64_t vertices = job->graph->vertices, width = job->width, own = worker * vertices * width;
    int32_t first = job->first[group], count = job->first[group + 1] - first;
    const int32_t *number_of = job->numbering.number_of;
    rt_lengths lanes = job->lanes.doubles ? (rt_lengths){.doubles = job->lanes.doubles + own}
                                          : (rt_lengths){job->lanes.floats + own};
    find_lanes(job, job->sources + first, count, lanes, worker);
    for (int64_t left = 0; left < vertices; left += STRIP) {
        for (int32_t lane = 0; lane < count; lane++) {
            int64_t row = job->is_square ? job->numbering.vertex_at[job->sources[first + lane]]
                                         : first + lane;
            int64_t end = RT_MIN(left + STRIP, vertices);
            if (lanes.doubles)
                for (int64_t vertex = left; vertex < end; vertex++)
                    job->lengths.doubles[row * vertices + vertex] =
                        lanes.doubles[number_of[vertex] * width + lane];
            else
                for (int64_t vertex = left; vertex < end; vertex++)
                    job->lengths.floats[row * vertices + vertex] =
                        lanes.floats[number_of[vertex] * width + lane];
        }
    }
}

static retino_status list_sources(retino_context *context, rt_arena *arena, const int32_t *sources,
                                  int32_t count, path_job *job) {
    job->width = job->is_shallow && count > RT_PATH_LANES / 8 ? RT_PATH_LANES : 1;
    job->is_shallow = job->width > 1;
    job->groups = (int32_t)rt_ceil_div(count, job->width);
    job->sources = RT_NEW(context, arena, int32_t, count);
    job->first = RT_NEW(context, arena, int32_t, job->groups + 1);
    RT_CHECK(arena->status);
    for (int32_t i = 0; i < count; i++) {
        job->sources[i] = job->numbering.number_of[sources ? sources[i] : i];
        job->first[i / job->width + 1] = i + 1;
    }
    return RETINO_OK;
}

static retino_status find_paths(retino_context *context, const rt_graph *graph,
                                const int32_t *sources, int32_t count, path_job job) {
    retino_status status;
    rt_arena arena = {0};
    rt_graph copy;
    int64_t vertices = graph->vertices, workers = context->threads;
    job.graph = &copy;
    job.width = job.lengths.doubles ? RT_PRECISE_LANES : RT_PATH_LANES;
    RT_TRY(rt_choose_kernels(context, &job.kernels));
    RT_TRY(rt_renumber_graph(context, &arena, graph, &job.numbering, &copy));
    RT_TRY(measure_depth(context, &arena, &job));
    RT_TRY(job.is_square ? group_sources(context, &arena, &job)
                         : list_sources(context, &arena, sources, count, &job));
    job.lanes = RT_NEW_LENGTHS(context, &arena, workers, vertices * job.width, job.lengths.doubles);
    job.scratch = RT_NEW_2D(context, &arena, uint64_t, workers, rt_path_scratch(graph));
    job.order = RT_NEW_2D(context, &arena, int32_t, workers, vertices);
    job.is_stale = RT_NEW_2D(context, &arena, bool, workers, vertices);
    RT_TRY(arena.status);
    status = rt_parallel_stage(context, "shortest paths", job.groups, settle_group, &job);
cleanup:
    rt_arena_free(&arena);
    return status;
}

retino_status rt_paths_from(retino_context *context, const rt_graph *graph, const int32_t *sources,
                            int32_t count,
                            float *lengths) { // NOLINT(readability-non-const-parameter)
    return find_paths(context, graph, sources, count, (path_job){.lengths = {lengths}});
}

retino_status rt_all_paths(retino_context *context, const rt_graph *graph, rt_lengths lengths) {
    return find_paths(context, graph, NULL, 0, (path_job){.lengths = lengths, .is_square = true});
}
