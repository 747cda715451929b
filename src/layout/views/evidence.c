#include "layout/views/evidence.h"

#include "core/memory.h"
#include "layout/views/band.h"
#include "layout/views/waves.h"

#include <string.h>

enum {
    BANDS = 5, /* They lie below the whole spectrum, and the lowest ends at a 360th of the rate. */
    LEAST_ROWS = 24,   /* Correlations from fewer frequencies or frames are mostly chance. */
    MOST_DENSE = 1024, /* Whitening and coherence take about a second for so many columns. */
    MUTUAL = 6 /* Reciprocity is counted among so many partners: the ring around a sensor. */
};
#define BAND_WIDTH 8            /* A band spans three octaves. */
#define BAND_STEP (2 * M_SQRT2) /* Each band overlaps the next by half. */
#define WHITENING 0.5 /* A higher power brings up the noise, above all in a band of few rows. */
/* Channels are taken to have both polarities once this share of them has a strongest partner that
 * runs against them. */
#define BOTH_POLARITIES 0.2
#define BYTES_PER_PAIR                                                                             \
    64 /* A view and its whitening hold at most so much for a pair of columns.                     \
        */

double rt_measure_reciprocity(const rt_partners *partners, int32_t columns) {
    int length = RT_MIN(MUTUAL, partners->length);
    double mutual = 0;
    for (int32_t column = 0; column < columns; column++) {
        for (int i = 0; i < length; i++) {
            const rt_ranked *back =
                rt_partners_of(partners, rt_partners_of(partners, column)[i].index);
            for (int j = 0; j < length; j++)
                mutual += back[j].index == column;
        }
    }
    return mutual / fmax((double)columns * length, 1);
}

/* A view takes out the common signal, which leaves far columns running against each other. Those
 * are no partners, unless many channels are wired the other way round. */
retino_status rt_find_view_partners(retino_context *context, const rt_recording *recording,
                                    rt_seen *seen, int32_t partners, rt_partner_graph *graph) {
    RT_CHECK(rt_build_partner_graph(context, &seen->arena, &seen->columns, partners, graph));
    int32_t opposed = 0;
    for (int32_t a = 0; graph->partners.length > 0 && a < graph->columns.count; a++)
        opposed +=
            rt_correlation(&graph->columns, a, rt_partners_of(&graph->partners, a)->index) < 0;
    if (!seen->columns.matrix || recording->may_be_inverted ||
        opposed > BOTH_POLARITIES * graph->columns.count)
        return RETINO_OK;
    rt_correlations columns = seen->columns;
    columns.ignores_opposites = true;
    return rt_build_partner_graph(context, &seen->arena, &columns, partners, graph);
}

static bool is_beyond_chance(const rt_partner_graph *graph, int32_t a) {
    return graph->partners.length > 0 &&
           -rt_partners_of(&graph->partners, a)->cost > rt_chance_level(&graph->columns);
}

retino_status rt_graph_view(retino_context *context, const rt_recording *recording,
                            const rt_partner_graph *plain, rt_view view, rt_seen *seen,
                            rt_partner_graph *graph) {
    bool *is_kept = RT_NEW(context, &seen->arena, bool, plain->columns.moments->columns);
    RT_CHECK(rt_see_view(context, recording, view, seen));
    RT_CHECK(rt_find_view_partners(context, recording, seen, plain->partners.length, graph));
    int32_t kept = 0;
    for (int32_t a = 0; a < plain->columns.count; a++)
        kept += is_kept[plain->columns.column[a]] =
            is_beyond_chance(plain, a) || is_beyond_chance(graph, a);
    if (kept > 1)
        RT_CHECK(rt_narrow_partner_graph(context, &seen->arena, *graph, is_kept, graph));
    /* A narrow band has few rows and whitening weakens every correlation, which makes no column
     * noise that the plain values show to be sound. */
    graph->columns.shared_rows = fmax(graph->columns.shared_rows, plain->columns.shared_rows);
    return RETINO_OK;
}

