/* On a strip, one column at the wrong height pushes all those between it and its true site along by
 * one. They lose little by that, so no swap mends it, but carrying the column home does. */
#ifndef RT_LAYOUT_SITE_SEARCH_SLIDES_H
#define RT_LAYOUT_SITE_SEARCH_SLIDES_H

#include "layout/site_search/site_assignment.h"
#include "manifold/scaling.h"

/* A lane is a straight line of sites along the strip. */
typedef struct rt_lanes {
    int32_t (*next)[2]; /* per site, up and down its lane; NULL where the sites are no strip */
} rt_lanes;

retino_status rt_find_lanes(retino_context *context, rt_arena *arena, const rt_sites *sites,
                            const rt_embedding *outline, rt_lanes *lanes);

/* Carries a few vacancies and poorly matched columns along their lanes, where that raises the
 * score. */
void rt_slide_strays(const rt_lanes *lanes, rt_site_assignment *state);

#endif
