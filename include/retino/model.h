/* A fitted model: named facts and arrays, listed in docs/model-format.md.
 * A model never changes, so threads may share one. */
#ifndef RETINO_MODEL_H
#define RETINO_MODEL_H

#include "context.h"

typedef struct retino_model retino_model;

/* Frees a model. NULL is fine. */
RETINO_API void retino_model_free(retino_model *model);

/* A text fact, such as "kind" or "structure". NULL when the model has none of that name. */
RETINO_API const char *retino_model_text(const retino_model *model, const char *name);

/* A numeric fact, such as "columns". NaN when the model has none of that name. */
RETINO_API double retino_model_number(const retino_model *model, const char *name);

/* A C-ordered array, such as "cells", that lives as long as the model. NULL when the model has
 * none of that name. `type` and `shape` may be NULL. */
RETINO_API const void *retino_model_array(const retino_model *model, const char *name,
                                          retino_type *type, retino_shape *shape);

/* NULL when the model was fitted on columns without names. */
RETINO_API const char *retino_model_column_name(const retino_model *model, int64_t column);

/* A copy with one more array of bytes, in place of any of that name, in which a binding can keep
 * its own state. `column_names` names the columns of a model that has none. It or `name` may be
 * NULL. */
RETINO_API retino_status retino_model_annotate(retino_context *context, const retino_model *model,
                                               const char *name, const void *bytes, size_t size,
                                               const char *const *column_names,
                                               retino_model **copy);

#endif
