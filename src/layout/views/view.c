#include "layout/views/view.h"

#include "layout/views/band.h"
#include "layout/views/waves.h"

#include <stdio.h>

rt_view_text rt_describe_view(rt_view view, double rate) {
    char band[64] = "";
    if (view.high > 0 && view.low == 0 && view.high >= 0.5)
        snprintf(band, sizeof band, "all frequencies made equally loud");
    else if (view.high > 0 && rate > 0)
        snprintf(band, sizeof band, "%.4g–%.4g Hz", round(view.low * rate * 10) / 10,
                 round(view.high * rate * 10) / 10);
    else if (view.high > 0)
        snprintf(band, sizeof band, "%.2g–%.2g cycles per row", view.low, view.high);
    static const char *const signals[] = {[RT_VALUES] = "",
                                          [RT_CALMED] = "all rows made equally loud",
                                          [RT_CHANGES] = "changes from row to row",
                                          [RT_ENVELOPES] = "envelopes",
                                          [RT_COHERENCE] = "coherence"};
    const char *parts[] = {view.is_logarithm ? "logarithms" : "", band, signals[view.signal],
                           view.whitening > 0 ? "partly whitened" : ""};
    rt_view_text out = {"plain values"};
    for (int i = 0, used = 0; i < RT_COUNT_OF(parts); i++)
        if (*parts[i])
            used += snprintf(out.text + used, sizeof out.text - (size_t)used, "%s%s",
                             used ? ", " : "", parts[i]);
    return out;
}

void rt_seen_free(rt_seen *seen) {
    retino_moments_free(seen->moments);
    rt_arena_free(&seen->arena);
    *seen = (rt_seen){0};
}

/* The values come from the stretches or from the moments' own sample, whichever has more rows. */
static retino_status see_rows(retino_context *context, rt_arena *arena,
                              const rt_value_reader *reader, const rt_time_sample *stretches,
                              rt_signal signal, rt_seen *seen) {
    const rt_row_sample *sample = &reader->plain->moments->sample;
    bool is_sampled = signal == RT_VALUES && sample->count >= stretches->row_count;
    int64_t rows = is_sampled ? sample->count : stretches->row_count, count = reader->plain->count;
    const void **sampled = rt_row_sample_rows(context, arena, sample);
    rt_rows table = {RT_NEW_2D(context, arena, float, rows, count), rows, count};
    RT_CHECK(arena->status);
    for (int64_t row = 0; row < rows; row++)
        rt_read_gapped_values(reader, is_sampled ? sampled[row] : rt_stretch_row(stretches, row),
                              table.values + row * count);
    if (signal == RT_COHERENCE)
        return rt_see_coherence(context, reader->plain, table, seen);
    if (signal == RT_CHANGES)
        for (int64_t i = 0; i < (rows - 1) * count; i++)
            table.values[i] = table.values[i + count] - table.values[i];
    table.rows -= signal == RT_CHANGES;
    if (signal == RT_ENVELOPES)
        RT_CHECK(rt_take_envelopes(context, arena, &table));
    if (signal == RT_ENVELOPES || signal == RT_CALMED)
        rt_subtract_row_means(table);
    if (signal == RT_CALMED || signal == RT_CHANGES)
        RT_CHECK(rt_calm(context, table));
    return rt_gather_values(context, reader->plain, table.values, table.rows, false, seen);
}

static retino_status see_in_time(retino_context *context, const rt_recording *recording,
                                 rt_view view, rt_seen *seen) {
    retino_status status;
    rt_arena arena = {0};
    rt_value_reader reader;
    RT_TRY(rt_new_value_reader(context, &arena, recording->plain, view.is_logarithm, &reader));
    RT_TRY(view.high > 0
               ? rt_see_band(context, &reader, recording->stretches, view, seen)
               : see_rows(context, &arena, &reader, recording->stretches, view.signal, seen));
    status = rt_correlate_seen(context, recording->plain, seen);
cleanup:
    rt_arena_free(&arena);
    return status;
}

retino_status rt_see_view(retino_context *context, const rt_recording *recording, rt_view view,
                          rt_seen *seen) {
    bool changes_rows = rt_changes_rows(view);
    if (view.whitening == 0) {
        seen->columns = *recording->plain;
        return changes_rows ? see_in_time(context, recording, view, seen) : RETINO_OK;
    }
    rt_seen before = {.columns = *recording->plain};
    retino_status status =
        changes_rows ? see_in_time(context, recording, view, &before) : RETINO_OK;
    if (status == RETINO_OK)
        status = rt_whiten(context, &before.columns, view.whitening, seen);
    rt_seen_free(&before);
    return status;
}
