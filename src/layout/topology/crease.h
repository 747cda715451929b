/* Two fields that a search has laid edge to edge meet at a crease: a straight gap across which
 * the columns are less alike than across the gaps beside it. */
#ifndef RT_LAYOUT_TOPOLOGY_CREASE_H
#define RT_LAYOUT_TOPOLOGY_CREASE_H

#include "layout/topology/sheet.h"

/* Cuts a plane in two at its deepest crease, and half a turn from there, as the fields may have
 * closed into a tube that was cut elsewhere. The count of the halves is 0 if it has no crease. */
retino_status rt_halve_at_crease(retino_context *context, rt_arena *arena, const rt_sheet *sheet,
                                 rt_pieces *halves);

#endif
