#ifndef RT_LAYOUT_PREDICTION_SEED_H
#define RT_LAYOUT_PREDICTION_SEED_H

#include "layout/prediction/growth.h"

/* Grows a small piece where the margins are best, and returns the bar that they set. `cell_of` is
 * room for a layout. */
double rt_plant_seed(rt_grower *grower, int32_t *cell_of);

/* The mean margin that a core must have, from the piece's median. */
double rt_choose_bar(rt_grower *grower);

#endif
