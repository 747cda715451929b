#include "check/places/repair.h"

#include "check/places/block_repair.h"
#include "check/places/tuning.h"
#include "layout/search/result.h"
#include "numeric/disjoint_sets.h"

#include <string.h>

typedef struct repairer {
    const rt_fresh_fit *fresh;
    const int32_t
        *base; /* the map with its blocks repaired, which then has the benefit of the doubt */
    int32_t columns;
    rt_change change; /* whose map is the one repaired so far */
    rt_ranked *order;
    int32_t *target;
} repairer;

/* Where even the best layout matches the ties loosely, some wrong one always gains a little. */
static double slack(const repairer *self, rt_change_weight weight) {
    double shortfall = fmax(TIGHT_MATCH - self->fresh->found.fit, 0);
    return weight.moved > 2 ? fmin(SLACK * shortfall, MOST_SLACK) : 0;
}

static bool closes_seams(const repairer *self) {
    const rt_change *change = &self->change;
    int32_t before = 0, after = 0;
    for (int32_t i = 0; i < change->count; i++) {
        before += rt_is_on_seam(self->fresh, &change->before, change->moved[i]);
        after += rt_is_on_seam(self->fresh, &change->after, change->moved[i]);
    }
    return before >= LONG_SEAM && after < SEAM_COLUMNS;
}

/* A map with a long seam is wrong for certain, so it has lost the benefit of the doubt. */
static bool is_supported(const repairer *self, rt_change_weight weight) {
    if (weight.moved <= 2 && weight.support > MOST_SUPPORT &&
        weight.deviations < UNAIDED_DEVIATIONS)
        return false;
    return rt_is_supported(&self->change, weight, LEAST_SUPPORT + slack(self, weight)) ||
           (rt_is_supported(&self->change, weight, RIVAL_SUPPORT) && closes_seams(self));
}

/* Whether the columns that the change moves are likely to be right in the fresh fit. */
static bool is_fit_sure(const repairer *self) {
    const rt_change *change = &self->change;
    double sum = 0;
    for (int32_t i = 0; i < change->count; i++)
        sum += self->fresh->found.confidence[change->moved[i]];
    return sum >= LIKELY * change->count;
}

static const rt_assignment *current(const repairer *self) {
    return &self->change.before.placed;
}

/* Tries the sites around the column's strongest partners. The cost is minus the gain. */
static void find_best_move(const repairer *self, int32_t column) {
    const rt_partners *partners = &self->fresh->graph.partners;
    const rt_sites *sites = self->fresh->judge.sites;
    rt_ranked *move = &self->order[column];
    *move = (rt_ranked){0, column};
    for (int rank = 0; rank < RT_MIN(PARTNERS_TRIED, partners->length); rank++) {
        int32_t around = current(self)->site_of[rt_partners_of(partners, column)[rank].index];
        for (int i = -1; i < RT_MIN(SITES_TRIED, sites->near_count); i++) {
            int32_t site = i < 0 ? around : rt_near_sites(sites, around)[i].index;
            double cost = site == current(self)->site_of[column]
                              ? 0
                              : -rt_move_gain(&self->change.before, column, site);
            self->target[column] = cost < move->cost ? site : self->target[column];
            move->cost = fmin(move->cost, cost);
        }
    }
}

/* A move of one or two columns has little behind it, so their plain likeness to their neighbours
 * must rise too. */
static bool brings_closer(const repairer *self, rt_change_weight weight) {
    const rt_change *change = &self->change;
    double before = 0, after = 0;
    for (int32_t i = 0; i < change->count; i++) {
        before +=
            1 - rt_likeness_to_neighbours(self->fresh, &change->before.placed, change->moved[i]);
        after +=
            1 - rt_likeness_to_neighbours(self->fresh, &change->after.placed, change->moved[i]);
    }
    return change->count > 2 || weight.support >= PLAIN_SUPPORT || after < CLOSER * before;
}

/* Among thousands of possible swaps, one of a right map will gain a little. So the fresh fit must
 * make the same move, unless the gain is beyond any doubt. */
static bool is_borne_out(const repairer *self, rt_change_weight weight) {
    const rt_change *change = &self->change;
    const rt_search_result *found = &self->fresh->found;
    double confidence = 0;
    for (const int32_t *column = change->moved; column < change->moved + change->count; column++)
        if (found->site_of[*column] == change->after.placed.site_of[*column])
            confidence += found->confidence[*column] / change->count;
    return confidence > 0.5 || weight.deviations >= UNAIDED_DEVIATIONS;
}

/* The greatest gains come first, since a lesser one may only be their echo. */
static retino_status make_single_moves(retino_context *context, repairer *self,
                                       double least_support) {
    bool has_moved = true;
    for (int round = 0; has_moved && round < MOST_ROUNDS; round++) {
        RT_CHECK(rt_poll(context));
        for (int32_t column = 0; column < self->columns; column++)
            find_best_move(self, column);
        rt_rank(self->order, self->columns);
        has_moved = false;
        for (const rt_ranked *move = self->order;
             move < self->order + self->columns && move->cost < 0; move++) {
            rt_propose_move(&self->change, move->index, self->target[move->index]);
            rt_change_weight weight = rt_weigh_change(&self->change);
            bool is_kept = is_supported(self, weight) && weight.support >= least_support &&
                           is_borne_out(self, weight) && brings_closer(self, weight);
            rt_end_change(&self->change, is_kept);
            has_moved |= is_kept;
        }
    }
    return RETINO_OK;
}

