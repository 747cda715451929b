/* Growth by prediction as one of the driver's attempts. */
#ifndef RT_LAYOUT_METHODS_BY_PREDICTION_H
#define RT_LAYOUT_METHODS_BY_PREDICTION_H

#include "layout/methods/attempt.h"
#include "layout/methods/methods.h"

/* Whether the table may be the frames of a flat sensor with square pixels. */
bool rt_may_predict(const rt_layout_problem *problem);

/* Whether most rows have a near twin, as the frames of a clip do. */
retino_status rt_is_clip(retino_context *context, const rt_correlations *columns, bool *is_clip);

/* Gives an attempt that has the plain view's columns a layout, unless no grid is found. Its usable
 * columns are then those that were placed. They need `least_share` of all. `is_whole`
 * tells that those are nearly all. */
retino_status rt_attempt_prediction(retino_context *context, rt_arena *arena,
                                    const rt_layout_problem *problem, double least_share,
                                    rt_attempt *own, bool *is_whole);

#endif
