/* Growth by prediction, for real video and for a handful of photographs. There a few large events
 * rule the correlations, and bonds mislead. But a pixel is predicted well from its true neighbours,
 * if the error is judged against how rough they are in that frame. docs/method.md has the formulas.
 */
#ifndef RT_LAYOUT_PREDICTION_SEARCH_H
#define RT_LAYOUT_PREDICTION_SEARCH_H

#include "layout/prediction/frames.h"
#include "layout/search/result.h"

#include <retino/layout.h>

typedef struct rt_prediction_problem {
    rt_pixels pixels;
    retino_shape shape; /* of two axes, or of none to infer it */
    int64_t cells;      /* the least that an inferred shape must have */
    uint64_t seed;
    retino_effort effort;
    double least_share; /* of the pixels, that a part of the picture needs to be worth having */
} rt_prediction_problem;

typedef struct rt_prediction {
    /* Has no `site_of` where nothing was found, and otherwise RT_NO_SITE for each pixel that could
     * not be placed. */
    rt_search_result found;
    bool is_whole; /* independent runs agree on nearly all the pixels */
    /* A second piece is about as large and sound, as another field of the same scene would be. */
    bool has_rival_piece;
    retino_shape grown; /* has axes if the picture does not fit the given shape */
} rt_prediction;

retino_status rt_search_by_prediction(retino_context *context, rt_arena *arena,
                                      const rt_prediction_problem *problem,
                                      rt_prediction *prediction);

#endif
