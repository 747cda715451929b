/* From a layout on the open canvas to one inside the image's frame. */
#ifndef RT_LAYOUT_LATTICE_SEARCH_WINDOW_H
#define RT_LAYOUT_LATTICE_SEARCH_WINDOW_H

#include "layout/lattice_search/lattice_assignment.h"
#include "layout/search/result.h"

typedef struct rt_window {
    rt_motion motion; /* from the canvas to the frame */
    int32_t held;     /* columns inside */
} rt_window;

/* Finds the `count` windows of the frame's shape that hold the most columns, fullest first. */
retino_status rt_fullest_windows(retino_context *context, const rt_lattice_assignment *canvas,
                                 const rt_lattice_region *frame, rt_window *windows, int count);

/* Each column's site in the frame, or RT_NO_SITE outside the window. */
void rt_cut_window(const rt_lattice_assignment *canvas, const rt_lattice_region *frame,
                   const rt_window *window, int32_t *site_of);

/* The columns that are part of the layout, and no strays, but lie outside its fullest window. */
retino_status rt_count_outside(retino_context *context, const rt_lattice_assignment *canvas,
                               const rt_lattice_region *frame, int32_t *outside);

/* Moves a result into the smallest box around its columns, if that has at least `cells` cells. */
retino_status rt_crop(retino_context *context, int64_t cells, int32_t columns,
                      rt_search_result *result);

#define RT_SHAPE_GUESSES 5 /* three full rectangles, one with spare cells, and the outline */

/* The rectangles of at least `cells` cells that best suit a layout on a plane, best first. Where
 * one holds the layout with no cell to spare, it is the only guess. */
retino_status rt_guess_shapes(retino_context *context, const rt_lattice_assignment *canvas,
                              int64_t cells, retino_shape *shapes, int *count);

#endif
