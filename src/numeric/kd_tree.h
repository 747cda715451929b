/* A k-d tree, for neighbours in few dimensions. */
#ifndef RT_NUMERIC_KD_TREE_H
#define RT_NUMERIC_KD_TREE_H

#include "core/arena.h"
#include "numeric/ranking.h"

#define RT_KD_MOST_DIMS 16

/* A cost is the sum of absolute differences, or of their squares. */
typedef enum rt_kd_cost {
    RT_KD_ABSOLUTE,
    RT_KD_SQUARED
} rt_kd_cost;

typedef struct rt_kd_tree {
    int32_t count;
    int dims;
    rt_kd_cost cost;
    double *points; /* in the tree's order, which keeps near points near in memory */
    int32_t *index; /* what the caller calls each */
    double *split;  /* per node; node n has the children 2n and 2n + 1 */
    uint8_t *axis;
} rt_kd_tree;

/* Copies count x dims points. */
retino_status rt_kd_build(retino_context *context, rt_arena *arena, const double *points,
                          int32_t count, int dims, rt_kd_cost cost, rt_kd_tree *tree);

/* Fills a short list with the nearest points, leaving out the one called `except`. */
void rt_kd_nearest(const rt_kd_tree *tree, const double *query, int32_t except, rt_ranked *list,
                   int32_t length);

/* Counts the points whose cost is under `limit`, and lists them unless `found` is NULL. */
int32_t rt_kd_within(const rt_kd_tree *tree, const double *query, double limit, rt_ranked *found);

#endif
