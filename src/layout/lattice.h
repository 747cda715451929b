/* Square and hexagonal lattices in whole coordinates, and the motions that map them onto
 * themselves. */
#ifndef RT_LAYOUT_LATTICE_H
#define RT_LAYOUT_LATTICE_H

#include "core/context.h"

#define RT_NO_SITE (-1)
#define RT_LATTICE_AXES 4
#define RT_MOST_TURNS 384 /* axes! x 2^axes */
#define RT_HEX_ROW 0.8660254037844386

/* A part of a lattice. Its sites are the cells of the shape, in C order. */
typedef struct rt_form {
    retino_shape shape;
    bool is_hex;         /* two axes, with odd rows half a cell to the right */
    const bool *is_open; /* per cell; NULL when all are */
} rt_form;

/* Coordinates in which turns are linear: the cell, or for hexagons (row, col - row / 2). */
typedef struct rt_node {
    int32_t at[RT_LATTICE_AXES];
} rt_node;

typedef struct rt_motion {
    int8_t turn[RT_LATTICE_AXES][RT_LATTICE_AXES];
    rt_node shift;
} rt_motion;

/* Every turn and mirror, the identity first. Returns their count. */
int rt_list_turns(const rt_form *form, rt_motion *turns);

/* Steps to the next order of 0 to count - 1, or back to the first with false. */
bool rt_next_permutation(int *order, int count);

static inline rt_node rt_move(const rt_motion *motion, rt_node node) {
    rt_node moved = motion->shift;
    for (int to = 0; to < RT_LATTICE_AXES; to++)
        for (int from = 0; from < RT_LATTICE_AXES; from++)
            moved.at[to] += motion->turn[to][from] * node.at[from];
    return moved;
}

/* Shifts the motion so that it takes `from` to `to`. */
void rt_aim(rt_motion *motion, rt_node from, rt_node to);

rt_node rt_node_of_cell(const rt_form *form, const int32_t *cell);
rt_node rt_node_of(const rt_form *form, int32_t site);

/* RT_NO_SITE outside the shape, and for a closed cell. */
int32_t rt_site_at(const rt_form *form, rt_node node);

/* In units that put side neighbours 1 apart. */
void rt_node_place(const rt_form *form, rt_node node, double *place);

/* The same, in place, for a hexagon's row and column as a file gives them. */
void rt_place_hexagon(double *place);

/* The smallest shape that holds the turned nodes, of which there is at least one. The motion is
 * shifted to take them into it. */
retino_shape rt_box_around(const rt_form *form, const rt_node *nodes, int32_t count,
                           rt_motion *motion);

#endif
