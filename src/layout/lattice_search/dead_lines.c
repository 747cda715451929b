#include "layout/lattice_search/dead_lines.h"

#include "core/shape.h"
#include "layout/lattice_search/seams.h"
#include "layout/lattice_search/tuning.h"
#include "layout/search/assignment.h"

/* The dead lines along one axis. */
typedef struct gaps {
    const rt_seams *seams;
    bool are_expected; /* the table has enough dead columns for a line */
    int32_t room;      /* lines that the frame still has to spare */
    int32_t opened;
    int32_t *width; /* after each line */
    double gain;
} gaps;

static bool is_at_rim(const rt_seams *seams, int32_t line) {
    return line < rt_rim_seam(seams, 0, RIM_DEPTH) || line > rt_rim_seam(seams, 1, RIM_DEPTH);
}

static bool is_clear_gap(const rt_seams *seams, int32_t line) {
    return seams->after[line].excess > CLEAR_GAP * seams->excess_of_gap[1];
}

/* Half the fall in a seam's squared error as its gap grows from `width` by a line. Over the
 * variance of the seams, that is the logarithm of the odds. */
static double gain_from(const gaps *self, int32_t line, int32_t width) {
    const rt_seams *seams = self->seams;
    if (isnan(seams->after[line].excess) || (is_at_rim(seams, line) && !self->are_expected))
        return -INFINITY;
    if (width == RT_WIDEST_GAP || !(seams->excess_of_gap[width + 1] > seams->excess_of_gap[width]))
        return 0;
    double now = seams->excess_of_gap[width], next = seams->excess_of_gap[width + 1];
    return (next - now) * (seams->after[line].excess - (now + next) / 2);
}

/* A picture that fades towards its rim has weak seams there anyway. */
static rt_ranked best_to_widen(const gaps *self) {
    rt_ranked best;
    rt_shortlist_clear(&best, 1);
    for (int32_t line = self->seams->first; line < self->seams->last; line++)
        if (self->seams->after[line].is_whole &&
            (!is_at_rim(self->seams, line) || is_clear_gap(self->seams, line)))
            rt_shortlist_offer(&best, 1,
                               (rt_ranked){-gain_from(self, line, self->width[line]), line});
    return best;
}

/* The gain that makes a gap sure, given how far the seams stray from what their gaps explain. */
static double sure_gain(const gaps *self) {
    const rt_seams *seams = self->seams;
    double squares = 0, count = 0;
    for (int32_t line = seams->first; line < seams->last; line++) {
        double error = seams->after[line].excess - seams->excess_of_gap[self->width[line]];
        squares += seams->after[line].is_whole ? error * error : 0;
        count += seams->after[line].is_whole;
    }
    double least = LEAST_SEAM_NOISE * seams->excess_of_gap[1];
    return SURE_LOG_ODDS * fmax(squares / fmax(count - self->opened, 1), least * least);
}

static void widen(gaps *self, rt_ranked seam, int by) {
    self->width[seam.index] += by;
    self->opened += by;
    self->room -= by;
    self->gain -= by * seam.cost;
}

/* Without dead columns to speak for it, a gap must be sure. */
static void choose_gaps(gaps *self) {
    for (rt_ranked best; self->room > 0 && (best = best_to_widen(self)).cost < 0;) {
        widen(self, best, 1);
        if (!self->are_expected && -best.cost < sure_gain(self)) {
            widen(self, best, -1);
            break;
        }
    }
}

typedef struct odds {
    double sure;
    double weakest, rival; /* the least gain of a line that was placed, and the most passed over */
} odds;

/* A dead line may always lie outside the layout, where it gains 0. */
static odds weigh_rivals(const gaps *self) {
    odds bars = {sure_gain(self), self->room > 0 ? 0 : INFINITY,
                 fmax(-best_to_widen(self).cost, 0)};
    for (int32_t line = self->seams->first; line < self->seams->last; line++)
        if (self->width[line] > 0)
            bars.weakest = fmin(bars.weakest, gain_from(self, line, self->width[line] - 1));
    return bars;
}

static bool is_in_doubt(const gaps *self, const odds *bars, int32_t line) {
    const rt_seam *seam = &self->seams->after[line];
    if (seam->is_loose || (!self->are_expected && self->opened == 0))
        return seam->is_loose;
    int32_t width = self->width[line];
    double wider = gain_from(self, line, width);
    if (!seam->is_whole)
        return is_clear_gap(self->seams, line) && wider > bars->sure;
    if (wider > bars->weakest - bars->sure || (width == 0 && wider > bars->sure))
        return true;
    return width > 0 && gain_from(self, line, width - 1) < bars->rival + bars->sure;
}

/* Narrows [*low, *high] to the lines that no seam in doubt parts from the middle. */
static void find_sure_lines(const gaps *self, int32_t *low, int32_t *high) {
    const rt_seams *seams = self->seams;
    odds bars = weigh_rivals(self);
    for (int32_t line = seams->first; line < seams->last; line++) {
        if (!is_in_doubt(self, &bars, line))
            continue;
        if (line - seams->first < seams->last - 1 - line)
            *low = RT_MAX(*low, line + 1);
        else
            *high = RT_MIN(*high, line);
    }
}

typedef struct reopening {
    rt_search_result *result;
    int32_t columns, cells;
    int32_t *column_at;
    rt_lines lines[2];
    rt_seams seams[2];
    gaps gaps[2];
    bool is_transposed;
} reopening;

