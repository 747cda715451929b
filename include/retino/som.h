/* Self-organising maps (Kohonen, 1982). retino_model_apply() gives each row's unit. */
#ifndef RETINO_SOM_H
#define RETINO_SOM_H

#include "layout.h"

#define RETINO_MAX_UNITS 1048576

typedef enum retino_neighborhood {
    RETINO_NEIGHBORHOOD_GAUSSIAN = 0,
    RETINO_NEIGHBORHOOD_BUBBLE = 1
} retino_neighborhood;

typedef enum retino_som_init {
    RETINO_SOM_INIT_PCA = 0, /* a sheet along the two principal axes */
    RETINO_SOM_INIT_SAMPLES = 1
} retino_som_init;

typedef struct retino_som_options {
    size_t size;
    retino_shape shape; /* a line or a plane; 0 axes: about 5 sqrt(rows) units */
    int64_t epochs;
    int64_t hex, torus, online;
    int64_t neighborhood; /* retino_neighborhood */
    int64_t init;         /* retino_som_init */
    int64_t scale;        /* retino_scale */
    int64_t seed;
    double radius, final_radius; /* of the neighbourhood, in units; 0: chosen */
    double rate;                 /* of online training, at its start */

    /* Only retino_som_fit() takes what follows. The sources are borrowed, and may be NULL. */
    retino_source *start;   /* the units to start from, in place of `init` */
    retino_source *targets; /* numbers to predict, with a row for each of the input's */
    const char *classes;    /* the label to predict, of the input or else a column of `targets` */
    double supervision;     /* the targets' share of the variance that training sees */
    int64_t clusters;       /* may be RETINO_AUTO */
    double arcsinh;         /* above 0, a value becomes asinh(value / arcsinh), also in new rows */
    int64_t metric; /* RETINO_METRIC_EUCLIDEAN, or RETINO_METRIC_COSINE, which gives rows the length
                       1 */
} retino_som_options;

/* Fills the options of retino_som_fit() with their defaults. */
RETINO_API void retino_som_options_init(retino_som_options *options, size_t size);

/* Describes those options, for the functions of options.h. */
RETINO_API const retino_option_set *retino_som_option_set(void);

/* Reads the source from its start, at most once per epoch and twice more. One that is slow to read
 * again is kept in memory if the budget allows. `options` may be NULL. */
RETINO_API retino_status retino_som_fit(retino_context *context, retino_source *source,
                                        const retino_som_options *options, retino_model **model);

/* Trains a finished map on further rows, in one pass. The units remember the earlier ones. `next`
 * gets the new map. */
RETINO_API retino_status retino_som_update(retino_context *context, const retino_model *model,
                                           retino_source *source, retino_model **next);

/* Gives the `codebook`: one row per unit, in the input's own units. The model must outlive that
 * source. */
RETINO_API retino_status retino_som_codebook(retino_context *context, const retino_model *model,
                                             retino_source **codebook);

/* Gives the `medians`: one row per cluster, with the median of each column. The model must outlive
 * that source. */
RETINO_API retino_status retino_som_medians(retino_context *context, const retino_model *model,
                                            retino_source **medians);

/* Empty moments that gather no more than retino_som_start() needs with these options. */
RETINO_API retino_status retino_som_moments_new(retino_context *context,
                                                const retino_som_options *options,
                                                retino_moments **moments);

/* Batch training in steps, for rows that lie in several places. Start from the moments of all the
 * rows. Then, until the model has the fact "quantization_error": add every part to zeroed sums of
 * retino_som_sums_count() values, add the parts' sums up value by value, and take a step. */
RETINO_API retino_status retino_som_start(retino_context *context, const retino_moments *moments,
                                          const retino_som_options *options, retino_model **model);

/* How many values the sums of a step have. */
RETINO_API int64_t retino_som_sums_count(const retino_model *model);
/* Among many rows, a sample does for all epochs but the last. Gives its size, or 0 where the next
 * step needs every row. `rows` gets the same rising numbers at each such step, unless it is NULL.
 */
RETINO_API int64_t retino_som_sample(const retino_model *model, int64_t *rows);

/* Adds the rest of a source to the `sums` of a step. */
RETINO_API retino_status retino_som_add(retino_context *context, const retino_model *model,
                                        retino_source *source, double *sums);

/* Moves the units by the `sums` of all the rows, and gives the `next` model. */
RETINO_API retino_status retino_som_step(retino_context *context, const retino_model *model,
                                         const double *sums, retino_model **next);

#endif
