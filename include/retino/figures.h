/* Pictures for people. Builds without cairo return RETINO_UNSUPPORTED. */
#ifndef RETINO_FIGURES_H
#define RETINO_FIGURES_H

#include "model.h"
#include "options.h"
#include "source.h"

typedef struct retino_strip {
    const char *title;
    const char *caption;   /* lines parted by '\n' */
    retino_source *images; /* each row has two axes */
} retino_strip;

/* Draws the next `images` rows of each of the `strips` beside its title, as a PNG or SVG file. */
RETINO_API retino_status retino_draw_strips(retino_context *context, const retino_strip *strips,
                                            int64_t count, int64_t images, const char *path);

typedef struct retino_report_options {
    size_t size;
    const char *color;  /* the label or column that colours an embedding or a map, or gives a
                           layout's classes */
    const char *figure; /* which one a picture gets; NULL for the main one */
    /* These are borrowed, and may be NULL. */
    retino_source *data;       /* rows to show */
    const char *truth;         /* a layout's true places, as for retino_layout_score_file() */
    const double *true_places; /* or as for retino_layout_score() */
    const char *title;
    retino_shape figure_size; /* width and height: a PNG's in pixels, and otherwise in points */
    const char *palette;      /* a name, or colours as #rrggbb with commas between */
    /* For a layout. These are borrowed too, and may be NULL. */
    retino_source *saliency;      /* maps of any size */
    retino_source *column_labels; /* a row for each column, whose first label colours it */
} retino_report_options;

/* Fills the options of retino_report_write() with their defaults. */
RETINO_API void retino_report_options_init(retino_report_options *options, size_t size);

/* Describes those options, for the functions of options.h. */
RETINO_API const retino_option_set *retino_report_option_set(void);

/* FILE.html gets a page that needs no other file, and FILE.png, FILE.svg or FILE.pdf one figure.
 * `options` may be NULL. */
RETINO_API retino_status retino_report_write(retino_context *context, const retino_model *model,
                                             const retino_report_options *options,
                                             const char *path);

/* One figure as numbers, for a binding to draw with its own library. `marks` is a model that serves
 * for nothing else. Its array "png" is the whole figure. Where that is a single chart, its array
 * "marks" has each mark's x, y, size, colour and value, and its facts give the shape of a mark, the
 * titles and the legend. */
RETINO_API retino_status retino_figure_marks(retino_context *context, const retino_model *model,
                                             const retino_report_options *options,
                                             retino_model **marks);

#endif
