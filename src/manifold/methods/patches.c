#include "manifold/methods/patches.h"

#include "core/pool.h"

#include <lapacke.h>
#include <string.h>

#define POINTS_PER_TASK 64
#define MODIFIED_RIDGE 1e-3

typedef struct patch_job {
    const rt_space *space;
    const rt_ranked *lists;
    const retino_embed_options *options;
    rt_patches *patches;
    double *scratch;     /* per worker: SCRATCH(k) */
    double *eigenvalues; /* count x k, rising; for the modified variant */
    double flatness;     /* the median ratio of the small eigenvalues to the large */
    void (*step)(struct patch_job *job, int64_t point, double *scratch);
    atomic_bool has_failed;
} patch_job;

#define SCRATCH(k) (2 * (int64_t)(k) * ((k) + 4))

/* The products of the neighbours' offsets from the point, by the law of cosines. */
static double local_gram(const rt_space *space, const rt_ranked *neighbours, int64_t k,
                         double *gram) {
    double trace = 0;
    for (int64_t a = 0; a < k; a++) {
        for (int64_t b = 0; b <= a; b++) {
            double between =
                a == b ? 0 : space->distance(space, neighbours[a].index, neighbours[b].index);
            gram[a * k + b] = gram[b * k + a] =
                (neighbours[a].cost * neighbours[a].cost + neighbours[b].cost * neighbours[b].cost -
                 between * between) /
                2;
        }
        trace += gram[a * k + a];
    }
    return trace;
}

void rt_barycentre(const rt_space *space, const rt_ranked *neighbours, int k, double regularization,
                   double *scratch, double *weights) {
    int64_t size = (int64_t)k * k;
    double *factor = scratch + size, trace = local_gram(space, neighbours, k, scratch), sum = 0;
    double ridge = fmax(regularization, 1e-14) * (trace > 1e-200 ? trace : 1);
    /* Distances that are not Euclidean can make the matrix indefinite; a larger ridge mends that.
     */
    for (int info = 1, attempt = 0; info != 0 && attempt < 400; attempt++) {
        memcpy(factor, scratch, sizeof(double) * (size_t)size);
        for (int64_t i = 0; i < k; i++) {
            factor[i * k + i] += ridge;
            weights[i] = 1;
        }
        info = LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'L', k, 1, factor, k, weights, k);
        ridge *= 10;
    }
    for (int i = 0; i < k; i++)
        sum += weights[i];
    for (int i = 0; i < k; i++)
        weights[i] /= sum;
}

static double *vectors_of(const patch_job *job, int64_t point) {
    return job->patches->vectors + point * job->patches->rank * (job->patches->k + 1);
}

/* Roweis and Saul, 2000. */
static void standard_patch(patch_job *job, int64_t point, double *scratch) {
    int k = job->patches->k;
    double *vector = vectors_of(job, point);
    vector[0] = -1;
    rt_barycentre(job->space, job->lists + point * k, k, job->options->regularization, scratch,
                  vector + 1);
}

/* Puts the eigenvectors of the matrix at the start of `scratch`, lowest first, in the patch. */
static void decompose(patch_job *job, int64_t point, double *scratch, double *values) {
    int64_t k = job->patches->k;
    if (LAPACKE_dsyev_work(LAPACK_COL_MAJOR, 'V', 'L', (int)k, scratch, (int)k, values,
                           scratch + k * k, (int)(k * k + 3 * k)) != 0)
        job->has_failed = true;
    for (int64_t i = 0; i < job->patches->rank; i++)
        memcpy(vectors_of(job, point) + i * (k + 1) + 1, scratch + i * k,
               sizeof(double) * (size_t)k);
}

/* Zhang and Zha, 2004: all that is across the neighbours' tangent space and their mean. Hessian
 * eigenmaps (Donoho and Grimes, 2003) penalise the quadratic terms, which lie in that space.
 * scikit-learn's take the whole of it, which is steadier, and so do ours. */
static void tangent_patch(patch_job *job, int64_t point, double *scratch) {
    int64_t k = job->patches->k;
    double trace = local_gram(job->space, job->lists + point * k, k, scratch);
    double *means = scratch + SCRATCH(k) - k, mean = 0;
    memset(means, 0, sizeof(double) * (size_t)k);
    rt_centre_points(scratch, k, k, means);
    for (int64_t a = 0; a < k; a++)
        mean += means[a] / (double)k;
    /* The constant vector gets the top eigenvalue, so that it is left out with the tangents. */
    for (int64_t i = 0; i < k * k; i++)
        scratch[i] += mean - means[i / k] + 2 * (trace > 0 ? trace : 1);
    decompose(job, point, scratch, means);
}