static retino_status keep_partners(retino_context *context, rt_evidence *self, rt_view view,
                                   rt_seen *seen) {
    rt_partner_graph graph;
    RT_CHECK(rt_find_view_partners(context, self->recording, seen, self->plain->partners.length,
                                   &graph));
    int64_t columns = graph.columns.count, length = graph.partners.length;
    rt_view_partners own = {
        view,
        rt_measure_reciprocity(&graph.partners, graph.columns.count),
        {graph.partners.length, RT_NEW_2D(context, self->arena, rt_ranked, columns, length)}};
    RT_CHECK(self->arena->status);
    memcpy(own.partners.lists, graph.partners.lists,
           sizeof(rt_ranked) * (size_t)(columns * length));
    int place = self->count++;
    for (; place > 0 && self->views[place - 1].reciprocity < own.reciprocity; place--)
        self->views[place] = self->views[place - 1];
    self->views[place] = own;
    return RETINO_OK;
}

/* As it is, and whitened. */
static retino_status try_view(retino_context *context, rt_evidence *self, rt_view view) {
    retino_status status;
    rt_seen seen = {0}, whitened = {0};
    RT_TRY(rt_see_view(context, self->recording, view, &seen));
    if (!rt_is_plain(view))
        RT_TRY(keep_partners(context, self, view, &seen));
    if (seen.columns.moments->columns <= MOST_DENSE && view.signal != RT_COHERENCE) {
        view.whitening = WHITENING;
        RT_TRY(rt_whiten(context, &seen.columns, view.whitening, &whitened));
        status = keep_partners(context, self, view, &whitened);
    }
cleanup:
    rt_seen_free(&seen);
    rt_seen_free(&whitened);
    return status;
}

static retino_status try_views_in_time(retino_context *context, rt_evidence *self, bool is_skewed) {
    const rt_time_sample *stretches = self->recording->stretches;
    rt_view band = {.high = 0.5};
    for (int i = 0; i <= BANDS; i++) {
        if (rt_count_band_rows(stretches, band) >= LEAST_ROWS)
            RT_CHECK(try_view(context, self, band));
        band.high /= BAND_STEP;
        band.low = band.high / BAND_WIDTH;
    }
    for (rt_signal signal = RT_CALMED; signal <= RT_COHERENCE; signal++)
        if (signal != RT_COHERENCE ||
            (2 * stretches->row_count >= (int64_t)LEAST_ROWS * RT_FRAME_ROWS &&
             self->plain->columns.moments->columns <= MOST_DENSE))
            RT_CHECK(try_view(context, self,
                              (rt_view){is_skewed && signal == RT_CHANGES, .signal = signal}));
    return RETINO_OK;
}

retino_status rt_gather_evidence(retino_context *context, rt_evidence *evidence) {
    const rt_recording *recording = evidence->recording;
    const rt_correlations *plain = &evidence->plain->columns;
    /* A view of the few rows that a sparse table keeps could not match the correlations from all.
     */
    if (evidence->is_gathered || !recording || plain->moments->sparse)
        return RETINO_OK;
    evidence->is_gathered = true;
    double columns = (double)plain->moments->columns;
    double rows = (double)RT_MAX(plain->moments->sample.count, recording->stretches->row_count);
    double bytes = 16 * rows * columns + (plain->matrix ? BYTES_PER_PAIR * columns * columns : 0);
    if (bytes > rt_memory_limit(context)) {
        rt_note(context, RETINO_NOTE,
                "other views of the table were not tried; they need a --memory of %.0f",
                ceil(bytes / (1 << 20)));
        return RETINO_OK;
    }
    bool is_ordered, is_skewed = rt_is_skewed(plain);
    RT_CHECK(rt_test_order(context, plain, recording->stretches, &is_ordered));
    RT_CHECK(try_view(context, evidence, (rt_view){0}));
    if (is_skewed)
        RT_CHECK(try_view(context, evidence, (rt_view){.is_logarithm = true}));
    return is_ordered ? try_views_in_time(context, evidence, is_skewed) : RETINO_OK;
}
