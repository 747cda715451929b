/* Puts each signal of a checked recording back under its right name. */
#ifndef RT_CHECK_FINDINGS_MEND_H
#define RT_CHECK_FINDINGS_MEND_H

#include "core/model.h"
#include "core/source.h"

/* It borrows the model and `input`. */
retino_status rt_mend(retino_context *context, const retino_model *model, retino_source *input,
                      retino_source **output);

#endif
