/* Grows a piece by always filling the cell whose best pixel leads most, and regrows parts of it. */
#ifndef RT_LAYOUT_PREDICTION_GROWTH_H
#define RT_LAYOUT_PREDICTION_GROWTH_H

#include "layout/prediction/piece.h"

typedef struct rt_grower {
    rt_piece piece;
    rt_ranked *order; /* room for every pixel */
    struct rt_proposal {
        float priority;
        int32_t cell, pixel; /* RT_EMPTY while it awaits a look ahead */
    } * heap;
    int32_t proposals, *heap_place; /* per cell, from 1, or 0 */
    int32_t centre;                 /* of the disc to which a trial is confined, or RT_NO_CELL */
    double reach;
} rt_grower;

retino_status rt_new_grower(retino_context *context, rt_arena *arena, const rt_frames *frames,
                            int32_t side, rt_grower *grower);

/* Grows until the piece has `size` pixels, or no cell has a candidate. */
void rt_grow_piece(rt_grower *self, int32_t size);

/* Empties a disc and grows it again, without the pixels whose margin is under the toll unless
 * `keeps_all`. That stands if it raises the sum of the margins less the toll. */
bool rt_try_regrowth(rt_grower *self, int32_t centre, double radius, double toll, bool keeps_all);

#endif
