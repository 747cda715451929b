/* What a map learns to predict: each row's class, or numbers that belong to it. */
#ifndef RT_SOM_TARGETS_H
#define RT_SOM_TARGETS_H

#include "core/source.h"
#include "som/map.h"

#define RT_MOST_CLASSES 1000

typedef struct rt_targets {
    int64_t rows, width; /* the classes, or the numbers of a row */
    const char **names;  /* of each of those */
    const char *title;   /* of the classes' column; NULL for numbers */
    int32_t *classes;    /* by row; -1 for none */
    double *values;      /* rows x width, in place of `classes` */
} rt_targets;

/* A class stands as 1 among 0s. NaN where the row has none. */
static inline double rt_target_at(const rt_targets *targets, int64_t row, int64_t place) {
    if (!targets->classes)
        return targets->values[row * targets->width + place];
    return targets->classes[row] < 0 ? NAN : targets->classes[row] == place ? 1 : 0;
}

/* Reads what the options name, for an input of so many rows. The width is 0 if they name nothing.
 */
retino_status rt_read_targets(retino_context *context, rt_arena *arena, retino_source *input,
                              int64_t rows, const retino_som_options *options, rt_targets *targets);

/* Gives each unit of a trained map the mean target of its rows. */
retino_status rt_label_units(retino_context *context, retino_source *input,
                             const rt_targets *targets, retino_model *model);

/* What a model's units predict. It borrows from the model, and its width is 0 if it has none. */
typedef struct rt_unit_targets {
    int64_t width;
    const char *const *names;
    const char *title;
    const double *values;    /* units x width: the classes' shares, or the numbers */
    const int32_t *clusters; /* by unit; may be NULL */
} rt_unit_targets;

retino_status rt_open_unit_targets(retino_context *context, rt_arena *arena,
                                   const retino_model *model, const rt_map *map,
                                   rt_unit_targets *targets);

int64_t rt_likeliest_class(const rt_unit_targets *targets, int64_t unit);

#endif
