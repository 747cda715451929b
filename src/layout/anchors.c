#include "layout/anchors.h"

#include "core/shape.h"
#include "core/source.h"
#include "layout/live.h"
#include "numeric/procrustes.h"

#include <string.h>

#define AIMED_ANCHORS 4 /* that each propose a shift */
#define TIE 1e-9

retino_status rt_new_anchors(retino_context *context, rt_arena *arena, int32_t most,
                             rt_anchors *anchors) {
    *anchors = (rt_anchors){.column = RT_NEW(context, arena, int32_t, most),
                            .entry = RT_NEW(context, arena, const rt_listed *, most),
                            .place = RT_NEW_2D(context, arena, double, most, RETINO_MAX_AXES),
                            .node = RT_NEW(context, arena, rt_node, most)};
    return arena->status;
}

retino_status rt_list_anchors(retino_context *context, rt_fit *fit, const rt_correlations *placed,
                              rt_anchors *anchors) {
    const retino_places *places = fit->options->anchors;
    const retino_moments *moments = fit->moments;
    *anchors = (rt_anchors){0};
    if (!places)
        return RETINO_OK;
    int32_t *column_of, *index = rt_index_among(context, fit, placed);
    RT_CHECK(rt_new_anchors(context, &fit->arena, places->count, anchors));
    RT_CHECK(rt_identify_columns(
        context, &fit->arena, places,
        (rt_column_list){moments->columns, moments->column_names, "the table"}, &column_of));
    for (int32_t i = 0; i < places->count; i++) {
        if (column_of[i] >= 0 && index[column_of[i]] < 0)
            rt_note(context, RETINO_WARNING,
                    "%s, %s %" PRId64 ": the column was set aside, so it anchors nothing",
                    places->name, places->line_word, rt_listed_at(places, i)->line);
        if (column_of[i] < 0 || index[column_of[i]] < 0)
            continue;
        anchors->entry[anchors->count] = rt_listed_at(places, i);
        anchors->column[anchors->count++] = index[column_of[i]];
    }
    return RETINO_OK;
}

retino_status rt_place_anchors(retino_context *context, const retino_places *places,
                               const rt_form *form, int axes, rt_anchors *anchors) {
    if (anchors->count == 0)
        return RETINO_OK;
    int kind = rt_places_kind(places, form ? RT_CELLS : RT_POINTS, axes);
    if (!form || kind != RT_CELLS)
        anchors->node = NULL;
    for (int32_t i = 0; i < anchors->count; i++) {
        double *place = anchors->place + (int64_t)i * axes;
        if (!rt_listed_place(anchors->entry[i], kind, axes, place))
            return RT_FAIL_AT(context, places, anchors->entry[i],
                              "an anchor of this layout needs %d coordinate%s", axes,
                              rt_plural(axes));
        place[axes - 1] *= kind == RT_POINTS ? places->x_stretch : 1;
        if (!form || !anchors->node)
            continue;
        int32_t cell[RETINO_MAX_AXES] = {0};
        for (int axis = 0; axis < axes; axis++)
            cell[axis] = (int32_t)lround(fmax(fmin(place[axis], RT_MAX_CELLS), -RT_MAX_CELLS));
        anchors->node[i] = rt_node_of_cell(form, cell);
        rt_node_place(form, anchors->node[i], place);
    }
    return RETINO_OK;
}

/* The covariance with the anchors' places chooses the turn in any units. The distance from them
 * then chooses the shift, and the turn where they are too few for a covariance. */
typedef struct trial {
    rt_motion motion;
    rt_form form;
    double covariance, distance;
} trial;

