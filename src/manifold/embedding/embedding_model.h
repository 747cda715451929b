/* The entries of an embedding model. */
#ifndef RT_MANIFOLD_EMBEDDING_EMBEDDING_MODEL_H
#define RT_MANIFOLD_EMBEDDING_EMBEDDING_MODEL_H

#include "manifold/embedding/input.h"
#include "manifold/points.h"
#include "numeric/graphs/graph.h"

/* Borrows from the model. Lengths inside are divided by `unit`, all but the coordinates. */
typedef struct rt_embedding_model {
    const rt_method *method;
    int64_t rows, columns;
    double unit, radius, regularization;
    int32_t k;
    bool are_distances, is_pruned, is_approximate;
    retino_metric metric;
    retino_stress stress;
    retino_affinity affinity;
    double rate; /* of the rbf affinity */
    const double *laplacian_values;
    const double *column_offset, *column_factor; /* of --scale; NULL without it */
    rt_placement placement;
    rt_embedding embedding; /* one point per row */

    const void *training; /* NULL for a sparse graph, and for affinities */
    retino_type training_type;
    int32_t kept_count;
    const int32_t *kept_rows; /* those that the method saw; graphs and anchors count among them */
    int64_t edge_count;
    const int32_t *edges;
    const float *edge_lengths;
    const double *precise_lengths; /* may be NULL */
} rt_embedding_model;

/* `point_of` gives each row of the table its point in the job. */
retino_status rt_store_embedding(retino_context *context, const rt_method *method,
                                 const rt_embed_job *job, const retino_source *source,
                                 const rt_embed_input *input, const int32_t *point_of);

/* Fails unless the model is a sound embedding. */
retino_status rt_open_embedding(retino_context *context, const retino_model *model,
                                rt_embedding_model *view);

/* Isomap's graph. */
retino_status rt_embedding_graph(retino_context *context, rt_arena *arena,
                                 const rt_embedding_model *view, rt_graph *graph);

/* Makes a source one of coordinates named x, y and z, or x1, x2 and so on. */
retino_status rt_describe_coordinates(retino_context *context, retino_source *source, int64_t rows,
                                      int dims);

#endif
