/* A search of the map's sites that starts from the map, to be compared with it. */
#ifndef RT_CHECK_FRESH_FIT_H
#define RT_CHECK_FRESH_FIT_H

#include "check/check.h"
#include "layout/site_search/problem.h"
#include "layout/site_search/site_assignment.h"

/* Its columns are the check's usable ones. */
typedef struct rt_fresh_fit {
    rt_view view; /* the clearest */
    rt_seen seen;
    rt_partner_graph graph; /* in that view */
    double rows;            /* behind its correlations */
    rt_judge judge;         /* fitted to the layout */
    rt_search_result found; /* turned to follow the map */
} rt_fresh_fit;

/* `given` has each column's site on the map. With a `forced` view that is not NULL, no other is
 * tried. The caller frees `seen` of the zeroed fit, whatever this returns. */
retino_status rt_fit_afresh(retino_context *context, const rt_check *check,
                            const rt_recording *recording, const rt_view *forced,
                            const int32_t *given, rt_fresh_fit *fresh);

/* Whether the column has clear partners that the assignment puts out of its reach. */
bool rt_is_on_seam(const rt_fresh_fit *fresh, const rt_site_assignment *state, int32_t column);

#endif
