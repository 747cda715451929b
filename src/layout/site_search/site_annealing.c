/* A free sketch of the columns has the right order but no known turn. It is laid over the sites in
 * many turns; each is annealed by swaps and then softly, and the best few once more at length. */
#include "core/pool.h"
#include "layout/geometry/alignment.h"

#include "layout/columns/continuous_embedding.h"
#include "layout/site_search/graduated_assignment.h"
#include "layout/site_search/site_search.h"
#include "manifold/pca.h"
#include "numeric/halving.h"

#include <string.h>

enum {
    TURNS = 24,
    FINALISTS = 6,
    MOST_STARTS = 2 * TURNS + FINALISTS
};

#define PIN_STRENGTH 4
/* Beyond so many columns, a round gets fewer sweeps and steps. */
#define FULLY_SWEPT 200
#define FULLY_SOFTENED 1500
#define UNPROVEN 0.85 /* runs that agree have found the best score, which need not be the truth */

typedef struct round_plan {
    int sweeps, soft_steps;
    double heat;
} round_plan;

static const round_plan brief = {300, 30, 0.15}, at_length = {4000, 500, 0.33},
                        finishing = {0, 500, 0};

typedef struct annealing {
    retino_context *context;
    const rt_site_problem *problem;
    rt_arena arena;
    int32_t columns;
    rt_site_costs costs;
    const bool *is_pinned;
    int32_t pieces;
    int count;
    rt_site_assignment runs[MOST_STARTS];
    round_plan plan;
    rt_graduation **scratch; /* per worker */
    int32_t *start;
    double *turned;       /* columns x axes */
    rt_embedding outline; /* the sites along their principal axes: those of the first sketch */
    int first;            /* of the runs that a round works on */
} annealing;

/* Makes a run of `start`, with the anchors moved to their sites. */
static retino_status add_run(retino_context *context, annealing *self) {
    const rt_site_problem *problem = self->problem;
    rt_site_assignment *run = &self->runs[self->count];
    RT_CHECK(rt_new_site_assignment(context, &self->arena, &self->costs, self->start, run));
    run->is_pinned = self->is_pinned;
    run->standing.number = self->count;
    run->random = rt_random_stream(problem->seed, (uint64_t)self->count++);
    for (int32_t i = 0; self->is_pinned && i < problem->known_count; i++)
        rt_move_column(&run->placed, problem->known_column[i], problem->known_site[i]);
    return RETINO_OK;
}

/* Turns in a plane are evenly spaced, with and without a mirror. Those in a volume go about one
 * axis after another, at random. */
static void turn_points(double *points, int32_t count, int dims, int turn, int turns,
                        rt_random *random) {
    for (int plane = 0; turn > 1 && plane < (dims == 3 ? 3 : dims - 1); plane++) {
        double angle =
            dims == 3 ? rt_random_between(random, 0, 2 * M_PI) : 4 * M_PI * (turn >> 1) / turns;
        for (double *point = points; point < points + (int64_t)count * dims; point += dims) {
            double u = point[plane], v = point[(plane + 1) % dims];
            point[plane] = cos(angle) * u - sin(angle) * v;
            point[(plane + 1) % dims] = sin(angle) * u + cos(angle) * v;
        }
    }
    for (int64_t i = 0; turn % 2 && i < count; i++)
        points[i * dims] = -points[i * dims];
}

static retino_status start_in_turns(retino_context *context, annealing *self, const double *points,
                                    const rt_embedding *outline, int turns) {
    int dims = outline->dims;
    rt_random random = rt_random_stream(self->problem->seed, MOST_STARTS);
    for (int turn = 0; turn < (dims == 1 ? 2 : turns); turn++) {
        memcpy(self->turned, points, sizeof(double) * (size_t)self->columns * (size_t)dims);
        turn_points(self->turned, self->columns, dims, turn, turns, &random);
        RT_CHECK(rt_poll(context));
        RT_CHECK(rt_match_by_halves(context, self->turned, self->columns, outline->points,
                                    outline->count, dims, self->start));
        RT_CHECK(add_run(context, self));
    }
    return RETINO_OK;
}

