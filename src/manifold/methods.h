/* The embedding methods. They see only a space, so they serve rows and columns alike. */
#ifndef RT_MANIFOLD_METHODS_H
#define RT_MANIFOLD_METHODS_H

#include "core/model.h"
#include "manifold/neighbour_graph.h"
#include "manifold/scaling.h"

/* What the solvers report. A method adds to it, so that it covers all the pieces of a graph. */
typedef struct rt_account {
    int64_t iterations;
    bool hit_limit;
    double objective; /* MVU's variance, or LLE's reconstruction error */
    double violation;
} rt_account;

typedef struct rt_embed_job {
    const rt_space *space;
    retino_embed_options options; /* with the radius in the space's units */
    rt_arena *arena;              /* owns what follows */
    retino_model *model;          /* gets the method's own facts */
    double unit;                  /* what a distance of 1 stands for in those facts */

    /* For stress, each of which may be NULL: count x dims, and count x count. */
    const double *start;
    double *weights;

    rt_neighbourhood near;
    rt_embedding embedding;
    rt_account account;
} rt_embed_job;

static inline bool rt_uses_neighbours(int64_t method) {
    return method != RETINO_EMBED_MDS && method != RETINO_EMBED_STRESS;
}

/* Refuses at once a job that this machine cannot hold. */
retino_status rt_check_job_size(retino_context *context, const retino_embed_options *options,
                                int64_t points, const char *way_out);

retino_status rt_run_embedding(retino_context *context, rt_embed_job *job);

retino_status rt_run_mds(retino_context *context, rt_embed_job *job);
retino_status rt_run_isomap(retino_context *context, rt_embed_job *job);
retino_status rt_run_lle(retino_context *context, rt_embed_job *job);
retino_status rt_run_mvu(retino_context *context, rt_embed_job *job);
retino_status rt_run_stress(retino_context *context, rt_embed_job *job);

typedef retino_status (*rt_method)(retino_context *context, rt_embed_job *job);

retino_status rt_run_by_piece(retino_context *context, rt_embed_job *job, rt_method method);

#endif
