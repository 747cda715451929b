/* Applying a model to rows. */
#ifndef RETINO_APPLY_H
#define RETINO_APPLY_H

#include "model.h"
#include "options.h"
#include "source.h"

typedef enum retino_render {
    RETINO_RENDER_AUTO = 0,  /* cells for the grid method, smooth for the others */
    RETINO_RENDER_CELLS = 1, /* each value in its column's cell */
    RETINO_RENDER_SMOOTH = 2 /* each pixel a weighted mean of the columns near it */
} retino_render;

typedef enum retino_fill {
    RETINO_FILL_NONE = 0,
    RETINO_FILL_MEAN = 1, /* the column's, at the fit */
    RETINO_FILL_ZERO = 2
} retino_fill;

typedef struct retino_apply_options {
    size_t size;
    int64_t inverse;
    int64_t render;     /* retino_render */
    retino_shape shape; /* of smooth images; 0 axes: the layout's */
    double gamma;       /* NaN: as at the fit */
    double radius;      /* NaN: as at the fit */
    double empty;       /* the value of a cell that has no column */
    int64_t fill;       /* retino_fill, for missing values and for named columns that are absent */
    int64_t colors;     /* a map also gives the red, green and blue of each unit */
    retino_shape image_size; /* 0 axes: the layout's shape */
    int64_t rgb;             /* three equal channels */
    int64_t module_channels; /* a channel for each module */
    int64_t scores;          /* the rows are saliency maps of any size, to be read at each column */
    int64_t clip; /* PNGs may show many values beyond the fit's range as black or white */
    int64_t mend; /* the model of a check gives the rows as retino_check_mending() orders them */
} retino_apply_options;

/* Fills the options of retino_model_apply() with their defaults. */
RETINO_API void retino_apply_options_init(retino_apply_options *options, size_t size);

/* Describes those options, for the functions of options.h. */
RETINO_API const retino_option_set *retino_apply_option_set(void);

/* Gives a source that transforms the rows of `input` as they are read. The model and `input` must
 * outlive it. Columns are matched by name when both have names, and else by their numbers in the
 * file that was fitted. The fit's fill values are gaps, unless `input` states its own. `options`
 * may be NULL. `output` gets that source. */
RETINO_API retino_status retino_model_apply(retino_context *context, const retino_model *model,
                                            retino_source *input,
                                            const retino_apply_options *options,
                                            retino_source **output);

#endif
