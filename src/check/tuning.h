/* The constants of a check of places. They are judged by bench/checks.py. A match is the cosine
 * between ties and closeness, which is 1 where the recording bears a map out perfectly. */
#ifndef RT_CHECK_TUNING_H
#define RT_CHECK_TUNING_H

/* The noise behind a change. */
#define WORST_MATCH 0.7 /* Under this match, the layout itself is more to blame than noise. */
#define BEST_MATCH 0.98 /* Even clean data leaves the rest as noise, from the array's outline. */
#define NOISY_TIES 10   /* About so many ties carry a column's misfit. */

/* Weighing a change. Planted faults have a support of 0.7 to 1.1 and a fit near 1. */
#define LEAST_SUPPORT 0.5 /* nearer to a right change than to one between two wrong maps */
#define BLATANT_SUPPORT 0.7
/* For a looser match than TIGHT_MATCH, the bars rise by SLACK times the shortfall. The ozone
 * stations of bench/geometry.py have 0.86, and wrong orders of them a support of up to 0.6. */
#define TIGHT_MATCH 0.92
#define SLACK 3
#define MOST_SLACK 0.2
/* Of the noise, by which a change differs from what a right map gives. */
#define LEAST_DEVIATIONS 4
#define VACANCY_DEVIATIONS 2.5 /* more, by the root of the vacant sites that a change fills */
/* How far the moved columns may fit worse than the others: a margin, and a spread over the root of
 * their number. */
#define FIT_MARGIN 0.05
#define FIT_SPREAD 0.3
#define KEPT_SUPPORT 0.25 /* a detail of a larger repair that has less is the fit's own slip */

/* Single moves. */
enum {
    PARTNERS_TRIED = 3,    /* a column's true site lies beside its strongest few */
    SITES_TRIED = 8,       /* around each of those */
    POLISHING_SWEEPS = 40, /* so that each near swap is drawn a few times */
    MOST_ROUNDS = 32       /* only a bound, as rounds end when nothing moves */
};

/* The verdict. */
enum {
    NEIGHBOURS_HEARD = 4, /* the sides of a square */
    DOUBTFUL_COLUMNS = 4, /* that a rival layout must move to leave the map in doubt */
    SEAM_COLUMNS = 2,     /* one on each side; a single one is only a poor channel */
    LONG_SEAM = 6         /* columns; a fault across a shank or a helmet leaves more */
};
#define LEAST_MATCH 0.7     /* of a column that the recording bears out */
#define LEAST_BORNE_OUT 0.6 /* of the columns, for a map to be called right */
/* For a repair that moves most columns. The best order of unrelated sensors reaches 0.75, and the
 * real arrays have 0.86 or more. */
#define NEW_MAP_MATCH 0.82
#define RIVAL_SUPPORT 0.25  /* too little to repair by, and too much to pass over */
#define RIVAL_FIT 0.75      /* under this, a rival is no better a map */
#define CLEAR_CONTRAST 5    /* standard errors between a column's strongest and weakest partner */
#define FAR_TIES 0.4        /* of a column's squared ties, that lead to columns out of its reach */
#define HOLDING_SUPPORT 0.3 /* against a swap; where the recording cannot tell, it is about 0 */

/* Changes partway through. */
enum {
    ONSET_PARTNERS = 6,
    TIME_BLOCKS = 64,  /* between which a change is looked for */
    LEAST_BLOCKS = 4,  /* on either side of it */
    LEAST_PERIOD = 60, /* rows, likewise */
    STEP_ROWS = 4,     /* over fewer, the differences of a slow signal are mostly noise */
    MOST_STEPS = 2048,
    MOST_STEP_VALUES = 1 << 21
};
#define ONSET_RIDGE 1e-3
#define UNUSUAL_GAIN 4        /* times the median column's */
#define LEAST_ONSET_GAIN 0.08 /* a swap of neighbours on a shank has little more */
#define MARKED_CHANGE 3       /* times those bars; the real arrays reach 1.7 by themselves */

/* Patterns. */
#define PATTERN_SHARE 0.85 /* of a block follow its pattern; the rest may be slips */

#endif
