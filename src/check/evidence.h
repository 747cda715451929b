/* What a recording says of where its channels lie, from all the views that show it well. */
#ifndef RT_CHECK_EVIDENCE_H
#define RT_CHECK_EVIDENCE_H

#include "check/check.h"
#include "layout/site_search/site_assignment.h"
#include "layout/views/view.h"

/* Its columns are the check's usable ones. */
typedef struct rt_evidence {
    rt_view view; /* the clearest */
    rt_seen seen;
    rt_partner_graph graph; /* in that view */
    double rows;            /* behind its correlations */
    rt_site_costs costs;    /* with the ties of all the views */
    int32_t *fitted;        /* each column's site in a fresh fit, turned to follow the map */
    double *confidence;     /* of that fit, in each column */
    double match;           /* of the map or of that fit, whichever is better */
} rt_evidence;

/* `given` has each column's site on the map. With a `forced` view that is not NULL, no other is
 * heard. The caller frees `seen` of the zeroed evidence, whatever this returns. */
retino_status rt_gather_evidence(retino_context *context, const rt_check *check,
                                 const rt_recording *recording, const rt_view *forced,
                                 const int32_t *given, rt_evidence *evidence);

/* Whether the column has clear partners that the assignment puts out of its reach. */
bool rt_is_on_seam(const rt_evidence *evidence, const rt_site_assignment *state, int32_t column);

#endif