/* Both the sketch and the sites are taken along their `dims` principal axes. */
static retino_status start_from_sketch(retino_context *context, annealing *self, int dims,
                                       rt_embedding *outline) {
    const rt_sites *sites = self->problem->sites;
    double *centred = RT_NEW_2D(context, &self->arena, double, sites->count, sites->axes);
    RT_CHECK(self->arena.status);
    memcpy(centred, sites->points, sizeof(double) * (size_t)sites->count * (size_t)sites->axes);
    rt_embedding sketch;
    RT_CHECK(rt_principal_components(context, &self->arena, centred, sites->count, sites->axes,
                                     dims, outline));
    RT_CHECK(rt_embed_continuously(context, &self->arena, self->problem->usable,
                                   &self->costs.affinity, dims, &sketch, &self->pieces));
    return start_in_turns(context, self, sketch.points, outline, TURNS);
}

static retino_status add_starts(retino_context *context, annealing *self,
                                const rt_search_result *result) {
    const rt_site_problem *problem = self->problem;
    const rt_sites *sites = problem->sites;
    if (problem->is_map_under_test) {
        memcpy(self->start, problem->known_site, sizeof(int32_t) * (size_t)self->columns);
        RT_CHECK(add_run(context, self));
    }
    if (sites->is_lattice) {
        for (int32_t column = 0; column < self->columns; column++)
            self->start[column] = sites->site_in[result->site_of[column]];
        RT_CHECK(add_run(context, self));
    }
    /* Sites in space may cover a surface, as a cap does, or fill a volume. */
    RT_CHECK(start_from_sketch(context, self, RT_MIN(sites->axes, 2), &self->outline));
    rt_note_pieces(context, self->pieces);
    return sites->axes == 3 ? start_from_sketch(context, self, 3, &(rt_embedding){0}) : RETINO_OK;
}

/* So that a layout turned away from its few anchors pays for it. */
static void strengthen_pins(const rt_site_costs *costs, const bool *is_pinned) {
    const rt_graph *ties = &costs->ties;
    for (int32_t column = 0; column < ties->vertices; column++)
        for (rt_link *tie = ties->links + ties->start[column];
             tie < ties->links + ties->start[column + 1]; tie++)
            tie->weight *= is_pinned[column] || is_pinned[tie->to] ? PIN_STRENGTH : 1;
}

static void anneal(void *argument, int64_t index, int worker) {
    annealing *self = argument;
    rt_anneal_swaps(self->context, worker, &self->runs[self->first + index], self->plan.sweeps,
                    self->plan.heat);
    rt_graduate_assignment(self->context, worker, self->scratch[worker],
                           &self->runs[self->first + index], self->plan.soft_steps);
}

/* Leaves the best first. */
static retino_status run_round(retino_context *context, annealing *self, round_plan plan) {
    static const double factors[] = {
        [RETINO_EFFORT_AUTO] = 1, [RETINO_EFFORT_QUICK] = 0.25, [RETINO_EFFORT_THOROUGH] = 8};
    double factor = factors[self->problem->effort], columns = self->columns;
    plan.sweeps = (int)ceil(plan.sweeps * factor * fmin(FULLY_SWEPT / columns, 1));
    plan.soft_steps =
        (int)ceil(plan.soft_steps * factor * fmax(fmin(FULLY_SOFTENED / columns, 1), 0.1));
    self->plan = plan;
    RT_CHECK(
        rt_parallel_stage(context, "assigning sites", self->count - self->first, anneal, self));
    rt_rank_runs(self->runs + self->first, self->count - self->first, sizeof *self->runs);
    return RETINO_OK;
}

