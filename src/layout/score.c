#include "layout/score.h"

#include "layout/geometry/alignment.h"
#include "layout/model/layout_model.h"
#include "numeric/kd_tree.h"
#include "numeric/procrustes.h"

#include <stdlib.h>
#include <string.h>

/* Two coordinates this large still differ by an int32_t. */
#define LARGEST_CELL 5e8
/* A truth that spreads this much wider than the same columns' cells is in a finer unit. The
 * tightest such case, a diagonal line, has the square root of 2. */
#define WIDER 1.4

/* The columns that vary and have a truth. The arrays are count x axes. */
typedef struct scored {
    int axes;
    int32_t count;
    double *truth, *positions;
    double *cells; /* the first coordinate is -1 for a column without one */
    bool is_whole;
} scored;

static void choose_columns(scored *self, const rt_layout *layout, const double *truth) {
    int64_t axes = self->axes;
    self->is_whole = axes <= RT_LATTICE_AXES;
    for (int64_t column = 0; column < layout->columns; column++) {
        bool is_whole = true, counts = layout->status[column] != RETINO_COLUMN_CONSTANT &&
                                       layout->status[column] != RETINO_COLUMN_MISSING;
        for (int axis = 0; axis < axes; axis++) {
            double value = self->truth[self->count * axes + axis] = truth[column * axes + axis];
            counts = counts && isfinite(value);
            is_whole = is_whole && value == floor(value) && fabs(value) <= LARGEST_CELL;
        }
        if (!counts)
            continue;
        for (int axis = 0; axis < layout->axes; axis++) {
            int64_t from = column * layout->axes + axis, to = self->count * axes + axis;
            self->cells[to] = layout->cells[from];
            self->positions[to] = layout->positions[from];
        }
        self->count++;
        self->is_whole = self->is_whole && is_whole;
    }
}

static const double *cell_of(const scored *self, int64_t i) {
    return self->cells + i * self->axes;
}

/* The root mean square distance from their centre, over the columns that have a cell. */
static double spread_of(const scored *self, const double *places) {
    double squares = 0;
    for (int axis = 0; axis < self->axes; axis++) {
        double mean = 0, sum = 0, count = 0;
        for (int64_t i = 0; i < self->count; i++) {
            if (cell_of(self, i)[0] < 0)
                continue;
            double value = places[i * self->axes + axis], offset = value - mean;
            mean += offset / ++count;
            sum += offset * (value - mean);
        }
        squares += count > 0 ? sum / count : 0;
    }
    return sqrt(squares);
}

/* The truth in steps of the coarsest lattice that holds it, such as a pitch of 4 mm. */
static void divide_by_pitch(const scored *self, double *steps) {
    for (int axis = 0; axis < self->axes; axis++) {
        const double *truth = self->truth + axis;
        int64_t pitch = 0;
        for (int64_t i = 0; i < self->count; i++) {
            for (int64_t other = llabs((int64_t)(truth[i * self->axes] - truth[0])); other;) {
                int64_t rest = pitch % other;
                pitch = other;
                other = rest;
            }
        }
        for (int64_t i = 0; i < self->count; i++)
            steps[i * self->axes + axis] =
                (truth[i * self->axes] - truth[0]) / (double)RT_MAX(pitch, 1);
    }
}

static bool side_by_side(const scored *self, int32_t a, int32_t b) {
    double steps = 0;
    for (int axis = 0; axis < self->axes; axis++)
        steps += fabs(cell_of(self, a)[axis] - cell_of(self, b)[axis]);
    return steps == 1 && cell_of(self, a)[0] >= 0 && cell_of(self, b)[0] >= 0;
}

/* A reading of the truth as cells. */
typedef struct true_cells {
    const double *at;
    bool is_plausible; /* most have a neighbour, or they lie no wider than the layout's cells */
    double neighbours; /* the share of true side-by-side pairs that the layout keeps */
} true_cells;

static retino_status read_as_cells(retino_context *context, rt_arena *arena, const scored *self,
                                   const double *at, true_cells *reading) {
    rt_kd_tree tree;
    rt_ranked *found = RT_NEW(context, arena, rt_ranked, self->count);
    RT_CHECK(rt_kd_build(context, arena, at, self->count, self->axes, RT_KD_ABSOLUTE, &tree));
    double pairs = 0, kept = 0;
    for (int32_t i = 0; i < self->count; i++) {
        RT_CHECK(rt_poll(context));
        int32_t count = rt_kd_within(&tree, at + (int64_t)i * self->axes, 1.5, found);
        for (int32_t j = 0; j < count; j++) {
            pairs += found[j].cost == 1;
            kept += found[j].cost == 1 && side_by_side(self, i, found[j].index);
        }
    }
    bool is_narrow = spread_of(self, at) <= WIDER * spread_of(self, self->cells);
    *reading = (true_cells){at, pairs >= self->count || is_narrow, pairs > 0 ? kept / pairs : NAN};
    return RETINO_OK;
}

static retino_status share_exact(retino_context *context, rt_arena *arena, const scored *self,
                                 const double *truth, double *share) {
    rt_lattice_region region = {{.axes = self->axes}, &rt_square_lattice};
    rt_lattice_point *points = RT_NEW(context, arena, rt_lattice_point, self->count),
                     *target = RT_NEW(context, arena, rt_lattice_point, self->count);
    RT_CHECK(arena->status);
    int32_t count = 0, most;
    for (int64_t i = 0; i < self->count; i++) {
        for (int axis = 0; axis < self->axes; axis++) {
            points[count].at[axis] = (int32_t)cell_of(self, i)[axis];
            target[count].at[axis] = (int32_t)truth[i * self->axes + axis];
        }
        count += cell_of(self, i)[0] >= 0;
    }
    RT_CHECK(rt_align_lattice_points(context, &region, points, target, count, &most, NULL));
    *share = (double)most / self->count;
    return RETINO_OK;
}