static void analyse_patch(patch_job *job, int64_t point, double *scratch) {
    int64_t k = job->patches->k;
    double *values = job->eigenvalues + point * k;
    local_gram(job->space, job->lists + point * k, k, scratch);
    decompose(job, point, scratch, values);
    for (int64_t i = 0; i < k; i++)
        values[i] = values[i] > 1e-13 * values[k - 1] ? values[i] : 0;
}

/* The sum of the `small` lowest eigenvalues over that of the others. */
static double low_share(const double *values, int64_t k, int64_t small) {
    double sums[2] = {0, 1e-300};
    for (int64_t i = 0; i < k; i++)
        sums[i >= small] += values[i];
    return sums[0] / sums[1];
}

/* Zhang and Wang, 2006: several weight vectors that are nearly best, each adding up to 1. */
static void modified_patch(patch_job *job, int64_t point, double *scratch) {
    int64_t k = job->patches->k, small = 0;
    const double *values = job->eigenvalues + point * k;
    while (small + 1 < k && (values[small] == 0 || low_share(values, k, small + 1) < job->flatness))
        small++;
    double *vectors = vectors_of(job, point), *best = scratch, *mirror = best + k,
           *turned = mirror + k;
    rt_barycentre(job->space, job->lists + point * k, (int)k, MODIFIED_RIDGE, turned + k, best);
    double alpha = 0, length = 0;
    for (int64_t i = 0; i < small; i++) {
        mirror[i] = 0;
        for (int64_t j = 1; j <= k; j++)
            mirror[i] += vectors[i * (k + 1) + j];
        alpha += mirror[i] * mirror[i] / (double)small;
    }
    alpha = sqrt(alpha);
    memset(turned, 0, sizeof(double) * (size_t)k);
    for (int64_t i = 0; i < small; i++) {
        mirror[i] = alpha - mirror[i];
        length += mirror[i] * mirror[i];
        for (int64_t j = 0; j < k; j++)
            turned[j] += mirror[i] * vectors[i * (k + 1) + 1 + j];
    }
    for (int64_t i = 0; i < small; i++) {
        double *vector = vectors + i * (k + 1), share = length > 1e-24 ? 2 * mirror[i] / length : 0;
        vector[0] = -1;
        for (int64_t j = 0; j < k; j++)
            vector[1 + j] += (1 - alpha) * best[j] - share * turned[j];
    }
    memset(vectors + small * (k + 1), 0, sizeof(double) * (size_t)((k - small) * (k + 1)));
}

static void run_step(void *argument, int64_t task, int worker) {
    patch_job *job = argument;
    int64_t first = task * POINTS_PER_TASK;
    for (int64_t point = first; point < RT_MIN(first + POINTS_PER_TASK, job->space->count); point++)
        job->step(job, point, job->scratch + worker * SCRATCH(job->patches->k));
}

static retino_status for_each_point(retino_context *context, patch_job *job,
                                    void (*step)(patch_job *, int64_t, double *)) {
    job->step = step;
    RT_CHECK(rt_parallel_stage(context, "local weights",
                               rt_ceil_div(job->space->count, POINTS_PER_TASK), run_step, job));
    return job->has_failed ? RT_FAIL(context, RETINO_NOT_CONVERGED,
                                     "the eigenvalue solver failed on a neighbourhood")
                           : RETINO_OK;
}

static retino_status make_modified(retino_context *context, rt_arena *arena, patch_job *job) {
    int64_t count = job->space->count, k = job->patches->k;
    job->eigenvalues = RT_NEW_2D(context, arena, double, count, k);
    rt_ranked *shares = RT_NEW(context, arena, rt_ranked, count);
    RT_CHECK(arena->status);
    RT_CHECK(for_each_point(context, job, analyse_patch));
    for (int32_t point = 0; point < count; point++)
        shares[point] =
            (rt_ranked){low_share(job->eigenvalues + point * k, k, k - job->options->dims), point};
    rt_rank(shares, count);
    job->flatness = (shares[count / 2].cost + shares[(count - 1) / 2].cost) / 2;
    return for_each_point(context, job, modified_patch);
}

retino_status rt_make_patches(retino_context *context, rt_arena *arena, const rt_embed_job *embed,
                              rt_patches *patches) {
    const retino_embed_options *options = &embed->options;
    int k = embed->near.k, across = k - (int)options->dims - 1, ranks[] = {1, k, across, across};
    *patches = (rt_patches){k, ranks[options->variant], NULL};
    patches->vectors =
        RT_NEW_2D(context, arena, double, embed->space->count, (int64_t)patches->rank *(k + 1));
    patch_job job = {embed->space, embed->near.lists, options, patches,
                     .scratch = RT_NEW_2D(context, arena, double, context->threads, SCRATCH(k))};
    RT_CHECK(arena->status);
    if (options->variant == RETINO_LLE_MODIFIED)
        return make_modified(context, arena, &job);
    return for_each_point(context, &job,
                          options->variant == RETINO_LLE_STANDARD ? standard_patch : tangent_patch);
}
