/* The constants of the lattice search, as bench/scorecard.py judges them, and bench/geometry.py
 * those for hexagons and outlines. Only this folder includes them. */
#ifndef RT_LAYOUT_LATTICE_SEARCH_TUNING_H
#define RT_LAYOUT_LATTICE_SEARCH_TUNING_H

/* Stages. */

/* Among so many runs, two are likely to agree on an easy table. They double once the bonds from
 * signs join in. */
#define RUNS 4
#define MOST_RUNS (2 * RUNS)
/* So many stages use the bonds from values alone. */
#define QUICK_STAGES 2
/* So many run by default. The last two take most of the time, and must be asked for. */
#define AUTO_STAGES 6
/* Each stage makes so many placements per column, on the canvas and again in the frame. */
static const double stage_passes[] = {1, 8, 16, 40, 100, 200, 400, 800};
/* More work has nothing to add once the runs agree so far. */
#define SETTLED 0.995
/* Runs that agree so far need only more of the same, and no bonds from signs. */
#define NEARLY_SETTLED 0.98
/* No grid that a later stage recovered began with a fit under this. */
#define HOPELESS_FIT 0.45
/* Runs that agree on under this share after the quick stages make way for prediction. Clips have
 * under 0.1. */
#define FAR_FROM_GRID 0.2
/* A grid gets another stage if the last gained this in quality, or if its runs agree on under
 * CLOSE_AGREEMENT. */
#define LEAST_GAIN 0.003
#define CLOSE_AGREEMENT 0.9
/* A layout that is no grid yet goes on only if the last two stages gained this. */
#define BREAKTHROUGH 0.08
/* Under so many columns, runs can agree by chance and a second stage is cheap. */
#define SMALL_TABLE 400

/* The canvas. */

/* A canvas of so many cells costs next to nothing. */
#define SMALL_CANVAS 100000
/* A side of so many cells leaves a seed room all round. */
#define LEAST_CANVAS_SIDE 7
/* Canvases take at most this share of the memory, as the rows and the bonds need the rest. */
#define CANVAS_SHARE 0.25

/* Growth. */

/* A partner has a say on a cell within this squared distance. */
#define NEAR 9
/* So many columns are tried for the first piece. */
#define SEED_TRIALS 4
/* So many sites are tried for a column that fits nowhere. */
#define VACANCY_TRIALS 64

/* Repair. A column's bonds add up to 1, so a temperature is a share of one column's worth. */

/* On the canvas, a move that costs about one bond is often taken at first. The frame starts from a
 * good layout, and is cooler. */
#define CANVAS_HEAT 0.3
#define FRAME_HEAT 0.2
/* The side of a box that is cut out lies between these. The first allows a swap, and faults beyond
 * the second are left to the cuts of a flank. */
#define SMALLEST_CUT 2.0
#define LARGEST_CUT 10.0
/* A partner of the cut comes out too if its fit is under a bar, which is drawn from 0 up to this.
 */
#define LOOSE_FIT 0.6
/* Rows of hexagons are slid so many times, as one slide can make room for the next. */
#define SLIDE_SWEEPS 3
/* A slide moves at most so many columns, which keeps the work in proportion to the rim. */
#define LONGEST_SLIDE 16
/* It must gain this, which is above the rounding of a sum of floats. */
#define LEAST_SLIDE_GAIN 1e-4

/* The frame. */

/* Each run tries so many windows, as the fullest can be off by a row. Each takes WINDOW_SHARE of
 * the work in the frame. */
#define WINDOWS 2
#define WINDOW_SHARE 0.15
/* The regression that measures a layout's quality has the same ridge as that of the bonds. */
#define QUALITY_RIDGE 0.003
/* Any layout gains a little from room to move, so a guessed shape with spare cells loses this in
 * quality. */
#define SPARE_CELLS_COST 0.04
/* A rectangle that holds this share of the columns is the only guess. */
#define NEARLY_ALL 0.98
/* A turned window is tried if it holds this share of what the fullest does, which is a line or two
 * less. */
#define NEARLY_AS_FULL 0.9
/* A column with a fit under this is a stray, and no part of the outline. */
#define ATTACHED 0.3
/* The box around an outline has at most so many cells for each column. */
#define MOST_CELLS_PER_COLUMN 16

/* Patches, chosen on bench/wide.py. */

