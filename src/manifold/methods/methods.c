#include "manifold/methods/methods.h"

#include "manifold/methods/by_piece.h"

#include <stdio.h>

const char *const rt_embed_method_names[] = {"isomap",   "lle",  "mvu",  "mds", "stress",
                                             "spectral", "tsne", "umap", NULL};

static const rt_method *const methods[] = {
    [RETINO_EMBED_ISOMAP] = &rt_isomap_method, [RETINO_EMBED_LLE] = &rt_lle_method,
    [RETINO_EMBED_MVU] = &rt_mvu_method,       [RETINO_EMBED_MDS] = &rt_mds_method,
    [RETINO_EMBED_STRESS] = &rt_stress_method, [RETINO_EMBED_SPECTRAL] = &rt_spectral_method,
    [RETINO_EMBED_TSNE] = &rt_tsne_method,     [RETINO_EMBED_UMAP] = &rt_umap_method};

const rt_method *rt_find_method(int64_t method, bool has_euclidean_rows) {
    const rt_method *found = methods[method];
    return has_euclidean_rows && found->on_euclidean_rows ? found->on_euclidean_rows : found;
}

int64_t rt_fitted_count(const retino_embed_options *options, int64_t points) {
    int64_t most = methods[options->method]->most_fitted;
    bool is_square = options->distances || options->affinity == RETINO_AFFINITY_GIVEN;
    return most > 0 && !options->exact && !is_square ? RT_MIN(points, most) : points;
}

double rt_job_bytes(const retino_embed_options *options, int64_t points) {
    const rt_method *method = methods[options->method];
    double count = (double)rt_fitted_count(options, points),
           k = fmin((double)options->neighbors, count);
    double per_point = method->bytes_per_point(options, count, k) +
                       (method->uses_neighbours ? 64 * k : 0) + 200 * (double)options->dims;
    return count * per_point;
}

retino_status rt_check_job_size(retino_context *context, const retino_embed_options *options,
                                int64_t points, const char *way_out) {
    char work[64];
    snprintf(work, sizeof work, "this method, on %" PRId64 " points,", points);
    return rt_require_memory(context, rt_job_bytes(options, points), work, way_out);
}

static void add_account(retino_context *context, const rt_method *method, const rt_embed_job *job) {
    const rt_account *account = &job->account;
    if (method->add_facts)
        method->add_facts(context, job);
    if (method->iterates) {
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
    const rt_method *method =
        rt_find_method(job->options.method, job->rows && rt_are_euclidean(job->rows->points));
    if (method->uses_neighbours) {
        RT_CHECK(rt_find_neighbourhood(context, job->arena, job->space, &job->options, &job->near));
        rt_note_neighbourhood(context, job->space, &job->options, &job->near);
    }
    if (method->runs_by_piece && job->near.pieces.count > 1)
        RT_CHECK(rt_run_by_piece(context, job, method));
    else
        RT_CHECK(method->run(context, job));
    add_account(context, method, job);
    return RETINO_OK;
}
