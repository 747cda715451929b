/* What is done to a table's values before its rows are measured. */
#ifndef RT_MANIFOLD_EMBEDDING_PREPARATION_H
#define RT_MANIFOLD_EMBEDDING_PREPARATION_H

#include "manifold/methods/method.h"

/* Makes gaps of the fill values in a table that was read from `source`, and imputes and scales as
 * the options say. The job's model gets what it takes to do the same to new rows. */
retino_status rt_prepare_table(retino_context *context, const retino_source *source,
                               const rt_embed_job *job, rt_table *table, retino_type *type);

#endif
