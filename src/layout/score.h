/* Measures a layout against the true places. */
#ifndef RT_LAYOUT_SCORE_H
#define RT_LAYOUT_SCORE_H

#include "core/context.h"

#include <retino/layout.h>

/* As retino_layout_score(), for a truth with at least the layout's axes. The layout is flat along
 * those that it lacks. */
retino_status rt_score_layout(retino_context *context, const retino_model *model,
                              const double *truth, int truth_axes, retino_score *score);

#endif
