#include "layout/topology/fields.h"

#include "layout/topology/tuning.h"

#include <stdlib.h>
#include <string.h>

static rt_ranked likest_in(const rt_partner_graph *usable, const rt_pieces *pieces, int piece,
                           int32_t column) {
    rt_ranked best;
    rt_shortlist_clear(&best, 1);
    for (int32_t other = 0; other < usable->columns.count; other++)
        if (pieces->piece_of[other] == piece)
            rt_shortlist_offer(&best, 1, (rt_ranked){-rt_likeness(usable, column, other), other});
    return best;
}

static bool is_near(const rt_partner_graph *usable, int32_t column, int32_t other) {
    const rt_ranked *list = rt_partners_of(&usable->partners, column);
    for (int i = 0; i < RT_MIN(2 * CLOSEST, usable->partners.length); i++)
        if (list[i].index == other)
            return true;
    return column == other;
}

/* Ranks the ties of a sample of the first half with their likest in the second, and gives their
 * number. */
static int sample_ties(const rt_partner_graph *usable, const rt_pieces *halves, rt_ranked *ties,
                       int *returned) {
    int asked = *returned = 0;
    for (int32_t draw = 0; draw < usable->columns.count && asked < OVERLAY_SAMPLE; draw++) {
        int32_t column = rt_drawn_column(&usable->columns, draw);
        if (halves->piece_of[column] != 0)
            continue;
        rt_ranked across = likest_in(usable, halves, 1, column);
        ties[asked++] = across;
        *returned += -across.cost > rt_chance_level(&usable->columns) &&
                     is_near(usable, column, likest_in(usable, halves, 0, across.index).index);
    }
    rt_rank(ties, asked);
    return asked;
}

bool rt_are_overlaid(const rt_partner_graph *usable, const rt_pieces *halves) {
    rt_ranked ties[OVERLAY_SAMPLE];
    int returned, asked = sample_ties(usable, halves, ties, &returned);
    /* Halves that only touch are tied less and less, the farther from where they do. */
    return asked > 0 && returned >= OVERLAID * asked &&
           -ties[3 * asked / 4].cost >= EVEN_TIES * -ties[asked / 4].cost;
}

double rt_usual_tie(const rt_partner_graph *usable, const rt_pieces *halves) {
    rt_ranked ties[OVERLAY_SAMPLE];
    int returned, asked = sample_ties(usable, halves, ties, &returned);
    return asked > 0 ? -ties[asked / 2].cost : 0;
}

typedef struct overlay {
    rt_patchwork *fields;
    int32_t *column_at; /* in the box of the first field */
} overlay;

static int32_t first_field_at(const overlay *self, int32_t row, int32_t col) {
    const int32_t *box = self->fields->box[0];
    bool is_inside = row >= 0 && col >= 0 && row < box[0] && col < box[1];
    return is_inside ? self->column_at[row * box[1] + col] : RT_NO_COLUMN;
}

static retino_status index_first_field(retino_context *context, rt_arena *arena, overlay *self) {
    const rt_patchwork *fields = self->fields;
    const int32_t *box = fields->box[0];
    self->column_at = RT_NEW_2D(context, arena, int32_t, box[0], box[1]);
    RT_CHECK(arena->status);
    for (int32_t site = 0; site < box[0] * box[1]; site++)
        self->column_at[site] = RT_NO_COLUMN;
    for (int32_t column = 0; column < fields->usable->columns.count; column++)
        if (fields->pieces.piece_of[column] == 0)
            self->column_at[fields->cell[column][0] * box[1] + fields->cell[column][1]] = column;
    return RETINO_OK;
}

/* The mean likeness of the second field's columns with the first's, so many cells along an axis. */
static double mean_likeness(const overlay *self, int axis, int32_t cells) {
    const rt_patchwork *fields = self->fields;
    double sum = 0, count = 0;
    for (int32_t column = 0; column < fields->usable->columns.count; column++) {
        const int32_t *cell = fields->cell[column];
        int32_t other = first_field_at(self, cell[0] + cells * !axis, cell[1] + cells * axis);
        if (fields->pieces.piece_of[column] != 1 || other == RT_NO_COLUMN)
            continue;
        sum += rt_likeness(fields->usable, column, other);
        count++;
    }
    return count > 0 ? sum / count : 0;
}

