/* The verdict on a table as a whole: a grid, some other manifold, or no geometry. */
#ifndef RT_LAYOUT_COLUMNS_STRUCTURE_H
#define RT_LAYOUT_COLUMNS_STRUCTURE_H

#include "manifold/scaling.h"
#include "stats/partners/partner_graph.h"

#define RT_SPECTRUM_NEIGHBOURS 6 /* a volume's sides, and few enough to take no short cuts */

typedef enum rt_structure_kind {
    RT_NO_STRUCTURE,
    RT_MANIFOLD,
    RT_GRID
} rt_structure_kind;

typedef struct rt_structure {
    rt_structure_kind kind;
    int dimension;
    bool is_dimension_clear;
    int spectrum_length;
    double spectrum[RT_SPECTRUM_LENGTH];
} rt_structure;

/* What the eigenvalues of an Isomap of some of the `varying` columns say. It is never a grid, which
 * only a search can tell. */
rt_structure rt_read_spectrum(const rt_embedding *isomap, int32_t varying);

/* The same from the largest piece of the columns' neighbour graph, by the paths among a sample. */
retino_status rt_find_structure(retino_context *context, const rt_partner_graph *usable,
                                int32_t varying, rt_structure *structure);

#endif
