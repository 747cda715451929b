#include "layout/views/shortlist.h"

#include "core/memory.h"
#include "layout/views/band.h"

/* These were chosen on bench/instruments.py. */
enum {
    BANDS = 5, /* below the whole spectrum; the lowest ends at a 360th of the sample rate */
    LEAST_BAND_ROWS = 24,
    MOST_WHITENED = 1024, /* columns, for which whitening takes about a second */
    MUTUAL = 6            /* partners: the ring around a sensor */
};
#define BAND_WIDTH 8            /* three octaves */
#define BAND_STEP (2 * M_SQRT2) /* so that each band overlaps the next by half */
#define WHITENING 0.5           /* more brings up the noise, above all in a band of few rows */
#define MOST_GAPS 0.2           /* of a pair's rows; a filter takes gaps for the mean */
#define BOTH_POLARITIES 0.2     /* of the columns have a strongest partner that runs against them */
#define BYTES_PER_PAIR 64       /* that a view and its whitening hold at most */

static double measure_reciprocity(const rt_partner_graph *graph) {
    int length = RT_MIN(MUTUAL, graph->partners.length);
    double mutual = 0;
    for (int32_t column = 0; column < graph->columns.count; column++) {
        for (int i = 0; i < length; i++) {
            const rt_ranked *back =
                rt_partners_of(&graph->partners, rt_partners_of(&graph->partners, column)[i].index);
            for (int j = 0; j < length; j++)
                mutual += back[j].index == column;
        }
    }
    return mutual / fmax((double)graph->columns.count * length, 1);
}

/* A view takes out the common signal, which leaves far columns running against each other. Those
 * are no partners, unless many channels are wired the other way round. */
retino_status rt_find_view_partners(retino_context *context, rt_seen *seen, int32_t partners,
                                    rt_partner_graph *graph) {
    RT_CHECK(rt_build_partner_graph(context, &seen->arena, &seen->columns, partners, graph));
    int32_t opposed = 0;
    for (int32_t a = 0; graph->partners.length > 0 && a < graph->columns.count; a++)
        opposed +=
            rt_correlation(&graph->columns, a, rt_partners_of(&graph->partners, a)->index) < 0;
    if (!seen->columns.matrix || opposed > BOTH_POLARITIES * graph->columns.count)
        return RETINO_OK;
    rt_correlations columns = seen->columns;
    columns.ignores_opposites = true;
    return rt_build_partner_graph(context, &seen->arena, &columns, partners, graph);
}

static bool is_beyond_chance(const rt_partner_graph *graph, int32_t a) {
    return graph->partners.length > 0 &&
           -rt_partners_of(&graph->partners, a)->cost > rt_chance_level(&graph->columns);
}

retino_status rt_graph_view(retino_context *context, const rt_partner_graph *plain, rt_seen *seen,
                            int32_t partners, rt_partner_graph *graph) {
    bool *is_kept = RT_NEW(context, &seen->arena, bool, plain->columns.moments->columns);
    RT_CHECK(rt_find_view_partners(context, seen, partners, graph));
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

static retino_status offer(retino_context *context, rt_view view, rt_seen *seen,
                           rt_shortlist *list) {
    rt_partner_graph graph;
    RT_CHECK(rt_find_view_partners(context, seen, MUTUAL, &graph));
    double reciprocity = measure_reciprocity(&graph);
    int place = list->count++;
    for (; place > 0 && list->reciprocity[place - 1] < reciprocity; place--) {
        list->views[place] = list->views[place - 1];
        list->reciprocity[place] = list->reciprocity[place - 1];
    }
    list->views[place] = view;
    list->reciprocity[place] = reciprocity;
    return RETINO_OK;
}

/* As it is, and whitened. */
static retino_status try_view(retino_context *context, const rt_recording *recording, rt_view view,
                              rt_shortlist *list) {
    retino_status status;
    rt_seen seen = {0}, whitened = {0};
    RT_TRY(rt_see_view(context, recording, view, &seen));
    if (!rt_is_plain(view))
        RT_TRY(offer(context, view, &seen, list));
    if (recording->plain->moments->columns <= MOST_WHITENED) {
        view.whitening = WHITENING;
        RT_TRY(rt_whiten(context, &seen.columns, view.whitening, &whitened));
        status = offer(context, view, &whitened, list);
    }
cleanup:
    rt_seen_free(&seen);
    rt_seen_free(&whitened);
    return status;
}

static retino_status allows_bands(retino_context *context, const rt_recording *recording,
                                  bool *allows) {
    const rt_correlations *plain = recording->plain;
    rt_arena arena = {0};
    rt_value_reader reader;
    *allows = false;
    if (plain->shared_rows < (1 - MOST_GAPS) * (double)plain->rows)
        return RETINO_OK;
    retino_status status = rt_new_value_reader(context, &arena, plain, false, &reader);
    if (status == RETINO_OK)
        status = rt_test_order(context, &reader, recording->stretches, allows);
    rt_arena_free(&arena);
    return status;
}

retino_status rt_shortlist_views(retino_context *context, const rt_recording *recording,
                                 const rt_partner_graph *plain, rt_shortlist *shortlist) {
    *shortlist = (rt_shortlist){.plain_reciprocity = measure_reciprocity(plain)};
    /* A view of the few rows that were kept could not match the correlations from all. */
    if (plain->columns.moments->sparse)
        return RETINO_OK;
    double columns = (double)plain->columns.moments->columns;
    double rows =
        (double)RT_MAX(plain->columns.moments->sample.count, recording->stretches->row_count);
    double bytes =
        16 * rows * columns + (plain->columns.matrix ? BYTES_PER_PAIR * columns * columns : 0);
    if (bytes > rt_memory_limit(context)) {
        rt_note(context, RETINO_NOTE,
                "other views of the table were not tried; they need a --memory of %.0f",
                ceil(bytes / (1 << 20)));
        return RETINO_OK;
    }
    bool has_bands;
    RT_CHECK(allows_bands(context, recording, &has_bands));
    RT_CHECK(try_view(context, recording, (rt_view){0}, shortlist));
    if (rt_is_skewed(recording->plain))
        RT_CHECK(try_view(context, recording, (rt_view){.is_logarithm = true}, shortlist));
    rt_view band = {.high = 0.5};
    for (int i = 0; has_bands && i <= BANDS; i++) {
        if (rt_count_band_rows(recording->stretches, band) >= LEAST_BAND_ROWS)
            RT_CHECK(try_view(context, recording, band, shortlist));
        band.high /= BAND_STEP;
        band.low = band.high / BAND_WIDTH;
    }
    return RETINO_OK;
}
