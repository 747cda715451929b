/* Where a part of a layout has locked onto its sites, the rest can be grown from it like a jigsaw,
 * surest piece first. That undoes twists, folds and turns, which no gradual change does. */
#ifndef RT_LAYOUT_SITE_SEARCH_REGROWTH_H
#define RT_LAYOUT_SITE_SEARCH_REGROWTH_H

#include "layout/site_search/site_assignment.h"

/* One thread's scratch space. */
typedef struct rt_regrowth rt_regrowth;

retino_status rt_new_regrowth(retino_context *context, rt_arena *arena, const rt_judge *judge,
                              rt_regrowth **scratch);

/* Keeps a connected part that fits well, of about `share` of the columns, and places the others
 * again. The score may come out lower than it was. About 3,000 products per column placed. */
void rt_regrow(rt_regrowth *scratch, rt_site_assignment *state, double share);

/* Starts afresh. One column is tried on every site, a small patch is grown around each, and the
 * rest from the best patch. That needs no outline, so it finds the turn of a disc or a ball. */
void rt_grow_from_seed(rt_regrowth *scratch, rt_site_assignment *state);

#endif
