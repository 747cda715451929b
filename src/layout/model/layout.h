/* A layout: where each column lies, how sure that is, and how rows are drawn. Coordinates follow
 * the shape's axes, so a plane has (row, col). */
#ifndef RT_LAYOUT_MODEL_LAYOUT_H
#define RT_LAYOUT_MODEL_LAYOUT_H

#include "core/model.h"
#include "layout/columns/categories.h"
#include "layout/columns/modules.h"
#include "layout/columns/structure.h"
#include "layout/geometry/anchors.h"
#include "layout/geometry/sites.h"

#include <retino/layout.h>

#define RT_STATUS_COUNT (RETINO_COLUMN_UNPLACED + 1)
#define RT_QUANTILES 101

/* An idle contact is its channel, its site and its shank, and then its position. */
#define RT_IDLE_FIELDS 3

/* What a column's cell means. */
typedef enum rt_cell_use {
    RT_NEAREST_CELLS, /* only the one nearest to its place, so images are blended */
    RT_OWN_CELLS,
    RT_SHARED_CELLS
} rt_cell_use;

/* The settings that a model records. A number that does not apply is 0, or NaN where 0 is valid. */
typedef struct rt_layout_settings {
    retino_layout_method method;
    retino_effort effort;
    retino_scale scale;
    int64_t seed, neighbors, drift_rows, modules;
    double delta, gamma, radius;
    bool removes_common;
} rt_layout_settings;

/* It borrows its arrays and texts, from the arena of a fit or from a model. */
typedef struct rt_layout {
    int64_t rows, columns;
    const char *const *column_names; /* may be NULL */
    rt_layout_settings settings;
    bool is_checked_map;

    int axes;
    retino_shape shape;
    const rt_lattice *lattice;
    rt_cell_use cell_use;
    int channels; /* at each cell */

    /* Per column. */
    uint8_t *status;
    double *confidence;
    int32_t *cells;    /* -1 for a column without one */
    double *positions; /* before snapping or stretching; NaN for a column set aside */
    double *places;    /* in units of cells, for smooth rendering; NaN for one that is not drawn */
    int32_t *channel, *site, *shank; /* each may be NULL */
    const int32_t *input_column;     /* its number in the input, if some were left out */
    int64_t input_columns;           /* how many that input has */

    rt_frame frame;     /* of the positions */
    int64_t site_count; /* 0 without known sites */
    double spacing;     /* the least distance between them */
    const char *probe;  /* probeinterface's JSON of them, or NULL */

    bool has_local_shanks;
    /* Of a checked map: the contacts that no column took, and whose own channels were set aside. */
    int64_t idle_count;
    double *idle_contacts;

    int64_t edge_count;
    int64_t *edges; /* of a free layout: the sources, then the targets; otherwise NULL */

    const char *view; /* in words; NULL for the plain values */
    rt_structure structure;
    double agreement;                /* of independent searches; NaN where there were none */
    const char *advice, *symmetries; /* each may be NULL */
    const char *topology;            /* NULL for one flat sheet; the advice says more */
    bool is_oriented;                /* no symmetry is left; only rt_layout_open() sets this */
    int64_t solver_fact_count;       /* what an embedding method says of its own work */
    const rt_entry *solver_facts;

    rt_modules modules;
    rt_categories categories; /* stored, but read back only by rt_layout_input() */

    double *mean;
    double *quantiles;       /* columns x RT_QUANTILES, for that scale */
    double *offset, *factor; /* NULL when values are rendered as they are */
    double black, white;
} rt_layout;

/* A square layout in which every column is constant and nowhere. */
retino_status rt_new_layout(retino_context *context, rt_arena *arena, int64_t columns,
                            const retino_shape *shape, rt_layout *layout);

/* Gives a column one of the region's cells, and with `has_position` that place too. */
void rt_set_cell(rt_layout *layout, const rt_lattice_region *region, int64_t column, int32_t cell,
                 bool has_position);

/* Gives a column a place in units of cells, and the cell nearest to it. */
void rt_set_place(rt_layout *layout, int64_t column, const double *place);

/* For a layout whose columns have the sites' cells: gives them the sites' numbers, coordinates and
 * shanks. */
retino_status rt_set_sites(retino_context *context, rt_arena *arena, const rt_sites *sites,
                           rt_layout *layout);

/* Whether the cells themselves are the positions, as they are not for hexagons or known sites. */
static inline bool rt_is_plain_grid(const rt_layout *layout) {
    return layout->lattice->keeps_boxes && !layout->site;
}

/* The number by which files and messages know a column. */
static inline int64_t rt_column_number(const rt_layout *layout, int64_t column) {
    return layout->input_column ? layout->input_column[column] : column;
}

/* Images of a size have the channels, if there are several, on one more axis. */
retino_shape rt_image_shape(const rt_layout *layout, const retino_shape *size);

/* Where the column's cell and channel come among an image's values, or -1. */
int64_t rt_pixel_of(const rt_layout *layout, int64_t column);

#endif
