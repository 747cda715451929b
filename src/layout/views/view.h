/* A view shows a table's columns in a way that may tell neighbours better than their plain values,
 * which on real instruments are ruled by hum, drift and far sources. */
#ifndef RT_LAYOUT_VIEWS_VIEW_H
#define RT_LAYOUT_VIEWS_VIEW_H

#include "layout/views/time_sample.h"
#include "stats/partners/partner_graph.h"

/* What is correlated. All but the values need the rows in their order. */
typedef enum rt_signal {
    RT_VALUES,
    RT_CALMED,  /* each row less its mean, and scaled to length 1, so that no loud stretch rules */
    RT_CHANGES, /* the same of the differences from row to row, which keep their mean */
    RT_ENVELOPES, /* the logarithm of a wave's amplitude, less each row's mean */
    RT_COHERENCE  /* how steady the phase between two waves is, whatever the delay */
} rt_signal;

/* All zero is the plain values. The steps come in this order. */
typedef struct rt_view {
    bool is_logarithm;
    double low, high; /* a band, in cycles per row, where `high` is above 0 */
    rt_signal signal;
    double whitening; /* correlations C become C to the power of 1 - whitening */
} rt_view;

static inline bool rt_changes_rows(rt_view view) {
    return view.is_logarithm || view.high > 0 || view.signal != RT_VALUES;
}

static inline bool rt_is_plain(rt_view view) {
    return !rt_changes_rows(view) && view.whitening == 0;
}

/* As in "8–60 Hz, partly whitened". `rate` is in rows per second, or 0. */
typedef struct rt_view_text {
    char text[128];
} rt_view_text;
rt_view_text rt_describe_view(rt_view view, double rate);

/* What the views of a table are made from. */
typedef struct rt_recording {
    const rt_correlations *plain;    /* of the columns that vary */
    const rt_time_sample *stretches; /* with none, the order of the rows is lost */
    double rate;                     /* in rows per second, or 0 */
    bool may_be_inverted; /* in some channels, so that partners may run against each other */
} rt_recording;

/* The correlations in a view, and what they borrow. */
typedef struct rt_seen {
    rt_arena arena;
    retino_moments *moments;
    rt_correlations columns; /* those of the plain view, in its order */
} rt_seen;

/* Each fills a zeroed `seen`, which the caller frees whatever they return. The second makes the
 * last step of the first, and borrows nothing from `before`. */
retino_status rt_see_view(retino_context *context, const rt_recording *recording, rt_view view,
                          rt_seen *seen);
retino_status rt_whiten(retino_context *context, const rt_correlations *before, double whitening,
                        rt_seen *seen);

void rt_seen_free(rt_seen *seen);

#endif
