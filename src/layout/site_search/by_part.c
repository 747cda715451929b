#include "layout/site_search/by_part.h"

#include "layout/columns/usable.h"
#include "layout/geometry/symmetries.h"
#include "layout/site_search/tournament.h"

#include <string.h>

#define NO_PART (-1)

typedef struct division {
    const rt_site_problem *problem;
    const rt_pieces *parts, *groups;
    int32_t columns;
    int32_t *part_of_group, *part_of, *known_site;
    int32_t *filled;   /* per part, like the next two */
    bool *is_anchored; /* anchors say which group it has */
    double *pull;      /* scratch; all 0 between uses */
    bool *is_guess;    /* per column: it is not in the part of its group */
} division;

/* The part that an anchor or a map puts a column in. */
static int32_t claimed_part(const division *self, int32_t claim, int32_t *group) {
    const rt_site_problem *problem = self->problem;
    bool is_map = problem->is_start_a_map;
    *group = self->groups->piece_of[is_map ? claim : problem->known_column[claim]];
    return self->parts->piece_of[(is_map ? problem->start : problem->known_site)[claim]];
}

/* Each group goes where most of its claims are, and the rest by size. */
static retino_status match_groups(retino_context *context, rt_arena *arena, division *self) {
    int32_t count = self->problem->is_start_a_map ? self->columns : self->problem->known_count;
    rt_ranked *claims = RT_NEW(context, arena, rt_ranked, count + 1);
    RT_CHECK(arena->status);
    for (int32_t i = 0, group, other; i < count; i++) {
        int32_t part = claimed_part(self, i, &group);
        claims[i].index = i;
        for (int32_t j = 0; j < count; j++)
            claims[i].cost -= claimed_part(self, j, &other) == part && other == group;
    }
    rt_rank(claims, count);
    memset(self->part_of_group, NO_PART, sizeof(int32_t) * (size_t)self->groups->count);
    for (int32_t i = 0, group; i < count; i++) {
        int32_t part = claimed_part(self, claims[i].index, &group);
        if (group < self->parts->count && self->part_of_group[group] == NO_PART &&
            !self->is_anchored[part]) {
            self->part_of_group[group] = part;
            self->is_anchored[part] = true;
        }
    }
    for (int32_t group = 0, part = 0; group < RT_MIN(self->groups->count, self->parts->count);
         group++) {
        if (self->part_of_group[group] != NO_PART)
            continue;
        while (self->is_anchored[part])
            part++;
        self->part_of_group[group] = part++;
    }
    return RETINO_OK;
}

static void put_in_part(division *self, int32_t column, int32_t part) {
    self->part_of[column] = part;
    self->filled[part]++;
    self->is_guess[column] = part != self->part_of_group[self->groups->piece_of[column]];
}

static bool is_known_site(const division *self, int32_t site) {
    for (int32_t i = 0; i < self->problem->known_count; i++)
        if (self->known_site[i] == site)
            return true;
    return false;
}

/* An anchor's place may have a site in several parts, and then its group chooses. */
static void place_anchors(division *self, rt_site_doubts *doubts) {
    const rt_site_problem *problem = self->problem;
    const rt_sites *sites = problem->judge->sites;
    for (int32_t i = 0; i < problem->known_count; i++)
        self->known_site[i] = problem->known_site[i];
    for (int32_t i = 0; i < problem->known_count; i++) {
        int32_t column = problem->known_column[i], *site = &self->known_site[i];
        int32_t part = self->part_of_group[self->groups->piece_of[column]];
        for (int32_t other = 0; sites->layers > 1 && other < sites->count; other++)
            if (self->parts->piece_of[*site] != part && self->parts->piece_of[other] == part &&
                rt_share_place(sites, *site, other) && !is_known_site(self, other))
                *site = other;
        put_in_part(self, column, self->parts->piece_of[*site]);
        doubts->strays += self->is_guess[column] && part != NO_PART;
    }
}

