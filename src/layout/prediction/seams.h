/* A pixel is predicted almost as well beside a line that has slipped by a cell, so margins miss
 * that fault. It shows where both sides are extrapolated to the seam between them. A slanted edge
 * misleads a comparison of the two lines alone, but not this one. */
#ifndef RT_LAYOUT_PREDICTION_SEAMS_H
#define RT_LAYOUT_PREDICTION_SEAMS_H

#include "layout/prediction/piece.h"

/* Of the seam between a cell and the next along an axis. Adds to `gains` what would be gained if
 * the far side slid back by -1 or by 1 along it. False where too few pixels lie around to tell. */
bool rt_add_slip_gains(rt_piece *piece, int32_t cell, int axis, float *gains);

#endif