/* Where the second field's cells lie along an axis, from the first's of the same numbers. Motion
 * flattens the peak of their likeness, so this is read from its flanks: the difference between
 * them, over their slope. */
static double find_offset(const overlay *self, int axis) {
    int32_t flank = RT_MAX(RT_MIN(FLANK, self->fields->box[0][axis] / 3), 1);
    double lean = 0, slope = 0;
    for (int side = -1; side <= 1; side += 2) {
        lean += side * mean_likeness(self, axis, side * flank);
        slope += mean_likeness(self, axis, side * (flank - 1)) -
                 mean_likeness(self, axis, side * (flank + 1));
    }
    return slope > 0 ? 2 * lean / slope : INFINITY;
}

/* Turns the second field to lie on the first. */
static void turn_alike(const overlay *self) {
    rt_ranked best;
    rt_shortlist_clear(&best, 1);
    for (int turn = 0; turn < RT_BOX_TURNS; turn++) {
        rt_turn_piece(self->fields, 1, turn);
        rt_shortlist_offer(&best, 1, (rt_ranked){-mean_likeness(self, 0, 0), turn});
        rt_turn_piece(self->fields, 1, turn & ~RT_TRANSPOSE);
        rt_turn_piece(self->fields, 1, turn & RT_TRANSPOSE);
    }
    rt_turn_piece(self->fields, 1, best.index);
}

/* The leading field takes the even lines along the axis. */
static void interlace(rt_patchwork *frame, int axis, int leader, int32_t *piece_of) {
    for (int32_t column = 0; column < frame->usable->columns.count; column++) {
        int32_t field = frame->pieces.piece_of[column];
        frame->cell[column][axis] = 2 * frame->cell[column][axis] + (field != leader);
        piece_of[column] = field >= 2;
    }
    frame->box[0][axis] = RT_MAX(2 * frame->box[leader][axis] - 1, 2 * frame->box[!leader][axis]);
    frame->box[0][!axis] = RT_MAX(frame->box[0][!axis], frame->box[1][!axis]);
    frame->pieces = (rt_pieces){1, piece_of, NULL};
}

retino_status rt_weave_fields(retino_context *context, rt_arena *arena, const rt_patchwork *fields,
                              rt_patchwork *frame, rt_weave *weave) {
    int32_t columns = fields->usable->columns.count;
    overlay self = {frame};
    *frame = *fields;
    *weave = RT_NOT_WOVEN;
    frame->cell = rt_allocate(context, arena, columns, 2, sizeof(int32_t));
    int32_t *piece_of = RT_NEW(context, arena, int32_t, columns);
    RT_CHECK(arena->status);
    memcpy(frame->cell, fields->cell, (size_t)columns * sizeof *frame->cell);
    RT_CHECK(index_first_field(context, arena, &self));
    turn_alike(&self);

    double offset[2] = {find_offset(&self, 0), find_offset(&self, 1)};
    int axis = fabs(fabs(offset[1]) - 0.5) < fabs(fabs(offset[0]) - 0.5);
    int leader = offset[axis] < 0;
    int32_t surplus = frame->box[leader][axis] - frame->box[!leader][axis];
    if (fabs(fabs(offset[axis]) - 0.5) > OFFSET_SLACK)
        return RETINO_OK;
    bool is_straight = fields->agreement >= TRUSTED && fabs(offset[!axis]) <= OFFSET_SLACK &&
                       (surplus == 0 || surplus == 1) &&
                       frame->box[0][!axis] == frame->box[1][!axis];
    *weave = is_straight ? RT_WOVEN_STRAIGHT : RT_WOVEN_ASKEW;
    interlace(frame, axis, leader, piece_of);
    return RETINO_OK;
}
