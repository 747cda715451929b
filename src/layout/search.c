#include "layout/search.h"

#include "core/shape.h"
#include "layout/holes.h"
#include "layout/run.h"
#include "layout/verdict.h"

#include <string.h>

#define SETTLED 0.995     /* agreement at which more work has nothing to add */
#define HOPELESS_FIT 0.45 /* no grid that a later stage recovered began under this */
#define LEAST_GAIN 0.003  /* in quality, for a stage to count as a help */
#define BREAKTHROUGH 0.08 /* the gain over two stages that shows a hard grid coming */
#define CLOSE_AGREEMENT 0.9
#define SMALL_TABLE 400 /* on which runs can agree by chance, and a second stage is cheap */
#define SMALL_CANVAS 100000

enum {
    VALUES,
    BOTH,
    SIGNS,
    BOND_KINDS
};

enum {
    RUNS = 4,
    MOST_RUNS = 8,
    QUICK_STAGES = 2,
    AUTO_STAGES = 6
};

/* Placements per column in each stage, on the canvas and again in the frame. */
static const double stage_passes[] = {1, 8, 16, 40, 100, 200, 400, 800};

typedef struct search {
    const rt_search_problem *problem;
    rt_search_result *result;
    rt_arena arena;
    int32_t columns;
    rt_geometry canvas, frame;
    rt_affinity affinities[2];
    rt_graph bonds[BOND_KINDS];
    double quality_after[RT_COUNT_OF(stage_passes)];
    int count, started;
    rt_run runs[MOST_RUNS]; /* best first, after each stage */
} search;

/* An axis of one cell changes no site's number, and would only give the canvas room to stray. */
static retino_shape without_flat_axes(const rt_form *form) {
    const retino_shape *shape = &form->shape;
    if (form->is_hex)
        return *shape;
    retino_shape kept = {0, {1}};
    for (int axis = 0; axis < shape->axes; axis++)
        if (shape->extent[axis] > 1)
            kept.extent[kept.axes++] = shape->extent[axis];
    kept.axes = RT_MAX(kept.axes, 1);
    return kept;
}

/* Growth may start at any column and turn any way, so the canvas is a cube that leaves room for
 * the longest side in every direction. A long strip makes do with a canvas of its own build. */
static retino_shape canvas_shape(const search *self) {
    if (self->problem->form.shape.axes == 0) {
        int64_t side = RT_MAX(4 * (int64_t)sqrt(self->columns) + 9,
                              RT_MIN(self->columns, (int64_t)sqrt(SMALL_CANVAS)));
        return rt_shape_2d(side, side);
    }
    retino_shape own = without_flat_axes(&self->problem->form), cube = own;
    int64_t longest = 0;
    for (int axis = 0; axis < own.axes; axis++) {
        own.extent[axis] = 2 * RT_MIN(own.extent[axis], self->columns) + 5;
        longest = RT_MAX(longest, own.extent[axis]);
    }
    for (int axis = 0; axis < own.axes; axis++)
        cube.extent[axis] = longest;
    double size = pow((double)longest, (double)own.axes);
    return size <= RT_MAX(4.0 * (double)rt_shape_size(&own), 10.0 * SMALL_CANVAS) ? cube : own;
}

/* Infers a shape of 0 axes. */
static retino_status set_frame(retino_context *context, search *self, retino_shape shape,
                               double passes) {
    if (shape.axes == 0) {
        /* Scores compare only runs on the same bonds. */
        const rt_run *best = self->runs;
        for (const rt_run *run = self->runs; run < self->runs + self->count; run++)
            if (run->bonds == best->bonds && run->canvas.score > best->canvas.score)
                best = run;
        RT_CHECK(rt_run_infer_shape(context, self->problem->correlations, best,
                                    self->problem->cells, passes, &shape));
    }
    bool is_new = !rt_shape_equal(&shape, &self->result->form.shape);
    self->result->form.shape = shape;
    rt_form form = self->result->form;
    if (self->problem->form.shape.axes > 0)
        form.shape = without_flat_axes(&form);
    if (is_new)
        RT_CHECK(rt_lattice(context, &self->arena, &form, &self->frame));
    for (rt_run *run = self->runs; run < self->runs + self->count; run++)
        if (is_new || !run->frame.geometry)
            RT_CHECK(rt_run_set_frame(context, &self->frame, run));
    return RETINO_OK;
}

static retino_status start_run(retino_context *context, search *self, int slot,
                               const rt_graph *bonds) {
    self->count = RT_MAX(self->count, slot + 1);
    return rt_run_start(context, &self->canvas, bonds,
                        rt_random_stream(self->problem->seed, (uint64_t)self->started++),
                        &self->runs[slot]);
}

static retino_status start_on_values(retino_context *context, search *self) {
    const rt_search_problem *problem = self->problem;
    rt_form canvas = {canvas_shape(self), problem->form.is_hex, NULL};
    RT_CHECK(rt_lattice(context, &self->arena, &canvas, &self->canvas));
    RT_CHECK(rt_value_affinity(context, &self->arena, problem->correlations, problem->partners,
                               &self->affinities[0]));
    if (problem->form.is_hex)
        rt_favour_closest(&self->affinities[0]);
    RT_CHECK(rt_make_bonds(context, &self->arena, self->affinities, 1, self->canvas.sides,
                           &self->bonds[VALUES]));
    for (int slot = 0; slot < RUNS; slot++)
        RT_CHECK(start_run(context, self, slot, &self->bonds[VALUES]));
    return RETINO_OK;
}

