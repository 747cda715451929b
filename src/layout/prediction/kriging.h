/* Predicts a cell from the occupied ones in the 5 x 5 window around it, by ordinary kriging. */
#ifndef RT_LAYOUT_PREDICTION_KRIGING_H
#define RT_LAYOUT_PREDICTION_KRIGING_H

#include "kernels/kernels.h"

#define RT_WINDOW 24 /* cells, without the centre */
#define RT_SIDES 4
#define RT_RING 8
#define RT_CACHED_PREDICTORS 4096

/* The steps in rows and columns to the window's cells, the nearest first, and last to its centre.
 */
extern const int8_t rt_window_steps[RT_WINDOW + 1][2];

typedef struct rt_kriging {
    /* The variance of the difference between two cells, which is about 1 for side neighbours. */
    double variogram[RT_WINDOW + 1][RT_WINDOW + 1];
    struct rt_cached_predictor {
        uint32_t cells;
        rt_predictor weights;
    } cache[RT_CACHED_PREDICTORS];
} rt_kriging;

/* A power of the distance, as photographs have. */
void rt_reset_kriging(rt_kriging *kriging);

/* Learns from count x RT_WINDOW differences between a window's cells and its centre. */
void rt_learn_kriging(rt_kriging *kriging, const float *samples, int count);

/* For the cells whose bits are set, of which there are 1 to RT_CONTEXT. */
const rt_predictor *rt_predictor_for(rt_kriging *kriging, uint32_t cells);

#endif
