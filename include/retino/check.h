/* Tests a channel map against a recording. */
#ifndef RETINO_CHECK_H
#define RETINO_CHECK_H

#include "layout.h"

typedef struct retino_check_options {
    size_t size;
    /* As for a layout. */
    int64_t hex;
    int64_t remove_common;
    int64_t remove_drift;
    int64_t drift_rows;
    int64_t min_shared;
    int64_t seed;
    int64_t all_rows;
    int64_t views;
    double band_low, band_high;
    int64_t log_values;
    double whiten, rate;
    retino_shape shape; /* stands for a map that has the columns in raster order */
} retino_check_options;

/* Fills the options of retino_check() with their defaults. */
RETINO_API void retino_check_options_init(retino_check_options *options, size_t size);

/* Describes those options, for the functions of options.h. */
RETINO_API const retino_option_set *retino_check_option_set(void);

/* Reads the source as a fit does. Gives the corrected map, as a layout that also holds the
 * faults. Its text "verdict" is "right", "faults" or "undecided"; an undecided map is left as it
 * was, and "doubt" says why. `options` may be NULL, and so may `map`, for the
 * one that the source brings, or else the standard EEG cap that its columns' names give. */
RETINO_API retino_status retino_check(retino_context *context, retino_source *source,
                                      const retino_places *map, const retino_check_options *options,
                                      retino_model **model);

/* It borrows from the model. */
typedef struct retino_fault {
    const char
        *kind; /* "swapped", "misplaced", "inverted", "dead", "noisy", "clipped" or "bridged" */
    const char *evidence;
    int64_t count;
    const int32_t *columns; /* from 0, rising */
    /* Each may be NULL. */
    const char *pattern;     /* "reversed", "shifted", "exchanged" or "interleaved" */
    const char *description; /* as "channels 32-63 are reversed" */
    /* About where it begins and ends, in the input's rows; 0 for the start and for the end. */
    int64_t from_row, until_row;
} retino_fault;

/* Fills `fault`, of `fault_size` bytes, with the fault of that `index`, from 0. False past the last
 * one, and for a model that is no check's. */
RETINO_API bool retino_fault_at(const retino_model *model, int64_t index, retino_fault *fault,
                                size_t fault_size);

/* Whether the recording says too little of a column's place, as of one that is dead, outside the
 * tissue or not on the map. False for a model that does not say. */
RETINO_API bool retino_check_is_untested(const retino_model *model, int64_t column);

/* A column's own verdict: "confirmed", "faulty" or "untestable", and for the last a `reason`. NULL
 * for a model that does not say. */
RETINO_API const char *retino_check_channel(const retino_model *model, int64_t column,
                                            const char **reason);

/* Whether an untestable column contradicts the map, though no move mends that. */
RETINO_API bool retino_check_is_odd(const retino_model *model, int64_t column);

/* Column i of the mended recording is signs[i] times column order[i] of the checked one. Each has
 * room for the model's `columns`. */
RETINO_API retino_status retino_check_mending(retino_context *context, const retino_model *model,
                                              int64_t columns, int32_t *order, int8_t *signs);

/* Fails, and says why, unless that holds for the whole recording: the check is decided, and the
 * wiring does not change. */
RETINO_API retino_status retino_check_is_mendable(retino_context *context,
                                                  const retino_model *model);

#endif