/* On round sites a layout can be right but for a turn, which no swaps undo. */
static retino_status try_turning_the_best(retino_context *context, annealing *self) {
    int64_t dims = self->outline.dims;
    double *best = RT_NEW_2D(context, &self->arena, double, self->columns, dims);
    RT_CHECK(self->arena.status);
    for (int64_t i = 0; i < self->columns * dims; i++)
        best[i] = self->outline.points[self->runs[0].placed.site_of[i / dims] * dims + i % dims];
    self->first = self->count;
    RT_CHECK(start_in_turns(context, self, best, &self->outline, 2 * TURNS));
    RT_CHECK(run_round(context, self, brief));
    self->count = self->first + 2;
    RT_CHECK(run_round(context, self, finishing));
    if (self->runs[self->first].standing.quality > self->runs[0].standing.quality)
        self->runs[0] = self->runs[self->first];
    self->count = self->first;
    return RETINO_OK;
}

static retino_status judge(retino_context *context, annealing *self, rt_search_result *result) {
    const rt_sites *sites = self->problem->sites;
    int64_t axes = sites->axes, columns = self->columns;
    double *points = RT_NEW_2D(context, &self->arena, double, 2 * columns, axes);
    bool *coincides = RT_NEW(context, &self->arena, bool, columns);
    RT_CHECK(self->arena.status);
    memset(result->confidence, 0, sizeof(double) * (size_t)columns);
    rt_vote vote = {self->columns, 2, result->confidence};
    for (int i = 0; i < self->count; i++) {
        double *own = points + (i > 0) * columns * axes;
        for (int64_t column = 0; column < columns; column++)
            memcpy(own + column * axes, rt_site_point(sites, self->runs[i].placed.site_of[column]),
                   sizeof(double) * (size_t)axes);
        if (i == 0)
            continue;
        int32_t most;
        RT_CHECK(
            rt_align_points(context, own, points, self->columns, sites->axes, &most, coincides));
        rt_cast_vote(&vote, coincides);
    }
    rt_count_votes(&vote);
    result->agreement = vote.agreement;
    for (int64_t column = 0; column < columns; column++) {
        result->site_of[column] = sites->cell_of[self->runs[0].placed.site_of[column]];
        result->confidence[column] *= fmin(result->agreement, UNPROVEN);
        if (self->is_pinned && self->is_pinned[column])
            result->confidence[column] = 1;
    }
    result->is_grid = result->is_grid && result->agreement >= RT_GRID_AGREEMENT;
    return RETINO_OK;
}

retino_status rt_anneal_sites(retino_context *context, const rt_site_problem *problem,
                              rt_search_result *result) {
    retino_status status;
    annealing self = {context, problem, .columns = problem->usable->columns.count};
    self.start = RT_NEW(context, &self.arena, int32_t, self.columns);
    self.turned = RT_NEW_2D(context, &self.arena, double, self.columns, RT_PLACE_AXES);
    self.scratch = RT_NEW(context, &self.arena, rt_graduation *, context->threads);
    bool *is_pinned = RT_NEW(context, &self.arena, bool, self.columns);
    RT_TRY(self.arena.status);
    if (problem->costs)
        self.costs = *problem->costs;
    else
        RT_TRY(
            rt_find_site_costs(context, &self.arena, problem->usable, problem->sites, &self.costs));
    for (int32_t i = 0; !problem->is_map_under_test && i < problem->known_count; i++) {
        is_pinned[problem->known_column[i]] = true;
        self.is_pinned = is_pinned;
    }
    if (self.is_pinned)
        strengthen_pins(&self.costs, is_pinned);
    for (int worker = 0; worker < context->threads; worker++)
        RT_TRY(rt_new_graduation(context, &self.arena, &self.costs, &self.scratch[worker]));
    RT_TRY(add_starts(context, &self, result));
    RT_TRY(run_round(context, &self, brief));
    self.count = RT_MIN(self.count, FINALISTS);
    RT_TRY(run_round(context, &self, at_length));
    RT_TRY(try_turning_the_best(context, &self));
    status = judge(context, &self, result);
cleanup:
    rt_arena_free(&self.arena);
    return status;
}
