#include "layout/geometry/alignment.h"

#include "core/arena.h"
#include "core/random.h"
#include "manifold/space.h"
#include "numeric/kd_tree.h"
#include "numeric/procrustes.h"

#include <string.h>

typedef struct tally {
    uint64_t shift;
    int32_t votes;
} tally;

/* A hash of the shift that takes the turned point to its target. */
static uint64_t shift_between(rt_lattice_point turned, rt_lattice_point target) {
    uint64_t key = 0;
    for (int axis = 0; axis < RT_LATTICE_AXES; axis++)
        key = key * RT_GOLDEN_GAMMA + (uint64_t)((int64_t)target.at[axis] - turned.at[axis]);
    return rt_scramble(key);
}

static tally commonest(const uint64_t *shifts, int32_t count, tally *table, uint64_t size) {
    tally best = {0, 0};
    memset(table, 0, size * sizeof *table);
    for (int32_t i = 0; i < count; i++) {
        uint64_t slot = shifts[i] & (size - 1);
        while (table[slot].votes > 0 && table[slot].shift != shifts[i])
            slot = (slot + 1) & (size - 1);
        table[slot].shift = shifts[i];
        if (++table[slot].votes > best.votes)
            best = table[slot];
    }
    return best;
}

retino_status rt_align_lattice_points(retino_context *context, const rt_lattice_region *region,
                                      const rt_lattice_point *points,
                                      const rt_lattice_point *target, int32_t count, int32_t *most,
                                      bool *coincides) {
    retino_status status;
    rt_arena arena = {0};
    int64_t size = 2;
    while (size < 2 * (int64_t)count)
        size *= 2;
    tally *table = RT_NEW(context, &arena, tally, size);
    uint64_t *shifts = RT_NEW(context, &arena, uint64_t, count);
    RT_TRY(arena.status);
    rt_motion turns[RT_MOST_TURNS];
    *most = 0;
    for (int turn = 0, turn_count = rt_list_turns(region, turns); turn < turn_count; turn++) {
        for (int32_t i = 0; i < count; i++)
            shifts[i] = shift_between(rt_move(&turns[turn], points[i]), target[i]);
        tally best = commonest(shifts, count, table, (uint64_t)size);
        for (int32_t i = 0; coincides && best.votes > *most && i < count; i++)
            coincides[i] = shifts[i] == best.shift;
        *most = RT_MAX(*most, best.votes);
    }
cleanup:
    rt_arena_free(&arena);
    return status;
}

/* Boyer and Moore's majority vote. */
int32_t rt_align_majority(const rt_lattice_region *region, const rt_lattice_point *points,
                          const rt_lattice_point *target, int32_t count, rt_motion *motion) {
    rt_motion turns[RT_MOST_TURNS];
    int32_t most = -1;
    for (int turn = 0, turn_count = rt_list_turns(region, turns); turn < turn_count && most < count;
         turn++) {
        rt_motion *leader = &turns[turn];
        int32_t lead = 0, home = 0;
        for (int32_t i = 0; i < count; i++) {
            if (lead == 0)
                rt_aim(leader, points[i], target[i]);
            lead += rt_same_point(rt_move(leader, points[i]), target[i]) ? 1 : -1;
        }
        for (int32_t i = 0; i < count; i++)
            home += rt_same_point(rt_move(leader, points[i]), target[i]);
        if (home > most)
            *motion = *leader;
        most = RT_MAX(most, home);
    }
    return most;
}

/* Each fit after the first rests on the closer half of the points, so strays have no say. */
static retino_status move_robustly(retino_context *context, rt_arena *arena, double *moved,
                                   const double *target, int32_t count, int64_t axes) {
    enum {
        FITS = 4
    };
    size_t bytes = sizeof(double) * (size_t)axes;
    double *from = RT_NEW_2D(context, arena, double, count, axes),
           *to = RT_NEW_2D(context, arena, double, count, axes);
    rt_ranked *order = RT_NEW(context, arena, rt_ranked, count);
    RT_CHECK(arena->status);
    for (int fit = 0; fit < FITS; fit++) {
        int32_t used = fit ? RT_MIN(count / 2 + 2 * (int32_t)axes, count) : count;
        for (int32_t i = 0; i < count; i++)
            order[i] = (rt_ranked){rt_squared_gap(moved + i * axes, target + i * axes, axes), i};
        rt_rank(order, count);
        for (int32_t i = 0; i < used; i++) {
            memcpy(from + i * axes, moved + order[i].index * axes, bytes);
            memcpy(to + i * axes, target + order[i].index * axes, bytes);
        }
        rt_similarity similarity;
        RT_CHECK(rt_fit_similarity(context, from, to, used, (int)axes, &similarity));
        for (int32_t i = 0; i < count; i++)
            rt_apply_similarity(&similarity, moved + i * axes);
    }
    return RETINO_OK;
}

retino_status rt_align_points(retino_context *context, const double *points, const double *target,
                              int32_t count, int axes, int32_t *most, bool *coincides) {
    retino_status status;
    rt_arena arena = {0};
    rt_kd_tree tree;
    double *moved = RT_NEW_2D(context, &arena, double, count, axes);
    RT_TRY(arena.status);
    memcpy(moved, points, sizeof(double) * (size_t)count * (size_t)axes);
    RT_TRY(move_robustly(context, &arena, moved, target, count, axes));
    RT_TRY(rt_kd_build(context, &arena, target, count, axes, RT_KD_SQUARED, &tree));
    *most = 0;
    for (int64_t i = 0; i < count; i++) {
        rt_ranked nearest;
        rt_kd_nearest(&tree, moved + i * axes, -1, &nearest, 1);
        bool is_own =
            rt_squared_gap(target + i * axes, target + (int64_t)nearest.index * axes, axes) == 0;
        *most += is_own;
        if (coincides)
            coincides[i] = is_own;
    }
cleanup:
    rt_arena_free(&arena);
    return status;
}
