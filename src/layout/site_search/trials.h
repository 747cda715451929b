/* How firmly the evidence holds each column of a layout on its site. */
#ifndef RT_LAYOUT_SITE_SEARCH_TRIALS_H
#define RT_LAYOUT_SITE_SEARCH_TRIALS_H

#include "layout/site_search/candidates.h"

/* In each trial the ties get fresh noise, like that which the best candidate leaves unexplained
 * (the wild bootstrap of Wu, 1986), and whichever candidate then suits them best is searched on. A
 * column's stability is the chance that one more trial would leave it where it is, by Laplace's
 * rule of succession. The runs are spoilt. */
retino_status rt_run_trials(retino_context *context, const rt_candidates *candidates,
                            rt_site_runs *runs, double *stability);

#endif
