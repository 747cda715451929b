/* One independent search: it grows and repairs a layout on an open canvas, where a wrong start
 * cannot block it, then fits that into the frame and repairs it there. */
#ifndef RT_LAYOUT_LATTICE_SEARCH_RUN_H
#define RT_LAYOUT_LATTICE_SEARCH_RUN_H

#include "layout/lattice_search/lattice_assignment.h"
#include "layout/search/vote.h"
#include "stats/correlations.h"

typedef struct rt_run {
    /* The quality is the mean of -ln(the variance that a column's neighbours leave unexplained),
     * which can compare runs on different bonds. */
    rt_standing standing;
    rt_arena arena;
    const rt_graph *bonds;
    rt_lattice_assignment canvas, frame;
    int32_t *trial;   /* room for two layouts */
    int32_t *site_of; /* the best layout so far in the frame */
} rt_run;

retino_status rt_run_start(retino_context *context, const rt_geometry *canvas,
                           const rt_graph *bonds, uint64_t seed, int number, rt_run *run);

/* Forgets any layout in an earlier frame. */
retino_status rt_run_set_frame(retino_context *context, const rt_geometry *frame, rt_run *run);

/* Each gives all the runs, side by side, `passes` placements per column. */
retino_status rt_runs_explore(retino_context *context, rt_run *runs, int count, double passes);
retino_status rt_runs_settle(retino_context *context, const rt_correlations *correlations,
                             rt_run *runs, int count, double passes);

/* Tries the run's layout on a plane in the frames of at least `cells` cells that might suit it,
 * and gives the shape of the best. */
retino_status rt_run_infer_shape(retino_context *context, const rt_correlations *correlations,
                                 const rt_run *run, int64_t cells, double passes,
                                 retino_shape *shape);

#endif
