#include "layout/topology/mosaic.h"

#include "core/pool.h"
#include "core/shape.h"
#include "layout/geometry/geometry.h"
#include "layout/search/vote.h"
#include "layout/topology/fields.h"
#include "layout/topology/green.h"
#include "layout/topology/tuning.h"

#include <string.h>

typedef struct crossing {
    const rt_partner_graph *usable;
    const bool *is_laid; /* of each column: it is of the half that was laid out */
    rt_partners before, after;
    int round;
} crossing;

static void offer(const crossing *job, int32_t column, int32_t other) {
    rt_ranked *list = rt_partners_of(&job->after, column);
    if (other == INT32_MAX || job->is_laid[other] == job->is_laid[column])
        return;
    for (int i = 0; i < job->after.length; i++)
        if (list[i].index == other)
            return;
    double likeness = rt_likeness(job->usable, column, other);
    rt_shortlist_offer(list, job->after.length, (rt_ranked){-likeness, other});
}

static void offer_list(const crossing *job, int32_t column, const rt_partners *lists, int32_t of) {
    for (int i = 0; i < RT_MIN(lists->length, job->after.length); i++)
        offer(job, column, rt_partners_of(lists, of)[i].index);
}

/* Where the kinds differ much, a column has no partner of the other. So it starts from any, and
 * then learns from its own partners and from theirs. */
static void improve_list(void *argument, int64_t index, int worker) {
    (void)worker;
    const crossing *job = argument;
    const rt_partners *partners = &job->usable->partners;
    int32_t column = (int32_t)index, count = job->usable->columns.count;
    rt_ranked *list = rt_partners_of(&job->after, column);
    rt_shortlist_clear(list, job->after.length);
    if (job->round == 0) {
        for (int i = 0; i < partners->length; i++)
            offer(job, column, rt_partners_of(partners, column)[i].index);
        for (int32_t i = 0; list[job->after.length - 1].index == INT32_MAX; i++)
            offer(job, column, rt_drawn_column(&job->usable->columns, (column + i) % count));
        return;
    }
    memcpy(list, rt_partners_of(&job->before, column), sizeof *list * (size_t)job->after.length);
    for (int i = 0; i < CLOSEST; i++) {
        offer_list(job, column, &job->before, rt_partners_of(partners, column)[i].index);
        offer_list(job, column, partners, rt_partners_of(&job->before, column)[i].index);
    }
}

/* Gives each column its partners in the other half. */
static retino_status find_cross_partners(retino_context *context, rt_arena *arena, crossing *job) {
    int32_t columns = job->usable->columns.count;
    job->before.length = job->after.length = CROSS_PARTNERS;
    job->before.lists = RT_NEW_2D(context, arena, rt_ranked, columns, CROSS_PARTNERS);
    job->after.lists = RT_NEW_2D(context, arena, rt_ranked, columns, CROSS_PARTNERS);
    RT_CHECK(arena->status);
    for (bool has_changed = true; has_changed && job->round < CROSS_ROUNDS; job->round++) {
        RT_CHECK(rt_parallel(context, columns, improve_list, job));
        rt_partners latest = job->after;
        has_changed = job->round == 0;
        for (int32_t column = 0; column < columns; column++)
            has_changed |= rt_partners_of(&latest, column)[CLOSEST].index !=
                           rt_partners_of(&job->before, column)[CLOSEST].index;
        job->after = job->before;
        job->before = latest;
    }
    return RETINO_OK;
}

typedef struct mosaic {
    const rt_search_problem *problem;
    rt_arena arena;
    bool *is_laid;
    bool is_bayer; /* so a gap's corners hold another colour, and tell nothing */
    rt_search_result *result;
    rt_geometry frame;
    int32_t *column_at;
} mosaic;

/* The cells of one colour form a lattice that stands on a corner. Gives that as a region, and for
 * each of its sites the cell of the frame. The colour is that of the first cell, or else the other.
 */
static retino_status tilt_frame(retino_context *context, mosaic *self, int32_t colour,
                                rt_lattice_region *region, int32_t **cell_of) {
    const int64_t *extent = self->problem->region.shape.extent;
    int64_t side = (extent[0] + extent[1]) / 2 + 1;
    bool *is_open = RT_NEW_2D(context, &self->arena, bool, side, side);
    *cell_of = RT_NEW_2D(context, &self->arena, int32_t, side, side);
    RT_CHECK(self->arena.status);
    for (int64_t row = 0; row < extent[0]; row++)
        for (int64_t col = (row + colour) % 2; col < extent[1]; col += 2) {
            int64_t site = (row + col) / 2 * side + (row - col + extent[1]) / 2;
            is_open[site] = true;
            (*cell_of)[site] = (int32_t)(row * extent[1] + col);
        }
    *region = (rt_lattice_region){rt_shape_2d(side, side), &rt_square_lattice, is_open};
    return RETINO_OK;
}

