/* What a table is, where it is not one flat sheet of the given shape. */
#ifndef RT_LAYOUT_TOPOLOGY_TOPOLOGY_H
#define RT_LAYOUT_TOPOLOGY_TOPOLOGY_H

#include "layout/geometry/lattice.h"
#include "numeric/graphs/graph.h"

typedef enum rt_topology_kind {
    RT_FLAT,
    RT_RING,
    RT_CYLINDER,
    RT_TORUS,
    RT_PIECES,
    RT_LAYERS,
    RT_INTERLACED,
    RT_INTERLACED_ASKEW,
    RT_CHESSBOARD,
    RT_GHOST,
    RT_TWINS,
    RT_FOLDED,
    RT_SHEARED,
    RT_OTHER_SHAPE
} rt_topology_kind;

typedef struct rt_topology {
    rt_topology_kind kind;
    rt_pieces pieces;                /* of pieces, layers and fields */
    double share;                    /* of a ghost */
    rt_lattice_region given, better; /* of another shape */
} rt_topology;

/* Whether the layout rests on no arbitrary cut or placing. */
bool rt_is_recovered(const rt_topology *topology);

/* As a model spells it; NULL for a flat sheet. */
const char *rt_topology_name(const rt_topology *topology);

/* What was seen and what follows from it, as a sentence without its full stop. NULL for a flat
 * sheet, and when the arena fails. */
const char *rt_describe_topology(retino_context *context, rt_arena *arena,
                                 const rt_topology *topology);

#endif
