#include "layout/lattice_search/search.h"

#include "core/memory.h"
#include "core/shape.h"
#include "layout/lattice_search/by_patches.h"
#include "layout/lattice_search/consensus.h"
#include "layout/lattice_search/holes.h"
#include "layout/lattice_search/run.h"
#include "layout/lattice_search/tuning.h"
#include "layout/lattice_search/window.h"

#include <string.h>

enum {
    VALUES,
    BOTH,
    SIGNS,
    MOTION, /* with both others */
    BOND_KINDS
};

typedef struct search {
    const rt_search_problem *problem;
    rt_search_result *result;
    rt_arena arena;
    int32_t columns;
    rt_geometry canvas, frame;
    rt_affinity affinities[3];
    rt_graph bonds[BOND_KINDS];
    double quality_after[RT_COUNT_OF(stage_passes)];
    int stages, count, started;
    rt_run runs[MOST_RUNS]; /* best first, after each stage */
} search;

/* Of a geometry of that shape, and of all the runs on it. */
static double bytes_for(const retino_shape *shape) {
    double bytes = sizeof(float) * (double)shape->axes + sizeof(uint32_t) +
                   MOST_RUNS * (double)RT_ASSIGNMENT_BYTES_PER_SITE;
    for (int axis = 0; axis < shape->axes; axis++)
        bytes *= (double)shape->extent[axis];
    return bytes;
}

/* Growth may start at any column and turn any way, so the canvas is a cube that leaves room for
 * the longest side in every direction. A long strip makes do with a canvas of its own build, as
 * does any shape whose cube would take more than `most_bytes`. */
static retino_shape canvas_shape(const search *self, double most_bytes) {
    if (self->problem->region.shape.axes == 0) {
        int64_t side = RT_MAX(4 * (int64_t)sqrt(self->columns) + 9,
                              RT_MIN(self->columns, (int64_t)sqrt(SMALL_CANVAS)));
        return rt_shape_2d(side, side);
    }
    retino_shape own = rt_without_flat_axes(&self->problem->region), cube = own;
    int64_t longest = 0;
    for (int axis = 0; axis < own.axes; axis++) {
        own.extent[axis] = 2 * RT_MIN(own.extent[axis], self->columns) + 5;
        longest = RT_MAX(longest, own.extent[axis]);
    }
    for (int axis = 0; axis < own.axes; axis++)
        cube.extent[axis] = longest;
    double size = pow((double)longest, (double)own.axes);
    bool is_modest = size <= RT_MAX(4.0 * (double)rt_shape_size(&own), 10.0 * SMALL_CANVAS);
    return is_modest && bytes_for(&cube) <= most_bytes ? cube : own;
}

static void shrink(retino_shape *canvas, double most_bytes, double least_cells) {
    while (bytes_for(canvas) > most_bytes) {
        retino_shape smaller = *canvas;
        for (int axis = 0; axis < smaller.axes; axis++)
            smaller.extent[axis] -= smaller.extent[axis] > LEAST_CANVAS_SIDE;
        if (rt_shape_equal(&smaller, canvas) || (double)rt_shape_size(&smaller) < least_cells)
            break;
        *canvas = smaller;
    }
}

/* A canvas has many times the frame's cells, above all in four dimensions. Its share of the memory
 * may cost it the margin beyond twice the layout's sides, and the limit itself all but a little. */
static retino_status choose_canvas(retino_context *context, const search *self,
                                   retino_shape *canvas) {
    const rt_search_problem *problem = self->problem;
    retino_shape frame =
        problem->region.shape.axes ? problem->region.shape : rt_near_square(problem->cells);
    double limit = rt_memory_limit(context);
    *canvas = canvas_shape(self, CANVAS_SHARE * limit);
    shrink(canvas, CANVAS_SHARE * limit, ldexp(self->columns, (int)canvas->axes));
    shrink(canvas, limit - bytes_for(&frame), 2.0 * self->columns);
    return rt_require_memory(context, bytes_for(canvas) + bytes_for(&frame), "the search",
                             "give a --shape of fewer cells or axes");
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
        RT_CHECK(rt_run_infer_shape(context, &self->problem->usable->columns, best,
                                    self->problem->cells, passes, &shape));
    }
    bool is_new = !rt_shape_equal(&shape, &self->result->region.shape);
    self->result->region.shape = shape;
    rt_lattice_region region = self->result->region;
    if (self->problem->region.shape.axes > 0)
        region.shape = rt_without_flat_axes(&region);
    if (is_new)
        RT_CHECK(rt_new_geometry(context, &self->arena, &region, &self->frame));
    for (rt_run *run = self->runs; run < self->runs + self->count; run++)
        if (is_new || !run->frame.geometry)
            RT_CHECK(rt_run_set_frame(context, &self->frame, run));
    return RETINO_OK;
}

