/* The pushes of all points on each other, with far groups taken as one (Barnes and Hut, 1986). */
#ifndef RT_MANIFOLD_FORCES_TREE_PUSHES_H
#define RT_MANIFOLD_FORCES_TREE_PUSHES_H

#include "manifold/forces/field.h"

#define RT_TREE_LEAF 32

/* Node n has the children 2n and 2n + 1, which halve its points. */
typedef struct rt_push_tree {
    const rt_field *field;
    float angle;
    int levels, uses;
    int32_t *order;
    float *centres, *spreads; /* by node: the mean, and the mean squared distance from it */
    float *clearances; /* by node: from how far it counts as one; very negative for anywhere */
    float *by_axis;    /* the points in the tree's order, with RT_TREE_LEAF more after each axis */
    double *totals;    /* by leaf */
} rt_push_tree;

/* A group counts as one if its width is under `angle` times its distance. */
retino_status rt_new_push_tree(retino_context *context, rt_arena *arena, const rt_field *field,
                               double angle, rt_push_tree *tree);

/* Sets the field's RT_CAUCHY_PUSH, and the sum of q over all ordered pairs. */
retino_status rt_push_by_tree(retino_context *context, rt_push_tree *tree, double *total);

#endif
