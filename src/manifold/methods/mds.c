/* Classical scaling of all the distances, which for Euclidean rows is their principal components.
 */
#include "manifold/methods/method.h"
#include "manifold/pca.h"

static retino_status run_pca(retino_context *context, rt_embed_job *job) {
    const rt_points *points = job->rows->points;
    return rt_principal_components(context, job->arena, points->values, points->count, points->dims,
                                   (int)job->options.dims, &job->embedding);
}

static retino_status run_mds(retino_context *context, rt_embed_job *job) {
    retino_status status;
    rt_arena scratch = {0};
    int32_t count = job->space->count;
    rt_lengths distances = RT_NEW_LENGTHS(context, &scratch, count, count, job->options.precise);
    RT_TRY(scratch.status);
    RT_TRY(rt_all_distances(context, job->space, distances));
    status = rt_classical_scaling(context, job->arena, distances, count, (int)job->options.dims,
                                  &job->embedding);
cleanup:
    rt_arena_free(&scratch);
    return status;
}

static double bytes_per_point(const retino_embed_options *options, double count, double k) {
    (void)k;
    return (options->precise ? 8 : 4) * count;
}

static const rt_method pca_method = {
    .run = run_pca, .placement = RT_PLACE_BY_COMPONENTS, .needs_values = true};

const rt_method rt_mds_method = {.run = run_mds,
                                 .bytes_per_point = bytes_per_point,
                                 .on_euclidean_rows = &pca_method,
                                 .placement = RT_PLACE_BY_DISTANCES};
