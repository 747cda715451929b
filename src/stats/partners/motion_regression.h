/* One column's change between near rows, regressed on groups of terms. A group is the parts of the
 * motion times a carrier: 1, the column's own level, or that of another column. */
#ifndef RT_STATS_PARTNERS_MOTION_REGRESSION_H
#define RT_STATS_PARTNERS_MOTION_REGRESSION_H

#include "stats/partners/motion.h"

enum {
    RT_MOTIONS = 4, /* two shifts, a turn and a zoom, or whatever serves better */
    RT_MOTION_PRODUCTS = RT_MOTIONS * (RT_MOTIONS + 1) / 2, /* as a lower triangle */
    RT_MOTION_GROUPS = 2 + RT_MOTION_PARTNERS,
    RT_MOTION_SCRATCH = RT_MOTION_PRODUCTS + RT_MOTIONS * (1 + RT_MOTIONS * RT_MOTION_GROUPS)
};

/* The normal equations of all the regressions, as sums over the pairs of rows. The last carrier is
 * the 1. */
typedef struct rt_motion_sums {
    int64_t carriers;
    float *squares; /* carriers x RT_MOTION_PRODUCTS x carriers */
    float *targets; /* columns x RT_MOTIONS x carriers */
    float *wholes;  /* per column, of its squared change */
} rt_motion_sums;

typedef struct rt_motion_fit {
    int groups;
    int32_t carrier[RT_MOTION_GROUPS];
    float coefficient[RT_MOTION_GROUPS][RT_MOTIONS];
    float explained[RT_MOTION_GROUPS]; /* of the variance that the groups before it left */
    double weight;                     /* the precision of what all of them leave */
} rt_motion_fit;

/* Takes the 1 and the column itself, and then the best of the other carriers, one by one. The
 * scratch has RT_MOTION_SCRATCH values for each carrier. */
void rt_fit_motion(const rt_motion_sums *sums, int32_t column, double *scratch, rt_motion_fit *fit);

/* Solves a positive definite system, given as a lower triangle, in place. Returns the right side
 * times the solution. */
double rt_solve_motion(double *triangle, double *values);

#endif
