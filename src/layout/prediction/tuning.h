/* The constants of growth by prediction, as bench/scorecard.py judges them. Values are in grey
 * levels. Costs and margins are means over the frames, in units of half a nat. Only this folder
 * includes them. */
#ifndef RT_LAYOUT_PREDICTION_TUNING_H
#define RT_LAYOUT_PREDICTION_TUNING_H

/* Frames. */

/* A pixel has at most so many values, and fewer if all would take over MOST_BYTES, or with the runs
 * over MEMORY_SHARE of the memory. */
#define MOST_VALUES 512
#define MOST_BYTES 1.5e9
#define MEMORY_SHARE 0.5
/* Any table is scaled to the deviation of a usual 8-bit picture, as measured on so many pixels. */
#define GREY_DEVIATION 50
#define SURVEYED_PIXELS 1024
/* Outliers are cut off here, which keeps their products within a float. */
#define MOST_LEVELS 4000
/* Levelled frames are also compared with the frames that have these ranks in likeness to them. */
#define NEAR_RANKS                                                                                 \
    { 3, 12 }

/* Lists. */

/* In each of so many rounds, so many of a pixel's likest, and as many that list it, offer theirs.
 */
#define DESCENT_ROUNDS 4
#define DESCENT_REACH 10
/* A pixel's place in a list rises by this share of how unlike its own nearest it is. */
#define HUB_SHARE 0.5

/* The model. */

/* Until it is learnt, the variance of a difference grows as the distance to this power. That prior
 * then keeps PRIOR_SHARE. */
#define VARIOGRAM_POWER 1.7
#define PRIOR_SHARE 0.1
/* It is learnt in so many rounds from so many windows and frames, once LEAST_WINDOWS are full. */
#define LEARNING_ROUNDS 4
#define LEARNING_SAMPLES 4000
#define LEAST_WINDOWS 20
/* The squared scale is SCALE_SHARE x the kriging variance x (LEAST_ROUGHNESS + the mean squared
 * innovation). The innovations count by their squared distance to the power -ROUGHNESS_DECAY. */
#define SCALE_SHARE 0.6
#define LEAST_ROUGHNESS 0.5
#define ROUGHNESS_DECAY 2
/* The weight of the logarithm of the squared scale in Student's t with three degrees of freedom. */
#define SCALE_WEIGHT 0.25F
/* Margins are held between these, and each side neighbour puts up so many rivals. */
#define LEAST_MARGIN (-0.3F)
#define MOST_MARGIN 1.5F
#define RIVALS_PER_SIDE 8

/* Growth. */

/* A neighbour's list is read so far, and on until a cell has FEW_CANDIDATES. The diagonal
 * neighbours are passed over once three lists have given ENOUGH_CANDIDATES. */
#define CANDIDATE_DEPTH 16
#define FEW_CANDIDATES 8
#define ENOUGH_CANDIDATES 12
/* A pixel that completes a square with this lead needs no look ahead. */
#define CLEAR_LEAD 0.25
/* A look ahead fills so many cells, on so many paths. */
#define LOOKAHEAD_CELLS 6
#define LOOKAHEAD_WIDTH 4
/* A pixel with no rival leads by this. */
#define UNCONTESTED 0.02
/* Priorities are scaled at random by up to e to this power, so that runs differ. */
#define JITTER 0.5
/* Of so many blocks around random pixels, the best SEEDS_GROWN are grown to SEED_PIXELS. */
#define SEED_BLOCKS 60
#define SEEDS_GROWN 6
#define SEED_PIXELS 100

/* The core. */

/* A core's margins must average this share of the piece's median: the bar. Each must reach
 * WEAKEST_LINK of that, and each seam must beat a slip by SEAM_LEAD of it, over SEAM_REACH cells to
 * either side. */
#define FIRST_BAR 0.8
#define WEAKEST_LINK 0.33
#define SEAM_LEAD 0.1
#define SEAM_REACH 3
/* Whenever the core stalls, the bar falls to this share, until it is under LAST_BAR of the first.
 */
#define BAR_DECAY 0.85
#define LAST_BAR 0.2
#define MOST_SWEEPS 100
/* A sweep lets the piece grow by this factor. Every so many sweeps, slips are undone and the
 * kriging is learnt. */
#define GROWTH_RATE 1.3
#define REVIEW_EVERY 3
/* A ruin peels so many cells off the core. */
#define PEELED 2

/* Trials. */

/* A place where f trials have weighed in gets another with the chance TRIAL_CHANCE / (1 + f)^2.
 * Each adds FAILURE to f, and a fall of the bar leaves FORGIVEN of it. */
#define TRIAL_CHANCE 0.3
#define FAILURE 0.3F
#define FORGIVEN 0.7F
/* A trial empties a disc of a radius from 1 to the first, and may change TRIAL_RIM cells more. */
#define WIDEST_TRIAL 3.5
#define TRIAL_RIM 2.5
/* In the full frame there are so many sweeps of trials, in which each pixel placed earns a bonus.
 */
#define POLISHES 2
#define PLACING_BONUS 0.5

/* Lines and the frame. */

/* A line slides only if it shares so many cells with the one before, or half the piece's side. */
#define SHARED_CELLS 16
/* On a scale where the seam's own evidence is at most 1, each end that a slide brings level adds
 * LEVEL_END, and staying adds STAYING. */
#define LEVEL_END 0.15
#define STAYING 0.02
/* So many shears can be undone, each of which must gain SPILL of the margins in the window. */
#define MOST_SHEARS 3
/* A sound piece does not fit a shape if this share of its margins lies outside, and a ragged one
 * from RAGGED_SPILL. */
#define SPILL 0.02
#define RAGGED_SPILL 0.15
/* The canvas is so many times as wide as the frame's longer side, which may be LONGEST_SIDE times
 * that of a square of all the pixels. */
#define CANVAS_SIDES 1.5
#define LONGEST_SIDE 4

/* The search. */

/* Seeds that set a bar of CLEAR_BAR need no other view, and those under LEAST_BAR show no picture.
 * Noise reaches 0.2. */
#define CLEAR_BAR 0.6
#define LEAST_BAR 0.25
/* Two runs start. If they differ, a sensor with under FEW_RUNS_FROM pixels gets MOST_RUNS. */
#define MOST_RUNS 4
#define FEW_RUNS_FROM 10000
/* There are at most so many rounds, and three times as many at thorough effort. They end once the
 * runs agree on SETTLED of the pixels, or a quarter of them in a row gain under LEAST_GAIN. */
#define ROUNDS 8
#define SETTLED 0.995
#define LEAST_GAIN 0.01
/* They also end if, from the second on, no two runs agree on this share of the pixels. */
#define LEAST_AGREED 0.2
/* A core needs so many pixels, as smaller ones arise by chance. */
#define LEAST_CORE 150
/* A second piece with this share of the core's weight may be another field of the same scene. */
#define RIVAL_PIECE 0.7

#endif
