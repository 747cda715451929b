/* A layout gives each column of a table a place, and draws rows as images. */
#ifndef RETINO_LAYOUT_H
#define RETINO_LAYOUT_H

#include "model.h"
#include "moments.h"
#include "options.h"
#include "places.h"

#define RETINO_MAX_CHANNELS 16

/* For the axes of a shape, as `--shape free` sets them: the same as RETINO_LAYOUT_FREE. */
#define RETINO_SHAPE_FREE (-1)

typedef enum retino_layout_method {
    RETINO_LAYOUT_GRID = 0, /* exact recovery: a cell for each column */
    /* The algorithm of Le Roux et al., 2007, with each embedding. */
    RETINO_LAYOUT_ISOMAP = 1,
    RETINO_LAYOUT_LLE = 2,
    RETINO_LAYOUT_MVU = 3,
    RETINO_LAYOUT_MDS = 4,
    RETINO_LAYOUT_STRESS = 5,
    RETINO_LAYOUT_FREE = 6,    /* continuous positions, for sensors on no lattice */
    RETINO_LAYOUT_SPECTRAL = 7 /* the published algorithm again */
} retino_layout_method;

typedef enum retino_effort {
    RETINO_EFFORT_AUTO = 0, /* go on while independent searches disagree and more work helps */
    RETINO_EFFORT_QUICK = 1,
    RETINO_EFFORT_THOROUGH = 2
} retino_effort;

typedef enum retino_views {
    RETINO_VIEWS_AUTO = 0, /* try others where the plain values do not settle a layout */
    RETINO_VIEWS_OFF = 1
} retino_views;

typedef enum retino_scale {
    RETINO_SCALE_NONE = 0,
    RETINO_SCALE_STANDARD = 1, /* mean 0, deviation 1 */
    RETINO_SCALE_MINMAX = 2,   /* from 0 to 1 */
    /* These are for layouts only, and also run from 0 to 1. */
    RETINO_SCALE_LOG = 3,
    RETINO_SCALE_QUANTILE = 4,
    /* For layouts only: takes out each pixel's own gain and offset, and keeps the units. */
    RETINO_SCALE_FLAT = 5
} retino_scale;

typedef enum retino_column_status {
    RETINO_COLUMN_OK = 0,
    RETINO_COLUMN_CONSTANT = 1,
    RETINO_COLUMN_NOISE = 2,     /* no correlation beyond chance */
    RETINO_COLUMN_DUPLICATE = 3, /* perfectly correlated with another */
    RETINO_COLUMN_QUIET = 4,     /* set aside by `delta` */
    RETINO_COLUMN_MISSING = 5,   /* has no value in any row */
    RETINO_COLUMN_UNPLACED = 6   /* lies outside the part of a picture that could be put together */
} retino_column_status;

/* As "constant". NULL for an unknown status. */
RETINO_API const char *retino_column_status_name(retino_column_status status);

typedef struct retino_layout_options {
    size_t size;
    int64_t method;     /* retino_layout_method */
    retino_shape shape; /* 0 axes: choose one */
    int64_t seed;
    int64_t neighbors;
    double delta;
    double gamma;
    double radius;
    int64_t effort;     /* retino_effort */
    int64_t scale;      /* retino_scale, which rendering applies to each column */
    int64_t flip;       /* rendering negates columns that run against their partners */
    int64_t share;      /* related columns share a cell where there are too few */
    int64_t min_shared; /* as for retino_moments_set_min_shared(); given moments keep their own */
    int64_t hex;        /* the lattice is hexagonal, with odd rows half a cell to the right */
    int64_t channels;   /* columns at each site */
    int64_t dims;       /* of a free layout; 0: as many as the data has */
    /* These work on rows, so they cannot go with given moments. */
    int64_t remove_common;
    int64_t remove_drift;
    int64_t drift_rows;
    /* Borrowed for the fit, and lent under these names. Each may be NULL. */
    const retino_places *sites;
    const retino_places *anchors;
    int64_t all_rows; /* read a long recording whole, not just stretches of it */
    /* Views of a recording. Any of the four after `views` forces one. */
    int64_t views;              /* retino_views */
    double band_low, band_high; /* in Hz, or without a rate in cycles per row; 0: no limit */
    int64_t log_values;
    double whiten;
    double rate;     /* rows per second; 0: the source's own, if it has one */
    int64_t modules; /* groups of related columns to find; 0: as many as a table with no grid has */
    /* Labels to turn into a column for each of their values, with commas between; "*" for all.
     * The source is then read twice. */
    const char *categories;
} retino_layout_options;

/* Fills the options of retino_layout_fit() with their defaults. */
RETINO_API void retino_layout_options_init(retino_layout_options *options, size_t size);

/* Describes those options, for the functions of options.h. */
RETINO_API const retino_option_set *retino_layout_option_set(void);

/* Reads the rest of the source, once; of a long one only stretches, unless `all_rows` is set.
 * `options` may be NULL. */
RETINO_API retino_status retino_layout_fit(retino_context *context, retino_source *source,
                                           const retino_layout_options *options,
                                           retino_model **model);

/* Fits a layout from the moments of a table, in place of its rows. `options` may be NULL. */
RETINO_API retino_status retino_layout_fit_moments(retino_context *context,
                                                   const retino_moments *moments,
                                                   const retino_layout_options *options,
                                                   retino_model **model);

/* The number that a layout's column has in the input. It differs only after a choice of `columns`
 * in the read options. */
RETINO_API int64_t retino_layout_input_column(const retino_model *model, int64_t column);

/* Figures that do not apply, such as `exact` against a truth that is not on a lattice, are NaN. */
typedef struct retino_score {
    int64_t columns;   /* those that vary and have a truth */
    double exact;      /* the share on their true cell, after the best mirror, turn and shift */
    double neighbours; /* the share of true side-by-side pairs that are side by side */
    double error;      /* root mean square, after the best turn, mirror, shift and scale */
} retino_score;

/* Compares a layout with the true places, and fills `score`, of `score_size` bytes. `truth` is
 * columns x axes, in the order of the shape's axes; NaN marks an unknown place. */
RETINO_API retino_status retino_layout_score(retino_context *context, const retino_model *model,
                                             const double *truth, retino_score *score,
                                             size_t score_size);

#endif
