/* The points of a leaf share one list of bodies, which is what lets vectors do the work. */
#include "manifold/forces/tree_pushes.h"

#include "core/pool.h"
#include "numeric/kd_tree.h"

#define SMOOTH 0.25F /* a squared distance within which the force hardly changes */
#define USES 12      /* of one order of the points. A stale one costs time, but no accuracy */

retino_status rt_new_push_tree(retino_context *context, rt_arena *arena, const rt_field *field,
                               double angle, rt_push_tree *tree) {
    int levels = 0;
    while ((int64_t)RT_TREE_LEAF << levels < field->count)
        levels++;
    *tree =
        (rt_push_tree){field,
                       (float)angle,
                       levels,
                       0,
                       RT_NEW(context, arena, int32_t, field->count),
                       RT_NEW_2D(context, arena, float, INT64_C(2) << levels, field->dims),
                       RT_NEW(context, arena, float, INT64_C(2) << levels),
                       RT_NEW(context, arena, float, INT64_C(2) << levels),
                       RT_NEW_2D(context, arena, float, field->dims, field->count + RT_TREE_LEAF),
                       RT_NEW(context, arena, double, INT64_C(1) << levels)};
    return arena->status;
}

static retino_status sort_points(retino_context *context, const rt_push_tree *tree) {
    retino_status status;
    rt_arena arena = {0};
    const rt_field *field = tree->field;
    double *points = RT_NEW_2D(context, &arena, double, field->count, field->dims);
    rt_kd_tree sorted;
    RT_TRY(arena.status);
    for (int64_t i = 0; i < (int64_t)field->count * field->dims; i++)
        points[i] = field->points[i];
    RT_TRY(rt_kd_build(context, &arena, points, field->count, field->dims, RT_KD_SQUARED, &sorted));
    memcpy(tree->order, sorted.index, sizeof *tree->order * (size_t)field->count);
cleanup:
    rt_arena_free(&arena);
    return status;
}

typedef struct span {
    int64_t node, first, end;
} span;

static span child_of(span parent, int64_t side) {
    int64_t middle = (parent.first + parent.end) / 2;
    return (span){2 * parent.node + side, side ? middle : parent.first, side ? parent.end : middle};
}

static const float *point_at(const rt_push_tree *tree, int64_t place) {
    return tree->field->points + (int64_t)tree->order[place] * tree->field->dims;
}

static inline float squared_gap(const float *a, const float *b, int dims) {
    float sum = 0;
    for (int axis = 0; axis < dims; axis++)
        sum += (a[axis] - b[axis]) * (a[axis] - b[axis]);
    return sum;
}

/* A square's width is the root of 6 times its spread. */
static void set_spread(const rt_push_tree *tree, int64_t node, float spread) {
    float square = 6 * spread / (tree->angle * tree->angle + 1e-30F) - SMOOTH;
    tree->spreads[node] = spread;
    tree->clearances[node] = square > 0 ? sqrtf(square) : -1e15F;
}

static void weigh(const rt_push_tree *tree, span own) {
    int dims = tree->field->dims;
    float *centre = memset(tree->centres + own.node * dims, 0, sizeof(float) * (size_t)dims);
    float share = 1 / (float)(own.end - own.first), spread = 0;
    if (own.node >> tree->levels) {
        for (int64_t place = own.first; place < own.end; place++)
            for (int axis = 0; axis < dims; axis++)
                centre[axis] +=
                    share *
                    (tree->by_axis[(int64_t)axis * (tree->field->count + RT_TREE_LEAF) + place] =
                         point_at(tree, place)[axis]);
        for (int64_t place = own.first; place < own.end; place++)
            spread += share * squared_gap(point_at(tree, place), centre, dims);
        set_spread(tree, own.node, spread);
        return;
    }
    for (int side = 0; side < 2; side++) {
        span child = child_of(own, side);
        weigh(tree, child);
        for (int axis = 0; axis < dims; axis++)
            centre[axis] +=
                share * (float)(child.end - child.first) * tree->centres[child.node * dims + axis];
    }
    for (int64_t child = 2 * own.node; child < 2 * own.node + 2; child++)
        spread +=
            (tree->spreads[child] + squared_gap(tree->centres + child * dims, centre, dims)) / 2;
    set_spread(tree, own.node, spread);
}

/* A leaf is copied as if it were full, which is quicker, and the rest is written over. */
static inline void add_leaf(const rt_push_tree *tree, span leaf, int dims, rt_body_list *list) {
    for (int64_t axis = 0; axis < dims; axis++)
        memcpy(list->by_axis + axis * list->bodies.stride + list->bodies.count,
               tree->by_axis + axis * (tree->field->count + RT_TREE_LEAF) + leaf.first,
               sizeof(float) * RT_TREE_LEAF);
    for (int i = 0; i < RT_TREE_LEAF; i++)
        list->weights[list->bodies.count + i] = 1;
    list->bodies.count += leaf.end - leaf.first;
}

static inline __attribute__((always_inline)) rt_bodies
list_bodies(const rt_push_tree *tree, int64_t leaf, int dims, rt_body_list list) {
    const float *centre = tree->centres + leaf * dims;
    float reach = sqrtf(tree->spreads[leaf]);
    span waiting[64] = {{1, 0, tree->field->count}};
    list.bodies.dims = dims;
    for (int count = 1; count > 0;) {
        span other = waiting[--count];
        for (;;) {
            float clearance = reach + tree->clearances[other.node];
            if (squared_gap(centre, tree->centres + other.node * dims, dims) >
                clearance * fabsf(clearance)) {
                rt_add_body(&list, tree->centres + other.node * dims,
                            (float)(other.end - other.first));
                break;
            }
            if (other.node >> tree->levels) {
                add_leaf(tree, other, dims, &list);
                break;
            }
            waiting[count++] = child_of(other, 1);
            other = child_of(other, 0);
        }
    }
    rt_pad_bodies(&list, centre);
    return list.bodies;
}

static void push_leaf(void *argument, int64_t leaf, int worker) {
    const rt_push_tree *tree = argument;
    const rt_field *field = tree->field;
    span own = {1, 0, field->count};
    for (int level = tree->levels - 1; level >= 0; level--)
        own = child_of(own, leaf >> level & 1);
    /* A plane is by far the commonest, and gets a loop of its own. */
    rt_bodies bodies = field->dims == 2
                           ? list_bodies(tree, own.node, 2, field->lists[worker])
                           : list_bodies(tree, own.node, field->dims, field->lists[worker]);
    double total = 0;
    for (int64_t place = own.first; place < own.end; place++)
        total +=
            field->kernels->sum_forces(RT_CAUCHY_PUSH, &bodies, point_at(tree, place),
                                       field->pushes + (int64_t)tree->order[place] * field->dims) -
            1;
    tree->totals[leaf] = total;
}

retino_status rt_push_by_tree(retino_context *context, rt_push_tree *tree, double *total) {
    int64_t leaves = INT64_C(1) << tree->levels;
    if (tree->uses++ % USES == 0)
        RT_CHECK(sort_points(context, tree));
    weigh(tree, (span){1, 0, tree->field->count});
    RT_CHECK(rt_parallel(context, leaves, push_leaf, tree));
    *total = 0;
    for (int64_t leaf = 0; leaf < leaves; leaf++)
        *total += tree->totals[leaf];
    *total = fmax(*total, 1e-12);
    return RETINO_OK;
}
