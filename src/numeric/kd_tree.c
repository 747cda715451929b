#include "numeric/kd_tree.h"

#include "core/random.h"

#define LEAF 12

static void swap_points(rt_kd_tree *tree, int64_t a, int64_t b) {
    for (int axis = 0; axis < tree->dims; axis++) {
        double kept = tree->points[a * tree->dims + axis];
        tree->points[a * tree->dims + axis] = tree->points[b * tree->dims + axis];
        tree->points[b * tree->dims + axis] = kept;
    }
    int32_t kept = tree->index[a];
    tree->index[a] = tree->index[b];
    tree->index[b] = kept;
}

static int widest_axis(const rt_kd_tree *tree, int64_t first, int64_t end) {
    int widest = 0;
    double most = -1;
    int64_t step = 1 + (end - first) / 256;
    for (int axis = 0; axis < tree->dims; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (int64_t i = first; i < end; i += step) {
            low = RT_MIN(low, tree->points[i * tree->dims + axis]);
            high = RT_MAX(high, tree->points[i * tree->dims + axis]);
        }
        widest = high - low > most ? axis : widest;
        most = RT_MAX(most, high - low);
    }
    return widest;
}

/* Hoare's selection: puts the point of rank `middle` in its place. */
static void select_middle(rt_kd_tree *tree, int axis, int64_t low, int64_t high, int64_t middle) {
    const double *key = tree->points + axis;
    while (low < high) {
        uint64_t draw = rt_hash((uint64_t)low, (uint64_t)high) % (uint64_t)(high - low + 1);
        double pivot = key[(low + (int64_t)draw) * tree->dims];
        int64_t up = low, down = high;
        while (up <= down) {
            while (key[up * tree->dims] < pivot)
                up++;
            while (key[down * tree->dims] > pivot)
                down--;
            if (up <= down)
                swap_points(tree, up++, down--);
        }
        if (down < middle)
            low = up;
        if (middle < up)
            high = down;
    }
}

static void build_node(rt_kd_tree *tree, int64_t node, int64_t first, int64_t end) {
    if (end - first <= LEAF)
        return;
    int64_t middle = (first + end) / 2;
    int axis = widest_axis(tree, first, end);
    select_middle(tree, axis, first, end - 1, middle);
    tree->axis[node] = (uint8_t)axis;
    tree->split[node] = tree->points[middle * tree->dims + axis];
    build_node(tree, 2 * node, first, middle);
    build_node(tree, 2 * node + 1, middle, end);
}

retino_status rt_kd_build(retino_context *context, rt_arena *arena, const double *points,
                          int32_t count, int dims, rt_kd_cost cost, rt_kd_tree *tree) {
    int64_t nodes = 2 * rt_ceil_div(count, LEAF) + 2;
    *tree = (rt_kd_tree){count,
                         dims,
                         cost,
                         RT_NEW_2D(context, arena, double, count, dims),
                         RT_NEW(context, arena, int32_t, count),
                         RT_NEW(context, arena, double, nodes),
                         RT_NEW(context, arena, uint8_t, nodes)};
    RT_CHECK(arena->status);
    for (int64_t i = 0; i < (int64_t)count * dims; i++)
        tree->points[i] = points[i];
    for (int32_t i = 0; i < count; i++)
        tree->index[i] = i;
    build_node(tree, 1, 0, count);
    return RETINO_OK;
}

typedef struct search {
    const rt_kd_tree *tree;
    const double *query;
    double limit;
    double gap[RT_KD_MOST_DIMS]; /* from the query to the current node's box, per axis */
    int32_t except, length, count;
    rt_ranked *list; /* a short list when `length` is set */
} search;

static double part(const rt_kd_tree *tree, double difference) {
    return tree->cost == RT_KD_SQUARED ? difference * difference : fabs(difference);
}

static void scan_leaf(search *self, int64_t first, int64_t end) {
    const rt_kd_tree *tree = self->tree;
    for (int64_t i = first; i < end; i++) {
        rt_ranked item = {0, tree->index[i]};
        for (int axis = 0; axis < tree->dims; axis++)
            item.cost += part(tree, tree->points[i * tree->dims + axis] - self->query[axis]);
        if (self->length > 0 && item.index != self->except) {
            rt_shortlist_offer(self->list, self->length, item);
            self->limit = self->list[self->length - 1].cost;
        } else if (self->length == 0 && item.cost < self->limit) {
            if (self->list)
                self->list[self->count] = item;
            self->count++;
        }
    }
}

static void visit(search *self, int64_t node, int64_t first, int64_t end) {
    if (end - first <= LEAF) {
        scan_leaf(self, first, end);
        return;
    }
    const rt_kd_tree *tree = self->tree;
    int axis = tree->axis[node];
    double offset = self->query[axis] - tree->split[node], gap_before = self->gap[axis], bound = 0;
    int64_t edges[3] = {first, (first + end) / 2, end};
    int near = offset >= 0, far = !near;
    visit(self, 2 * node + near, edges[near], edges[near + 1]);
    self->gap[axis] = part(tree, offset);
    for (int i = 0; i < tree->dims; i++)
        bound += self->gap[i];
    if (bound <= self->limit)
        visit(self, 2 * node + far, edges[far], edges[far + 1]);
    self->gap[axis] = gap_before;
}

void rt_kd_nearest(const rt_kd_tree *tree, const double *query, int32_t except, rt_ranked *list,
                   int32_t length) {
    rt_shortlist_clear(list, length);
    search self = {tree, query, INFINITY, .except = except, .length = length, .list = list};
    visit(&self, 1, 0, tree->count);
}

int32_t rt_kd_within(const rt_kd_tree *tree, const double *query, double limit, rt_ranked *found) {
    search self = {tree, query, limit, .list = found};
    visit(&self, 1, 0, tree->count);
    return self.count;
}