static retino_status start_run(retino_context *context, search *self, int slot,
                               const rt_graph *bonds) {
    self->count = RT_MAX(self->count, slot + 1);
    return rt_run_start(context, &self->canvas, bonds, self->problem->seed, self->started++,
                        &self->runs[slot]);
}

static retino_status bond_by_values(retino_context *context, search *self) {
    const rt_search_problem *problem = self->problem;
    rt_lattice_point steps[RT_MOST_STEPS] = {{{0}}};
    int axes = problem->region.shape.axes ? (int)rt_without_flat_axes(&problem->region).axes : 2;
    int sides;
    problem->region.lattice->list_steps(axes, steps, &sides);
    RT_CHECK(rt_value_affinity(context, &self->arena, problem->usable, &self->affinities[0]));
    if (problem->region.lattice->least_ring == 3)
        rt_favour_closest(&self->affinities[0], &problem->usable->partners, sides);
    return rt_make_bonds(context, &self->arena, self->affinities, 1, sides, &self->bonds[VALUES]);
}

static retino_status start_on_values(retino_context *context, search *self) {
    rt_lattice_region canvas = {.lattice = self->problem->region.lattice};
    RT_CHECK(choose_canvas(context, self, &canvas.shape));
    RT_CHECK(rt_new_geometry(context, &self->arena, &canvas, &self->canvas));
    for (int slot = 0; slot < RUNS; slot++)
        RT_CHECK(start_run(context, self, slot, &self->bonds[VALUES]));
    return RETINO_OK;
}

/* Signs help smooth data and hurt noisy data, so both are tried and the quality decides. */
static retino_status start_on_signs(retino_context *context, search *self) {
    RT_CHECK(rt_sign_affinity(context, &self->arena, &self->problem->usable->columns,
                              &self->affinities[1]));
    RT_CHECK(rt_make_bonds(context, &self->arena, self->affinities, 2, self->canvas.sides,
                           &self->bonds[BOTH]));
    RT_CHECK(rt_make_bonds(context, &self->arena, self->affinities + 1, 1, self->canvas.sides,
                           &self->bonds[SIGNS]));
    for (int slot = RUNS; slot < MOST_RUNS; slot++)
        RT_CHECK(start_run(context, self, slot, &self->bonds[slot % 2 ? SIGNS : BOTH]));
    return RETINO_OK;
}

/* Most tables that do not settle have no geometry, and their rows are too far apart for this. */
static retino_status look_for_motion(retino_context *context, search *self) {
    if (self->result->agreement >= RT_GRID_AGREEMENT || self->result->fit < HOPELESS_FIT ||
        self->problem->effort == RETINO_EFFORT_QUICK ||
        self->result->fit < self->problem->fit_to_beat)
        return RETINO_OK;
    return rt_motion_affinity(context, &self->arena, &self->problem->usable->columns,
                              self->affinities, &self->affinities[2]);
}

static bool has_motion(const search *self) {
    return self->affinities[2].per_column > 0;
}

/* The weakest runs make way for some on bonds from motion. */
static retino_status start_on_motion(retino_context *context, search *self) {
    RT_CHECK(rt_make_bonds(context, &self->arena, self->affinities, 3, self->canvas.sides,
                           &self->bonds[MOTION]));
    for (int slot = RUNS; slot < MOST_RUNS; slot++)
        RT_CHECK(start_run(context, self, slot, &self->bonds[MOTION]));
    return RETINO_OK;
}

/* The weakest runs make way for new ones on the bonds that lead. */
static retino_status replace_weakest(retino_context *context, search *self) {
    self->count = RUNS;
    for (int slot = RUNS; slot < RUNS + 2; slot++)
        RT_CHECK(start_run(context, self, slot, self->runs[slot - RUNS].bonds));
    return RETINO_OK;
}

static retino_status settle(retino_context *context, search *self, retino_shape shape,
                            double passes) {
    RT_CHECK(set_frame(context, self, shape, passes));
    RT_CHECK(
        rt_runs_settle(context, &self->problem->usable->columns, self->runs, self->count, passes));
    rt_rank_runs(self->runs, self->count, sizeof *self->runs);
    rt_lattice_assignment *leader = &self->runs[0].frame;
    rt_reopen_holes(leader, &self->problem->usable->partners);
    memcpy(self->result->site_of, leader->placed.site_of, sizeof(int32_t) * (size_t)self->columns);
    return rt_judge_runs(context, &self->problem->usable->columns, self->runs, self->count,
                         &self->bonds[VALUES], self->result);
}

