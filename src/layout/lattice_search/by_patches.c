#include "layout/lattice_search/by_patches.h"

#include "core/shape.h"
#include "layout/lattice_search/consensus.h"
#include "layout/lattice_search/growth.h"
#include "layout/lattice_search/holes.h"
#include "layout/lattice_search/repair.h"
#include "layout/lattice_search/stitching.h"
#include "layout/lattice_search/tuning.h"
#include "layout/lattice_search/window.h"

#include <string.h>

typedef struct assembly {
    const rt_search_problem *problem;
    const rt_graph *bonds;
    rt_search_result *result;
    rt_arena arena;
    rt_stitched plane;
    rt_geometry canvas_sites, frame_sites;
    rt_lattice_assignment canvas, frame;
} assembly;

/* Loads the result's sites, and grows the columns that have none or share one. */
static retino_status fill(retino_context *context, assembly *self, const rt_lattice_region *region,
                          rt_geometry *geometry, rt_lattice_assignment *state) {
    int32_t columns = self->bonds->vertices, *site_of = self->result->site_of;
    RT_CHECK(rt_new_geometry(context, &self->arena, region, geometry));
    RT_CHECK(rt_new_lattice_assignment(context, &self->arena, geometry, columns, state));
    state->random = rt_random_stream(self->problem->seed, UINT64_MAX);
    rt_load_claims(state, self->bonds, site_of);
    for (int32_t column = 0; column < columns; column++)
        self->plane.is_placed[column] &= state->placed.site_of[column] != RT_NO_SITE;
    if (state->lifted_count > 0)
        rt_grow(state);
    rt_keep_move(state);
    int32_t regrown = 0;
    for (int32_t column = 0; column < columns; column++)
        regrown += !self->plane.is_placed[column];
    RT_CHECK(rt_progress(context, "mending between patches", 0));
    rt_repair_locally(context, state, (double)MENDING_PASSES * regrown, FRAME_HEAT);
    return rt_poll(context);
}

/* Gives a canvas of no axes where the plane is too ragged to be a grid. */
static rt_lattice_region move_to_canvas(const assembly *self) {
    rt_lattice_region canvas = {{2}, self->problem->region.lattice, NULL};
    int32_t columns = self->bonds->vertices, placed = 0, last = 0;
    rt_lattice_point *points = self->plane.points;
    for (int32_t column = 0; column < columns; column++) {
        placed += self->plane.is_placed[column];
        last = self->plane.is_placed[column] ? column : last;
    }
    for (int32_t column = 0; column < columns; column++)
        if (!self->plane.is_placed[column])
            points[column] = points[last];
    rt_motion motion = {{{1, 0}, {0, 1}}};
    canvas.shape = rt_box_around(&canvas, points, columns, &motion);
    if (placed < LEAST_STITCHED * columns ||
        rt_shape_size(&canvas.shape) > MOST_CELLS_PER_COLUMN * (int64_t)columns)
        return (rt_lattice_region){{0}};
    /* The margin has room for all the others. An even one keeps the stagger of hexagons. */
    int64_t around = canvas.shape.extent[0] + canvas.shape.extent[1];
    int32_t margin = 2 * (int32_t)(2 + (columns - placed) / around);
    rt_lattice_point corner = rt_point_of_cell(&canvas, (int32_t[]){margin, margin});
    for (int axis = 0; axis < 2; axis++) {
        canvas.shape.extent[axis] += 2L * margin;
        motion.shift.at[axis] += corner.at[axis];
    }
    for (int32_t column = 0; column < columns; column++)
        self->result->site_of[column] = self->plane.is_placed[column]
                                            ? rt_site_at(&canvas, rt_move(&motion, points[column]))
                                            : RT_NO_SITE;
    return canvas;
}

/* Of several guesses, the outline comes last. It is the one that bends nothing. */
static retino_status move_to_frame(retino_context *context, assembly *self) {
    const rt_search_problem *problem = self->problem;
    rt_search_result *result = self->result;
    retino_shape guesses[RT_SHAPE_GUESSES] = {problem->region.shape};
    int count = 1;
    rt_window window;
    if (problem->region.shape.axes == 0)
        RT_CHECK(rt_guess_shapes(context, &self->canvas, problem->cells, guesses, &count));
    result->region.shape = guesses[count - 1];
    RT_CHECK(rt_fullest_windows(context, &self->canvas, &result->region, &window, 1));
    rt_cut_window(&self->canvas, &result->region, &window, result->site_of);
    for (int32_t column = 0; problem->region.shape.axes && column < self->bonds->vertices; column++)
        result->outside += self->plane.is_placed[column] && result->site_of[column] == RT_NO_SITE;
    return fill(context, self, &result->region, &self->frame_sites, &self->frame);
}

static retino_status judge(retino_context *context, assembly *self) {
    rt_search_result *result = self->result;
    int32_t columns = self->bonds->vertices;
    double *votes = RT_NEW(context, &self->arena, double, columns), placed = 0;
    RT_CHECK(self->arena.status);
    rt_reopen_holes(&self->frame, &self->problem->usable->partners);
    for (int32_t column = 0; column < columns; column++) {
        bool has_stayed = self->plane.is_placed[column] &&
                          result->site_of[column] == self->frame.placed.site_of[column];
        votes[column] = has_stayed && self->plane.stitching == RT_STITCHED_FLAT ? 1 : REGROWN;
        placed += has_stayed;
    }
    memcpy(result->site_of, self->frame.placed.site_of, sizeof(int32_t) * (size_t)columns);
    result->agreement = placed / columns;
    return rt_judge_layout(context, &self->problem->usable->columns, &self->frame, self->bonds,
                           votes, result);
}

retino_status rt_search_by_patches(retino_context *context, const rt_search_problem *problem,
                                   const rt_graph *bonds, rt_search_result *result,
                                   bool *is_found) {
    const rt_lattice_region *region = &problem->region;
    bool is_plane = region->shape.axes == 0 ||
                    (region->shape.axes == 2 && rt_without_flat_axes(region).axes == 2);
    *is_found = false;
    if (!is_plane || bonds->vertices < LEAST_PATCHED)
        return RETINO_OK;
    retino_status status;
    rt_search_result found = *result;
    assembly self = {problem, bonds, &found};
    rt_patches patches;
    RT_TRY(rt_grow_patches(context, &self.arena, problem, bonds, &patches));
    if (patches.count > 0)
        RT_TRY(rt_stitch_patches(context, &self.arena, &patches, &self.plane));
    bool is_last_resort =
        bonds->vertices >= TOO_MANY_FOR_RUNS && problem->effort != RETINO_EFFORT_THOROUGH;
    bool is_usable =
        self.plane.stitching >= (is_last_resort ? RT_STITCHED_TORN : RT_STITCHED_ROUGHLY);
    rt_lattice_region canvas = is_usable ? move_to_canvas(&self) : (rt_lattice_region){{0}};
    if (canvas.shape.axes == 0)
        goto cleanup;
    RT_TRY(fill(context, &self, &canvas, &self.canvas_sites, &self.canvas));
    RT_TRY(move_to_frame(context, &self));
    RT_TRY(judge(context, &self));
    /* Whole runs would fare no better in a shape that the plane overflows. */
    *is_found =
        found.is_grid || is_last_resort || found.outside > (1 - SOUND_PATCH) * bonds->vertices;
    if (*is_found)
        *result = found;
cleanup:
    rt_arena_free(&self.arena);
    return status;
}
