#include "layout/lattice_search/window.h"

#include "core/shape.h"
#include "layout/lattice_search/tuning.h"
#include "numeric/ranking.h"

#include <math.h>

/* How many columns lie before each coordinate, along one axis of the canvas. */
typedef struct census {
    int64_t extent, low, high; /* low and high: the first and last coordinate in use */
    int32_t *before;
} census;

static retino_status take_census(retino_context *context, rt_arena *arena,
                                 const rt_lattice_assignment *canvas, int axes, census *by_axis) {
    for (int axis = 0; axis < axes; axis++) {
        int64_t extent = canvas->geometry->region.shape.extent[axis];
        census *line = &by_axis[axis];
        *line = (census){extent, extent, 0, RT_NEW(context, arena, int32_t, extent + 1)};
        RT_CHECK(arena->status);
        for (int32_t column = 0; column < canvas->placed.columns; column++) {
            int64_t at = (int64_t)rt_place(canvas->geometry, canvas->placed.site_of[column])[axis];
            line->before[at + 1]++;
            line->low = RT_MIN(line->low, at);
            line->high = RT_MAX(line->high, at);
        }
        for (int64_t at = 0; at < extent; at++)
            line->before[at + 1] += line->before[at];
    }
    return RETINO_OK;
}

/* Where a stretch of `length` holds the most. One that holds all is centred on them. */
static int32_t fullest_stretch(const census *line, int64_t length, int32_t *held) {
    int64_t slack = line->high + 1 - line->low - length, best = line->low + slack / 2;
    *held = slack <= 0 ? line->before[line->extent] : 0;
    for (int64_t start = line->low; slack > 0 && start <= line->low + slack; start++) {
        int32_t count = line->before[start + length] - line->before[start];
        best = count > *held ? start : best;
        *held = RT_MAX(*held, count);
    }
    return (int32_t)best;
}

void rt_cut_window(const rt_lattice_assignment *canvas, const rt_lattice_region *frame,
                   const rt_window *window, int32_t *site_of) {
    for (int32_t column = 0; column < canvas->placed.columns; column++)
        site_of[column] = rt_site_at(
            frame, rt_move(&window->motion,
                           rt_point_of(&canvas->geometry->region, canvas->placed.site_of[column])));
}

/* The columns on the canvas, and the frame to fit over them. */
typedef struct framing {
    const rt_lattice_region *frame;
    rt_lattice_point *points;
    int32_t count;
} framing;

static rt_window nudge(const framing *self, rt_window window, rt_lattice_point step) {
    window.held = 0;
    for (int axis = 0; axis < RT_LATTICE_AXES; axis++)
        window.motion.shift.at[axis] += step.at[axis];
    for (int32_t i = 0; i < self->count; i++)
        window.held +=
            rt_site_at(self->frame, rt_move(&window.motion, self->points[i])) != RT_NO_SITE;
    return window;
}

/* Side -1 is no step at all. */
static rt_lattice_point step_to_side(int side) {
    rt_lattice_point step = {{0}};
    if (side >= 0)
        step.at[side / 2] = side % 2 ? -1 : 1;
    return step;
}

static void offer_window(rt_window *windows, int count, rt_window window) {
    for (int i = 0; i < count; i++) {
        if (window.held > windows[i].held) {
            rt_window displaced = windows[i];
            windows[i] = window;
            window = displaced;
        }
    }
}

/* Swapping two equal sides gives the same window again. */
static bool is_repeat(const retino_shape *frame, const int *order) {
    for (int a = 0; a < frame->axes; a++)
        for (int b = 0; b < a; b++)
            if (frame->extent[a] == frame->extent[b] && order[a] < order[b])
                return true;
    return false;
}

/* A box holds the most where each of its sides does, and its mirror images are the same box.
 * A layout that leaves a line of the box empty may fit it nearly as well the wrong way round, so
 * the last window then goes to the next best turn. */
static void slide_box(const framing *self, const census *by_axis, rt_window *windows, int count) {
    const retino_shape *shape = &self->frame->shape;
    int axes = (int)shape->axes, order[RT_LATTICE_AXES] = {0, 1, 2, 3};
    rt_window turns[2] = {{.held = -1}, {.held = -1}};
    do {
        if (is_repeat(shape, order))
            continue;
        rt_window window = {0};
        for (int axis = 0; axis < axes; axis++) {
            window.motion.turn[axis][order[axis]] = 1;
            window.motion.shift.at[axis] =
                -fullest_stretch(&by_axis[order[axis]], shape->extent[axis], &window.held);
        }
        for (int side = -1; side < 2 * axes; side++)
            offer_window(windows, count, nudge(self, window, step_to_side(side)));
        offer_window(turns, 2, nudge(self, window, step_to_side(-1)));
    } while (rt_next_permutation(order, axes));
    if (axes == 2 && count > 1 && turns[1].held >= NEARLY_AS_FULL * turns[0].held &&
        rt_shape_size(shape) - self->count >= RT_MIN(shape->extent[0], shape->extent[1]))
        windows[count - 1] = turns[1];
}

