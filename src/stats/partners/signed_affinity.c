#include "stats/partners/signed_affinity.h"

#include "core/pool.h"

#include <lapacke.h>

typedef struct regression_job {
    const rt_correlations *correlations;
    rt_partners partners;
    double ridge;
    rt_edge *edges;
} regression_job;

static void regress(void *argument, int64_t column, int worker) {
    (void)worker;
    const regression_job *job = argument;
    const rt_ranked *partners = rt_partners_of(&job->partners, column);
    int count = job->partners.length;
    double gram[RT_MOST_SIGNED_PARTNERS][RT_MOST_SIGNED_PARTNERS], weights[RT_MOST_SIGNED_PARTNERS],
        signs[RT_MOST_SIGNED_PARTNERS];
    for (int i = 0; i < count; i++) {
        weights[i] = rt_correlation(job->correlations, (int32_t)column, partners[i].index);
        signs[i] = copysign(1, weights[i]);
        for (int j = 0; j < i; j++)
            gram[j][i] = gram[i][j] =
                rt_correlation(job->correlations, partners[i].index, partners[j].index);
        gram[i][i] = 1 + job->ridge + rt_gap_ridge(job->correlations);
    }
    bool is_solved =
        LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'L', count, 1, gram[0], RT_MOST_SIGNED_PARTNERS,
                           weights, RT_MOST_SIGNED_PARTNERS) == 0;
    for (int i = 0; i < count; i++)
        job->edges[column * count + i] = (rt_edge){(int32_t)column, partners[i].index,
                                                   is_solved ? (float)(signs[i] * weights[i]) : 0};
}

retino_status rt_signed_affinity(retino_context *context, rt_arena *arena, const char *stage,
                                 const rt_partner_graph *columns, double ridge, rt_graph *graph) {
    int32_t count = columns->columns.count;
    int64_t edges = (int64_t)count * columns->partners.length;
    regression_job job = {&columns->columns, columns->partners, ridge,
                          RT_NEW(context, arena, rt_edge, edges)};
    RT_CHECK(arena->status);
    RT_CHECK(rt_parallel_stage(context, stage, count, regress, &job));
    return rt_graph_build(context, arena, count, job.edges, edges, RT_ADD_UP, graph);
}
