/* The odd and the even lines of an interlaced frame are its two fields. Where they differ by more
 * than lines two apart do, each is a grid of its own, and a search lays them side by side. */
#ifndef RT_LAYOUT_TOPOLOGY_FIELDS_H
#define RT_LAYOUT_TOPOLOGY_FIELDS_H

#include "layout/topology/pieces.h"

/* Whether two pieces show one scene: a column's likest in the other leads back to near it. */
bool rt_are_overlaid(const rt_partner_graph *usable, const rt_pieces *halves);

/* The median likeness of a column of the first piece with its likest in the second. */
double rt_usual_tie(const rt_partner_graph *usable, const rt_pieces *halves);

typedef enum rt_weave {
    RT_NOT_WOVEN,   /* the second piece does not lie between the lines of the first */
    RT_WOVEN_ASKEW, /* it does, but not straight across from them */
    RT_WOVEN_STRAIGHT
} rt_weave;

/* Makes one piece of two fields, line by line in turn, where their correlations say how. */
retino_status rt_weave_fields(retino_context *context, rt_arena *arena, const rt_patchwork *fields,
                              rt_patchwork *frame, rt_weave *weave);

#endif
