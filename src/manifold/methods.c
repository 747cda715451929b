#include "manifold/methods.h"

#include <stdio.h>

retino_status rt_check_job_size(retino_context *context, const retino_embed_options *options,
                                int64_t points, const char *way_out) {
    double count = (double)points, k = fmin((double)options->neighbors, count),
           per_point = 4 * count;
    if (options->method == RETINO_EMBED_ISOMAP && options->landmarks > 0)
        per_point = 4 * fmin((double)options->landmarks, count);
    else if (options->method == RETINO_EMBED_LLE || options->method == RETINO_EMBED_MVU)
        per_point = 100 * k * k;
    else if (options->method == RETINO_EMBED_STRESS)
        per_point = (options->stress || options->weights ? 44 : 12) * count;
    per_point += (rt_uses_neighbours(options->method) ? 64 * k : 0) + 200 * (double)options->dims;
    char work[64];
    snprintf(work, sizeof work, "this method, on %" PRId64 " points,", points);
    return rt_require_memory(context, count * per_point, work, way_out);
}

retino_status rt_run_mds(retino_context *context, rt_embed_job *job) {
    retino_status status;
    rt_arena scratch = {0};
    int32_t count = job->space->count;
    float *distances = RT_NEW_2D(context, &scratch, float, count, count);
    RT_TRY(scratch.status);
    RT_TRY(rt_all_distances(context, job->space, NULL, distances));
    status = rt_classical_scaling(context, job->arena, distances, count, (int)job->options.dims,
                                  &job->embedding);
cleanup:
    rt_arena_free(&scratch);
    return status;
}

static void add_account(retino_context *context, const rt_embed_job *job) {
    const rt_account *account = &job->account;
    int64_t method = job->options.method;
    if (method == RETINO_EMBED_LLE)
        rt_model_add_real(context, job->model, "reconstruction_error", account->objective);
    if (method == RETINO_EMBED_MVU) {
        rt_model_add_real(context, job->model, "objective",
                          account->objective * job->unit * job->unit);
        rt_model_add_real(context, job->model, "constraint_violation", account->violation);
    }
    if (method == RETINO_EMBED_MVU || method == RETINO_EMBED_STRESS) {
        rt_model_add_integer(context, job->model, "iterations", account->iterations);
        rt_model_add_text(context, job->model, "stopped",
                          account->hit_limit ? "limit" : "converged");
    }
    if (account->hit_limit)
        rt_note(context, RETINO_WARNING,
                "the solver had not converged when it stopped, after %" PRId64 " iteration%s",
                account->iterations, rt_plural(account->iterations));
}

retino_status rt_run_embedding(retino_context *context, rt_embed_job *job) {
    static const rt_method methods[] = {[RETINO_EMBED_ISOMAP] = rt_run_isomap,
                                        [RETINO_EMBED_LLE] = rt_run_lle,
                                        [RETINO_EMBED_MVU] = rt_run_mvu,
                                        [RETINO_EMBED_MDS] = rt_run_mds,
                                        [RETINO_EMBED_STRESS] = rt_run_stress};
    int64_t method = job->options.method;
    if (rt_uses_neighbours(method))
        RT_CHECK(rt_find_neighbourhood(context, job->arena, job->space, &job->options, &job->near));
    if (job->near.pieces.count > 1 && method != RETINO_EMBED_ISOMAP)
        RT_CHECK(rt_run_by_piece(context, job, methods[method]));
    else
        RT_CHECK(methods[method](context, job));
    add_account(context, job);
    return RETINO_OK;
}
