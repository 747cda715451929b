/* The electrodes of the 10-05 system (Oostenveld and Praamstra, 2001), which holds those of 10-10
 * and 10-20, on a sphere. */
#ifndef RT_LAYOUT_GEOMETRY_STANDARD_CAP_H
#define RT_LAYOUT_GEOMETRY_STANDARD_CAP_H

#define RT_HEAD_RADIUS 95 /* millimetres, as in MNE */

/* There are 21 contours from nose to neck, each with 21 places from ear to ear. */
#define RT_STANDARD_ELECTRODES (21 * 21)

typedef struct rt_electrode {
    char name[16];        /* empty for a place that has none */
    const char *old_name; /* as T3 for T7; may be NULL */
    double at[3];         /* in millimetres to the right, to the front and up */
} rt_electrode;

rt_electrode rt_standard_electrode(int number);

#endif
