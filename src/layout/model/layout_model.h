/* Between a layout and a model. No other code knows how a model spells a layout. */
#ifndef RT_LAYOUT_MODEL_LAYOUT_MODEL_H
#define RT_LAYOUT_MODEL_LAYOUT_MODEL_H

#include "layout/model/layout.h"

/* Adds the layout's entries to an empty model. */
retino_status rt_layout_store(retino_context *context, const rt_layout *layout,
                              retino_model *model);

/* Fails unless the model is a sound layout of a kind that this release knows. The layout borrows
 * from the model, and has none of the solver's facts. */
retino_status rt_layout_open(retino_context *context, const retino_model *model, rt_layout *layout);

/* The input with a column for each of the model's categories, or NULL if it needs none. */
retino_status rt_layout_input(retino_context *context, const retino_model *model,
                              retino_source *input, bool allows_absent, retino_source **source);

/* As the options take them and a model records them. */
extern const char *const rt_layout_method_names[], *const rt_effort_names[],
                                                       *const rt_layout_scale_names[];

#endif
