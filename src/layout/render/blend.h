/* A sparse matrix that makes each output value a weighted sum of inputs. */
#ifndef RT_LAYOUT_RENDER_BLEND_H
#define RT_LAYOUT_RENDER_BLEND_H

#include "layout/model/layout.h"
#include "numeric/ranking.h"

/* Output i sums terms start[i] to start[i + 1]. A term's `cost` is its weight. */
typedef struct rt_blend {
    int64_t *start;
    rt_ranked *terms;
} rt_blend;

/* The published rendering: a pixel takes the columns under `radius` away in L1, widened by 1 until
 * there is one, weighted by exp(-gamma x distance). */
retino_status rt_smooth_blend(retino_context *context, rt_arena *arena, const rt_layout *layout,
                              const retino_shape *shape, double gamma, double radius,
                              rt_blend *blend);

/* A pixel is the mean of the columns in its cell. */
retino_status rt_cell_blend(retino_context *context, rt_arena *arena, const rt_layout *layout,
                            rt_blend *blend);

#endif
