/* Rows' labels in a model: the arrays "label_names" and "labels", of texts that each end in a zero
 * byte. */
#ifndef RT_CORE_LABELS_H
#define RT_CORE_LABELS_H

#include "core/model.h"
#include "core/source.h"

/* Any list of texts, in the same form. One that the model lacks has none. */
void rt_model_add_texts(retino_context *context, retino_model *model, const char *name,
                        const char *const *texts, int64_t count);
const char *const *rt_model_texts(retino_context *context, rt_arena *arena,
                                  const retino_model *model, const char *name, int64_t *count);

/* `labels` is rows x count. */
void rt_model_add_labels(retino_context *context, retino_model *model, const char *const *names,
                         int64_t count, const char *const *labels, int64_t rows);

/* Gives the source the model's label names, and `labels` those of all its rows, or NULL. */
retino_status rt_model_labels(retino_context *context, const retino_model *model,
                              retino_source *source, const char *const **labels);

#endif
