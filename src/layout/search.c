#include "layout/search.h"

#include "core/shape.h"
#include "layout/alignment.h"
#include "layout/run.h"
#include "layout/window.h"

#include <string.h>

#define SETTLED 0.995 /* agreement at which more work has nothing to add */
#define SMALL_CANVAS 100000

enum {
    RUNS = 4
};

/* Placements per column in each stage, on the canvas and again in the frame. */
static const double stage_passes[] = {1, 8};

typedef struct search {
    const rt_search_problem *problem;
    rt_search_result *result;
    rt_arena arena;
    int32_t columns;
    rt_geometry canvas, frame;
    rt_graph bonds;
    rt_run runs[RUNS];
    int32_t *cells[2];
    bool *coincides;
} search;

/* An axis of one cell changes no site's number, and would only give the canvas room to stray. */
static retino_shape without_flat_axes(const retino_shape *shape) {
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
    if (self->problem->shape.axes == 0) {
        int64_t side = RT_MAX(4 * (int64_t)sqrt(self->columns) + 9,
                              RT_MIN(self->columns, (int64_t)sqrt(SMALL_CANVAS)));
        return rt_shape_2d(side, side);
    }
    retino_shape own = without_flat_axes(&self->problem->shape), cube = own;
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

static retino_status set_frame(retino_context *context, search *self, const retino_shape *shape) {
    if (rt_shape_equal(shape, &self->result->shape))
        return RETINO_OK;
    self->result->shape = *shape;
    retino_shape frame = self->problem->shape.axes ? without_flat_axes(shape) : *shape;
    RT_CHECK(rt_lattice(context, &self->arena, &frame, &self->frame));
    for (int i = 0; i < RUNS; i++)
        RT_CHECK(rt_run_set_frame(context, &self->frame, &self->runs[i]));
    return RETINO_OK;
}

static retino_status choose_frame(retino_context *context, search *self) {
    retino_shape shape = self->problem->shape;
    const rt_board *best = &self->runs[0].canvas;
    for (int i = 1; i < RUNS; i++)
        best = self->runs[i].canvas.score > best->score ? &self->runs[i].canvas : best;
    if (shape.axes == 0)
        RT_CHECK(rt_infer_shape(context, best, self->problem->cells, &shape));
    return set_frame(context, self, &shape);
}

static void list_cells(const search *self, const rt_run *run, int32_t *cells) {
    for (int64_t column = 0; column < self->columns; column++)
        rt_shape_cell(&self->frame.shape, run->site_of[column], cells + column * self->frame.axes);
}

static retino_status compare_runs(retino_context *context, search *self) {
    rt_search_result *result = self->result;
    const rt_run *leader = self->runs;
    for (const rt_run *run = self->runs; run < self->runs + RUNS; run++)
        leader = run->quality > leader->quality ? run : leader;
    memcpy(result->site_of, leader->site_of, sizeof(int32_t) * (size_t)self->columns);
    memset(result->support, 0, sizeof(double) * (size_t)self->columns);
    result->agreement = 0;
    list_cells(self, leader, self->cells[0]);
    for (const rt_run *run = self->runs; run < self->runs + RUNS; run++) {
        if (run == leader)
            continue;
        int32_t most;
        list_cells(self, run, self->cells[1]);
        RT_CHECK(rt_align_cells(context, self->cells[0], self->cells[1], self->columns,
                                self->frame.axes, &most, self->coincides));
        result->agreement = fmax(result->agreement, (double)most / self->columns);
        for (int32_t column = 0; column < self->columns; column++)
            result->support[column] += self->coincides[column] / (RUNS - 1.0);
    }
    return RETINO_OK;
}

static retino_status start_runs(retino_context *context, search *self) {
    const rt_search_problem *problem = self->problem;
    retino_shape canvas = canvas_shape(self);
    rt_affinity affinity;
    RT_CHECK(rt_lattice(context, &self->arena, &canvas, &self->canvas));
    RT_CHECK(rt_value_affinity(context, &self->arena, problem->correlations, problem->partners,
                               &affinity));
    RT_CHECK(rt_make_bonds(context, &self->arena, &affinity, 1, self->canvas.sides, &self->bonds));
    for (int i = 0; i < RUNS; i++)
        RT_CHECK(rt_run_start(context, &self->canvas, &self->bonds,
                              rt_random_stream(problem->seed, (uint64_t)i), &self->runs[i]));
    return RETINO_OK;
}

retino_status rt_search(retino_context *context, rt_arena *arena, const rt_search_problem *problem,
                        rt_search_result *result) {
    retino_status status;
    int32_t columns = problem->correlations->count;
    *result = (rt_search_result){.site_of = RT_NEW(context, arena, int32_t, columns),
                                 .support = RT_NEW(context, arena, double, columns)};
    search self = {.problem = problem, .result = result, .columns = columns};
    for (int i = 0; i < 2; i++)
        self.cells[i] = RT_NEW_2D(context, &self.arena, int32_t, columns, RT_MOST_ALIGNED_AXES);
    self.coincides = RT_NEW(context, &self.arena, bool, columns);
    RT_TRY(arena->status);
    RT_TRY(start_runs(context, &self));
    for (int stage = 0; stage < RT_COUNT_OF(stage_passes) && result->agreement < SETTLED; stage++) {
        RT_TRY(rt_runs_explore(context, self.runs, RUNS, stage_passes[stage]));
        RT_TRY(choose_frame(context, &self));
        RT_TRY(
            rt_runs_settle(context, problem->correlations, self.runs, RUNS, stage_passes[stage]));
        RT_TRY(compare_runs(context, &self));
    }
cleanup:
    for (int i = 0; i < RUNS; i++)
        rt_arena_free(&self.runs[i].arena);
    rt_arena_free(&self.arena);
    return status;
}
