/* Coordinates for new rows, as a source that works on another. */
#ifndef RT_MANIFOLD_EMBEDDING_PLACEMENT_H
#define RT_MANIFOLD_EMBEDDING_PLACEMENT_H

#include "core/model.h"

#include <retino/source.h>

retino_status rt_place_rows(retino_context *context, const retino_model *model,
                            retino_source *input, retino_source **output);

#endif
