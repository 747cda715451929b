/* Modules: communities in the graph of the correlations that lie beyond chance, of either sign. */
#ifndef RT_LAYOUT_COLUMNS_MODULES_H
#define RT_LAYOUT_COLUMNS_MODULES_H

#include "stats/partners/partner_graph.h"

#define RT_MOST_MODULES 1000

/* The arrays have a value for each of the table's columns, or are NULL where none were sought. */
typedef struct rt_modules {
    int32_t count;
    int32_t *module;      /* from 0 for the largest; -1 for a column in none */
    double *connectivity; /* the sum of its squared correlations with partners in its module */
} rt_modules;

/* Finds `wanted` modules if the graph has so many, or for 0 as many as suit it best. Columns whose
 * status is noise join none. */
retino_status rt_find_modules(retino_context *context, rt_arena *arena,
                              const rt_partner_graph *partners, const uint8_t *column_status,
                              int32_t wanted, rt_modules *modules);

#endif
