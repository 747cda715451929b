/* The mirrors and turns that a layout leaves open. */
#ifndef RT_LAYOUT_SYMMETRIES_H
#define RT_LAYOUT_SYMMETRIES_H

#include "core/model.h"
#include "layout/sites.h"

/* How many mirrors and turns of the axes, or of the sites' lattice, map the sites onto themselves
 * and keep the `fixed` ones in place. The identity counts. */
int rt_count_symmetries(const rt_sites *sites, const int32_t *fixed, int32_t fixed_count);

/* Adds the fact "symmetries". `whose` is as in "of the lattice". */
void rt_add_symmetries(retino_context *context, retino_model *model, int ways, const char *whose);

#endif
