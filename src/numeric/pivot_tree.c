#include "numeric/pivot_tree.h"

#include "core/pool.h"
#include "core/random.h"

#include <string.h>

#define MOST_PIVOTS 16
#define LOPSIDED 0.9 /* of a node in one branch, as among copies; it is cut evenly instead */

/* The tree grows a level at a time, so that even its root has work for every thread. */
typedef struct growing {
    const rt_byte_vectors *vectors;
    rt_pivot_tree tree;
    uint64_t seed;
    rt_tree_node *open; /* the nodes to be split at this level */
    int32_t *spare;     /* a node's pivots, and then its new order */
    uint8_t *branch;
} growing;

static int count_pivots(rt_tree_node node) {
    return (int)RT_MIN(rt_ceil_div(node.size, RT_LARGEST_LEAF * 2 / 3), MOST_PIVOTS);
}

/* One from each equal part of the node, so that no two are the same. */
static void draw_pivots(const growing *self, rt_tree_node node) {
    rt_random random = rt_random_stream(self->seed + (uint64_t)node.size, (uint64_t)node.first);
    int32_t pivots = count_pivots(node), part = node.size / pivots;
    for (int32_t i = 0; i < pivots; i++)
        self->spare[node.first + i] =
            self->tree.order[node.first + i * part + rt_random_below(&random, part)];
}

static void choose_branch(void *argument, int64_t place, int worker) {
    (void)worker;
    const growing *self = argument;
    rt_tree_node node = self->tree.leaf[place];
    if (node.size <= RT_LARGEST_LEAF)
        return;
    double likenesses[MOST_PIVOTS] = {0};
    int pivots = count_pivots(node), best = 0;
    rt_likenesses(self->vectors, self->tree.order[place], self->spare + node.first, pivots,
                  likenesses);
    for (int i = 1; i < pivots; i++)
        best = likenesses[i] > likenesses[best] ? i : best;
    self->branch[place] = (uint8_t)best;
}

static bool count_branches(const growing *self, rt_tree_node node, rt_tree_node *branches) {
    bool is_even = true;
    memset(branches, 0, MOST_PIVOTS * sizeof *branches);
    for (int32_t place = node.first; place < node.first + node.size; place++)
        branches[self->branch[place]].size++;
    for (int32_t i = 0, first = node.first; i < MOST_PIVOTS; first += branches[i++].size) {
        branches[i].first = first;
        is_even &= branches[i].size <= LOPSIDED * node.size;
    }
    return is_even;
}

static void split_node(void *argument, int64_t index, int worker) {
    (void)worker;
    const growing *self = argument;
    rt_tree_node node = self->open[index], branches[MOST_PIVOTS];
    int32_t filled[MOST_PIVOTS] = {0};
    if (!count_branches(self, node, branches)) {
        for (int64_t i = 0; i < node.size; i++)
            self->branch[node.first + i] = (uint8_t)(i * count_pivots(node) / node.size);
        count_branches(self, node, branches);
    }
    for (int32_t place = node.first; place < node.first + node.size; place++) {
        int branch = self->branch[place];
        int32_t to = branches[branch].first + filled[branch]++;
        self->spare[to] = self->tree.order[place];
        self->tree.leaf[to] = branches[branch];
    }
    memcpy(self->tree.order + node.first, self->spare + node.first,
           sizeof *self->spare * (size_t)node.size);
}

static int32_t open_nodes(const growing *self) {
    int32_t count = 0;
    for (int32_t place = 0; place < self->vectors->count; place += self->tree.leaf[place].size)
        if (self->tree.leaf[place].size > RT_LARGEST_LEAF)
            draw_pivots(self, self->open[count++] = self->tree.leaf[place]);
    return count;
}

retino_status rt_grow_pivot_tree(retino_context *context, rt_arena *arena,
                                 const rt_byte_vectors *vectors, uint64_t seed,
                                 rt_pivot_tree *tree) {
    int32_t count = vectors->count;
    *tree = (rt_pivot_tree){RT_NEW(context, arena, int32_t, count),
                            RT_NEW(context, arena, rt_tree_node, count)};
    growing self = {vectors,
                    *tree,
                    rt_hash(seed, 0),
                    RT_NEW(context, arena, rt_tree_node, count / RT_LARGEST_LEAF),
                    RT_NEW(context, arena, int32_t, count),
                    RT_NEW(context, arena, uint8_t, count)};
    RT_CHECK(arena->status);
    for (int32_t place = 0; place < count; place++) {
        tree->order[place] = place;
        tree->leaf[place] = (rt_tree_node){0, count};
    }
    for (int32_t nodes; (nodes = open_nodes(&self)) > 0;) {
        RT_CHECK(rt_parallel(context, count, choose_branch, &self));
        RT_CHECK(rt_parallel(context, nodes, split_node, &self));
    }
    return RETINO_OK;
}
