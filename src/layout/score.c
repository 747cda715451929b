/* Measures a layout against the true places. */
#include "layout/alignment.h"
#include "layout/layout_model.h"
#include "numeric/kd_tree.h"
#include "numeric/procrustes.h"

#include <stdlib.h>
#include <string.h>

/* The columns that vary and have a truth. */
typedef struct scored {
    const rt_layout *layout;
    int32_t count, *column;
    double *truth;
    bool is_lattice;
} scored;

static void choose_columns(scored *self, const double *truth) {
    int64_t axes = self->layout->axes;
    self->is_lattice = axes <= RT_LATTICE_AXES;
    for (int32_t column = 0; column < self->layout->columns; column++) {
        bool counts = self->layout->status[column] != RETINO_COLUMN_CONSTANT, is_whole = true;
        for (int axis = 0; axis < axes; axis++) {
            double value = self->truth[self->count * axes + axis] = truth[column * axes + axis];
            counts = counts && isfinite(value);
            is_whole = is_whole && value == floor(value) && fabs(value) <= 5e8;
        }
        if (counts) {
            self->column[self->count++] = column;
            self->is_lattice = self->is_lattice && is_whole;
        }
    }
}

static const int32_t *cell_of(const scored *self, int32_t i) {
    return self->layout->cells + (int64_t)self->column[i] * self->layout->axes;
}

static retino_status share_exact(retino_context *context, rt_arena *arena, const scored *self,
                                 double *share) {
    int64_t axes = self->layout->axes;
    rt_form form = {self->layout->shape, false, NULL};
    rt_node *nodes = RT_NEW(context, arena, rt_node, self->count),
            *target = RT_NEW(context, arena, rt_node, self->count);
    RT_CHECK(arena->status);
    int32_t count = 0, most;
    for (int32_t i = 0; i < self->count; i++) {
        nodes[count] = rt_node_of_cell(&form, cell_of(self, i));
        for (int axis = 0; axis < axes; axis++)
            target[count].at[axis] = (int32_t)self->truth[i * axes + axis];
        count += cell_of(self, i)[0] >= 0;
    }
    RT_CHECK(rt_align_nodes(context, &form, nodes, target, count, &most, NULL));
    *share = (double)most / self->count;
    return RETINO_OK;
}

static bool side_by_side(const scored *self, int32_t a, int32_t b) {
    int64_t steps = 0;
    for (int axis = 0; axis < self->layout->axes; axis++)
        steps += llabs((int64_t)cell_of(self, a)[axis] - cell_of(self, b)[axis]);
    return steps == 1 && cell_of(self, a)[0] >= 0 && cell_of(self, b)[0] >= 0;
}

static retino_status share_of_neighbours(retino_context *context, rt_arena *arena,
                                         const scored *self, double *share) {
    int axes = self->layout->axes;
    rt_kd_tree tree;
    rt_ranked *found = RT_NEW(context, arena, rt_ranked, self->count);
    RT_CHECK(rt_kd_build(context, arena, self->truth, self->count, axes, RT_KD_ABSOLUTE, &tree));
    double pairs = 0, kept = 0;
    for (int32_t i = 0; i < self->count; i++) {
        RT_CHECK(rt_poll(context));
        int32_t count = rt_kd_within(&tree, self->truth + (int64_t)i * axes, 1.5, found);
        for (int32_t j = 0; j < count; j++) {
            pairs += found[j].cost == 1;
            kept += found[j].cost == 1 && side_by_side(self, i, found[j].index);
        }
    }
    *share = pairs > 0 ? kept / pairs : NAN;
    return RETINO_OK;
}

/* A truth in whole numbers is in rows and columns. */
static void place_hexagons(const scored *self) {
    for (double *place = self->truth; place < self->truth + 2 * (int64_t)self->count; place += 2)
        rt_place_hexagon(place);
}

/* Hexagons and sites are exact where they come nearest to their own true place. */
static retino_status compare_positions(retino_context *context, rt_arena *arena, const scored *self,
                                       retino_score *score) {
    int64_t axes = self->layout->axes, count = 0;
    double *points = RT_NEW_2D(context, arena, double, self->count, axes);
    double *target = RT_NEW_2D(context, arena, double, self->count, axes);
    RT_CHECK(arena->status);
    for (int32_t i = 0; i < self->count; i++) {
        const double *position = self->layout->positions + self->column[i] * axes;
        memcpy(points + count * axes, position, sizeof(double) * (size_t)axes);
        memcpy(target + count * axes, self->truth + i * axes, sizeof(double) * (size_t)axes);
        count += !isnan(position[0]);
    }
    if (count == 0)
        return RETINO_OK;
    if (self->layout->is_hex || self->layout->site) {
        int32_t most;
        RT_CHECK(rt_align_points(context, points, target, (int32_t)count, (int)axes, &most, NULL));
        score->exact = (double)most / self->count;
    }
    return rt_procrustes(context, points, target, count, (int)axes, &score->error);
}

retino_status retino_layout_score(retino_context *context, const retino_model *model,
                                  const double *truth, retino_score *out, size_t score_size) {
    rt_layout layout;
    RT_CHECK(rt_layout_open(context, model, &layout));
    retino_status status;
    rt_arena arena = {0};
    scored self = {.layout = &layout,
                   .column = RT_NEW(context, &arena, int32_t, layout.columns),
                   .truth = RT_NEW_2D(context, &arena, double, layout.columns, layout.axes)};
    RT_TRY(arena.status);
    choose_columns(&self, truth);
    if (self.count == 0)
        RT_TRY(RT_FAIL(context, RETINO_BAD_INPUT, "no column that varies has a true place"));
    retino_score score = {self.count, NAN, NAN, NAN};
    if (self.is_lattice && layout.is_hex && !layout.site)
        place_hexagons(&self);
    if (self.is_lattice && !layout.is_hex && !layout.site) {
        RT_TRY(share_exact(context, &arena, &self, &score.exact));
        RT_TRY(share_of_neighbours(context, &arena, &self, &score.neighbours));
    }
    RT_TRY(compare_positions(context, &arena, &self, &score));
    memcpy(out, &score, RT_MIN(score_size, sizeof score));
cleanup:
    rt_arena_free(&arena);
    return status;
}
