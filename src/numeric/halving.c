#include "numeric/halving.h"

#include "core/arena.h"
#include "numeric/ranking.h"

#define SAME_COORDINATE 1e-6 /* of the extent; turning the targets parts equal ones by less */

typedef struct part {
    const double *points;
    rt_ranked *members;
    int32_t count;
} part;

static int longest_axis(part set, int dims) {
    int longest = 0;
    double most = 0;
    for (int axis = 0; axis < dims; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (int32_t i = 0; i < set.count; i++) {
            low = fmin(low, set.points[(int64_t)set.members[i].index * dims + axis]);
            high = fmax(high, set.points[(int64_t)set.members[i].index * dims + axis]);
        }
        longest = high - low > most ? axis : longest;
        most = fmax(most, high - low);
    }
    return longest;
}

static void sort_along(part set, int dims, int axis) {
    for (int32_t i = 0; i < set.count; i++)
        set.members[i].cost = set.points[(int64_t)set.members[i].index * dims + axis];
    rt_rank(set.members, set.count);
}

/* The cut nearest the middle that parts no targets of equal coordinate, so a grid's rows stay
 * whole. */
static int32_t find_cut(part set) {
    double rounding = SAME_COORDINATE * (set.members[set.count - 1].cost - set.members[0].cost);
    for (int32_t step = 0; step < set.count - 1; step++) {
        int32_t cut = set.count / 2 + (step % 2 ? (step + 1) / 2 : -step / 2);
        if (cut > 0 && cut < set.count && step < set.count / 2 + 1 &&
            set.members[cut - 1].cost + rounding < set.members[cut].cost)
            return cut;
    }
    return set.count / 2;
}

/* Each level drops a quarter of the targets or more. */
static void match(part from, part to, int dims, int32_t *target_of) {
    if (from.count == 0)
        return;
    if (to.count == 1) {
        target_of[from.members->index] = to.members->index;
        return;
    }
    int axis = longest_axis(to, dims);
    sort_along(from, dims, axis);
    sort_along(to, dims, axis);
    int32_t cut = find_cut(to);
    int32_t share = (int32_t)(((int64_t)from.count * cut + to.count / 2) / to.count);
    match((part){from.points, from.members, share}, (part){to.points, to.members, cut}, dims,
          target_of);
    match((part){from.points, from.members + share, from.count - share},
          (part){to.points, to.members + cut, to.count - cut}, dims, target_of);
}

retino_status rt_match_by_halves(retino_context *context, const double *points, int32_t count,
                                 const double *targets, int32_t target_count, int dims,
                                 int32_t *target_of) {
    rt_arena arena = {0};
    rt_ranked *members = RT_NEW(context, &arena, rt_ranked, (int64_t)count + target_count);
    RT_CHECK(arena.status);
    for (int32_t i = 0; i < count + target_count; i++)
        members[i].index = i < count ? i : i - count;
    match((part){points, members, count}, (part){targets, members + count, target_count}, dims,
          target_of);
    rt_arena_free(&arena);
    return RETINO_OK;
}
