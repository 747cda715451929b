/* Puts lifted columns back like the pieces of a jigsaw, surest piece first. */
#ifndef RT_LAYOUT_GROWTH_H
#define RT_LAYOUT_GROWTH_H

#include "layout/board.h"

/* Places every lifted column, with a style drawn from the board's random numbers. */
void rt_grow(rt_board *board);

#endif
