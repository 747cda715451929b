/* What a page needs to play a layout's rows, and to show a column's partners. */
#include "report/frame/explorer.h"
#include "report/layouts/layout_view.h"

#include <retino/embed.h>

#define PARTNERS 6
#define LEAST_ROWS 30      /* for correlations that mean something */
#define MOST_COLUMNS 20000 /* as all their pairs are compared */

/* Each column that varies, as a vector of length 1 about its mean. Returns their count. */
static int32_t standardise(const rt_layout_rows *rows, int64_t columns, float *vectors,
                           int32_t *kept) {
    int32_t count = 0;
    for (int32_t column = 0; column < columns; column++) {
        double mean = 0, squares = 0, known = 0;
        for (int64_t row = 0; row < rows->sample_count; row++) {
            double value = rows->samples[row * columns + column], change = value - mean;
            if (isfinite(value)) {
                mean += change / ++known;
                squares += change * (value - mean);
            }
        }
        if (!(squares > 0 && isfinite(squares)))
            continue;
        for (int64_t row = 0; row < rows->sample_count; row++) {
            double value = (rows->samples[row * columns + column] - mean) / sqrt(squares);
            *vectors++ = isfinite(value) ? (float)value : 0;
        }
        kept[count++] = column;
    }
    return count;
}

/* For each column, its partners and then their correlations. */
static retino_status give_partners(const rt_layout_view *view) {
    retino_status status;
    rt_report *report = view->report;
    retino_context *context = report->context;
    retino_source *source = NULL, *vouched = NULL; /* so that no value is taken for spoilt */
    retino_model *nearest = NULL;
    int64_t columns = view->layout.columns, length = view->rows.sample_count;
    float *vectors = RT_NEW_2D(context, &report->arena, float, columns, length),
          *found = RT_NEW_2D(context, &report->arena, float, columns, (int64_t)2 * PARTNERS);
    int32_t *kept = RT_NEW(context, &report->arena, int32_t, columns);
    RT_CHECK(report->arena.status);
    int32_t count = standardise(&view->rows, columns, vectors, kept);
    if (count <= PARTNERS)
        return RETINO_OK;
    retino_embed_options options;
    retino_embed_options_init(&options, sizeof options);
    options.neighbors = PARTNERS;
    RT_TRY(retino_source_from_memory(context, vectors, RETINO_FLOAT32, count, length, &source));
    RT_TRY(retino_source_with_missing(context, source, &(retino_missing){.is_stated = true},
                                      &vouched));
    RT_TRY(retino_nearest_rows(context, vouched, &options, &nearest));
    rt_page_values indices = {.columns = PARTNERS}, distances = indices;
    indices.values = retino_model_array(nearest, "indices", &indices.type, NULL);
    distances.values = retino_model_array(nearest, "distances", &distances.type, NULL);
    for (int64_t i = 0; i < 2 * (int64_t)PARTNERS * columns; i++)
        found[i] = NAN;
    for (int64_t i = 0; i < count; i++)
        for (int rank = 0; rank < PARTNERS; rank++) {
            float *own = found + (int64_t)kept[i] * 2 * PARTNERS + rank;
            own[0] = (float)kept[(int64_t)rt_page_value(&indices, i, rank)];
            own[PARTNERS] = (float)(1 - pow(rt_page_value(&distances, i, rank), 2) / 2);
        }
    char name[64];
    snprintf(name, sizeof name, "correlations in the first %" PRId64 " rows", length);
    rt_give_numbers(report, "partners", name,
                    (rt_page_values){found, RETINO_FLOAT32, columns, (int64_t)2 * PARTNERS, 1});
cleanup:
    retino_model_free(nearest);
    retino_source_free(vouched);
    retino_source_free(source);
    return status;
}

retino_status rt_explore_layout(rt_layout_view *view, double *values) {
    rt_report *report = view->report;
    const rt_layout *layout = &view->layout;
    int64_t columns = layout->columns;
    rt_page_values each = {values, RETINO_FLOAT64, columns, 1, 1};
    rt_give_marks(report, &view->chart, false);
    if (layout->modules.count > 0) {
        rt_classes modules;
        RT_CHECK(rt_number_classes(report->context, &report->arena, layout->modules.module, columns,
                                   &modules));
        rt_give_classes(report, "field", "module", &modules, columns, 1);
    }
    for (int64_t column = 0; column < columns; column++)
        values[column] = (double)column;
    rt_give_numbers(report, "field", "place in the input", each);
    each.values = layout->confidence;
    if (!isnan(layout->agreement) && !view->is_arrangement && !layout->is_checked_map)
        rt_give_numbers(report, "confidence", "confidence", each);
    if (layout->channel)
        rt_give_numbers(report, "channel", "channel",
                        (rt_page_values){layout->channel, RETINO_INT32, columns, 1, 1});
    if (view->rows.sample_count >= LEAST_ROWS && columns <= MOST_COLUMNS)
        RT_CHECK(give_partners(view));
    if (view->rows.sample_count > 0)
        rt_give_frames(report, (rt_page_values){view->rows.samples, RETINO_FLOAT64,
                                                view->rows.sample_count, columns, 1});
    return RETINO_OK;
}
