/* Points that pull along a graph and push all others. Each step reads only the last one's places,
 * so the result does not depend on the threads. */
#ifndef RT_MANIFOLD_FORCES_FIELD_H
#define RT_MANIFOLD_FORCES_FIELD_H

#include "numeric/graphs/graph.h"

#include <string.h>

/* A worker's room for the bodies that act on a point. */
typedef struct rt_body_list {
    rt_bodies bodies;
    float *by_axis, *weights;
} rt_body_list;

typedef struct rt_field {
    const rt_kernels *kernels;
    rt_graph graph; /* renumbered by locality, as the points are */
    rt_numbering numbering;
    int32_t count;
    int dims;
    float *points, *pulls, *pushes; /* count x dims; both forces point away from their sources */
    rt_body_list *lists;            /* by worker, each with room for all the points */
} rt_field;

/* `start` is in the graph's own order. `a` and `b` are as in rt_bodies. */
retino_status rt_new_field(retino_context *context, rt_arena *arena, const rt_graph *graph,
                           const double *start, int dims, float a, float b, rt_field *field);

retino_status rt_find_pulls(retino_context *context, const rt_field *field, rt_force_kind kind);

/* In the graph's own order, about their mean. */
void rt_read_field(const rt_field *field, double *points);

static inline void rt_add_body(rt_body_list *list, const float *place, float weight) {
    int64_t at = list->bodies.count++;
    list->weights[at] = weight;
    for (int axis = 0; axis < list->bodies.dims; axis++)
        list->by_axis[axis * list->bodies.stride + at] = place[axis];
}

/* Fills the last lanes with bodies of no weight. */
static inline void rt_pad_bodies(rt_body_list *list, const float *place) {
    while (list->bodies.count % RT_FORCE_LANES)
        rt_add_body(list, place, 0);
}

#endif