/* The layout becomes the result if it is the best so far. */
static retino_status lay_out_half(retino_context *context, mosaic *self) {
    const rt_partner_graph *usable = self->problem->usable;
    rt_search_result found, *result = self->result;
    rt_search_problem problem = *self->problem;
    rt_partner_graph own;
    int32_t *cell_of;
    bool *is_kept = RT_NEW(context, &self->arena, bool, usable->columns.moments->columns);
    RT_CHECK(self->arena.status);
    for (int32_t column = 0; column < usable->columns.count; column++)
        is_kept[usable->columns.column[column]] = self->is_laid[column];
    RT_CHECK(rt_narrow_partner_graph(context, &self->arena, *usable, is_kept, &own));
    int64_t cells = rt_shape_size(&problem.region.shape);
    int32_t count = own.columns.count, colour = count <= cells / 2;
    if (count > (cells + 1) / 2 || count < (1 - LARGEST_FIELD) * (double)cells ||
        RT_MIN(count, usable->columns.count - count) < CROSS_PARTNERS)
        return RETINO_OK;
    RT_CHECK(tilt_frame(context, self, colour, &problem.region, &cell_of));
    problem.usable = &own;
    problem.cells = count;
    problem.effort = RETINO_EFFORT_QUICK;
    RT_CHECK(rt_search(context, &self->arena, &problem, &found));
    /* A field of lines can be bent into the tilted frame, but does not grow into it. */
    if (!found.is_grid || found.agreement < TRUSTED || found.outside >= (1 - TRUSTED) * count ||
        found.fit <= result->fit)
        return RETINO_OK;
    result->region = self->problem->region;
    result->agreement = found.agreement;
    result->fit = found.fit;
    result->is_grid = true;
    for (int32_t column = 0, i = 0; column < usable->columns.count; column++) {
        result->confidence[column] = self->is_laid[column] ? found.confidence[i] : 0;
        result->site_of[column] = self->is_laid[column] ? cell_of[found.site_of[i++]] : RT_NO_SITE;
    }
    return RETINO_OK;
}

static int32_t column_beside(const mosaic *self, int32_t site, int side) {
    int32_t next = rt_neighbour(&self->frame, site, side);
    return next == RT_NO_SITE ? RT_NO_COLUMN : self->column_at[next];
}

/* A column's correlation with the sum of those beside a site, plus its mean one with those that the
 * last round put at the corners. */
static double suit(const mosaic *self, int32_t column, int32_t site) {
    const rt_partner_graph *usable = self->problem->usable;
    double sum = 0, variance = 1e-9, corners = 0, count = 1e-9;
    for (int step = 0; step < (self->is_bayer ? self->frame.sides : self->frame.ring); step++) {
        int32_t near = column_beside(self, site, step);
        if (near == RT_NO_COLUMN || near == column)
            continue;
        if (step >= self->frame.sides) {
            corners += rt_likeness(usable, column, near);
            count++;
            continue;
        }
        sum += rt_likeness(usable, column, near);
        for (int side = 0; side < self->frame.sides; side++)
            if (column_beside(self, site, side) != RT_NO_COLUMN)
                variance += rt_likeness(usable, near, column_beside(self, site, side));
    }
    return sum / sqrt(variance) + corners / count;
}

typedef struct wishes {
    int64_t per_column;
    int32_t *site;
    rt_ranked *order;
    bool *is_doubted; /* per column: it was refused its first choice, or has just moved */
} wishes;

/* Each column wishes for the sites beside its closest partners in the laid half, and the best
 * wishes are granted first. */
static void grant_wishes(mosaic *self, const rt_partners *across, const wishes *all) {
    int32_t columns = self->problem->usable->columns.count, count = 0;
    int32_t *site_of = self->result->site_of;
    for (int32_t i = 0; i < columns * all->per_column; i++) {
        int32_t column = (int32_t)(i / all->per_column), own = (int32_t)(i % all->per_column);
        if (self->is_laid[column])
            continue;
        int32_t partner = rt_partners_of(across, column)[own / self->frame.sides].index;
        all->site[i] = rt_neighbour(&self->frame, site_of[partner], own % self->frame.sides);
        if (all->site[i] != RT_NO_SITE)
            all->order[count++] = (rt_ranked){-suit(self, column, all->site[i]), i};
    }
    rt_rank(all->order, count);
    memset(all->is_doubted, 0, sizeof(bool) * (size_t)self->problem->usable->columns.count);
    for (int32_t column = 0; column < columns; column++)
        if (!self->is_laid[column] && site_of[column] != RT_NO_SITE)
            self->column_at[site_of[column]] = RT_NO_COLUMN;
    for (const rt_ranked *wish = all->order; wish < all->order + count; wish++) {
        int32_t column = (int32_t)(wish->index / all->per_column), site = all->site[wish->index];
        if (site_of[column] != RT_NO_SITE && self->column_at[site_of[column]] == column)
            continue;
        all->is_doubted[column] |= site != site_of[column] || self->column_at[site] != RT_NO_COLUMN;
        if (self->column_at[site] == RT_NO_COLUMN)
            self->column_at[site_of[column] = site] = column;
    }
    for (int32_t column = 0; column < columns; column++)
        if (site_of[column] != RT_NO_SITE && self->column_at[site_of[column]] != column)
            site_of[column] = RT_NO_SITE;
}