/* Signs help smooth data and hurt noisy data, so both are tried and the quality decides. */
static retino_status start_on_signs(retino_context *context, search *self) {
    RT_CHECK(
        rt_sign_affinity(context, &self->arena, self->problem->correlations, &self->affinities[1]));
    RT_CHECK(rt_make_bonds(context, &self->arena, self->affinities, 2, self->canvas.sides,
                           &self->bonds[BOTH]));
    RT_CHECK(rt_make_bonds(context, &self->arena, self->affinities + 1, 1, self->canvas.sides,
                           &self->bonds[SIGNS]));
    for (int slot = RUNS; slot < MOST_RUNS; slot++)
        RT_CHECK(start_run(context, self, slot, &self->bonds[slot % 2 ? SIGNS : BOTH]));
    return RETINO_OK;
}

/* The weakest runs make way for new ones on the bonds that lead. */
static retino_status replace_weakest(retino_context *context, search *self) {
    self->count = RUNS;
    for (int slot = RUNS; slot < RUNS + 2; slot++)
        RT_CHECK(start_run(context, self, slot, self->runs[slot - RUNS].bonds));
    return RETINO_OK;
}

static void rank_runs(search *self) {
    for (int i = 1; i < self->count; i++) {
        rt_run run = self->runs[i];
        int slot = i;
        for (; slot > 0 && self->runs[slot - 1].quality < run.quality; slot--)
            self->runs[slot] = self->runs[slot - 1];
        self->runs[slot] = run;
    }
}

static retino_status settle(retino_context *context, search *self, retino_shape shape,
                            double passes) {
    RT_CHECK(set_frame(context, self, shape, passes));
    RT_CHECK(rt_runs_settle(context, self->problem->correlations, self->runs, self->count, passes));
    rank_runs(self);
    rt_board *leader = &self->runs[0].frame;
    rt_reopen_holes(leader, self->problem->partners);
    memcpy(self->result->site_of, leader->site_of, sizeof(int32_t) * (size_t)self->columns);
    return rt_judge_runs(context, self->problem->correlations, self->runs, self->count,
                         &self->bonds[VALUES], self->result);
}

static retino_status run_stage(retino_context *context, search *self, int stage) {
    if (stage == 0)
        RT_CHECK(start_on_values(context, self));
    else if (stage == QUICK_STAGES)
        RT_CHECK(start_on_signs(context, self));
    else if (stage > QUICK_STAGES)
        RT_CHECK(replace_weakest(context, self));
    RT_CHECK(rt_runs_explore(context, self->runs, self->count, stage_passes[stage]));
    return settle(context, self, self->problem->form.shape, stage_passes[stage]);
}

static bool should_go_on(const search *self) {
    const rt_search_result *result = self->result;
    if (self->problem->effort == RETINO_EFFORT_THOROUGH)
        return result->stages < RT_COUNT_OF(stage_passes) &&
               (result->stages <= QUICK_STAGES || result->agreement < 1);
    if ((result->agreement >= SETTLED && result->stages > (self->columns < SMALL_TABLE)) ||
        result->fit < HOPELESS_FIT)
        return false;
    if (self->problem->effort == RETINO_EFFORT_QUICK)
        return result->stages < QUICK_STAGES;
    if (result->stages <= QUICK_STAGES || result->stages == AUTO_STAGES)
        return result->stages < AUTO_STAGES;
    const double *latest = &self->quality_after[result->stages - 1];
    if (result->agreement < RT_GRID_AGREEMENT)
        return latest[0] - latest[-2] >= BREAKTHROUGH;
    return latest[0] - latest[-1] >= LEAST_GAIN || result->agreement < CLOSE_AGREEMENT;
}

retino_status rt_search(retino_context *context, rt_arena *arena, const rt_search_problem *problem,
                        rt_search_result *result) {
    retino_status status;
    int32_t columns = problem->correlations->count;
    *result = (rt_search_result){.form = {{0}, problem->form.is_hex, problem->form.is_open},
                                 .site_of = RT_NEW(context, arena, int32_t, columns),
                                 .confidence = RT_NEW(context, arena, double, columns)};
    search self = {.problem = problem, .result = result, .columns = columns};
    RT_TRY(arena->status);
    do {
        RT_TRY(run_stage(context, &self, result->stages));
        self.quality_after[result->stages++] = self.runs[0].quality;
    } while (should_go_on(&self));
    retino_shape square = rt_near_square(problem->cells);
    if (!result->is_grid && problem->form.shape.axes == 0 &&
        !rt_shape_equal(&square, &result->form.shape))
        status =
            settle(context, &self, square, stage_passes[RT_MIN(result->stages, QUICK_STAGES) - 1]);
cleanup:
    for (int i = 0; i < MOST_RUNS; i++)
        rt_arena_free(&self.runs[i].arena);
    rt_arena_free(&self.arena);
    return status;
}
