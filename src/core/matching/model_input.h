/* What a model remembers of the table that it was fitted on, so that later rows are read alike:
 * the columns' numbers in the file, and the fill values. */
#ifndef RT_CORE_MATCHING_MODEL_INPUT_H
#define RT_CORE_MATCHING_MODEL_INPUT_H

#include "core/model.h"
#include "core/source.h"
#include "core/sources/transformed.h"

/* Each does nothing where there is nothing to remember. `missing` may be NULL. */
void rt_store_column_choice(retino_context *context, retino_model *model,
                            const rt_column_choice *choice, int64_t columns);
void rt_store_missing(retino_context *context, retino_model *model, const retino_missing *missing,
                      int64_t columns);

/* The rows of `input`, which it borrows, as the fit read its own. NULL where they need no change.
 * Columns that have names are left for rt_match_columns(). */
retino_status rt_read_as_fitted(retino_context *context, const retino_model *model,
                                retino_source *input, retino_source **source);

/* The other way, for rows of the model's columns: where the fit took all of a file's unnamed
 * columns in another order, it gives them in the file's. NULL otherwise. */
retino_status rt_restore_file_order(retino_context *context, const retino_model *model,
                                    retino_source *input, retino_source **source);

/* rt_read_as_fitted() then applies it. */
void rt_store_transform(retino_context *context, retino_model *model, rt_transform transform);

#endif