/* On fewer columns than this, whole runs take well under a second. */
#define LEAST_PATCHED 30000
/* Larger patches than this go wrong more often, and smaller ones are mostly rim. */
#define PATCH_COLUMNS 700
/* No patch of a plane is so large with its rim. */
enum {
    LARGEST_PATCH = 40 * PATCH_COLUMNS
};
/* A rim is so many bonds deep. It has room for LEAST_RIM columns, and for as many again as the
 * patch has. */
#define RIM_LAYERS 3
#define LEAST_RIM 256
/* So many patches tell whether there is a lattice at all. */
#define TRIAL_PATCHES 6
/* Each stage of a patch makes so many placements per column, unless the two runs already agree so
 * far. Quick effort takes the first three. */
static const struct {
    double passes, unless;
} patch_stages[] = {{0, 1}, {1, 1}, {4, 1}, {12, 0.998}, {40, 0.98}};
#define QUICK_PATCH_STAGES 3
/* A patch overlaps six others on average, and at most so many are kept. */
#define MOST_OVERLAPS 24
/* An overlap needs the first count of shared columns, and no more than the second are looked at. */
#define LEAST_SHARED 12
#define MOST_SHARED 256
/* Whole runs would take a quarter of an hour on so many noisy columns. */
#define TOO_MANY_FOR_RUNS 200000
/* A patch is believed if its runs agree so far. From USEFUL_PATCH, the columns that they agree on
 * are stitched. */
#define SOUND_PATCH 0.9
#define USEFUL_PATCH 0.4
/* One motion must bring this share of an overlap's columns home. */
#define SOUND_OVERLAP 0.8
/* A stitching is accepted with at most 0.4 sqrt(patches) conflicts. A seam across the plane gives
 * five times that. */
#define FEW_CONFLICTS 0.4
/* Where this share of the patches is sound, conflicts are not due to noise. */
#define MOSTLY_SOUND 0.8
/* Growth loses its way from under this share of the columns. */
#define LEAST_STITCHED 0.25
/* A column that no patch was sure of gets so many placements, and REGROWN as its share of the
 * votes. */
#define MENDING_PASSES 30
#define REGROWN 0.5

/* Holes. */

/* Holes are reopened in so many sweeps, as one move can make room for the next. */
#define HOLE_SWEEPS 3
/* A column's misfit is measured on so many partners: the ring around a cell, and a little more. */
#define PARTNERS_HEARD 10
/* It moves into a hole if its misfit falls below this share of the present one. */
#define CLEARLY 0.7

/* Dead lines. A seam is the border between two lines. */

/* A seam is compared with the median of so many near ones, which a second gap hardly moves. */
#define SEAMS_NEARBY 4
/* Images such as Fashion-MNIST fade over so many seams at the rim. */
#define RIM_DEPTH 2
/* This floor keeps the logarithm of the unlikeness between copies finite. */
#define LEAST_UNLIKENESS 1e-9
/* A line with under this share of the fullest one's columns takes up no room. */
#define STRAY_LINE 0.25
/* A seam under this share of a line must show CLEAR_GAP of a dead line's excess. The short ones at
 * the rim of MNIST reach 0.6. */
#define WHOLE_SEAM 0.7
#define CLEAR_GAP 0.75
/* A side could slip or flip if under this share of a seam's pairs correlate beyond chance. */
#define LOOSE_SEAM 0.5
/* Seams are taken to vary by at least this share of a dead line's excess. Those of CIFAR vary by
 * 0.07. */
#define LEAST_SEAM_NOISE 0.06
/* A gap, or its absence, is certain from odds of 99 to 1. Beyond any other seam, a column's
 * confidence is TOSS_UP. */
#define SURE_LOG_ODDS 4.6
#define TOSS_UP 0.5

/* Consensus. */

/* So many runs after the best vote on it. */
#define WITNESSES 5
/* A sample of so many columns gives any share to within 1%. */
#define MOST_SURVEYED 32768
/* A grid has at least this share of its bonds between side neighbours, and GRID_MESH of its sides
 * correlate beyond chance. */
#define GRID_FIT 0.55
#define GRID_MESH 0.7
/* Fewer columns than this fit some lattice whatever they are. */
#define LEAST_GRID_COLUMNS 9
/* A column that its bonds do not pin down has this stability. */
#define LOOSE 0.85
/* Where over this share of the sides face a hole, the runs must agree on AMONG_HOLES for any column
 * to be sure. With a tenth of the sensors dead, runs that slip alike reach 0.94. */
#define MANY_HOLES 0.025
#define AMONG_HOLES 0.98

#endif
