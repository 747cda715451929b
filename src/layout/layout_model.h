/* The entries of a layout model. Coordinates follow the shape's axes, so a plane has (row, col). */
#ifndef RT_LAYOUT_LAYOUT_MODEL_H
#define RT_LAYOUT_LAYOUT_MODEL_H

#include "core/model.h"

#include <retino/layout.h>

#define RT_STATUS_COUNT (RETINO_COLUMN_MISSING + 1)

/* The arrays belong to the model. Only a fit writes to them. */
typedef struct rt_layout {
    int64_t columns;
    int axes;
    retino_shape shape;
    bool is_grid; /* every column has a cell */
    bool shares_cells;
    const double *offset, *factor; /* NULL when values are rendered as they are */
    double gamma, radius;
    uint8_t *status;
    double *confidence;
    int32_t *cells;    /* -1 for a column without one */
    double *positions; /* before snapping or stretching; NaN for a column set aside */
    double *places;    /* in units of cells, for smooth rendering; NaN for one that is not drawn */
} rt_layout;

/* Adds the arrays, with every column constant and nowhere. */
retino_status rt_layout_create(retino_context *context, retino_model *model, int64_t columns,
                               int axes, rt_layout *layout);

/* Fails unless the model is a sound layout. */
retino_status rt_layout_open(retino_context *context, const retino_model *model, rt_layout *layout);

#endif
