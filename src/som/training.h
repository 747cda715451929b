/* The steps of training a map. */
#ifndef RT_SOM_TRAINING_H
#define RT_SOM_TRAINING_H

#include "core/source.h"
#include "som/map.h"

#include <math.h>

/* What training takes for each unit and column: two codebooks, the sums, and their working copies.
 */
#define RT_BYTES_PER_WEIGHT 56.0

/* Vesanto's rule, up to a size that trains quickly. */
static inline double rt_default_units(double rows) {
    return fmin(5 * sqrt(rows), 10000);
}

retino_status rt_adopt_som_options(retino_context *context, const retino_som_options *given,
                                   retino_som_options *options);

/* retino_som_start(), for a caller that has dealt with spoilt values. */
retino_status rt_start_map(retino_context *context, const retino_moments *moments,
                           const retino_som_options *options, retino_model **out);

/* Replaces an untrained map's codebook with the rows of `start`. */
retino_status rt_take_start(retino_context *context, retino_source *start, retino_model *model);

/* The rows of retino_som_sample(), whose values lie in the arena; or NULL. */
retino_status rt_read_sample(retino_context *context, rt_arena *arena, const retino_model *model,
                             retino_source *source, retino_source **sample);

/* Runs all the epochs on the map's codebook. */
retino_status rt_train_online(retino_context *context, const rt_map *map, retino_source *source,
                              const retino_som_options *options);

/* Adds the U-matrix and the colours. */
retino_status rt_describe_map(retino_context *context, const rt_map *map, retino_model *model);

typedef enum rt_unit_details {
    RT_UNIT_ALONE,
    RT_WITH_PREDICTIONS, /* and its cluster, where the map has them */
    RT_WITH_COLORS       /* as well */
} rt_unit_details;

/* Gives each row of `input` its unit and distance. */
retino_status rt_assign_units(retino_context *context, const retino_model *model,
                              retino_source *input, rt_unit_details details,
                              retino_source **output);

#endif
