/* Keeps spoilt values from crowding all the other rows of an embedding onto one point. */
#ifndef RT_MANIFOLD_EMBEDDING_MENDING_H
#define RT_MANIFOLD_EMBEDDING_MENDING_H

#include "core/source.h"

/* Names the spoilt values of a table that was read from `source`, and replaces those that cannot be
 * honest outliers. */
retino_status rt_mend_table(retino_context *context, const retino_source *source, rt_table *table);

#endif
