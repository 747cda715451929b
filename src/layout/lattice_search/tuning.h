/* The constants of the lattice search. They are judged by bench/accuracy.py, and those for hexagons
 * and outlines by bench/geometry.py. Only this folder includes them. */
#ifndef RT_LAYOUT_LATTICE_SEARCH_TUNING_H
#define RT_LAYOUT_LATTICE_SEARCH_TUNING_H

/* Stages. */
enum {
    RUNS = 4,         /* the fewest among which two are likely to agree on an easy table */
    MOST_RUNS = 8,    /* once the bonds from signs join in */
    QUICK_STAGES = 2, /* on the bonds from values alone */
    AUTO_STAGES = 6   /* the last two take most of the time, and must be asked for */
};
/* Placements per column in each stage, on the canvas and again in the frame. */
static const double stage_passes[] = {1, 8, 16, 40, 100, 200, 400, 800};
#define SETTLED 0.995       /* agreement at which more work has nothing to add */
#define HOPELESS_FIT 0.45   /* no grid that a later stage recovered began under this */
#define LEAST_GAIN 0.003    /* in quality, for a stage to count as a help */
#define BREAKTHROUGH 0.08   /* the gain over two stages that shows a hard grid coming */
#define CLOSE_AGREEMENT 0.9 /* under this a grid is worth another stage, even without a gain */
#define SMALL_TABLE 400     /* on which runs can agree by chance, and a second stage is cheap */

/* The canvas. */
#define SMALL_CANVAS 100000 /* cells, which cost next to nothing */
#define LEAST_CANVAS_SIDE 7 /* leaves a seed room on each side */
#define CANVAS_SHARE 0.25   /* of the memory; the rows and the bonds need the rest */

/* Growth. */
enum {
    NEAR = 9,           /* the squared distance within which a partner has a say */
    SEED_TRIALS = 4,    /* columns tried for the first piece */
    VACANCY_TRIALS = 64 /* sites tried for a column that fits nowhere */
};

/* Repair. A column's bonds add up to 1, so a heat is a share of one column's worth. */
#define CANVAS_HEAT 0.3       /* so a move that costs about one bond is often taken at first */
#define FRAME_HEAT 0.2        /* less, as the frame starts from a good layout */
#define SMALLEST_CUT 2.0      /* the side of a box that is cut out: enough for a swap */
#define LARGEST_CUT 10.0      /* larger faults are left to the cuts of a flank */
#define LOOSE_FIT 0.6         /* the highest bar under which a partner of the cut comes out too */
#define SLIDE_SWEEPS 3        /* one slide can make room for the next */
#define LONGEST_SLIDE 16      /* columns, which keeps the work in proportion to the rim */
#define LEAST_SLIDE_GAIN 1e-4 /* above the rounding of a sum of floats */

/* The frame. */
enum {
    WINDOWS = 2 /* tried by each run, as the fullest can be off by a row */
};
#define WINDOW_SHARE 0.15     /* of the work in the frame, for trying each window */
#define QUALITY_RIDGE 0.003   /* as for the bonds */
#define SPARE_CELLS_COST 0.04 /* in quality: any layout gains a little from room to move */
#define NEARLY_ALL 0.98       /* of the columns; a rectangle that holds so many is the only guess */
#define NEARLY_AS_FULL 0.9    /* for a window to be worth a try: a line or two short */
#define ATTACHED 0.3 /* the least fit of a column that is part of the outline, and no stray */
#define MOST_CELLS_PER_COLUMN 16 /* in the box around an outline */

/* Patches, chosen on bench/wide.py. */
enum {
    LEAST_PATCHED = 30000, /* columns; on fewer, whole runs take well under a second */
    PATCH_COLUMNS = 700,   /* larger patches go wrong more often, and smaller ones are mostly rim */
    LARGEST_PATCH = 40 * PATCH_COLUMNS, /* with its rim; a plane has none so large */
    RIM_LAYERS = 3,
    LEAST_RIM = 256,   /* the room for it, beside as much as the patch itself takes */
    TRIAL_PATCHES = 6, /* that tell whether there is a lattice at all */
    QUICK_PATCH_STAGES = 3,
    MOST_OVERLAPS = 24, /* of a patch; it has six on average */
    MOST_SHARED = 256,  /* columns of one overlap that are looked at */
    LEAST_SHARED = 12,
    TOO_MANY_FOR_RUNS = 200000 /* noisy columns, which would take them a quarter of an hour */
};
/* Placements per column, unless the two runs already agree so far. */
static const struct {
    double passes, unless;
} patch_stages[] = {{0, 1}, {1, 1}, {4, 1}, {12, 0.998}, {40, 0.98}};
#define SOUND_PATCH 0.9     /* the agreement from which a patch is believed */
#define USEFUL_PATCH 0.4    /* and that from which its agreed columns are stitched */
#define SOUND_OVERLAP 0.8   /* of the shared columns, that one motion must bring home */
#define FEW_CONFLICTS 0.4   /* times the root of the patches; a seam across the plane has over 2 */
#define MOSTLY_SOUND 0.8    /* of the patches; conflicts among so many are not due to noise */
#define LEAST_STITCHED 0.25 /* of the columns; growth from fewer loses its way */
#define MENDING_PASSES 30   /* placements for each column that no patch was sure of */
#define REGROWN 0.5         /* the vote for such a column */

/* Holes. */
#define HOLE_SWEEPS 3     /* a move can open a hole for the next */
#define PARTNERS_HEARD 10 /* the ring around a cell, and a little more */
#define CLEARLY 0.7       /* of the misfit that may remain */

/* Dead lines. */
enum {
    SEAMS_NEARBY = 4, /* whose median a second gap among them hardly moves */
    RIM_DEPTH = 2     /* the seams over which Fashion-MNIST and the Isomap faces fade */
};
#define LEAST_UNLIKENESS 1e-9 /* keeps the logarithm finite between copies */
#define STRAY_LINE 0.25       /* of the fullest line; one with fewer columns takes up no room */
#define WHOLE_SEAM 0.7        /* of a line; the shorter ones at the rim of MNIST look like gaps */
#define LOOSE_SEAM 0.5 /* of its pairs; with fewer beyond chance, a side could slip or flip */
#define CLEAR_GAP 0.75 /* of a dead line's excess, for a shorter seam; those of MNIST reach 0.6 */
#define LEAST_SEAM_NOISE 0.06 /* of one dead line's excess; CIFAR has 0.07 */
#define SURE_LOG_ODDS 4.6     /* 99 to 1 */
#define TOSS_UP 0.5           /* the confidence beyond a seam that may or may not be a gap */

/* Consensus. */
enum {
    WITNESSES = 5,        /* the next best runs, which vote */
    MOST_SURVEYED = 32768 /* columns, which give any share to within 1% */
};
#define GRID_FIT 0.55 /* the least share of the bonds that a grid has between side neighbours */
#define GRID_MESH 0.7 /* the least share of a grid's sides that correlate beyond chance */
#define LEAST_GRID_COLUMNS 9 /* fewer fit some lattice whatever they are */
#define LOOSE 0.85           /* the confidence left to a column that its bonds do not pin down */
#define MANY_HOLES 0.025 /* of the sides; a tenth dead gives more, though a search closes half */
#define AMONG_HOLES 0.98 /* the agreement needed there; with a tenth dead, slips reach 0.94 */

#endif
