#include "layout/views/forced.h"

#include "core/memory.h"
#include "layout/views/band.h"

#define LEAST_BAND_ROWS 8
#define MOST_WHITENED 8192 /* columns, which take some minutes that cannot be interrupted */

retino_status rt_read_forced_view(retino_context *context, const retino_layout_options *options,
                                  double rate, rt_view *view) {
    double unit = rate > 0 ? rate : 1;
    *view = (rt_view){options->log_values, options->band_low / unit, options->band_high / unit,
                      RT_VALUES, options->whiten};
    if (view->low > 0 && view->high == 0)
        view->high = 0.5;
    if (view->high > 0.5 || view->low >= 0.5)
        return rate > 0 ? RT_FAIL(context, RETINO_BAD_OPTION,
                                  "a band ends at half the sample rate, which is %g Hz", rate / 2)
                        : RT_FAIL(context, RETINO_BAD_OPTION,
                                  "give the --rate for a band in Hz; without it, a band is in "
                                  "cycles per row, up to 0.5");
    if (view->high > 0 && view->low >= view->high)
        return RT_FAIL(context, RETINO_BAD_OPTION, "--band-low must lie under --band-high");
    return RETINO_OK;
}

retino_status rt_check_forced_view(retino_context *context, const rt_recording *recording,
                                   rt_view view) {
    const retino_moments *moments = recording->plain->moments;
    const rt_time_sample *stretches = recording->stretches;
    double columns = (double)moments->columns;
    if (view.high > 0 && stretches->row_bytes == 0)
        return RT_FAIL(
            context, RETINO_BAD_OPTION,
            "a band works on rows in their order, so it needs a fit that reads them itself");
    if (view.high > 0 && stretches->row_count == 0)
        return RT_FAIL(
            context, RETINO_BAD_OPTION,
            "%s: a band takes at most 4096 columns, and a --memory that holds 16,384 of their rows",
            moments->name);
    if (view.high > 0 && rt_count_band_rows(stretches, view) < LEAST_BAND_ROWS)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "%s has only %" PRId64
                       " frequencies in that band, too few to correlate; give a wider one",
                       moments->name, rt_count_band_rows(stretches, view));
    if (view.whitening == 0)
        return RETINO_OK;
    if (moments->columns > MOST_WHITENED)
        return RT_FAIL(context, RETINO_BAD_OPTION, "--whiten takes at most %d columns",
                       MOST_WHITENED);
    return rt_require_memory(context, 64 * columns * columns, "whitening", "leave out --whiten");
}