/* Whole numbers with a common step are either a pitch, or cells of which only some are known. The
 * reading whose spread is nearer to the layout's is taken. */
static retino_status compare_cells(retino_context *context, rt_arena *arena, const scored *self,
                                   retino_score *score) {
    double *steps = RT_NEW_2D(context, arena, double, self->count, self->axes);
    RT_CHECK(arena->status);
    divide_by_pitch(self, steps);
    double own = spread_of(self, self->cells);
    bool has_pitch = spread_of(self, self->truth) * spread_of(self, steps) > own * own;
    true_cells reading;
    RT_CHECK(read_as_cells(context, arena, self, has_pitch ? steps : self->truth, &reading));
    if (!reading.is_plausible)
        return RETINO_OK;
    score->neighbours = reading.neighbours;
    return share_exact(context, arena, self, reading.at, &score->exact);
}

/* A truth in rows and columns becomes the lattice's places; one in a finer unit already is. */
static retino_status place_cells(retino_context *context, rt_arena *arena,
                                 const rt_lattice *lattice, const scored *self) {
    true_cells reading;
    RT_CHECK(read_as_cells(context, arena, self, self->truth, &reading));
    for (int64_t i = 0; reading.is_plausible && i < self->count; i++)
        rt_place_cell(lattice, 2, self->truth + 2 * i);
    return RETINO_OK;
}

/* Takes positions and a truth in degrees to where the date line and the poles are no edge. */
static retino_status leave_degrees(retino_context *context, rt_arena *arena, scored *self) {
    double **both[] = {&self->truth, &self->positions};
    rt_globe_extent extent[2];
    for (int which = 0; which < 2; which++)
        RT_CHECK(rt_measure_extent(context, *both[which], self->count, &extent[which]));
    self->axes += rt_is_global(extent, false);
    for (int which = 0; which < 2; which++) {
        double *moved = RT_NEW_2D(context, arena, double, self->count, self->axes);
        RT_CHECK(arena->status);
        for (int64_t i = 0; i < self->count; i++) {
            const double *point = *both[which] + 2 * i;
            double *to = moved + i * self->axes;
            to[0] = point[0];
            to[1] = rt_unwrap_longitude(&extent[which], point[1]);
            if (self->axes == 3)
                rt_lift_to_globe(point, to);
        }
        *both[which] = moved;
    }
    return RETINO_OK;
}

/* Without square cells, a column is exact where it comes nearest to its own true place. */
static retino_status compare_positions(retino_context *context, rt_arena *arena, const scored *self,
                                       bool gives_exact, retino_score *score) {
    int64_t axes = self->axes, count = 0;
    double *points = RT_NEW_2D(context, arena, double, self->count, axes);
    double *target = RT_NEW_2D(context, arena, double, self->count, axes);
    RT_CHECK(arena->status);
    for (int32_t i = 0; i < self->count; i++) {
        const double *position = self->positions + i * axes;
        memcpy(points + count * axes, position, sizeof(double) * (size_t)axes);
        memcpy(target + count * axes, self->truth + i * axes, sizeof(double) * (size_t)axes);
        count += !isnan(position[0]);
    }
    if (count == 0)
        return RETINO_OK;
    if (gives_exact) {
        int32_t most;
        RT_CHECK(rt_align_points(context, points, target, (int32_t)count, (int)axes, &most, NULL));
        score->exact = (double)most / self->count;
    }
    return rt_procrustes(context, points, target, count, (int)axes, &score->error);
}

retino_status rt_score_layout(retino_context *context, const retino_model *model,
                              const double *truth, int truth_axes, retino_score *score) {
    rt_layout layout;
    RT_CHECK(rt_layout_open(context, model, &layout));
    retino_status status;
    rt_arena arena = {0};
    int axes = RT_MAX(truth_axes, layout.axes);
    scored self = {.axes = axes,
                   .truth = RT_NEW_2D(context, &arena, double, layout.columns, axes),
                   .positions = RT_NEW_2D(context, &arena, double, layout.columns, axes),
                   .cells = RT_NEW_2D(context, &arena, double, layout.columns, axes)};
    RT_TRY(arena.status);
    choose_columns(&self, &layout, truth);
    if (self.count == 0)
        RT_TRY(RT_FAIL(context, RETINO_BAD_INPUT, "no column that varies has a true place"));
    *score = (retino_score){self.count, NAN, NAN, NAN};
    bool has_square_cells = rt_is_plain_grid(&layout);
    if (self.is_whole && has_square_cells)
        RT_TRY(compare_cells(context, &arena, &self, score));
    else if (self.is_whole && !layout.site && axes == 2)
        RT_TRY(place_cells(context, &arena, layout.lattice, &self));
    if (layout.frame.is_in_degrees && axes == 2)
        RT_TRY(leave_degrees(context, &arena, &self));
    status = compare_positions(context, &arena, &self, !has_square_cells, score);
cleanup:
    rt_arena_free(&arena);
    return status;
}

retino_status retino_layout_score(retino_context *context, const retino_model *model,
                                  const double *truth, retino_score *out, size_t score_size) {
    retino_score score;
    RT_CHECK(rt_score_layout(context, model, truth, 0, &score));
    memcpy(out, &score, RT_MIN(score_size, sizeof score));
    return RETINO_OK;
}
