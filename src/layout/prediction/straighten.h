/* Moves of whole lines, which no local regrowth can make, and the choice of the frame. */
#ifndef RT_LAYOUT_PREDICTION_STRAIGHTEN_H
#define RT_LAYOUT_PREDICTION_STRAIGHTEN_H

#include "layout/prediction/piece.h"

typedef struct rt_straightener {
    retino_shape shape; /* of the frame; of no axes for any with so many cells */
    int64_t cells;
    int32_t (*points)[2], *cell_of; /* per pixel */
    int32_t *shift;                 /* per line */
    float *weight;                  /* per pixel */
    double *sums;                   /* per cell */
} rt_straightener;

retino_status rt_new_straightener(retino_context *context, rt_arena *arena, const rt_piece *piece,
                                  retino_shape shape, int64_t cells, rt_straightener *self);

/* Slides each line by a cell if its edges then match those of the line before, and centres the
 * piece. */
void rt_undo_slips(rt_piece *piece, rt_straightener *self);

/* Undoes any shear, and gives the window with the best margins, which may be the shape on its side.
 * Where the piece does not fit a given shape, `outgrown` is its own box, and otherwise empty. */
rt_box rt_choose_window(rt_piece *piece, rt_straightener *self, rt_box *outgrown);

#endif
