#include "layout/lattice_search/sparse_columns.h"

#include "layout/geometry/geometry.h"

#include <string.h>

#define SPARSE 0.8     /* of the median column's values; gaps at random leave counts nearer */
#define SETTLED 0.995  /* an agreement that a second search could hardly better */
#define TRUSTED 0.95   /* holes hinder a search too, and two doubtful ones cannot be ranked */
#define LEAST_DENSE 4  /* fewer columns have no layout to speak of */
#define CONFIDENCE 0.5 /* of a column put in a hole, which no second run has confirmed */

/* Marks the dense columns, by their number in the table. */
static retino_status find_dense(retino_context *context, rt_arena *arena,
                                const rt_correlations *all, bool *is_dense, int32_t *count) {
    rt_ranked *counts = RT_NEW(context, arena, rt_ranked, all->count);
    RT_CHECK(arena->status);
    for (int32_t i = 0; i < all->count; i++)
        counts[i] = (rt_ranked){all->counts[i], i};
    rt_rank(counts, all->count);
    *count = 0;
    for (int32_t i = 0; i < all->count; i++)
        *count += is_dense[all->column[i]] = all->counts[i] >= SPARSE * counts[all->count / 2].cost;
    return RETINO_OK;
}

typedef struct filling {
    const rt_partner_graph *all;
    rt_geometry frame;
    int32_t *site_of, *column_at; /* -1 for none */
} filling;

static bool is_free(const filling *self, int32_t site) {
    const rt_lattice_region *region = &self->frame.region;
    return site != RT_NO_SITE && self->column_at[site] < 0 &&
           (!region->is_open || region->is_open[site]);
}

/* The mean of 1 - |correlation| with the columns beside the site, over the column's least. */
static double misfit(const filling *self, int32_t column, int32_t site) {
    double sum = 0, count = 0;
    for (int step = 0; step < self->frame.sides; step++) {
        int32_t next = rt_neighbour(&self->frame, site, step);
        if (next == RT_NO_SITE || self->column_at[next] < 0)
            continue;
        sum += 1 - fabs(rt_correlation(&self->all->columns, column, self->column_at[next]));
        count++;
    }
    return sum / count / fmax(1 + rt_partners_of(&self->all->partners, column)->cost, 1e-9);
}

/* Among the free sites beside the column's partners; the index is INT32_MAX if there is none. */
static rt_ranked best_hole(const filling *self, int32_t column) {
    const rt_ranked *partners = rt_partners_of(&self->all->partners, column);
    rt_ranked best = {INFINITY, INT32_MAX};
    for (int32_t i = 0; i < self->all->partners.length; i++) {
        int32_t beside = self->site_of[partners[i].index];
        for (int step = 0; beside >= 0 && step < self->frame.sides; step++) {
            int32_t site = rt_neighbour(&self->frame, beside, step);
            if (is_free(self, site))
                rt_shortlist_offer(&best, 1, (rt_ranked){misfit(self, column, site), site});
        }
    }
    return best;
}

/* Each round places the better half of the columns left, so a wide hole fills from its rim. */
static retino_status fill_holes(retino_context *context, rt_arena *arena, const filling *self,
                                double *confidence) {
    int32_t count = self->all->columns.count;
    rt_ranked *queue = RT_NEW(context, arena, rt_ranked, count);
    int32_t *wanted = RT_NEW(context, arena, int32_t, count);
    RT_CHECK(arena->status);
    for (int32_t waiting = 1; waiting > 0;) {
        RT_CHECK(rt_poll(context));
        waiting = 0;
        for (int32_t column = 0; column < count; column++) {
            if (self->site_of[column] >= 0)
                continue;
            rt_ranked hole = best_hole(self, column);
            wanted[column] = hole.index;
            if (hole.index != INT32_MAX)
                queue[waiting++] = (rt_ranked){hole.cost, column};
        }
        rt_rank(queue, waiting);
        for (int32_t i = 0; i < (waiting + 1) / 2; i++) {
            int32_t column = queue[i].index;
            if (!is_free(self, wanted[column]))
                continue;
            self->site_of[column] = wanted[column];
            self->column_at[wanted[column]] = column;
            confidence[column] = CONFIDENCE;
        }
    }
    for (int32_t column = 0, site = 0; column < count; column++) {
        while (self->site_of[column] < 0 && !is_free(self, site))
            site++;
        if (self->site_of[column] < 0)
            self->site_of[column] = site++;
    }
    return RETINO_OK;
}

/* Widens a result for the dense columns to all of them. */
static retino_status add_sparse(retino_context *context, rt_arena *arena,
                                const rt_partner_graph *all, const bool *is_dense,
                                rt_search_result *result) {
    int32_t count = all->columns.count;
    filling self = {all, .site_of = RT_NEW(context, arena, int32_t, count)};
    RT_CHECK(rt_new_geometry(context, arena, &result->region, &self.frame));
    self.column_at = RT_NEW(context, arena, int32_t, self.frame.sites);
    double *confidence = RT_NEW(context, arena, double, count);
    RT_CHECK(arena->status);
    memset(self.column_at, -1, sizeof(int32_t) * (size_t)self.frame.sites);
    for (int32_t column = 0, dense = 0; column < count; column++) {
        self.site_of[column] = -1;
        if (!is_dense[all->columns.column[column]])
            continue;
        self.site_of[column] = result->site_of[dense];
        self.column_at[result->site_of[dense]] = column;
        confidence[column] = result->confidence[dense++];
    }
    result->site_of = self.site_of;
    result->confidence = confidence;
    return fill_holes(context, arena, &self, confidence);
}

retino_status rt_search_around_sparse(retino_context *context, rt_arena *arena,
                                      const rt_search_problem *problem, rt_search_result *result) {
    const rt_correlations *all = &problem->usable->columns;
    RT_CHECK(rt_search(context, arena, problem, result));
    if (!all->moments->has_gaps || result->agreement >= SETTLED)
        return RETINO_OK;
    int32_t count;
    bool *is_dense = RT_NEW(context, arena, bool, all->moments->columns);
    RT_CHECK(find_dense(context, arena, all, is_dense, &count));
    if (count == all->count || count < LEAST_DENSE)
        return RETINO_OK;
    rt_partner_graph dense;
    rt_search_problem narrow = *problem;
    rt_search_result found = {.region = result->region};
    narrow.usable = &dense;
    RT_CHECK(rt_narrow_partner_graph(context, arena, *problem->usable, is_dense, &dense));
    RT_CHECK(rt_search(context, arena, &narrow, &found));
    if (found.agreement < fmax(result->agreement, TRUSTED))
        return RETINO_OK;
    *result = found;
    return add_sparse(context, arena, problem->usable, is_dense, result);
}
