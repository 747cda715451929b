/* A source whose rows are those of another, put through a blend. */
#ifndef RT_LAYOUT_RENDER_BLENDED_SOURCE_H
#define RT_LAYOUT_RENDER_BLENDED_SOURCE_H

#include "layout/render/blend.h"

typedef enum rt_direction {
    RT_TO_IMAGES,  /* scales each column, then blends */
    RT_TO_COLUMNS, /* blends, then undoes the scale */
    RT_TO_SCORES   /* only blends */
} rt_direction;

typedef struct rt_blend_plan {
    rt_arena arena; /* which the source takes over */
    rt_layout layout;
    rt_direction direction;
    rt_blend blend;
    retino_shape row_shape;
    const int32_t *order; /* where the input has each of the layout's columns; NULL if in order */
    bool only_moves;      /* each output is one input, bit for bit, or `empty` */
    double empty;
} rt_blend_plan;

retino_status rt_blended_source(retino_context *context, rt_blend_plan *plan, retino_source *input,
                                retino_source **source);

#endif
