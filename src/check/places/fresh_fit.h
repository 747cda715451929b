/* A search of the map's sites that starts from the map, to be compared with it. */
#ifndef RT_CHECK_PLACES_FRESH_FIT_H
#define RT_CHECK_PLACES_FRESH_FIT_H

#include "check/findings/state.h"
#include "layout/site_search/problem.h"
#include "layout/site_search/site_assignment.h"

/* Its columns are the check's usable ones. */
typedef struct rt_fresh_fit {
    const rt_recording *recording;
    rt_evidence evidence; /* has no recording where a view is forced */
    rt_view view;         /* the clearest */
    rt_seen seen;
    rt_partner_graph graph; /* in that view */
    double rows;            /* behind its correlations */
    rt_judge judge;         /* fitted to the layout */
    rt_search_result found; /* turned to follow the map */
} rt_fresh_fit;

/* With a `forced` view that is not NULL, no other is tried. The caller frees `seen` of the zeroed
 * fit, whatever this returns. */
retino_status rt_prepare_fresh_fit(retino_context *context, const rt_check *check,
                                   const rt_recording *recording, const rt_view *forced,
                                   rt_fresh_fit *fresh);

/* `given` has each column's site on the map. */
retino_status rt_fit_afresh(retino_context *context, const rt_check *check, const int32_t *given,
                            retino_effort effort, rt_fresh_fit *fresh);

/* A column's mean absolute correlation with its neighbours, in the clearest view. */
double rt_likeness_to_neighbours(const rt_fresh_fit *fresh, const rt_assignment *placed,
                                 int32_t column);

/* Whether the column has clear partners that the assignment puts out of its reach. */
bool rt_is_on_seam(const rt_fresh_fit *fresh, const rt_site_assignment *state, int32_t column);

#endif
