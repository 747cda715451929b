/* Places new rows in a fitted embedding. */
#ifndef RT_MANIFOLD_EMBEDDING_PLACER_H
#define RT_MANIFOLD_EMBEDDING_PLACER_H

#include "manifold/embedding/embedding_model.h"
#include "manifold/point_search.h"

typedef struct rt_placer {
    rt_embedding_model model;
    rt_points points; /* the training rows that were kept */
    double recall;    /* unused, but its presence lets the search be approximate */
    rt_space space;
    rt_graph graph;
    rt_lengths paths;        /* anchors x points */
    rt_point_search *search; /* NULL for principal components */
} rt_placer;

/* The placer comes with its model. */
retino_status rt_placer_prepare(retino_context *context, rt_arena *arena, rt_placer *self);

/* How many rows are best placed at once. */
int64_t rt_placer_block(const rt_placer *self);

/* The rows are prepared. One that equals a training row gets its coordinates, and one that cannot
 * be placed gets a NaN. */
retino_status rt_place_block(retino_context *context, const rt_placer *self, const double *rows,
                             int64_t count, double *coordinates);

#endif