/* Of the parts that have room, the one to which the column's ties pull most. */
static rt_ranked choose_part(const division *self, int32_t column) {
    const rt_graph *ties = &self->problem->judge->ties;
    RT_EACH_LINK (tie, ties, column) {
        int32_t part = self->part_of_group[self->groups->piece_of[tie->to]];
        if (part != NO_PART)
            self->pull[part] += tie->weight * tie->weight;
    }
    rt_ranked best = {INFINITY, NO_PART};
    for (int32_t part = 0; part < self->parts->count; part++) {
        if (self->filled[part] < self->parts->size[part] && -self->pull[part] < best.cost)
            best = (rt_ranked){-self->pull[part], part};
        self->pull[part] = 0;
    }
    return best;
}

/* The columns that are pulled hardest choose first. */
static retino_status divide_columns(retino_context *context, rt_arena *arena, division *self,
                                    rt_site_doubts *doubts) {
    rt_ranked *order = RT_NEW(context, arena, rt_ranked, self->columns);
    RT_CHECK(arena->status);
    memset(self->part_of, NO_PART, sizeof(int32_t) * (size_t)self->columns);
    for (int32_t column = 0; column < self->columns; column++)
        order[column] = (rt_ranked){choose_part(self, column).cost, column};
    rt_rank(order, self->columns);
    place_anchors(self, doubts);
    for (int32_t i = 0; i < self->columns; i++)
        if (self->part_of[order[i].index] == NO_PART)
            put_in_part(self, order[i].index, choose_part(self, order[i].index).index);
    return RETINO_OK;
}

/* How many groups could as well be in this part. Layers may trade groups, as no place changes. */
static int32_t count_rivals(const division *self, int32_t part) {
    if (self->is_anchored[part] || self->problem->judge->array.are_layers)
        return 1;
    int32_t rivals = 0;
    for (int32_t other = 0; other < self->parts->count; other++)
        rivals += !self->is_anchored[other] && self->filled[other] <= self->parts->size[part] &&
                  self->filled[part] <= self->parts->size[other];
    return rivals;
}

typedef struct one_part {
    rt_sites sites;
    rt_partner_graph usable;
    rt_judge judge;
    rt_site_problem problem;
    int32_t *site, *column; /* what the whole calls each */
} one_part;

static retino_status pose_part(retino_context *context, rt_arena *arena, const division *self,
                               int32_t part, one_part *own) {
    const rt_site_problem *whole = self->problem;
    const rt_sites *sites = whole->judge->sites;
    const rt_correlations *columns = &whole->judge->usable->columns;
    int32_t *start = RT_NEW(context, arena, int32_t, self->filled[part]);
    bool *is_kept = RT_NEW(context, arena, bool, columns->moments->columns);
    int32_t *site_index = RT_NEW(context, arena, int32_t, sites->count);
    int32_t *column_index = RT_NEW(context, arena, int32_t, self->columns);
    int32_t *known_column = RT_NEW(context, arena, int32_t, self->filled[part]);
    int32_t *known_site = RT_NEW(context, arena, int32_t, self->filled[part]);
    own->site = RT_NEW(context, arena, int32_t, self->parts->size[part]);
    own->column = RT_NEW(context, arena, int32_t, self->filled[part]);
    RT_CHECK(arena->status);
    for (int32_t site = 0, count = 0; site < sites->count; site++)
        if (self->parts->piece_of[site] == part)
            own->site[site_index[site] = count++] = site;
    for (int32_t column = 0, count = 0; column < self->columns; column++) {
        is_kept[columns->column[column]] = self->part_of[column] == part;
        if (self->part_of[column] == part)
            own->column[column_index[column] = count++] = column;
    }
    for (int32_t i = 0; whole->start && i < self->filled[part]; i++) {
        int32_t site = whole->start[own->column[i]];
        start[i] = site != RT_NO_SITE && self->parts->piece_of[site] == part ? site_index[site]
                                                                             : RT_NO_SITE;
    }
    own->problem = (rt_site_problem){
        &own->judge, whole->evidence,      whole->seed, whole->effort,
        0,           known_column,         known_site,  whole->is_start_a_map ? start : NULL,
        0,           whole->is_start_a_map};
    for (int32_t i = 0; i < whole->known_count; i++) {
        if (self->part_of[whole->known_column[i]] != part)
            continue;
        known_column[own->problem.known_count] = column_index[whole->known_column[i]];
        known_site[own->problem.known_count++] = site_index[self->known_site[i]];
    }
    RT_CHECK(
        rt_select_sites(context, arena, sites, own->site, self->parts->size[part], &own->sites));
    /* Partners in other parts have pushed out some of the part's own, so all are found anew. */
    rt_correlations kept;
    RT_CHECK(rt_narrow_correlations(context, arena, columns, is_kept, &kept));
    RT_CHECK(rt_build_partner_graph(context, arena, &kept, whole->judge->usable->partners.length,
                                    &own->usable));
    if (whole->ignores_opposites)
        RT_CHECK(rt_demote_opposites(context, arena, &own->usable));
    return rt_new_judge(context, arena, &own->usable, &own->sites, &own->judge);
}

