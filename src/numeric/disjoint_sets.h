/* Disjoint sets, joined by size. Each member may also be of the same or the opposite sign as the
 * others of its set. */
#ifndef RT_NUMERIC_DISJOINT_SETS_H
#define RT_NUMERIC_DISJOINT_SETS_H

#include "core/arena.h"

typedef struct rt_disjoint_sets {
    int32_t members, count;
    int32_t *parent;
    int32_t *size; /* of a set, at its root */
    bool *opposes_parent;
} rt_disjoint_sets;

/* Every member starts alone. */
retino_status rt_new_disjoint_sets(retino_context *context, rt_arena *arena, int32_t members,
                                   rt_disjoint_sets *sets);
void rt_separate_sets(rt_disjoint_sets *sets);

/* The root of the member's set, in O(log members). */
int32_t rt_set_of(const rt_disjoint_sets *sets, int32_t member);
bool rt_opposes_root(const rt_disjoint_sets *sets, int32_t member);

/* False when the two are in one set already, or theirs would together be larger than `largest`. */
bool rt_join_sets(rt_disjoint_sets *sets, int32_t a, int32_t b, bool are_opposed, int64_t largest);

#endif
