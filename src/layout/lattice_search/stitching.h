/* Joins patches into one plane, by the columns that they share. */
#ifndef RT_LAYOUT_LATTICE_SEARCH_STITCHING_H
#define RT_LAYOUT_LATTICE_SEARCH_STITCHING_H

#include "layout/lattice_search/patches.h"

typedef enum rt_stitching {
    RT_NOT_STITCHED,
    RT_STITCHED_TORN,    /* sound patches contradict each other, as those of a cylinder do */
    RT_STITCHED_ROUGHLY, /* noisy ones do, so any region may have slipped */
    RT_STITCHED_FLAT
} rt_stitching;

typedef struct rt_stitched {
    rt_stitching stitching;
    rt_lattice_point *points;
    bool *is_placed; /* per column: its patch is sure of it, and no other contradicts that */
} rt_stitched;

retino_status rt_stitch_patches(retino_context *context, rt_arena *arena, const rt_patches *patches,
                                rt_stitched *plane);

#endif
