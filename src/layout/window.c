#include "layout/window.h"

#include "core/shape.h"
#include "layout/alignment.h"
#include "numeric/ranking.h"

#include <math.h>

#define NEARLY_ALL 0.98

/* How many columns lie before each coordinate, along one axis of the canvas. */
typedef struct census {
    int64_t extent, low, high; /* low and high: the first and last coordinate in use */
    int32_t *before;
} census;

static retino_status take_census(retino_context *context, rt_arena *arena, const rt_board *canvas,
                                 int axes, census *by_axis) {
    for (int axis = 0; axis < axes; axis++) {
        int64_t extent = canvas->geometry->shape.extent[axis];
        census *line = &by_axis[axis];
        *line = (census){extent, extent, 0, RT_NEW(context, arena, int32_t, extent + 1)};
        RT_CHECK(arena->status);
        for (int32_t column = 0; column < canvas->columns; column++) {
            int64_t at = (int64_t)rt_place(canvas->geometry, canvas->site_of[column])[axis];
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

int32_t rt_cut_window(const rt_board *canvas, const retino_shape *frame, const rt_window *window,
                      int32_t *site_of) {
    int32_t held = 0;
    for (int32_t column = 0; column < canvas->columns; column++) {
        const float *place = rt_place(canvas->geometry, canvas->site_of[column]);
        int32_t cell[RETINO_MAX_AXES];
        for (int axis = 0; axis < frame->axes; axis++)
            cell[axis] = (int32_t)place[window->order[axis]] - window->corner[axis];
        int32_t site = (int32_t)rt_shape_index(frame, cell);
        held += site != RT_NO_SITE;
        if (site_of)
            site_of[column] = site;
    }
    return held;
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

retino_status rt_fullest_windows(retino_context *context, const rt_board *canvas,
                                 const retino_shape *frame, rt_window *windows, int count) {
    retino_status status;
    rt_arena arena = {0};
    census by_axis[RETINO_MAX_AXES];
    int axes = canvas->geometry->axes;
    RT_TRY(take_census(context, &arena, canvas, axes, by_axis));
    rt_window window = {.order = {0, 1, 2, 3, 4, 5, 6, 7}};
    for (int i = 0; i < count; i++)
        windows[i] = (rt_window){.held = -1};
    do {
        if (is_repeat(frame, window.order))
            continue;
        for (int axis = 0; axis < axes; axis++)
            window.corner[axis] =
                fullest_stretch(&by_axis[window.order[axis]], frame->extent[axis], &window.held);
        for (int nudge = -1; nudge < 2 * axes; nudge++) {
            rt_window nudged = window;
            if (nudge >= 0)
                nudged.corner[nudge / 2] += nudge % 2 ? 1 : -1;
            nudged.held = rt_cut_window(canvas, frame, &nudged, NULL);
            offer_window(windows, count, nudged);
        }
    } while (rt_next_permutation(window.order, axes));
cleanup:
    rt_arena_free(&arena);
    return status;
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

retino_status rt_guess_shapes(retino_context *context, const rt_board *canvas, int64_t cells,
                              retino_shape *shapes, int *count) {
    retino_status status;
    rt_arena arena = {0};

    census by_axis[RETINO_MAX_AXES];
    RT_TRY(take_census(context, &arena, canvas, 2, by_axis));

    /* Tables from a grid mostly fill it, so only one guess has cells to spare. */
    rt_ranked full[RT_SHAPE_GUESSES - 1], roomy;
    rt_shortlist_clear(full, RT_SHAPE_GUESSES - 1);
    rt_shortlist_clear(&roomy, 1);
    for (int32_t height = (int32_t)rt_near_square(cells).extent[0]; height >= 1; height--) {
        rt_ranked guess = {
            -share_held(by_axis, height, rt_ceil_div(cells, height), canvas->columns), -height};
        if (cells % height == 0)
            rt_shortlist_offer(full, RT_SHAPE_GUESSES - 1, guess);
        else
            rt_shortlist_offer(&roomy, 1, guess);
    }
    *count = 0;
    for (int i = 0; i < (-full[0].cost >= NEARLY_ALL ? 1 : RT_SHAPE_GUESSES); i++) {
        rt_ranked guess = i < RT_SHAPE_GUESSES - 1 ? full[i] : roomy;
        if (guess.index < 0)
            shapes[(*count)++] = rt_shape_2d(-guess.index, rt_ceil_div(cells, -guess.index));
    }
cleanup:
    rt_arena_free(&arena);
    return status;
}
