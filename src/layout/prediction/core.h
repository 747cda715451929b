/* The core of a piece is its largest connected part in which every pixel has a good margin. A wrong
 * seam has poor ones, so the core ends there. */
#ifndef RT_LAYOUT_PREDICTION_CORE_H
#define RT_LAYOUT_PREDICTION_CORE_H

#include "layout/prediction/piece.h"

typedef struct rt_core {
    int32_t *part, *queue; /* these three have room for every pixel */
    bool *is_in;
    double rival_share; /* the weight of the next best part, over that of the core */
} rt_core;

retino_status rt_new_core(retino_context *context, rt_arena *arena, int32_t pixels, rt_core *core);

/* The mean margin in the 3 x 3 cells around an occupied one, of those that hold a pixel. */
float rt_smooth_margin(rt_piece *piece, int32_t cell);

/* Fills in `is_in`, and returns the core's size. Parts that hang on by a neck narrower than
 * 2 x `neck` + 1 cells are left out; `neck` is 0 to 2. */
int32_t rt_find_core(rt_piece *piece, double bar, int neck, rt_core *core);

/* Frees the pixels that are not in. */
void rt_keep_only(rt_piece *piece, const bool *is_in);

/* Cuts the piece back to what is least likely to hold a hidden fault. */
void rt_ruin(rt_piece *piece, double bar, rt_core *core);

#endif
