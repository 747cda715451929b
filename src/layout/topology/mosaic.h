/* Sensors whose pixels are of two kinds in a chessboard pattern: the green and the other pixels of
 * a Bayer mosaic, or halves that are refreshed in turn. A pixel is then most like its own kind, but
 * its side neighbours are all of the other. */
#ifndef RT_LAYOUT_TOPOLOGY_MOSAIC_H
#define RT_LAYOUT_TOPOLOGY_MOSAIC_H

#include "layout/topology/pieces.h"

/* Lays out one kind in the problem's shape, which has two axes, and fills the gaps with the other.
 * The result is a grid only if that went well. */
retino_status rt_search_mosaic(retino_context *context, rt_arena *arena,
                               const rt_search_problem *problem, rt_search_result *result);

#endif
