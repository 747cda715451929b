#include "layout/topology/crease.h"

#include "layout/topology/tuning.h"

/* The gaps between the lines along one axis. Gap i comes before line i. */
typedef struct gaps {
    int axis;
    int32_t first, lines; /* that hold columns */
    double *unlikeness;   /* the mean across each gap, or 0 where no pair spans it */
} gaps;

static retino_status measure_gaps(retino_context *context, rt_arena *arena, const rt_sheet *sheet,
                                  int axis, gaps *self) {
    int32_t first = INT32_MAX, last = 0;
    for (int32_t column = 0; column < sheet->columns; column++) {
        first = RT_MIN(first, sheet->cell[column].at[axis]);
        last = RT_MAX(last, sheet->cell[column].at[axis]);
    }
    *self = (gaps){axis, first, last + 1 - first, RT_NEW(context, arena, double, last + 2 - first)};
    int32_t *pairs = RT_NEW(context, arena, int32_t, self->lines);
    RT_CHECK(arena->status);
    for (int32_t column = 0; column < sheet->columns; column++) {
        int32_t before = rt_column_along(sheet, column, axis, -1);
        int32_t gap = sheet->cell[column].at[axis] - first;
        if (before == RT_NO_COLUMN)
            continue;
        self->unlikeness[gap] += 1 - rt_likeness(sheet->usable, column, before);
        pairs[gap]++;
    }
    for (int32_t gap = 0; gap < self->lines; gap++)
        self->unlikeness[gap] /= RT_MAX(pairs[gap], 1);
    return RETINO_OK;
}

/* The rim counts as the deepest crease. */
static double depth_of(const gaps *self, int32_t gap) {
    if (gap == 0)
        return INFINITY;
    double beside = fmax(self->unlikeness[gap - 1], self->unlikeness[gap + 1]);
    return beside > 0 ? self->unlikeness[gap] / beside : 0;
}

typedef struct cut {
    gaps along;
    int32_t from, lines; /* of the first half */
    double depth;        /* of the shallower of its two ends */
} cut;

static void offer_cuts(const gaps *along, cut *best) {
    int32_t lines = (along->lines + 1) / 2;
    for (int32_t from = 0; from < along->lines && along->lines >= 4; from++) {
        double depth = fmin(depth_of(along, from), depth_of(along, (from + lines) % along->lines));
        if (depth > best->depth)
            *best = (cut){*along, from, lines, depth};
    }
}

retino_status rt_halve_at_crease(retino_context *context, rt_arena *arena, const rt_sheet *sheet,
                                 rt_pieces *halves) {
    cut best = {.depth = CREASE};
    for (int axis = 0; axis < 2; axis++) {
        gaps along;
        RT_CHECK(measure_gaps(context, arena, sheet, axis, &along));
        offer_cuts(&along, &best);
    }
    *halves = (rt_pieces){best.lines > 0 ? 2 : 0, RT_NEW(context, arena, int32_t, sheet->columns),
                          RT_NEW(context, arena, int32_t, 2)};
    RT_CHECK(arena->status);
    for (int32_t column = 0; column < sheet->columns && best.lines > 0; column++) {
        int32_t line = sheet->cell[column].at[best.along.axis] - best.along.first;
        int half = (line - best.from + best.along.lines) % best.along.lines >= best.lines;
        halves->piece_of[column] = half;
        halves->size[half]++;
    }
    return RETINO_OK;
}
