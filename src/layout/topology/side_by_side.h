/* Puts the pieces of a patchwork side by side in one frame. */
#ifndef RT_LAYOUT_TOPOLOGY_SIDE_BY_SIDE_H
#define RT_LAYOUT_TOPOLOGY_SIDE_BY_SIDE_H

#include "layout/topology/pieces.h"

/* The frame is the problem's, or else a small one. Where the boxes do not fit, `*is_packed` is
 * false and the result is left as it was. Strays get cells left over. */
retino_status rt_pack_pieces(retino_context *context, rt_arena *arena,
                             const rt_search_problem *problem, const rt_patchwork *patchwork,
                             rt_search_result *result, bool *is_packed);

#endif
