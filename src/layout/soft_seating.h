/* Swaps cannot slide a whole region along by one site. Graduated assignment (Gold and Rangarajan,
 * 1996) can: each column is spread over the sites near it, and the spread is slowly frozen. */
#ifndef RT_LAYOUT_SOFT_SEATING_H
#define RT_LAYOUT_SOFT_SEATING_H

#include "layout/seating.h"

/* One thread's scratch space. */
typedef struct rt_soft_seating rt_soft_seating;

retino_status rt_new_soft_seating(retino_context *context, rt_arena *arena, const rt_room *room,
                                  rt_soft_seating **soft);

/* Changes the seating only where that raises its score. */
void rt_soften_seating(retino_context *context, int worker, rt_soft_seating *soft,
                       rt_seating *seating, int steps);

#endif
