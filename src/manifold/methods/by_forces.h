/* What t-SNE and UMAP share: ties to the neighbours, a start, and the field of forces on both. */
#ifndef RT_MANIFOLD_METHODS_BY_FORCES_H
#define RT_MANIFOLD_METHODS_BY_FORCES_H

#include "manifold/forces/field.h"
#include "manifold/methods/method.h"

#define RT_FORCE_NEIGHBOURS 15 /* which a model keeps, to place new rows by */

/* A neighbour's tie is exp(-rate x (its distance^power - the nearest's)), at the rate that gives a
 * point's ties the wanted size. */
typedef struct rt_force_setting {
    int64_t neighbours;
    double perplexity; /* t-SNE's size, of squares. 0 for UMAP's: a sum of log2(neighbours + 1) */
    rt_repeat_rule joining;
    double spread; /* of the start's first axis */
    float a, b;
} rt_force_setting;

/* Also sets the job's neighbours, and makes room for its embedding. `mean_width` gets the mean of
 * rate^(-1 / power). */
retino_status rt_begin_forces(retino_context *context, rt_arena *arena, rt_embed_job *job,
                              const rt_force_setting *setting, rt_field *field, double *mean_width);

#endif
