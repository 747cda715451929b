/* Isomap (Tenenbaum et al., 2000). */
#include "manifold/geodesic.h"
#include "manifold/methods/method.h"
#include "manifold/methods/short_circuits.h"

#define USUAL_LANDMARKS 500
#define LEAST_LANDMARKS 64
#define LANDMARK_PATHS 1.28e8 /* which take half a GiB */

static retino_status weigh_precisely(retino_context *context, rt_embed_job *job) {
    rt_graph *graph = &job->near.graph;
    graph->precise = RT_NEW(context, job->arena, double, graph->start[graph->vertices]);
    RT_CHECK(job->arena->status);
    for (int32_t vertex = 0; vertex < graph->vertices; vertex++) {
        RT_CHECK(rt_poll(context));
        RT_EACH_LINK (link, graph, vertex) {
            graph->precise[link - graph->links] =
                job->space->distance(job->space, vertex, link->to);
        }
    }
    return RETINO_OK;
}

static retino_status run_isomap(retino_context *context, rt_embed_job *job) {
    const retino_embed_options *options = &job->options;
    if (options->landmarks > 0 && options->landmarks <= options->dims)
        return RT_FAIL(context, RETINO_BAD_OPTION, "--landmarks must be more than --dims");
    if (options->prune) {
        int64_t removed;
        RT_CHECK(rt_prune_short_circuits(context, job->arena, (int)options->dims,
                                         (uint64_t)options->seed, &job->near.graph, &removed));
        rt_model_add_integer(context, job->model, "pruned_edges", removed);
    }
    if (options->precise && options->landmarks == 0)
        RT_CHECK(weigh_precisely(context, job));
    rt_arena scratch = {0};
    rt_geodesic_embedding result;
    retino_status status =
        rt_isomap(context, job->arena, &scratch, &job->near.graph, (int)options->dims,
                  options->landmarks, (uint64_t)options->seed, &result);
    if (status == RETINO_OK && result.landmarks)
        status = rt_landmark_error(context, &result, &job->landmark_error);
    rt_arena_free(&scratch);
    RT_CHECK(status);
    job->embedding = result.embedding;
    rt_model_add_real(context, job->model, "residual_variance", result.residual_variance);
    if (job->landmark_error > 0)
        rt_model_add_real(context, job->model, "landmark_error", job->landmark_error);
    return RETINO_OK;
}

static double bytes_per_point(const retino_embed_options *options, double count, double k) {
    (void)k;
    return options->landmarks > 0 ? 4 * fmin((double)options->landmarks, count)
                                  : (options->precise ? 8 : 4) * count;
}

static void scale_up(int64_t rows, retino_embed_options *options) {
    int64_t count = RT_MIN(USUAL_LANDMARKS, (int64_t)(LANDMARK_PATHS / (double)rows));
    if (options->landmarks == 0)
        options->landmarks = RT_MAX(RT_MAX(count, LEAST_LANDMARKS), 4 * options->dims);
}

const rt_method rt_isomap_method = {.run = run_isomap,
                                    .scale_up = scale_up,
                                    .bytes_per_point = bytes_per_point,
                                    .has_neighbour_count = true,
                                    .takes = RT_TAKES_LANDMARKS | RT_TAKES_PRUNE | RT_TAKES_RADIUS |
                                             RT_TAKES_GRAPH,
                                    .placement = RT_PLACE_BY_PATHS,
                                    .uses_neighbours = true};
