#include "layout/views/view.h"

#include "layout/views/band.h"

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
    const char *parts[] = {view.is_logarithm ? "logarithms" : "", band,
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

/* From the stretches or from the moments' own sample, whichever has more rows. */
static retino_status see_logarithms(retino_context *context, rt_arena *arena,
                                    const rt_value_reader *reader, const rt_time_sample *stretches,
                                    rt_seen *seen) {
    const rt_row_sample *sample = &reader->plain->moments->sample;
    int64_t rows = RT_MAX(sample->count, stretches->row_count), count = reader->plain->count;
    const void **sampled = rt_row_sample_rows(context, arena, sample);
    float *values = RT_NEW_2D(context, arena, float, rows, count);
    RT_CHECK(arena->status);
    for (int64_t row = 0; row < rows; row++)
        rt_read_values(reader,
                       rows == sample->count ? sampled[row] : rt_stretch_row(stretches, row),
                       values + row * count);
    return rt_gather_values(context, reader->plain, values, rows, false, seen);
}

static retino_status see_in_time(retino_context *context, const rt_recording *recording,
                                 rt_view view, rt_seen *seen) {
    retino_status status;
    rt_arena arena = {0};
    rt_value_reader reader;
    RT_TRY(rt_new_value_reader(context, &arena, recording->plain, view.is_logarithm, &reader));
    RT_TRY(view.high > 0 ? rt_see_band(context, &reader, recording->stretches, view, seen)
                         : see_logarithms(context, &arena, &reader, recording->stretches, seen));
    status = rt_correlate_seen(context, recording->plain, seen);
cleanup:
    rt_arena_free(&arena);
    return status;
}

retino_status rt_see_view(retino_context *context, const rt_recording *recording, rt_view view,
                          rt_seen *seen) {
    bool changes_rows = view.is_logarithm || view.high > 0;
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
