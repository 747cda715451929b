/* Splits vectors again and again by which of a few random pivots each is most like. Near neighbours
 * mostly end in one leaf. It takes O(count log count) products. */
#ifndef RT_NUMERIC_PIVOT_TREE_H
#define RT_NUMERIC_PIVOT_TREE_H

#include "core/arena.h"
#include "numeric/byte_vectors.h"

#define RT_LARGEST_LEAF 48

typedef struct rt_tree_node {
    int32_t first, size; /* in the tree's order */
} rt_tree_node;

typedef struct rt_pivot_tree {
    int32_t *order;     /* the vectors, leaf by leaf and branch by branch */
    rt_tree_node *leaf; /* of each place in that order */
} rt_pivot_tree;

retino_status rt_grow_pivot_tree(retino_context *context, rt_arena *arena,
                                 const rt_byte_vectors *vectors, uint64_t seed,
                                 rt_pivot_tree *tree);

#endif
