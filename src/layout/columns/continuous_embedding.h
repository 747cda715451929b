/* Continuous positions for columns that lie on no lattice. */
#ifndef RT_LAYOUT_COLUMNS_CONTINUOUS_EMBEDDING_H
#define RT_LAYOUT_COLUMNS_CONTINUOUS_EMBEDDING_H

#include "manifold/scaling.h"
#include "stats/partners/partner_graph.h"

/* There is at least one column. `affinity` is from rt_affinity_graph(). `*pieces` is how many
 * groups the columns fall into, which were bridged. */
retino_status rt_embed_continuously(retino_context *context, rt_arena *arena,
                                    const rt_partner_graph *usable, const rt_graph *affinity,
                                    int dims, rt_embedding *embedding, int32_t *pieces);

/* Warns where there are several. */
void rt_note_pieces(retino_context *context, int32_t pieces);

#endif
