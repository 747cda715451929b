/* What each view of a recording says of each column's partners. No one view is safe on every
 * instrument, so all are gathered, once, when the plain values turn out not to be enough. */
#ifndef RT_LAYOUT_VIEWS_EVIDENCE_H
#define RT_LAYOUT_VIEWS_EVIDENCE_H

#include "layout/views/view.h"

#define RT_MOST_VIEWS 24

typedef struct rt_view_partners {
    rt_view view;
    /* The share of each column's strongest partners that name it back. It is high where columns lie
     * in a space of few dimensions and the view shows that. */
    double reciprocity;
    rt_partners partners; /* in the numbering of the plain graph */
} rt_view_partners;

typedef struct rt_evidence {
    rt_arena *arena;
    const rt_partner_graph *plain;
    const rt_recording *recording; /* NULL where no other view may be tried */
    bool is_gathered;
    int count;
    rt_view_partners views[RT_MOST_VIEWS]; /* by falling reciprocity; never the plain one */
} rt_evidence;

/* Tries the views that the recording and the memory allow, unless that was done before. */
retino_status rt_gather_evidence(retino_context *context, rt_evidence *evidence);

double rt_measure_reciprocity(const rt_partners *partners, int32_t columns);

/* The partner graph of the columns that correlate beyond chance in `plain` or in the view. It
 * borrows from `seen`, which the caller frees whatever this returns. */
retino_status rt_graph_view(retino_context *context, const rt_recording *recording,
                            const rt_partner_graph *plain, rt_view view, rt_seen *seen,
                            rt_partner_graph *graph);

/* The same for all the columns of a view that has been seen. */
retino_status rt_find_view_partners(retino_context *context, const rt_recording *recording,
                                    rt_seen *seen, int32_t partners, rt_partner_graph *graph);

#endif
