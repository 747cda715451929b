/* The constants of the tests of signals, as bench/checks.py judges them. The distance between two
 * channels is 1 - |correlation|. Only this folder includes them. */
#ifndef RT_CHECK_SIGNALS_TUNING_H
#define RT_CHECK_SIGNALS_TUNING_H

/* Fewer working channels than this have no typical correlation. */
#define LEAST_USABLE 4

/* A channel is dead if its strongest correlation is under this share of the typical one. */
#define FAINT 0.2
/* It is noisy if it is LOUD times as loud as it should be, and keeps under DROWNED of the
 * correlation that it should have. Noise of twice the signal's size gives 2.2 and 0.45. */
#define LOUD 2.0
#define DROWNED 0.6
/* One with no trace of the signal is dead, unless it is so loud that noise may hide it. */
#define DEAFENING 8.0

/* Bridged channels lie within UNUSUAL of the typical distance to a strongest partner, and within
 * FAR_CLOSER of their own distance to any other channel. */
#define UNUSUAL 0.15
#define FAR_CLOSER 0.1
/* A bridge still sounds like one place if the next channel lies within so many typical distances. A
 * mix of far channels is less like any other. */
#define ONE_PLACE 2
/* A noisy copy has partial correlations under this with its other partners, given its source. A
 * sensor has 0.2 or more with some neighbour. */
#define MERE_COPY 0.1
/* It correlates with its source at this or more. Gradiometers at one place have under 0.75 with
 * each other. */
#define NEAR_COPY 0.8
/* All channels carry one signal if each correlates so strongly with the first. */
#define ALL_ALIKE 0.99

/* Polarity is tested only if at most this share of the pairs of neighbours contradict the signs
 * that suit them best. Gradiometers and waves have more. */
#define FRUSTRATED 0.05
/* The correlations across the border of inverted channels reach this share of those within the
 * rest. */
#define CLEARLY_OPPOSED 0.5

/* Episodes. */
/* An episode lasts at least so many epochs, and this share of the recording. Blinks and bursts of
 * muscle are shorter. */
#define LEAST_EPISODE 3
#define EPISODE_SHARE 0.08
/* What is normal for a channel is taken from this quantile of its epochs, so a fault may last for
 * most of them. */
#define HEALTHY_QUANTILE 0.85
/* A channel whose normal correlation with those around it is under this shows no episode. Nor does
 * an epoch in which the array has under this share of its normal correlation. */
#define TELLING 0.5
/* A channel has lost its partners in an epoch if it keeps under this share of its normal
 * correlation. */
#define LOST 0.45
/* A channel is clipped if this share of its values pile up at its extremes, and CLIPPED_MORE times
 * as many as its neighbours' do. */
#define PILED 0.02
#define CLIPPED_MORE 10

/* Counts of channels within so many of the given one are tried, on so many rows. */
#define COUNT_REACH 64
#define COUNT_ROWS 256
/* Another count must explain so many times the variance that the given one does, and that chance
 * would. */
#define BETTER_COUNT 5
/* Of those that explain this share of what the best does, the nearest to the given count is named.
 */
#define AS_GOOD_COUNT 0.8

#endif
