/* The columns that can be placed: those that are neither constant nor noise. */
#ifndef RT_LAYOUT_COLUMNS_USABLE_H
#define RT_LAYOUT_COLUMNS_USABLE_H

#include "stats/partners/partner_graph.h"

#include <retino/layout.h>

typedef struct rt_usable {
    rt_partner_graph varying; /* noise too */
    rt_partner_graph graph;
    uint8_t *status; /* of each of the table's columns */
} rt_usable;

/* Without their common signal, the far ends of an array run against each other. That does not make
 * them partners, so `ignores_opposites` puts negative correlations last. */
retino_status rt_find_usable(retino_context *context, rt_arena *arena,
                             const rt_partner_graph *varying, bool ignores_opposites,
                             rt_usable *usable);

retino_status rt_demote_opposites(retino_context *context, rt_arena *arena,
                                  rt_partner_graph *graph);

/* Also takes for noise the columns that only echo a signal: their strongest partner has a far
 * stronger one. On known sites, such a column would push a row of others along. */
retino_status rt_set_faint_aside(retino_context *context, rt_arena *arena, rt_usable *usable);

#endif