/* A column in a gap is as sure as the laid ones beside it, and none is sure beside a doubt. */
static void give_confidence(const mosaic *self, const bool *is_doubted) {
    rt_search_result *result = self->result;
    for (int pass = 0; pass < 2; pass++)
        for (int32_t column = 0; column < self->problem->usable->columns.count; column++) {
            if (self->is_laid[column] != (pass == 1))
                continue;
            double own = pass ? result->confidence[column] : is_doubted[column] ? ARBITRARY : 1;
            for (int step = 0; step < self->frame.ring; step++) {
                int32_t near = column_beside(self, result->site_of[column], step);
                if (near != RT_NO_COLUMN && is_doubted[near])
                    own = fmin(own, RT_NEARLY_SURE);
                else if (near != RT_NO_COLUMN && !pass && self->is_laid[near])
                    own = fmin(own, result->confidence[near]);
            }
            result->confidence[column] = own;
        }
}

static retino_status fill_gaps(retino_context *context, mosaic *self, const rt_partners *across) {
    int32_t columns = self->problem->usable->columns.count, *site_of = self->result->site_of;
    int64_t per_column = 2L * CLOSEST * self->frame.sides;
    wishes all = {per_column, RT_NEW_2D(context, &self->arena, int32_t, columns, per_column),
                  RT_NEW_2D(context, &self->arena, rt_ranked, columns, per_column),
                  RT_NEW(context, &self->arena, bool, columns)};
    RT_CHECK(self->arena.status);
    for (int round = 0; round < GAP_ROUNDS; round++) {
        RT_CHECK(rt_poll(context));
        grant_wishes(self, across, &all);
    }
    for (int32_t column = 0, site = 0; column < columns; column++) {
        if (site_of[column] != RT_NO_SITE)
            continue;
        while (self->column_at[site] != RT_NO_COLUMN)
            site++;
        self->column_at[site_of[column] = site] = column;
        all.is_doubted[column] = true;
    }
    give_confidence(self, all.is_doubted);
    return RETINO_OK;
}

retino_status rt_search_mosaic(retino_context *context, rt_arena *arena,
                               const rt_search_problem *problem, rt_search_result *result) {
    retino_status status;
    rt_pieces halves;
    int32_t columns = problem->usable->columns.count;
    *result = (rt_search_result){.site_of = RT_NEW(context, arena, int32_t, columns),
                                 .confidence = RT_NEW(context, arena, double, columns)};
    mosaic self = {problem, .result = result};
    self.is_laid = RT_NEW(context, &self.arena, bool, columns);
    RT_TRY(arena->status);
    RT_TRY(self.arena.status);
    RT_TRY(rt_find_halves(context, &self.arena, problem->usable, &halves));
    /* A half that has taken a few of the other's columns would not fit its cells. */
    int32_t half =
        halves.count == 2 && halves.size[0] > (rt_shape_size(&problem->region.shape) + 1) / 2;
    for (int32_t column = 0; column < columns; column++)
        self.is_laid[column] = halves.piece_of[column] == half;
    if (halves.count > 1 && rt_are_overlaid(problem->usable, &halves))
        RT_TRY(lay_out_half(context, &self));
    self.is_bayer = !result->is_grid;
    /* Of an odd number of pixels, the green may be the smaller or the larger half. */
    for (int way = 0; self.is_bayer && way < 2 + 2 * (columns % 2); way++) {
        RT_TRY(
            rt_find_green(context, problem->usable, columns / 2 + way / 2, way % 2, self.is_laid));
        RT_TRY(lay_out_half(context, &self));
    }
    if (!result->is_grid)
        goto cleanup;
    for (int32_t column = 0; column < columns; column++)
        self.is_laid[column] = result->site_of[column] != RT_NO_SITE;
    crossing job = {problem->usable, self.is_laid};
    RT_TRY(find_cross_partners(context, &self.arena, &job));
    RT_TRY(rt_new_geometry(context, &self.arena, &result->region, &self.frame));
    self.column_at = RT_NEW(context, &self.arena, int32_t, self.frame.sites);
    RT_TRY(self.arena.status);
    for (int32_t site = 0; site < self.frame.sites; site++)
        self.column_at[site] = RT_NO_COLUMN;
    for (int32_t column = 0; column < columns; column++)
        if (self.is_laid[column])
            self.column_at[result->site_of[column]] = column;
    status = fill_gaps(context, &self, &job.before);
cleanup:
    rt_arena_free(&self.arena);
    return status;
}
