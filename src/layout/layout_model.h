/* The entries of a layout model. Coordinates follow the shape's axes, so a plane has (row, col). */
#ifndef RT_LAYOUT_LAYOUT_MODEL_H
#define RT_LAYOUT_LAYOUT_MODEL_H

#include "core/model.h"
#include "layout/lattice.h"

#include <retino/layout.h>

#define RT_STATUS_COUNT (RETINO_COLUMN_MISSING + 1)

/* The arrays belong to the model. Only a fit writes to them. */
typedef struct rt_layout {
    int64_t columns;
    int axes;
    retino_shape shape;
    bool is_grid; /* every column has a cell */
    bool shares_cells, is_hex;
    int channels;                  /* at each cell */
    const int32_t *channel, *site; /* per column; each may be NULL */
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

/* Gives a column one of the form's cells, and with `has_position` that place too. */
void rt_store_cell(rt_layout *layout, const rt_form *form, int64_t column, int32_t site,
                   bool has_position);

/* Images of a size have the channels, if there are several, on one more axis. */
retino_shape rt_image_shape(const rt_layout *layout, const retino_shape *size);

/* Where the column's cell and channel come among an image's values, or -1. */
int64_t rt_pixel_of(const rt_layout *layout, int64_t column);

/* Fails unless the model is a sound layout. */
retino_status rt_layout_open(retino_context *context, const retino_model *model, rt_layout *layout);

#endif
