/* Square and hexagonal lattices in whole coordinates, and the motions that map them onto
 * themselves. */
#ifndef RT_LAYOUT_GEOMETRY_LATTICE_H
#define RT_LAYOUT_GEOMETRY_LATTICE_H

#include "core/context.h"

#include <string.h>

#define RT_NO_SITE (-1)
#define RT_LATTICE_AXES 4 /* with more, the steps would not fit the 32 bits of `has_step` */
#define RT_MOST_TURNS 384 /* axes! x 2^axes */
#define RT_MOST_STEPS (2 * RT_LATTICE_AXES * RT_LATTICE_AXES)

/* Coordinates in which turns are linear: the cell, or for hexagons (row, col - row / 2). */
typedef struct rt_lattice_point {
    int32_t at[RT_LATTICE_AXES];
} rt_lattice_point;

typedef struct rt_motion {
    int8_t turn[RT_LATTICE_AXES][RT_LATTICE_AXES];
    rt_lattice_point shift;
} rt_motion;

/* All that other code may know of a kind of lattice. */
typedef struct rt_lattice {
    const char *name; /* in a model; NULL for the square lattice, which a model leaves unsaid */
    int axes;         /* 0 for any number */
    double stagger;   /* how far odd rows lie to the right, in cells */
    double row_pitch;
    int least_ring;     /* how many sites close the smallest ring of side neighbours */
    int diagonal_reach; /* the squared distance between the nearest sites that do not touch */
    bool keeps_boxes;   /* every turn takes a box of cells to a box */
    int (*list_turns)(int axes, rt_motion *turns);
    /* The `*sides` steps to side neighbours, opposite ones in pairs, and then the diagonal steps.
     * The first and the third side are part of a smallest ring. Returns their count. */
    int (*list_steps)(int axes, rt_lattice_point *steps, int *sides);
} rt_lattice;

extern const rt_lattice rt_square_lattice, rt_hexagonal_lattice;

static inline const rt_lattice *rt_choose_lattice(bool is_hexagonal) {
    return is_hexagonal ? &rt_hexagonal_lattice : &rt_square_lattice;
}

static inline bool rt_lattice_has_axes(const rt_lattice *lattice, int64_t axes) {
    return lattice->axes == 0 || lattice->axes == axes;
}

/* A part of a lattice. Its sites are the cells of the shape, in C order. */
typedef struct rt_lattice_region {
    retino_shape shape;
    const rt_lattice *lattice;
    const bool *is_open; /* per cell; NULL when all are */
} rt_lattice_region;

/* Whether the region is still all the cells of some shape after any turn. */
static inline bool rt_is_box(const rt_lattice_region *region) {
    return region->lattice->keeps_boxes && !region->is_open;
}

/* Drops the axes of one cell, where the lattice can do without them. No site's number changes. */
retino_shape rt_without_flat_axes(const rt_lattice_region *region);

/* Every turn and mirror, the identity first. Returns their count. */
int rt_list_turns(const rt_lattice_region *region, rt_motion *turns);

/* Steps to the next order of 0 to count - 1, or back to the first with false. */
bool rt_next_permutation(int *order, int count);

static inline rt_lattice_point rt_move(const rt_motion *motion, rt_lattice_point point) {
    rt_lattice_point moved = motion->shift;
    for (int to = 0; to < RT_LATTICE_AXES; to++)
        for (int from = 0; from < RT_LATTICE_AXES; from++)
            moved.at[to] += motion->turn[to][from] * point.at[from];
    return moved;
}

static inline bool rt_same_point(rt_lattice_point a, rt_lattice_point b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

static inline bool rt_same_motion(const rt_motion *a, const rt_motion *b) {
    return memcmp(a->turn, b->turn, sizeof a->turn) == 0 && rt_same_point(a->shift, b->shift);
}

/* The motion that does `first` and then `second`. */
rt_motion rt_compose(const rt_motion *second, const rt_motion *first);

/* Shifts the motion so that it takes `from` to `to`. */
void rt_aim(rt_motion *motion, rt_lattice_point from, rt_lattice_point to);

rt_lattice_point rt_point_of_cell(const rt_lattice_region *region, const int32_t *cell);
rt_lattice_point rt_point_of(const rt_lattice_region *region, int32_t site);

/* RT_NO_SITE outside the shape, and for a closed cell. */
int32_t rt_site_at(const rt_lattice_region *region, rt_lattice_point point);

/* In units that put side neighbours 1 apart. */
void rt_point_place(const rt_lattice_region *region, rt_lattice_point point, double *place);

/* The same, in place, for a cell as a file gives it. */
void rt_place_cell(const rt_lattice *lattice, int axes, double *place);

/* The smallest shape that holds the turned points, of which there is at least one. The motion is
 * shifted to take them into it. */
retino_shape rt_box_around(const rt_lattice_region *region, const rt_lattice_point *points,
                           int32_t count, rt_motion *motion);

#endif
