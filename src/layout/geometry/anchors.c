#include "layout/geometry/anchors.h"

#include "core/shape.h"
#include "layout/geometry/place_columns.h"

#include "numeric/procrustes.h"

#include <string.h>

#define AIMED_ANCHORS 4 /* that each propose a shift */
#define TIE 1e-9        /* costs this close differ only by rounding */

retino_status rt_new_anchors(retino_context *context, rt_arena *arena, int32_t most,
                             rt_anchors *anchors) {
    *anchors = (rt_anchors){.column = RT_NEW(context, arena, int32_t, most),
                            .entry = RT_NEW(context, arena, const rt_place_record *, most),
                            .place = RT_NEW_2D(context, arena, double, most, RETINO_MAX_AXES),
                            .point = RT_NEW(context, arena, rt_lattice_point, most),
                            .site = RT_NEW(context, arena, int32_t, most)};
    return arena->status;
}

retino_status rt_list_anchors(retino_context *context, rt_arena *arena, const retino_places *given,
                              const rt_correlations *placed, rt_anchors *anchors) {
    const retino_moments *moments = placed->moments;
    *anchors = (rt_anchors){0};
    if (!given)
        return RETINO_OK;
    int32_t *column_of, *index = rt_index_columns(context, arena, placed);
    RT_CHECK(rt_new_anchors(context, arena, given->count, anchors));
    anchors->given = given;
    RT_CHECK(rt_identify_columns(
        context, arena, given,
        (rt_column_list){moments->columns, moments->column_names, "the table"}, &column_of));
    for (int32_t i = 0; i < given->count; i++) {
        if (column_of[i] >= 0 && index[column_of[i]] < 0)
            rt_note(context, RETINO_WARNING,
                    "%s, %s %" PRId64 ": the column was set aside, so it anchors nothing",
                    given->name, given->line_word, rt_record_at(given, i)->line);
        if (column_of[i] < 0 || index[column_of[i]] < 0)
            continue;
        anchors->entry[anchors->count] = rt_record_at(given, i);
        anchors->column[anchors->count++] = index[column_of[i]];
    }
    return RETINO_OK;
}

retino_status rt_place_anchors(retino_context *context, const rt_lattice_region *region, int axes,
                               rt_anchors *anchors) {
    if (anchors->count == 0)
        return RETINO_OK;
    const retino_places *places = anchors->given;
    int kind = rt_places_kind(places, region ? RT_CELLS : RT_POINTS, axes);
    if (!region || kind != RT_CELLS)
        anchors->point = NULL;
    for (int32_t i = 0; i < anchors->count; i++) {
        double *place = anchors->place + (int64_t)i * axes;
        if (!rt_record_place(anchors->entry[i], kind, axes, place))
            return RT_FAIL_AT(context, places, anchors->entry[i],
                              "an anchor of this layout needs %d coordinate%s", axes,
                              rt_plural(axes));
        if (kind == RT_POINTS)
            place[axes - 1] = rt_scaled_x(places, place[axes - 1]);
        if (!region || !anchors->point)
            continue;
        int32_t cell[RETINO_MAX_AXES] = {0};
        for (int axis = 0; axis < axes; axis++)
            cell[axis] = (int32_t)lround(fmax(fmin(place[axis], RT_MAX_CELLS), -RT_MAX_CELLS));
        anchors->point[i] = rt_point_of_cell(region, cell);
        rt_point_place(region, anchors->point[i], place);
    }
    return RETINO_OK;
}

/* The covariance with the anchors' places chooses the turn in any units. The distance from them
 * then chooses the shift, and the turn where they are too few for a covariance. */
typedef struct trial {
    rt_motion motion;
    rt_lattice_region region;
    double covariance, distance;
} trial;

static void measure(const rt_anchors *anchors, const rt_lattice_point *points, trial *self) {
    int64_t axes = self->region.shape.axes;
    double own_sum[RT_LATTICE_AXES] = {0}, given_sum[RT_LATTICE_AXES] = {0};
    self->covariance = self->distance = 0;
    for (int32_t i = 0; i < anchors->count; i++) {
        double own[RT_LATTICE_AXES] = {0};
        rt_point_place(&self->region, rt_move(&self->motion, points[anchors->column[i]]), own);
        for (int axis = 0; axis < axes; axis++) {
            double given = anchors->place[i * axes + axis];
            self->distance += fabs(own[axis] - given);
            given -= anchors->place[axis];
            self->covariance += own[axis] * given;
            own_sum[axis] += own[axis];
            given_sum[axis] += given;
        }
    }
    for (int axis = 0; axis < axes; axis++)
        self->covariance -= own_sum[axis] * given_sum[axis] / anchors->count;
}

static int compare(double a, double b) {
    return fabs(a - b) <= TIE * (fabs(a) + fabs(b)) + 1e-12 ? 0 : a > b ? 1 : -1;
}

/* Positive when the first is better. */
static int compare_trials(const trial *a, const trial *b) {
    int by_turn = compare(a->covariance, b->covariance);
    return by_turn ? by_turn : compare(b->distance, a->distance);
}

static bool stays_inside(const trial *self, const rt_lattice_point *points, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        if (rt_site_at(&self->region, rt_move(&self->motion, points[i])) == RT_NO_SITE)
            return false;
    return true;
}

