#include "check/places/change.h"

#include "check/places/tuning.h"

retino_status rt_new_change(retino_context *context, rt_arena *arena, const rt_judge *judge,
                            double match, const int32_t *site_of, rt_change *change) {
    int32_t columns = judge->ties.vertices;
    *change = (rt_change){.match = match,
                          .moved = RT_NEW(context, arena, int32_t, columns),
                          .is_listed = RT_NEW(context, arena, bool, columns),
                          .closer = RT_NEW(context, arena, float, columns)};
    RT_CHECK(rt_new_site_assignment(context, arena, judge, site_of, &change->before));
    return rt_new_site_assignment(context, arena, judge, site_of, &change->after);
}

static void list_column(rt_change *change, int32_t column) {
    if (column == RT_NO_COLUMN || change->is_listed[column])
        return;
    change->is_listed[column] = true;
    change->moved[change->count++] = column;
}

void rt_propose_move(rt_change *change, int32_t column, int32_t site) {
    list_column(change, column);
    list_column(change, change->after.placed.column_at[site]);
    rt_move_column(&change->after.placed, column, site);
}

typedef struct sums {
    double ties;    /* of tie x (closeness after - before) */
    double crowded; /* of the squares of closeness, after - before */
    double changed; /* of the squares of (after - before) */
} sums;

/* A pair of moved columns is met from both ends. */
static double share_of(const rt_change *change, int32_t other) {
    return change->is_listed[other] ? 0.5 : 1;
}

static void add_column(const rt_change *change, int32_t column, sums *total) {
    const rt_judge *judge = change->before.judge;
    const rt_assignment *sides[] = {&change->before.placed, &change->after.placed};
    for (int side = 0; side < 2; side++) {
        RT_EACH_LINK (near, &judge->closeness, sides[side]->site_of[column]) {
            int32_t other = sides[side]->column_at[near->to];
            if (other == RT_NO_COLUMN)
                continue;
            float signed_weight = side ? near->weight : -near->weight;
            change->closer[other] += signed_weight;
            total->crowded += share_of(change, other) * signed_weight * near->weight;
        }
    }
    RT_EACH_LINK (tie, &judge->ties, column) {
        total->ties += share_of(change, tie->to) * tie->weight * change->closer[tie->to];
    }
    for (int side = 0; side < 2; side++) {
        RT_EACH_LINK (near, &judge->closeness, sides[side]->site_of[column]) {
            int32_t other = sides[side]->column_at[near->to];
            if (other == RT_NO_COLUMN)
                continue;
            total->changed +=
                share_of(change, other) * change->closer[other] * change->closer[other];
            change->closer[other] = 0;
        }
    }
}

/* Ties are taken for match x closeness plus noise. */
rt_change_weight rt_weigh_change(const rt_change *change) {
    sums total = {0};
    int32_t moved = 0;
    double fit = 0, match = fmin(fmax(change->match, WORST_MATCH), BEST_MATCH);
    for (int32_t i = 0; i < change->count; i++) {
        int32_t column = change->moved[i];
        add_column(change, column, &total);
        if (change->before.placed.site_of[column] == change->after.placed.site_of[column])
            continue;
        fit += rt_column_match(&change->after, column);
        moved++;
    }
    if (total.changed < 1e-6)
        return (rt_change_weight){0};
    double support = (2 * total.ties / match - total.crowded) / total.changed;
    double noise = sqrt((1 - match * match) / NOISY_TIES);
    return (rt_change_weight){support, (1 + support) * match * sqrt(total.changed) / (2 * noise),
                              fit / moved / match, moved, support * total.changed};
}

/* The neighbours of a vacant site are tied across it, which draws them in. */
bool rt_stands_out(const rt_change *change, rt_change_weight weight) {
    int filled = 0;
    for (int32_t i = 0; i < change->count; i++)
        filled += change->before.placed.column_at[change->after.placed.site_of[change->moved[i]]] ==
                  RT_NO_COLUMN;
    return weight.deviations >= LEAST_DEVIATIONS + VACANCY_DEVIATIONS * sqrt(filled);
}

bool rt_is_supported(const rt_change *change, rt_change_weight weight, double least_support) {
    return weight.support >= least_support && rt_stands_out(change, weight) &&
           weight.fit >= 1 - FIT_MARGIN - FIT_SPREAD / sqrt(weight.moved);
}

void rt_end_change(rt_change *change, bool is_kept) {
    rt_assignment *to = is_kept ? &change->before.placed : &change->after.placed;
    const rt_assignment *from = is_kept ? &change->after.placed : &change->before.placed;
    for (; change->count > 0; change->count--) {
        int32_t column = change->moved[change->count - 1];
        rt_move_column(to, column, from->site_of[column]);
        change->is_listed[column] = false;
    }
}
