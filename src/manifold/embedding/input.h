/* From a source to the points of an embedding. */
#ifndef RT_MANIFOLD_EMBEDDING_INPUT_H
#define RT_MANIFOLD_EMBEDDING_INPUT_H

#include "manifold/methods/method.h"

typedef struct rt_embed_input {
    rt_table table;                  /* has only the labels where the points are a sparse graph */
    const char *const *column_names; /* those of a square are in the order of its rows */
    retino_type type;                /* of the table */
    rt_row_names names;
    rt_points points;
    const double *gapped; /* the distance matrix as given, when it has gaps */
    double *weights;
    double recall; /* of approximate neighbours; 0 for exact ones */
} rt_embed_input;

/* Sets what the options say of the points. The input must not move, and its table is freed by the
 * caller. */
void rt_begin_input(const retino_embed_options *options, rt_embed_input *input);

/* `method` is NULL where only neighbours are wanted. The job's model gets what prepares new rows
 * alike, and its options are scaled up to the number of rows. */
retino_status rt_read_input(retino_context *context, retino_source *source, const rt_method *method,
                            rt_embed_job *job, rt_embed_input *input);

#endif
