/* Places one new row in a fitted embedding. */
#ifndef RT_MANIFOLD_EMBEDDING_PLACER_H
#define RT_MANIFOLD_EMBEDDING_PLACER_H

#include "manifold/embedding/embedding_model.h"

typedef struct rt_placer {
    rt_embedding_model model;
    rt_points points; /* the training rows that were kept */
    double recall;    /* unused, but its presence lets the search be approximate */
    rt_space space;
    rt_graph graph;
    rt_lengths paths; /* anchors x points */
} rt_placer;

/* The placer comes with its model. */
retino_status rt_placer_prepare(retino_context *context, rt_arena *arena, rt_placer *self);

/* Doubles of scratch space that a row needs. */
int64_t rt_placer_scratch(const rt_placer *self);

/* `nearest` has the model's k nearest points. A row that equals a training row gets its
 * coordinates. */
void rt_place_row(const rt_placer *self, const double *row, const rt_ranked *nearest,
                  double *scratch, double *coordinates);

#endif