static rt_lattice_point centroid_of_open_cells(const rt_lattice_region *region) {
    int64_t sum[RT_LATTICE_AXES] = {0}, count = 0;
    for (int32_t site = 0; site < rt_shape_size(&region->shape); site++) {
        if (region->is_open && !region->is_open[site])
            continue;
        rt_lattice_point point = rt_point_of(region, site);
        for (int axis = 0; axis < RT_LATTICE_AXES; axis++)
            sum[axis] += point.at[axis];
        count++;
    }
    rt_lattice_point centroid;
    for (int axis = 0; axis < RT_LATTICE_AXES; axis++)
        centroid.at[axis] = (int32_t)lround((double)sum[axis] / (double)count);
    return centroid;
}

/* Any other outline is laid over the columns' centroid in each turn, and climbs from there. */
static void climb_outline(const framing *self, rt_window *windows, int count) {
    rt_lattice_point from = {{0}}, to = centroid_of_open_cells(self->frame);
    int axes = (int)self->frame->shape.axes, steps = (int)pow(3, axes);
    for (int axis = 0; axis < axes; axis++) {
        double sum = 0;
        for (int32_t i = 0; i < self->count; i++)
            sum += self->points[i].at[axis];
        from.at[axis] = (int32_t)lround(sum / self->count);
    }
    rt_motion turns[RT_MOST_TURNS];
    for (int turn = 0, turn_count = rt_list_turns(self->frame, turns); turn < turn_count; turn++) {
        rt_window best = {turns[turn], -1}, last;
        rt_aim(&best.motion, from, to);
        do {
            last = best;
            for (int code = 0; code < steps; code++) {
                rt_lattice_point step = {{0}};
                for (int axis = 0, rest = code; axis < axes; axis++, rest /= 3)
                    step.at[axis] = (rest + 1) % 3 - 1;
                offer_window(&best, 1, nudge(self, last, step));
            }
        } while (best.held > last.held && best.held < self->count);
        offer_window(windows, count, best);
    }
}

/* Those that fit at least as well as `least_fit`. */
static retino_status list_points(retino_context *context, rt_arena *arena,
                                 const rt_lattice_assignment *canvas, float least_fit,
                                 framing *self) {
    self->points = RT_NEW(context, arena, rt_lattice_point, canvas->placed.columns);
    RT_CHECK(arena->status);
    for (int32_t column = 0; column < canvas->placed.columns; column++)
        if (least_fit == 0 || rt_column_fit(canvas, column) >= least_fit)
            self->points[self->count++] =
                rt_point_of(&canvas->geometry->region, canvas->placed.site_of[column]);
    return RETINO_OK;
}

retino_status rt_fullest_windows(retino_context *context, const rt_lattice_assignment *canvas,
                                 const rt_lattice_region *frame, rt_window *windows, int count) {
    retino_status status;
    rt_arena arena = {0};
    framing self = {frame};
    census by_axis[RETINO_MAX_AXES];
    RT_TRY(list_points(context, &arena, canvas, 0, &self));
    for (int i = 0; i < count; i++)
        windows[i] = (rt_window){.held = -1};
    if (!rt_is_box(frame)) {
        climb_outline(&self, windows, count);
    } else {
        RT_TRY(take_census(context, &arena, canvas, (int)frame->shape.axes, by_axis));
        slide_box(&self, by_axis, windows, count);
    }
cleanup:
    rt_arena_free(&arena);
    return status;
}

retino_status rt_count_outside(retino_context *context, const rt_lattice_assignment *canvas,
                               const rt_lattice_region *frame, int32_t *outside) {
    retino_status status;
    rt_arena arena = {0};
    framing self = {frame};
    rt_window window;
    RT_TRY(rt_fullest_windows(context, canvas, frame, &window, 1));
    RT_TRY(list_points(context, &arena, canvas, ATTACHED, &self));
    *outside = self.count - nudge(&self, window, step_to_side(-1)).held;
cleanup:
    rt_arena_free(&arena);
    return status;
}

