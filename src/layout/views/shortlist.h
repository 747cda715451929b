/* The views that are worth a search. No one view is safe on every instrument, so the layouts decide
 * among these. */
#ifndef RT_LAYOUT_VIEWS_SHORTLIST_H
#define RT_LAYOUT_VIEWS_SHORTLIST_H

#include "layout/views/view.h"

#define RT_MOST_VIEWS 16

typedef struct rt_shortlist {
    int count;
    rt_view views[RT_MOST_VIEWS]; /* most promising first; never the plain one */
    /* The share of each column's strongest partners that name it back, which is high where columns
     * lie in a space of few dimensions and the view shows it. */
    double reciprocity[RT_MOST_VIEWS], plain_reciprocity;
} rt_shortlist;

/* Tries the views that the recording and the memory allow. `plain` is its partner graph. */
retino_status rt_shortlist_views(retino_context *context, const rt_recording *recording,
                                 const rt_partner_graph *plain, rt_shortlist *shortlist);

/* The partner graph of the columns that correlate beyond chance in `plain` or in the view. It
 * borrows from `seen`, and is in its arena. */
retino_status rt_graph_view(retino_context *context, const rt_partner_graph *plain, rt_seen *seen,
                            int32_t partners, rt_partner_graph *graph);

/* The same for all the view's columns. */
retino_status rt_find_view_partners(retino_context *context, rt_seen *seen, int32_t partners,
                                    rt_partner_graph *graph);

#endif
