/* The sampled recording cut into epochs, with what each channel does in each. Channels are numbered
 * as the columns that vary. */
#ifndef RT_CHECK_SIGNALS_EPOCHS_H
#define RT_CHECK_SIGNALS_EPOCHS_H

#include "check/findings/state.h"
#include "check/findings/timeline.h"
/* A channel is compared with so many neighbours on the map, and so many partners: the ring around a
 * sensor. */
#define RT_AROUND 6
/* The recording is cut into at most so many epochs, of at least so many rows. */
#define RT_MOST_EPOCHS 64
#define RT_LEAST_EPOCH_ROWS 32

typedef struct rt_epoch {
    bool is_missing; /* most of its values are */
    float loudness;  /* 0 where it is flat */
    float piled; /* the share of its values at its extremes, beyond those at the next values in */
    float likeness; /* the median correlation with the channels around it */
    float distance; /* 1 less the strongest of those correlations */
} rt_epoch;

typedef struct rt_channel_epochs {
    rt_epoch in[RT_MOST_EPOCHS];
    int32_t around[2 * RT_AROUND]; /* its neighbours on the map, and then its other partners */
    int neighbours, count;
    float changing; /* the share of its steps from row to row that change its value, where it is not
                       flat */
} rt_channel_epochs;

typedef struct rt_epochs {
    int count;
    int64_t rows; /* of each */
    int32_t channels;
    float *values; /* channels x count x rows, each epoch with the mean 0 and the length 1 or 0 */
    rt_channel_epochs *of;
} rt_epochs;

/* From the epoch `first` up to `end`. */
typedef struct rt_span {
    int first, end;
} rt_span;

/* Of the values, or else of their changes less what all channels share. */
retino_status rt_cut_epochs(retino_context *context, rt_arena *arena, const rt_timeline *timeline,
                            const rt_check *check, bool is_of_changes, rt_epochs *epochs);

/* Fills in each epoch's `likeness` and `distance`. */
retino_status rt_compare_epochs(retino_context *context, rt_epochs *epochs);

/* The mean of two channels' correlations in the epochs. */
double rt_correlation_in(const rt_epochs *epochs, rt_span span, int32_t a, int32_t b);

#endif
