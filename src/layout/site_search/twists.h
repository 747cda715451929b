/* On a narrow strip, such as a probe's shank, left and right can change places from some height on.
 * That costs the score at one height only, and undoing it moves half the columns. */
#ifndef RT_LAYOUT_SITE_SEARCH_TWISTS_H
#define RT_LAYOUT_SITE_SEARCH_TWISTS_H

#include "layout/site_search/site_assignment.h"
#include "manifold/scaling.h"

/* The pairs of sites that a mirror along the strip exchanges, from one end to the other. */
typedef struct rt_strip {
    int32_t pairs; /* 0 where the sites are no such strip */
    int32_t (*sites)[2];
} rt_strip;

retino_status rt_find_strip(retino_context *context, rt_arena *arena, const rt_sites *sites,
                            const rt_embedding *outline, rt_strip *strip);

/* Mirrors any stretch of the strip where that raises the score. */
void rt_untwist(const rt_strip *strip, rt_site_assignment *state);

#endif