/* Turns a rectangle within its own outline, and other layouts within that of their columns. */
static trial turn_in_place(const rt_lattice_region *region, bool is_fixed,
                           const rt_lattice_point *points, int32_t count, rt_motion turn) {
    int64_t cells = rt_shape_size(&region->shape);
    rt_lattice_point corners[] = {{{0}}, rt_point_of(region, (int32_t)cells - 1)};
    trial self = {turn, *region};
    retino_shape box = rt_is_box(region) ? rt_box_around(region, corners, 2, &self.motion)
                                         : rt_box_around(region, points, count, &self.motion);
    if (is_fixed)
        return self;
    /* The columns that were set aside need their cells too. */
    if (rt_shape_size(&box) < cells)
        box.extent[0] = rt_ceil_div(cells, box.extent[1]);
    self.region.shape = box;
    return self;
}

static bool best_shift(const rt_anchors *anchors, const rt_lattice_point *points, int32_t count,
                       trial start, trial *best) {
    bool is_found = false;
    for (int i = -1; i < (anchors->point ? RT_MIN(anchors->count, AIMED_ANCHORS) : 0); i++) {
        if (i >= 0)
            rt_aim(&start.motion, points[anchors->column[i]], anchors->point[i]);
        measure(anchors, points, &start);
        if ((!is_found || start.distance < best->distance) && stays_inside(&start, points, count)) {
            *best = start;
            is_found = true;
        }
    }
    return is_found;
}

retino_status rt_turn_to_anchors(retino_context *context, const rt_anchors *anchors,
                                 rt_lattice_region *region, bool is_fixed, int32_t *site_of,
                                 int32_t count, rt_turning *turning) {
    rt_arena arena = {0};
    rt_lattice_point *points = RT_NEW(context, &arena, rt_lattice_point, count);
    RT_CHECK(arena.status);
    for (int32_t i = 0; i < count; i++)
        points[i] = rt_point_of(region, site_of[i]);
    rt_motion turns[RT_MOST_TURNS];
    int turn_count = rt_list_turns(region, turns);
    trial best = {turns[0], *region}, next;
    measure(anchors, points, &best);
    *turning = (rt_turning){0};
    for (int i = 0; i < turn_count; i++) {
        if (!best_shift(anchors, points, count,
                        turn_in_place(region, is_fixed, points, count, turns[i]), &next))
            continue;
        int order = compare_trials(&next, &best);
        turning->ways = order > 0 ? 1 : turning->ways + (order == 0);
        best = order > 0 ? next : best;
    }
    turning->ways = RT_MAX(turning->ways, 1);
    turning->motion = best.motion;
    *region = best.region;
    for (int32_t i = 0; i < count; i++)
        site_of[i] = rt_site_at(region, rt_move(&best.motion, points[i]));
    for (int32_t i = 0; anchors->point && i < anchors->count; i++)
        turning->missed += site_of[anchors->column[i]] != rt_site_at(region, anchors->point[i]);
    rt_arena_free(&arena);
    return RETINO_OK;
}

retino_status rt_anchor_points(retino_context *context, rt_arena *arena, const retino_places *given,
                               const rt_correlations *placed, double *points, int axes,
                               const char **symmetries) {
    rt_anchors anchors;
    rt_similarity similarity = {0};
    RT_CHECK(rt_list_anchors(context, arena, given, placed, &anchors));
    RT_CHECK(rt_place_anchors(context, NULL, axes, &anchors));
    double *own = RT_NEW_2D(context, arena, double, anchors.count, axes);
    RT_CHECK(arena->status);
    for (int64_t i = 0; i < anchors.count; i++)
        memcpy(own + i * axes, points + (int64_t)anchors.column[i] * axes,
               sizeof *own * (size_t)axes);
    if (anchors.count > 1)
        RT_CHECK(rt_fit_similarity(context, own, anchors.place, anchors.count, axes, &similarity));
    if (given && similarity.rank == 0)
        rt_note(context, RETINO_WARNING,
                "%s fixes nothing: positions without a lattice take at least 2 anchors apart",
                given->name);
    for (int64_t i = 0; similarity.rank > 0 && i < placed->count; i++)
        rt_apply_similarity(&similarity, points + i * axes);
    *symmetries = similarity.rank == 0      ? "any mirror, turn, shift and scale"
                  : similarity.rank == axes ? "none"
                  : similarity.rank == axes - 1
                      ? "the mirror that leaves the anchors in place"
                      : "any mirror or turn that leaves the anchors in place";
    return RETINO_OK;
}

rt_frame rt_restore_frame(const retino_places *given, double *points, int64_t count, int axes) {
    if (!given || !given->is_in_degrees)
        return (rt_frame){0};
    for (int64_t i = 1; i <= count; i++)
        points[i * axes - 1] /= given->x_stretch;
    return (rt_frame){.is_in_degrees = true, .is_given = true};
}

void rt_enter_frame(const rt_frame *frame, const retino_places *places, int kind, int axes,
                    double *place) {
    if (kind == RT_POINTS && !frame->is_given)
        place[axes - 1] = rt_scaled_x(places, place[axes - 1]);
}