static void measure(const rt_anchors *anchors, const rt_node *nodes, trial *self) {
    int64_t axes = self->form.shape.axes;
    double own_sum[RT_LATTICE_AXES] = {0}, given_sum[RT_LATTICE_AXES] = {0};
    self->covariance = self->distance = 0;
    for (int32_t i = 0; i < anchors->count; i++) {
        double own[RT_LATTICE_AXES] = {0};
        rt_node_place(&self->form, rt_move(&self->motion, nodes[anchors->column[i]]), own);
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

static bool stays_inside(const trial *self, const rt_node *nodes, int32_t count) {
    for (int32_t i = 0; i < count; i++)
        if (rt_site_at(&self->form, rt_move(&self->motion, nodes[i])) == RT_NO_SITE)
            return false;
    return true;
}

/* Turns a rectangle within its own outline, and other layouts within that of their columns. */
static trial turn_in_place(const rt_form *form, bool is_fixed, const rt_node *nodes, int32_t count,
                           rt_motion turn) {
    int64_t cells = rt_shape_size(&form->shape);
    rt_node corners[] = {{{0}}, rt_node_of(form, (int32_t)cells - 1)};
    trial self = {turn, *form};
    retino_shape box = form->is_hex || form->is_open
                           ? rt_box_around(form, nodes, count, &self.motion)
                           : rt_box_around(form, corners, 2, &self.motion);
    if (is_fixed)
        return self;
    /* The columns that were set aside need their cells too. */
    if (rt_shape_size(&box) < cells)
        box.extent[0] = rt_ceil_div(cells, box.extent[1]);
    self.form.shape = box;
    return self;
}

static bool best_shift(const rt_anchors *anchors, const rt_node *nodes, int32_t count, trial start,
                       trial *best) {
    bool is_found = false;
    for (int i = -1; i < (anchors->node ? RT_MIN(anchors->count, AIMED_ANCHORS) : 0); i++) {
        if (i >= 0)
            rt_aim(&start.motion, nodes[anchors->column[i]], anchors->node[i]);
        measure(anchors, nodes, &start);
        if ((!is_found || start.distance < best->distance) && stays_inside(&start, nodes, count)) {
            *best = start;
            is_found = true;
        }
    }
    return is_found;
}

retino_status rt_turn_to_anchors(retino_context *context, const rt_anchors *anchors, rt_form *form,
                                 bool is_fixed, int32_t *site_of, int32_t count,
                                 rt_turning *turning) {
    rt_arena arena = {0};
    rt_node *nodes = RT_NEW(context, &arena, rt_node, count);
    RT_CHECK(arena.status);
    for (int32_t i = 0; i < count; i++)
        nodes[i] = rt_node_of(form, site_of[i]);
    rt_motion turns[RT_MOST_TURNS];
    int turn_count = rt_list_turns(form, turns);
    trial best = {turns[0], *form}, next;
    measure(anchors, nodes, &best);
    *turning = (rt_turning){0};
    for (int i = 0; i < turn_count; i++) {
        if (!best_shift(anchors, nodes, count,
                        turn_in_place(form, is_fixed, nodes, count, turns[i]), &next))
            continue;
        int order = compare_trials(&next, &best);
        turning->ways = order > 0 ? 1 : turning->ways + (order == 0);
        best = order > 0 ? next : best;
    }
    turning->ways = RT_MAX(turning->ways, 1);
    *form = best.form;
    for (int32_t i = 0; i < count; i++)
        site_of[i] = rt_site_at(form, rt_move(&best.motion, nodes[i]));
    for (int32_t i = 0; anchors->node && i < anchors->count; i++)
        turning->missed += site_of[anchors->column[i]] != rt_site_at(form, anchors->node[i]);
    rt_arena_free(&arena);
    return RETINO_OK;
}

retino_status rt_anchor_positions(retino_context *context, rt_fit *fit,
                                  const rt_correlations *placed) {
    rt_layout *layout = &fit->layout;
    int64_t axes = layout->axes;
    rt_anchors anchors;
    rt_similarity similarity = {0};
    RT_CHECK(rt_list_anchors(context, fit, placed, &anchors));
    RT_CHECK(rt_place_anchors(context, fit->options->anchors, NULL, layout->axes, &anchors));
    double *own = RT_NEW_2D(context, &fit->arena, double, anchors.count, axes);
    RT_CHECK(fit->arena.status);
    for (int32_t i = 0; i < anchors.count; i++)
        memcpy(own + i * axes, layout->positions + placed->column[anchors.column[i]] * axes,
               sizeof *own * (size_t)axes);
    if (anchors.count > 1)
        RT_CHECK(rt_fit_similarity(context, own, anchors.place, anchors.count, layout->axes,
                                   &similarity));
    if (fit->options->anchors && similarity.rank == 0)
        rt_note(context, RETINO_WARNING,
                "%s fixes nothing: positions without a lattice take at least 2 anchors apart",
                fit->options->anchors->name);
    for (int32_t i = 0; similarity.rank > 0 && i < placed->count; i++)
        rt_apply_similarity(&similarity, layout->positions + placed->column[i] * axes);
    rt_model_add_text(context, fit->model, "symmetries",
                      similarity.rank == 0      ? "any mirror, turn, shift and scale"
                      : similarity.rank == axes ? "none"
                      : similarity.rank == axes - 1
                          ? "the mirror that leaves the anchors in place"
                          : "any mirror or turn that leaves the anchors in place");
    return RETINO_OK;
}

void rt_restore_longitudes(retino_context *context, rt_fit *fit) {
    const retino_places *anchors = fit->options->anchors;
    const rt_layout *layout = &fit->layout;
    if (!anchors || anchors->x_stretch == 1)
        return;
    for (int64_t column = 1; column <= layout->columns; column++)
        layout->positions[column * layout->axes - 1] /= anchors->x_stretch;
    rt_model_add_integer(context, fit->model, "in_degrees", 1);
}