static retino_status lay_out_part(retino_context *context, const division *self, int32_t part,
                                  rt_search_result *result, rt_site_doubts *doubts) {
    retino_status status;
    rt_arena arena = {0};
    one_part own;
    rt_search_result found;
    RT_TRY(pose_part(context, &arena, self, part, &own));
    RT_TRY(rt_hold_tournament(context, &arena, &own.problem, &found, doubts));
    int ways;
    RT_TRY(rt_count_symmetries(context, &own.sites, own.problem.known_site, own.problem.known_count,
                               &ways));
    ways = own.problem.is_start_a_map ? 1 : ways * count_rivals(self, part);
    for (int32_t i = 0; i < self->filled[part]; i++) {
        int32_t column = own.column[i];
        result->site_of[column] = own.site[found.site_of[i]];
        result->confidence[column] = self->is_guess[column] ? 0 : found.confidence[i] / ways;
    }
    result->agreement += found.agreement * self->filled[part] / self->columns;
    result->parts++;
    result->open_parts += ways > 1;
cleanup:
    rt_arena_free(&arena);
    return status;
}

retino_status rt_search_by_part(retino_context *context, rt_arena *arena,
                                const rt_site_problem *problem, rt_search_result *result,
                                rt_site_doubts *doubts) {
    const rt_array_parts *array = &problem->judge->array;
    int32_t columns = problem->judge->ties.vertices, parts = array->parts.count;
    division self = {problem,
                     &array->parts,
                     &array->groups,
                     columns,
                     .part_of_group = RT_NEW(context, arena, int32_t, array->groups.count),
                     .part_of = RT_NEW(context, arena, int32_t, columns),
                     .known_site = RT_NEW(context, arena, int32_t, problem->known_count + 1),
                     .filled = RT_NEW(context, arena, int32_t, parts),
                     .is_anchored = RT_NEW(context, arena, bool, parts),
                     .pull = RT_NEW(context, arena, double, parts),
                     .is_guess = RT_NEW(context, arena, bool, columns)};
    *result = (rt_search_result){.site_of = RT_NEW(context, arena, int32_t, columns),
                                 .confidence = RT_NEW(context, arena, double, columns)};
    RT_CHECK(arena->status);
    RT_CHECK(match_groups(context, arena, &self));
    RT_CHECK(divide_columns(context, arena, &self, doubts));
    for (int32_t part = 0; part < parts; part++)
        if (self.filled[part] > 0)
            RT_CHECK(lay_out_part(context, &self, part, result, doubts));
    for (int32_t i = 0; i < problem->known_count; i++)
        result->confidence[problem->known_column[i]] = 1;
    result->agreement = fmin(result->agreement, 1);
    return RETINO_OK;
}
