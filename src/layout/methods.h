/* The ways to fit a layout. Each begins the layout, fills its arrays and adds its facts. */
#ifndef RT_LAYOUT_METHODS_H
#define RT_LAYOUT_METHODS_H

#include "layout/layout_model.h"
#include "layout/places.h"
#include "stats/correlations.h"

typedef struct rt_fit {
    const retino_layout_options *options;
    const retino_places *map; /* to check, instead of fitting */
    const retino_moments *moments;
    retino_moments *own_moments;  /* the same, when nobody needs them after the fit */
    rt_correlations correlations; /* of the columns that vary */
    bool *is_flipped;             /* for each of those */
    rt_arena arena;               /* lasts as long as the fit */
    retino_model *model;
    rt_layout layout;
} rt_fit;

/* Adds the layout's arrays, with every column constant and nowhere. */
static inline retino_status rt_begin_layout(retino_context *context, rt_fit *fit,
                                            const retino_shape *shape) {
    RT_CHECK(rt_layout_create(context, fit->model, fit->moments->columns, (int)shape->axes,
                              &fit->layout));
    fit->layout.shape = *shape;
    return RETINO_OK;
}

retino_status rt_fit_grid(retino_context *context, rt_fit *fit);
retino_status rt_fit_shared_cells(retino_context *context, rt_fit *fit);
retino_status rt_fit_channels(retino_context *context, rt_fit *fit);
retino_status rt_fit_published(retino_context *context, rt_fit *fit);
retino_status rt_fit_free(retino_context *context, rt_fit *fit);
retino_status rt_check_map(retino_context *context, rt_fit *fit);

void rt_add_value_scale(retino_context *context, const rt_fit *fit);

/* retino_layout_fit(), or with a map the check of it. */
retino_status rt_fit_source(retino_context *context, retino_source *source,
                            const retino_layout_options *given, const retino_places *map,
                            retino_model **model);

#endif
