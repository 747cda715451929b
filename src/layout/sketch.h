/* Continuous positions for columns that lie on no lattice. */
#ifndef RT_LAYOUT_SKETCH_H
#define RT_LAYOUT_SKETCH_H

#include "layout/live.h"
#include "manifold/scaling.h"

/* There is at least one live column. */
retino_status rt_sketch(retino_context *context, rt_arena *arena, const rt_live *live, int dims,
                        rt_embedding *embedding);

#endif