retino_status rt_crop(retino_context *context, int64_t cells, int32_t columns,
                      rt_search_result *result) {
    rt_arena arena = {0};
    rt_lattice_point *points = RT_NEW(context, &arena, rt_lattice_point, columns);
    RT_CHECK(arena.status);
    for (int32_t column = 0; column < columns; column++)
        points[column] = rt_point_of(&result->region, result->site_of[column]);
    rt_motion turns[RT_MOST_TURNS];
    for (int i = 0, count = rt_list_turns(&result->region, turns); i < count; i++) {
        rt_motion motion = turns[i];
        retino_shape box = rt_box_around(&result->region, points, columns, &motion);
        if (rt_shape_size(&box) < cells ||
            rt_shape_size(&box) >= rt_shape_size(&result->region.shape))
            continue;
        result->region.shape = box;
        for (int32_t column = 0; column < columns; column++)
            result->site_of[column] = rt_site_at(&result->region, rt_move(&motion, points[column]));
    }
    rt_arena_free(&arena);
    return RETINO_OK;
}

/* The smallest rectangle around the layout's outline, with at least `cells` cells. */
static retino_status guess_outline(retino_context *context, rt_arena *arena,
                                   const rt_lattice_assignment *canvas, int64_t cells,
                                   retino_shape *shape) {
    const rt_lattice_region *region = &canvas->geometry->region;
    framing self = {region};
    rt_motion turns[RT_MOST_TURNS];
    RT_CHECK(list_points(context, arena, canvas, ATTACHED, &self));
    *shape = rt_near_square(cells);
    int64_t least = MOST_CELLS_PER_COLUMN * cells;
    for (int i = 0, count = rt_list_turns(region, turns); self.count > 0 && i < count; i++) {
        retino_shape box = rt_box_around(region, self.points, self.count, &turns[i]);
        int64_t size = rt_shape_size(&box);
        if (size <= RT_MAX_CELLS &&
            (size < least || (size == least && box.extent[0] < shape->extent[0]))) {
            least = size;
            *shape = box;
        }
    }
    while (rt_shape_size(shape) < cells)
        shape->extent[shape->extent[0] > shape->extent[1]]++;
    return RETINO_OK;
}

/* About the share of the columns that a rectangle holds, whichever way it is turned. */
static double share_held(const census *by_axis, int64_t height, int64_t width, double columns) {
    double best = 0;
    for (int turn = 0; turn < 2; turn++) {
        int32_t down, across;
        fullest_stretch(&by_axis[turn], height, &down);
        fullest_stretch(&by_axis[1 - turn], width, &across);
        best = fmax(best, down / columns * across / columns);
    }
    return best;
}

retino_status rt_guess_shapes(retino_context *context, const rt_lattice_assignment *canvas,
                              int64_t cells, retino_shape *shapes, int *count) {
    retino_status status;
    rt_arena arena = {0};
    census by_axis[RETINO_MAX_AXES];
    retino_shape outline;
    RT_TRY(guess_outline(context, &arena, canvas, cells, &outline));
    shapes[0] = outline;
    *count = 1;
    if (!rt_is_box(&canvas->geometry->region))
        goto cleanup;
    RT_TRY(take_census(context, &arena, canvas, 2, by_axis));

    /* Tables from a grid mostly fill it, so only one guess and the outline have spare cells. */
    enum {
        FULL = RT_SHAPE_GUESSES - 2
    };
    rt_ranked full[FULL], roomy;
    rt_shortlist_clear(full, FULL);
    rt_shortlist_clear(&roomy, 1);
    for (int32_t height = (int32_t)rt_near_square(cells).extent[0]; height >= 1; height--) {
        rt_ranked guess = {
            -share_held(by_axis, height, rt_ceil_div(cells, height), canvas->placed.columns),
            -height};
        if (cells % height == 0)
            rt_shortlist_offer(full, FULL, guess);
        else
            rt_shortlist_offer(&roomy, 1, guess);
    }
    *count = 0;
    for (int i = 0; i < (-full[0].cost >= NEARLY_ALL ? 1 : FULL + 1); i++) {
        rt_ranked guess = i < FULL ? full[i] : roomy;
        if (guess.index < 0)
            shapes[(*count)++] = rt_shape_2d(-guess.index, rt_ceil_div(cells, -guess.index));
    }
    if (-full[0].cost < NEARLY_ALL && rt_shape_size(&outline) > cells)
        shapes[(*count)++] = outline;
cleanup:
    rt_arena_free(&arena);
    return status;
}