/* Joins each column that is not on its `wanted` site with the one that is there, which makes
 * cycles, and with `joins_neighbours` also the cycles that touch. Lists the columns set by set. */
static int32_t list_cycles(const repairer *self, const int32_t *wanted, bool joins_neighbours,
                           rt_disjoint_sets *sets, rt_keyed *list) {
    const rt_assignment *now = current(self);
    const rt_sites *sites = self->fresh->judge.sites;
    int32_t count = 0;
    rt_separate_sets(sets);
    for (int32_t column = 0; column < self->columns; column++) {
        if (now->site_of[column] == wanted[column])
            continue;
        list[count++].index = column;
        for (int i = -1; i < (joins_neighbours ? RT_MIN(SITES_TRIED, sites->near_count) : 0); i++) {
            int32_t other = now->column_at[i < 0 ? wanted[column]
                                                 : rt_near_sites(sites, wanted[column])[i].index];
            if (other != RT_NO_COLUMN && now->site_of[other] != wanted[other])
                rt_join_sets(sets, column, other, false, INT32_MAX);
        }
    }
    for (int32_t i = 0; i < count; i++)
        list[i].key = (uint64_t)rt_set_of(sets, (int32_t)list[i].index);
    rt_sort_keyed(list, count);
    return count;
}

typedef enum following {
    WHOLE_REGIONS, /* to the fresh fit, where that is supported */
    SINGLE_CYCLES,
    BACK_TO_MAP /* where leaving it was not */
} following;

/* `rivals`, which may be NULL, is told of the changes that were turned down despite some support.
 */
static retino_status follow(retino_context *context, repairer *self, const int32_t *wanted,
                            following how, rt_map_repair *rivals) {
    retino_status status;
    rt_arena arena = {0};
    rt_disjoint_sets sets;
    rt_keyed *list = RT_NEW(context, &arena, rt_keyed, self->columns);
    RT_TRY(rt_new_disjoint_sets(context, &arena, self->columns, &sets));
    int32_t count = list_cycles(self, wanted, how == WHOLE_REGIONS, &sets, list);
    for (int32_t i = 0; i < count; i++) {
        rt_propose_move(&self->change, (int32_t)list[i].index, wanted[list[i].index]);
        if (i + 1 < count && list[i + 1].key == list[i].key)
            continue;
        rt_change_weight weight = rt_weigh_change(&self->change);
        bool is_kept = how == BACK_TO_MAP ? weight.support > -KEPT_SUPPORT
                                          : is_supported(self, weight) && is_fit_sure(self) &&
                                                brings_closer(self, weight);
        if (rivals && !is_kept && weight.support >= RIVAL_SUPPORT + slack(self, weight) &&
            rt_stands_out(&self->change, weight) && weight.fit >= RIVAL_FIT &&
            self->change.count >= DOUBTFUL_COLUMNS) {
            rivals->rival_columns += self->change.count;
            for (int32_t moved = 0; moved < self->change.count; moved++)
                rivals->has_rival[self->change.moved[moved]] = true;
        }
        rt_end_change(&self->change, is_kept);
    }
cleanup:
    rt_arena_free(&arena);
    return status;
}

/* A cycle can also carry columns along for no reason, as within a tetrode. */
static void take_back_moves(repairer *self) {
    for (int32_t column = 0; column < self->columns; column++) {
        rt_propose_move(&self->change, column, self->base[column]);
        rt_end_change(&self->change, rt_weigh_change(&self->change).support > -KEPT_SUPPORT);
    }
}

retino_status rt_repair_map(retino_context *context, const rt_check *check,
                            const rt_fresh_fit *fresh, const int32_t *given,
                            rt_map_repair *repair) {
    rt_arena *arena = check->arena;
    int32_t columns = fresh->judge.ties.vertices;
    int32_t *base = RT_NEW(context, arena, int32_t, columns);
    size_t bytes = sizeof *base * (size_t)columns;
    repairer self = {fresh, base, columns, .order = RT_NEW(context, arena, rt_ranked, columns),
                     .target = RT_NEW(context, arena, int32_t, columns)};
    const int32_t *fitted = fresh->found.site_of;
    *repair = (rt_map_repair){.has_rival = RT_NEW(context, arena, bool, columns)};
    RT_CHECK(rt_new_change(context, arena, &fresh->judge, fresh->found.fit, given, &self.change));
    RT_CHECK(rt_new_site_assignment(context, arena, &fresh->judge, given, &repair->given));
    RT_CHECK(rt_repair_blocks(context, check, fresh, &self.change));
    memcpy(base, current(&self)->site_of, bytes);
    /* Blatant swaps come next, or their gain would carry whatever else the fit changed nearby. */
    RT_CHECK(make_single_moves(context, &self, BLATANT_SUPPORT));
    RT_CHECK(follow(context, &self, fitted, WHOLE_REGIONS, NULL));
    RT_CHECK(follow(context, &self, fitted, SINGLE_CYCLES, NULL));
    RT_CHECK(follow(context, &self, base, BACK_TO_MAP, NULL));
    take_back_moves(&self);
    RT_CHECK(make_single_moves(context, &self, 0));
    RT_CHECK(follow(context, &self, fitted, WHOLE_REGIONS, repair));
    repair->repaired = self.change.before;
    repair->is_patterned = memcmp(base, current(&self)->site_of, bytes) == 0;
    return RETINO_OK;
}
