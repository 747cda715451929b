/* A few columns are compared with all, and the matches spread from them as in PatchMatch (Barnes et
 * al., 2009): the mates of a column's partners lie among the partners of its mates. */
#include "layout/columns/far_colours.h"

#include "core/pool.h"
#include "core/types.h"
#include "kernels/kernels.h"

enum {
    DETAIL_ROWS = 256, /* In so many, no two of a million columns correlate at SHARED by chance. */
    SURROUND = 8,      /* Detail is what the mean of so many partners leaves. */
    SEEDS = 64         /* So many columns are compared with all. */
};
#define SHARED 0.6 /* Mates' details correlate at least so much. */
#define FAR 0.2    /* Over this share of the seeds' mates must be no partners of theirs. */

typedef struct matching {
    const rt_partner_graph *usable;
    const rt_kernels *kernels;
    float *detail; /* columns x DETAIL_ROWS, each of length 1 */
    rt_partners mates;
} matching;

static retino_status find_detail(retino_context *context, rt_arena *arena, const matching *self) {
    const rt_correlations *columns = &self->usable->columns;
    const retino_moments *moments = columns->moments;
    const void **rows = rt_row_sample_rows(context, arena, &moments->sample);
    double *line = RT_NEW(context, arena, double, moments->columns);
    float *standard = RT_NEW(context, arena, float, columns->count);
    RT_CHECK(arena->status);
    for (int64_t row = 0; row < RT_MIN(moments->sample.count, DETAIL_ROWS); row++) {
        RT_CHECK(rt_poll(context));
        rt_to_doubles(moments->type, rows[row], moments->columns, line);
        for (int32_t a = 0; a < columns->count; a++)
            standard[a] = rt_standardise(columns, a, line);
        for (int64_t a = 0; a < columns->count; a++) {
            float sum = 0;
            for (int i = 0; i < SURROUND; i++)
                sum += standard[rt_partners_of(&self->usable->partners, a)[i].index];
            self->detail[a * DETAIL_ROWS + row] = standard[a] - sum / SURROUND;
        }
    }
    for (int64_t a = 0; a < columns->count; a++) {
        float *own = self->detail + a * DETAIL_ROWS;
        float scale =
            (float)(1 / sqrt(self->kernels->float_product(own, own, DETAIL_ROWS) + 1e-20));
        for (int row = 0; row < DETAIL_ROWS; row++)
            own[row] *= scale;
    }
    return RETINO_OK;
}

static bool lists(const rt_partners *partners, int32_t column, int32_t other) {
    for (int i = 0; i < partners->length; i++)
        if (rt_partners_of(partners, column)[i].index == other)
            return true;
    return false;
}

/* True if the other becomes one of the column's mates. */
static bool offer(const matching *self, int32_t column, int32_t other) {
    if (other == column || lists(&self->mates, column, other))
        return false;
    double likeness =
        self->kernels->float_product(self->detail + (int64_t)column * DETAIL_ROWS,
                                     self->detail + (int64_t)other * DETAIL_ROWS, DETAIL_ROWS);
    if (likeness < SHARED)
        return false;
    rt_shortlist_offer(rt_partners_of(&self->mates, column), self->mates.length,
                       (rt_ranked){-likeness, other});
    return lists(&self->mates, column, other);
}

static void match_seed(void *argument, int64_t seed, int worker) {
    (void)worker;
    const matching *self = argument;
    for (int32_t other = 0; other < self->usable->columns.count; other++)
        offer(self, rt_drawn_column(&self->usable->columns, (int32_t)seed), other);
}

static bool are_mates_far(const matching *self) {
    int far = 0;
    for (int32_t seed = 0; seed < SEEDS; seed++) {
        int32_t column = rt_drawn_column(&self->usable->columns, seed);
        for (int i = 0; i < self->mates.length; i++) {
            int32_t mate = rt_partners_of(&self->mates, column)[i].index;
            far += mate != INT32_MAX && !lists(&self->usable->partners, column, mate);
        }
    }
    return far > FAR * SEEDS * self->mates.length;
}

/* Offers a column the mates of another, and their partners. */
static bool learn_from(const matching *self, int32_t column, int32_t other) {
    bool has_gained = offer(self, column, other);
    for (int i = 0; i < self->mates.length; i++) {
        int32_t mate = rt_partners_of(&self->mates, other)[i].index;
        for (int j = -1; mate != INT32_MAX && j < SURROUND; j++)
            has_gained |=
                offer(self, column,
                      j < 0 ? mate : rt_partners_of(&self->usable->partners, mate)[j].index);
    }
    return has_gained;
}

static retino_status spread(retino_context *context, rt_arena *arena, const matching *self) {
    int64_t columns = self->usable->columns.count, tail = 0;
    int32_t *queue = RT_NEW(context, arena, int32_t, columns);
    bool *is_queued = RT_NEW(context, arena, bool, columns);
    RT_CHECK(arena->status);
    for (; tail < SEEDS; tail++)
        is_queued[queue[tail] = rt_drawn_column(&self->usable->columns, (int32_t)tail)] = true;
    for (int64_t head = 0; head < tail; head++) {
        int32_t column = queue[head % columns];
        is_queued[column] = false;
        RT_CHECK(rt_poll(context));
        for (int i = 0; i < SURROUND / 2 + self->mates.length; i++) {
            int32_t next = i < SURROUND / 2
                               ? rt_partners_of(&self->usable->partners, column)[i].index
                               : rt_partners_of(&self->mates, column)[i - SURROUND / 2].index;
            if (next != INT32_MAX && learn_from(self, next, column) && !is_queued[next])
                is_queued[queue[tail++ % columns] = next] = true;
        }
    }
    return RETINO_OK;
}

retino_status rt_join_far_colours(retino_context *context, const rt_partner_graph *usable,
                                  int channels, rt_disjoint_sets *sets) {
    int32_t columns = usable->columns.count, links = columns * (channels - 1);
    if (columns < SEEDS || usable->columns.moments->sample.count < DETAIL_ROWS / 2)
        return RETINO_OK;
    retino_status status;
    rt_arena arena = {0};
    matching self = {usable,
                     NULL,
                     RT_NEW_2D(context, &arena, float, columns, DETAIL_ROWS),
                     {channels - 1, RT_NEW(context, &arena, rt_ranked, links)}};
    rt_ranked *order = RT_NEW(context, &arena, rt_ranked, links);
    RT_TRY(rt_choose_kernels(context, &self.kernels));
    RT_TRY(find_detail(context, &arena, &self));
    rt_shortlist_clear(self.mates.lists, links);
    RT_TRY(rt_parallel_stage(context, "grouping channels", SEEDS, match_seed, &self));
    if (!are_mates_far(&self))
        goto cleanup;
    RT_TRY(spread(context, &arena, &self));
    for (int32_t i = 0; i < links; i++)
        order[i] = (rt_ranked){self.mates.lists[i].cost, i};
    rt_rank(order, links);
    for (const rt_ranked *link = order; link < order + links && link->cost < 0; link++)
        rt_join_sets(sets, link->index / (channels - 1), self.mates.lists[link->index].index, false,
                     channels);
cleanup:
    rt_arena_free(&arena);
    return status;
}
