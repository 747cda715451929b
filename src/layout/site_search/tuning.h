/* The constants of the site search. They are judged by bench/instruments.py and bench/geometry.py.
 * A column on its true site is worth about 1, which is the unit of heats and of quality. Only this
 * folder includes them. */
#ifndef RT_LAYOUT_SITE_SEARCH_TUNING_H
#define RT_LAYOUT_SITE_SEARCH_TUNING_H

/* The score. */
enum {
    TIES = 24 /* per column and per site: two rings of neighbours and a little more */
};
#define CORE 0.1 /* in spacings; keeps sites that nearly touch from counting without bound */
#define MOST_CORRELATION 0.9999 /* does the same for columns that are nearly copies */
#define LEAST_TIE 1e-6F         /* more than rounding leaves between equal distances */

/* Starts. */
enum {
    TURNS = 24,             /* of a plane: every 30 degrees, with and without a mirror */
    SURFACE_NEIGHBOURS = 8, /* a ring of sites, which does not reach across a fold */
    SURFACE_LANDMARKS = 128
};
#define FLAT_ENOUGH 0.08 /* Isomap's residual variance on a plane: over a cap's, under a ball's */

/* Graduated assignment and swaps. */
enum {
    BALANCINGS = 3,      /* per step; prices carry over, so a few keep up with the heat */
    TIDYING_SWEEPS = 10, /* place the few columns that freezing pushed aside */
    SWAP_REACH = 8       /* the nearest sites, among which a swap is drawn */
};
#define NEGLIGIBLE 0.01F /* a share that is left out of the fields */
#define STEP_SHARE 0.7F  /* of the way to the new shares; whole steps make neighbours swing */
#define TIDYING_HEAT 0.03
#define LEAST_GAIN 1e-4 /* more than rounding */

/* Regrowth. */
enum {
    RIM = 8,       /* the nearest sites, to which a part grows next */
    LEAST_KEPT = 6 /* enough to fix a turn and a mirror */
};
enum {
    SEEDS = 6,       /* runs in a heat that grow from one; a seed on the rim is often misplaced */
    SEED_PATCH = 14, /* a column and its ring, and a few more */
    SEED_REACH = 2   /* the nearest sites, on which the seed's strongest partner is tried */
};
#define MOST_KEPT 0.97 /* the root of the share; small parts are kept most often */
#define OWN_FIT 0.5F   /* a column's say in how well it fits, where its ties have 1 */
#define LEAD 1.5F      /* without it, growth takes close calls first and seldom ends well */
/* How much of the squares counts against a match. Under 1, a match on many ties beats one on few.
 * Each regrowth draws its own, as no one value suits all parts. */
#define LEAST_CAUTION 0.6
#define MOST_CAUTION 0.95

/* Twists. */
#define MIRROR_TOLERANCE 0.4 /* of the way to the nearest site */
#define MOST_TWISTS 20

/* Slides. */
enum {
    STRAYS_CARRIED = 4, /* after each graduated assignment */
    LONGEST_SLIDE = 256 /* steps; more than a probe's shank has */
};
#define NARROW 4         /* a strip's length over its width */
#define STRAY_JITTER 0.2 /* added to a match, at most */

/* Rounds: the steps and the two heats of a graduated assignment, the regrowths that follow it, and
 * how many runs go on. Regions slide at a heat of 0.2, and single columns are settled by 0.04. */
enum {
    FINALISTS = 4
};
#define OPENING_ROUND                                                                              \
    { {12, 0.2, 0.05}, 1, 6 }
#define SECOND_ROUND                                                                               \
    { {30, 0.2, 0.04}, 3, 3 }
#define FINAL_ROUND                                                                                \
    { {30, 0.15, 0.03}, 5, FINALISTS }
#define AFTER_REGROWTH                                                                             \
    { 6, 0.12, 0.04 }
#define COOLEST                                                                                    \
    0.4 /* of the first heat; some layouts melt at the full one, so each run draws its own */

/* The tournament. */
enum {
    MOST_FINAL_ROUNDS = 8, /* in a row, while they help */
    LEAST_PATIENCE = 2,    /* heats without a gain: one of each kind */
    MOST_PATIENCE = 6,
    PATIENT_COLUMNS = 600 /* patience x columns, so that small arrays get more heats */
};
#define HELPFUL 0.002 /* a gain in quality that earns another round or heat */
#define LOCKED 0.2    /* of what a wrong layout leaves unexplained; one that leaves less is right */
#define CLEAN_QUALITY 0.95 /* leaves a heat little to find, so it earns the least patience */
#define VOTE_SHARPNESS 2

/* The lattice's search. */
#define LATTICE_SETTLED                                                                            \
    0.995 /* agreement that leaves a tournament nothing to add, on a large lattice */
#define LATTICE_CLOSE 0.9 /* agreement that leaves it only details, on a large lattice */
#define LARGE_LATTICE 500 /* under this, a tournament takes about a second */
#define MOSTLY 0.6        /* of the columns stay where they are, when details are mended */
#define CLOSING_UP                                                                                 \
    0.015 /* what prediction gains, falsely, where columns close up around vacancies */
#define PREDICTION_RIDGE 0.003 /* as for the bonds */

/* Parts. */
enum {
    CLOSE_PARTNERS = 6 /* a column's ring */
};
#define LONE_TIE 0.1       /* lets a tie count whose ends share no partner, as in a part of two */
#define OVERFLOW_SHARE 1.2 /* of the largest part; a stray must not keep two halves of it apart */
#define WELL_HOUSED 0.85   /* of the columns find room, where the groups are the parts' */

/* Weighing a change. */
#define WORST_MATCH 0.7 /* under this, the layout itself is more to blame than noise */
#define BEST_MATCH 0.98 /* even clean data has the rest as noise, from the outline */
#define NOISY_TIES 10   /* that carry most of a column's misfit */

/* Confidence, as bench/instruments.py judges it. Each pair is where it is 0, and where it is 1. */
#define POOR_QUALITY 0.7
#define SOUND_QUALITY 0.85
#define POOR_MATCH 0.4 /* of a column */
#define SOUND_MATCH 0.8
#define SURE_OF_SWAP 0.4         /* the support against one, where a right layout has about 1 */
#define SURE_OF_RIVAL 0.3        /* less, as a search has made a rival suit the noise */
#define CONTRADICTING 0.5        /* the support for moving an anchor */
#define BESIDE_CONTRADICTION 0.5 /* the most confidence then */
/* Of the columns are likely right, where those few may together lie on the wrong sites, and where
 * they are enough to fix each other. */
#define FEW_LIKELY 0.3
#define ENOUGH_LIKELY 0.6
#define LIKELY 0.7
#define ADRIFT 0.2 /* the most confidence among too few */
enum {
    MOST_RIVALS = 24 /* the finalists of the latest heats */
};

/* Anchors. */
#define ANCHOR_COST 0.05 /* in quality, for each spacing past the first that they lie off */
#define NEAR_MISS 0.2   /* spacings, for the site next door; enough to choose the side of a strip */
#define MAP_MISFIT 0.03 /* spacings, for a map under test, which only breaks ties */
#define ANCHOR_REACH 3.0 /* spacings, beyond which an anchor is simply missed */
#define STRAY_MATCH 0.4  /* of the quality; an anchor that matches its site less is contradicted */
#define TRUSTED_QUALITY 0.85 /* under this, a layout is too poor to contradict anything */

#endif
