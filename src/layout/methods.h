/* The ways to fit a layout. Each sets the layout's shape, fills its arrays and adds its facts. */
#ifndef RT_LAYOUT_METHODS_H
#define RT_LAYOUT_METHODS_H

#include "layout/layout_model.h"
#include "stats/correlations.h"

typedef struct rt_fit {
    const retino_layout_options *options;
    const retino_moments *moments;
    retino_moments *own_moments;  /* the same, when nobody needs them after the fit */
    rt_correlations correlations; /* of the columns that vary */
    bool *is_flipped;             /* for each of those */
    rt_arena arena;               /* lasts as long as the fit */
    retino_model *model;
    rt_layout layout;
} rt_fit;

retino_status rt_fit_grid(retino_context *context, rt_fit *fit);
retino_status rt_fit_shared_cells(retino_context *context, rt_fit *fit);
retino_status rt_fit_published(retino_context *context, rt_fit *fit);

void rt_add_value_scale(retino_context *context, const rt_fit *fit);

#endif