static retino_status run_stage(retino_context *context, search *self, int stage) {
    if (stage == 0)
        RT_CHECK(start_on_values(context, self));
    else if (stage == QUICK_STAGES && self->result->agreement < NEARLY_SETTLED)
        RT_CHECK(start_on_signs(context, self));
    else if (stage == QUICK_STAGES + 1 && has_motion(self))
        RT_CHECK(start_on_motion(context, self));
    else if (stage > QUICK_STAGES)
        RT_CHECK(replace_weakest(context, self));
    RT_CHECK(rt_runs_explore(context, self->runs, self->count, stage_passes[stage]));
    RT_CHECK(settle(context, self, self->problem->region.shape, stage_passes[stage]));
    return stage == QUICK_STAGES ? look_for_motion(context, self) : RETINO_OK;
}

/* A table that is too large for cheap runs has already failed in patches. */
static bool gives_up(const search *self) {
    bool *has_given_up = self->problem->has_given_up;
    if (has_given_up && self->result->agreement < FAR_FROM_GRID &&
        self->stages == (self->columns < LEAST_PATCHED ? QUICK_STAGES : 1))
        *has_given_up = true;
    return has_given_up && *has_given_up;
}

static bool should_go_on(const search *self) {
    const rt_search_result *result = self->result;
    if (self->stages >= QUICK_STAGES && result->fit < self->problem->fit_to_beat)
        return false;
    if (self->problem->effort == RETINO_EFFORT_THOROUGH)
        return self->stages < RT_COUNT_OF(stage_passes) &&
               (self->stages <= QUICK_STAGES || result->agreement < 1);
    if ((result->agreement >= SETTLED && self->stages > (self->columns < SMALL_TABLE)) ||
        result->fit < HOPELESS_FIT)
        return false;
    if (self->problem->effort == RETINO_EFFORT_QUICK || self->columns >= TOO_MANY_FOR_RUNS)
        return self->stages < QUICK_STAGES;
    if (self->stages <= QUICK_STAGES || self->stages == AUTO_STAGES)
        return self->stages < AUTO_STAGES;
    if (result->agreement < RT_GRID_AGREEMENT && has_motion(self) &&
        (self->stages == QUICK_STAGES + 1 || self->runs[0].bonds == &self->bonds[MOTION]))
        return true;
    const double *latest = &self->quality_after[self->stages - 1];
    if (result->agreement < RT_GRID_AGREEMENT)
        return latest[0] - latest[-2] >= BREAKTHROUGH;
    return latest[0] - latest[-1] >= LEAST_GAIN || result->agreement < CLOSE_AGREEMENT;
}

static retino_status finish(retino_context *context, search *self) {
    const rt_search_problem *problem = self->problem;
    rt_search_result *result = self->result;
    if (problem->region.shape.axes > 0)
        return rt_count_outside(context, &self->runs->canvas, &self->frame.region,
                                &result->outside);
    /* The box around hexagons is guessed from the canvas, where a stray can widen it. */
    if (result->is_grid)
        return rt_is_box(&result->region) ? RETINO_OK
                                          : rt_crop(context, problem->cells, self->columns, result);
    retino_shape square = rt_near_square(problem->cells);
    return rt_shape_equal(&square, &result->region.shape)
               ? RETINO_OK
               : settle(context, self, square,
                        stage_passes[RT_MIN(self->stages, QUICK_STAGES) - 1]);
}

retino_status rt_search(retino_context *context, rt_arena *arena, const rt_search_problem *problem,
                        rt_search_result *result) {
    retino_status status;
    int32_t columns = problem->usable->columns.count;
    *result = (rt_search_result){.region = {{0}, problem->region.lattice, problem->region.is_open},
                                 .site_of = RT_NEW(context, arena, int32_t, columns),
                                 .confidence = RT_NEW(context, arena, double, columns)};
    search self = {.problem = problem, .result = result, .columns = columns};
    bool is_found;
    RT_TRY(arena->status);
    RT_TRY(bond_by_values(context, &self));
    RT_TRY(rt_search_by_patches(context, problem, &self.bonds[VALUES], result, &is_found));
    if (is_found)
        goto cleanup;
    do {
        RT_TRY(run_stage(context, &self, self.stages));
        self.quality_after[self.stages++] = self.runs[0].standing.quality;
    } while (!gives_up(&self) && should_go_on(&self));
    status = finish(context, &self);
cleanup:
    for (int i = 0; i < MOST_RUNS; i++)
        rt_arena_free(&self.runs[i].arena);
    rt_arena_free(&self.arena);
    return status;
}