/* A layout that was closed up may lie in its frame the wrong way round. */
static retino_status plan_gaps(retino_context *context, rt_arena *arena, int64_t dead,
                               reopening *self) {
    for (int turn = 0; turn < 2; turn++) {
        gaps trial[2];
        for (int axis = 0; axis < 2; axis++) {
            const rt_seams *own = &self->seams[axis], *other = &self->seams[1 - axis];
            trial[axis] = (gaps){
                .seams = own,
                .are_expected = (double)dead >= WHOLE_SEAM * (other->last + 1 - other->first),
                .room = self->lines[axis ^ turn].count - (own->last + 1 - own->first),
                .width = RT_NEW(context, arena, int32_t, self->lines[axis].count)};
            RT_CHECK(arena->status);
            choose_gaps(&trial[axis]);
        }
        if (turn == 0 ||
            (trial[0].room >= 0 && trial[1].room >= 0 &&
             trial[0].gain + trial[1].gain > self->gaps[0].gain + self->gaps[1].gain)) {
            self->gaps[0] = trial[0];
            self->gaps[1] = trial[1];
            self->is_transposed = turn;
        }
    }
    return RETINO_OK;
}

static void lower_confidence(const reopening *self, int axis) {
    const rt_lines *lines = &self->lines[axis];
    int32_t low = 0, high = lines->count - 1;
    find_sure_lines(&self->gaps[axis], &low, &high);
    for (int32_t line = 0; line < lines->count; line++) {
        for (int32_t cell = 0; (line < low || line > high) && cell < lines->length; cell++) {
            int32_t column = rt_column_in_line(lines, line, cell);
            if (column != RT_NO_COLUMN)
                self->result->confidence[column] = fmin(self->result->confidence[column], TOSS_UP);
        }
    }
}

/* Where a line comes to lie, which for strays may be outside the frame. */
static int32_t moved_line(const gaps *self, int32_t line) {
    int32_t moved = line - self->seams->first + RT_MIN(self->seams->first, self->room);
    for (int32_t before = self->seams->first; before < line; before++)
        moved += self->width[before];
    return moved;
}

static bool is_line_empty(const rt_lines *lines, int32_t line) {
    for (int32_t cell = 0; cell < lines->length; cell++)
        if (rt_column_in_line(lines, line, cell) != RT_NO_COLUMN)
            return false;
    return true;
}

/* A dead line's cells come last. */
static int32_t nearest_free_site(const reopening *self, const int32_t *cell) {
    rt_ranked nearest;
    rt_shortlist_clear(&nearest, 1);
    for (int32_t site = 0; site < self->cells; site++) {
        if (self->column_at[site] != RT_NO_COLUMN)
            continue;
        int32_t at[2];
        rt_shape_cell(&self->result->region.shape, site, at);
        double distance = hypot(at[0] - cell[0], at[1] - cell[1]);
        bool is_dead =
            is_line_empty(&self->lines[0], at[0]) || is_line_empty(&self->lines[1], at[1]);
        rt_shortlist_offer(&nearest, 1, (rt_ranked){distance + is_dead * self->cells, site});
    }
    return nearest.index;
}

static void clear_cells(const reopening *self) {
    for (int32_t site = 0; site < self->cells; site++)
        self->column_at[site] = RT_NO_COLUMN;
}

static retino_status open_gaps(retino_context *context, rt_arena *arena, const reopening *self) {
    rt_search_result *result = self->result;
    int32_t(*moved)[2] = rt_allocate(context, arena, self->columns, 2, sizeof(int32_t));
    RT_CHECK(arena->status);
    clear_cells(self);
    for (int32_t column = 0; column < self->columns; column++) {
        int32_t cell[2];
        rt_shape_cell(&result->region.shape, result->site_of[column], cell);
        for (int axis = 0; axis < 2; axis++)
            moved[column][axis ^ self->is_transposed] = moved_line(&self->gaps[axis], cell[axis]);
        result->site_of[column] = (int32_t)rt_shape_index(&result->region.shape, moved[column]);
        if (result->site_of[column] != RT_NO_SITE)
            self->column_at[result->site_of[column]] = column;
    }
    for (int32_t column = 0; column < self->columns; column++) {
        if (result->site_of[column] != RT_NO_SITE)
            continue;
        result->site_of[column] = nearest_free_site(self, moved[column]);
        self->column_at[result->site_of[column]] = column;
        result->confidence[column] = 0;
    }
    return RETINO_OK;
}

retino_status rt_reopen_dead_lines(retino_context *context, const rt_search_problem *problem,
                                   rt_search_result *result) {
    const retino_shape *shape = &result->region.shape;
    const rt_correlations *correlations = &problem->usable->columns;
    if (!result->is_grid || shape->axes != 2 || !rt_is_box(&result->region))
        return RETINO_OK;
    int32_t height = (int32_t)shape->extent[0], width = (int32_t)shape->extent[1];
    if (height * width - correlations->count < WHOLE_SEAM * RT_MIN(height, width))
        return RETINO_OK;

    retino_status status;
    rt_arena arena = {0};
    int32_t *column_at = RT_NEW_2D(context, &arena, int32_t, height, width);
    reopening self = {
        result, correlations->count, height * width, column_at,
        .lines = {{column_at, height, width, width, 1}, {column_at, width, height, 1, width}}};
    RT_TRY(arena.status);
    clear_cells(&self);
    for (int32_t column = 0; column < self.columns; column++)
        column_at[result->site_of[column]] = column;
    RT_TRY(rt_measure_seams(context, &arena, correlations, self.lines, self.seams));
    RT_TRY(plan_gaps(context, &arena, problem->cells - self.columns, &self));
    lower_confidence(&self, 0);
    lower_confidence(&self, 1);
    if (self.gaps[0].opened + self.gaps[1].opened > 0)
        status = open_gaps(context, &arena, &self);
cleanup:
    rt_arena_free(&arena);
    return status;
}
