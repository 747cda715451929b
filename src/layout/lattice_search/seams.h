/* A seam lies between two neighbouring lines of a layout on a plane. Plain correlations, which a
 * dead sensor does not change, tell how far apart those lines really are. */
#ifndef RT_LAYOUT_LATTICE_SEARCH_SEAMS_H
#define RT_LAYOUT_LATTICE_SEARCH_SEAMS_H

#include "stats/correlations.h"

#define RT_WIDEST_GAP 3 /* lines; correlations fall too slowly to count more */

/* A layout seen along one axis, as lines of cells. */
typedef struct rt_lines {
    const int32_t *column_at;
    int32_t count, length;
    int32_t line_stride, cell_stride;
} rt_lines;

static inline int32_t rt_column_in_line(const rt_lines *lines, int32_t line, int32_t cell) {
    return lines->column_at[line * lines->line_stride + cell * lines->cell_stride];
}

typedef struct rt_seam {
    /* By how much ln(1 - |correlation|) across it exceeds that across the seams nearby. NAN where
     * only strays face each other. */
    double excess;
    bool is_whole; /* it runs most of the way through the layout */
    bool is_loose; /* hardly a pair correlates across it, or across the empty lines after it */
} rt_seam;

typedef struct rt_seams {
    int32_t first, last;                     /* the outermost lines that hold more than strays */
    rt_seam *after;                          /* each line */
    double excess_of_gap[RT_WIDEST_GAP + 1]; /* what so many dead lines would give, or NAN */
} rt_seams;

/* Takes the lines along both axes. Costs 10 correlations for each column. */
retino_status rt_measure_seams(retino_context *context, rt_arena *arena,
                               const rt_correlations *correlations, const rt_lines lines[2],
                               rt_seams seams[2]);

/* The seam that lies `depth` from the first line, for the end 0, or from the last. */
static inline int32_t rt_rim_seam(const rt_seams *seams, int end, int depth) {
    return end ? seams->last - 1 - depth : seams->first + depth;
}

#endif
