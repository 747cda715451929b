/* Rows' labels in a model: the arrays "label_names" and "labels", of texts that each end in a zero
 * byte. */
#ifndef RT_CORE_LABELS_H
#define RT_CORE_LABELS_H

#include "core/model.h"
#include "core/source.h"

/* `labels` is rows x count. */
void rt_model_add_labels(retino_context *context, retino_model *model, const char *const *names,
                         int64_t count, const char *const *labels, int64_t rows);

/* Gives the source the model's label names, and `labels` those of all its rows, or NULL. */
retino_status rt_model_labels(retino_context *context, const retino_model *model,
                              retino_source *source, const char *const **labels);

#endif
