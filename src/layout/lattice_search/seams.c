#include "layout/lattice_search/seams.h"

#include "layout/lattice_search/tuning.h"
#include "layout/lattice_search/unlikeness.h"
#include "layout/search/assignment.h"

typedef struct survey {
    const rt_correlations *correlations;
    const rt_lines *lines;
    double *step;           /* the unlikeness of each cell and the one in the next line */
    rt_ranked *values;      /* room for a value from every cell */
    int32_t *held, fullest; /* columns in each line, and the most */
} survey;

static double unlikeness(const survey *self, int32_t line, int32_t cell, int32_t steps) {
    int32_t a = rt_column_in_line(self->lines, line, cell),
            b = rt_column_in_line(self->lines, line + steps, cell);
    if (a == RT_NO_COLUMN || b == RT_NO_COLUMN)
        return NAN;
    return rt_unlikeness(self->correlations, a, b);
}

static double *step_at(const survey *self, int32_t line, int32_t cell) {
    return &self->step[line * self->lines->length + cell];
}

static bool holds_strays(const survey *self, int32_t line) {
    return self->held[line] < STRAY_LINE * self->fullest;
}

static void find_ends(survey *self, rt_seams *seams) {
    self->fullest = 0;
    for (int32_t line = 0; line < self->lines->count; line++) {
        for (int32_t cell = 0; cell < self->lines->length; cell++)
            self->held[line] += rt_column_in_line(self->lines, line, cell) != RT_NO_COLUMN;
        self->fullest = RT_MAX(self->fullest, self->held[line]);
    }
    seams->first = 0;
    seams->last = self->lines->count - 1;
    while (holds_strays(self, seams->first))
        seams->first++;
    while (holds_strays(self, seams->last))
        seams->last--;
}

static bool is_loose(const survey *self, int32_t line) {
    int32_t steps = 1, pairs = 0, tied = 0;
    while (holds_strays(self, line + steps))
        steps++;
    double by_chance = log(1 - rt_chance_level(self->correlations));
    for (int32_t cell = 0; cell < self->lines->length; cell++) {
        double across = unlikeness(self, line, cell, steps);
        pairs += !isnan(across);
        tied += across < by_chance;
    }
    return pairs >= WHOLE_SEAM * self->fullest && tied < LOOSE_SEAM * pairs;
}

/* Each pair is set against the nearest pairs in its own file of cells, as pictures are smoother in
 * some parts than in others. */
static rt_seam measure_seam(const survey *self, const rt_seams *seams, int32_t line) {
    int32_t from = RT_MAX(RT_MIN(line - SEAMS_NEARBY / 2, seams->last - 1 - SEAMS_NEARBY),
                          seams->first),
            to = RT_MIN(from + SEAMS_NEARBY, seams->last - 1), pairs = 0;
    for (int32_t cell = 0; cell < self->lines->length; cell++) {
        rt_ranked nearby[SEAMS_NEARBY + 1];
        int32_t count = 0;
        for (int32_t other = from; other <= to; other++)
            if (other != line)
                count = rt_keep_number(nearby, count, *step_at(self, other, cell));
        pairs = rt_keep_number(self->values, pairs,
                               *step_at(self, line, cell) - rt_median(nearby, count));
    }
    return (rt_seam){pairs >= STRAY_LINE * self->fullest ? rt_median(self->values, pairs) : NAN,
                     pairs >= WHOLE_SEAM * self->fullest, is_loose(self, line)};
}

/* Passing over live lines shows what dead ones would do. */
static double measure_gap(const survey *self, const rt_seams *seams, int width) {
    int32_t pairs = 0;
    for (int32_t line = seams->first; line + width < seams->last; line++) {
        for (int32_t cell = 0; cell < self->lines->length; cell++) {
            double excess = unlikeness(self, line, cell, width + 1);
            for (int i = 0; i <= width; i++)
                excess -= *step_at(self, line + i, cell) / (width + 1);
            pairs = rt_keep_number(self->values, pairs, excess);
        }
    }
    return rt_median(self->values, pairs);
}

static void measure_axis(survey *self, rt_seams *seams) {
    find_ends(self, seams);
    for (int32_t line = seams->first; line < seams->last; line++)
        for (int32_t cell = 0; cell < self->lines->length; cell++)
            *step_at(self, line, cell) = unlikeness(self, line, cell, 1);
    for (int32_t line = seams->first; line < seams->last; line++)
        seams->after[line] = measure_seam(self, seams, line);
    for (int width = 1; width <= RT_WIDEST_GAP; width++)
        seams->excess_of_gap[width] = measure_gap(self, seams, width);
}

/* Pictures of objects fade at the rim, which looks like a gap. But they do so all round, so each
 * side is set against the other three. */
static void discount_rim(rt_seams seams[2], int depth) {
    double excess[4];
    for (int side = 0; side < 4; side++) {
        const rt_seams *own = &seams[side / 2];
        if (own->last - own->first < 2 * RIM_DEPTH)
            return;
        excess[side] = own->after[rt_rim_seam(own, side % 2, depth)].excess;
    }
    for (int side = 0; side < 4; side++) {
        rt_ranked others[3];
        for (int i = 0; i < 3; i++)
            others[i] = (rt_ranked){fmax(excess[(side + 1 + i) % 4], 0), i};
        const rt_seams *own = &seams[side / 2];
        own->after[rt_rim_seam(own, side % 2, depth)].excess -= rt_median(others, 3);
    }
}

retino_status rt_measure_seams(retino_context *context, rt_arena *arena,
                               const rt_correlations *correlations, const rt_lines lines[2],
                               rt_seams seams[2]) {
    survey self = {correlations, NULL,
                   RT_NEW_2D(context, arena, double, lines->count, lines->length),
                   RT_NEW_2D(context, arena, rt_ranked, lines->count, lines->length)};
    for (int axis = 0; axis < 2; axis++) {
        seams[axis] = (rt_seams){.after = RT_NEW(context, arena, rt_seam, lines[axis].count)};
        self.held = RT_NEW(context, arena, int32_t, lines[axis].count);
        RT_CHECK(arena->status);
        self.lines = &lines[axis];
        measure_axis(&self, &seams[axis]);
    }
    for (int depth = 0; depth < RIM_DEPTH; depth++)
        discount_rim(seams, depth);
    return RETINO_OK;
}
