#include "check/findings/timeline.h"

#include "core/shape.h"

rt_timeline rt_order_sample(const rt_table_summary *table) {
    const rt_time_sample *sample = &table->stretches;
    rt_timeline timeline = {table, sample->row_count};
    int64_t count = rt_ceil_div(sample->row_count, RT_STRETCH_ROWS);
    for (int64_t i = 0; i < count; i++)
        timeline.stretches[i] = (rt_keyed){(uint64_t)sample->first_row[i], i};
    rt_sort_keyed(timeline.stretches, count);
    return timeline;
}

const void *rt_timeline_row(const rt_timeline *timeline, int64_t row) {
    return rt_stretch_row(&timeline->table->stretches,
                          timeline->stretches[row / RT_STRETCH_ROWS].index * RT_STRETCH_ROWS +
                              row % RT_STRETCH_ROWS);
}

int64_t rt_timeline_input_row(const rt_timeline *timeline, int64_t row) {
    return (int64_t)timeline->stretches[row / RT_STRETCH_ROWS].key +
           row % RT_STRETCH_ROWS * timeline->table->stretches.row_step;
}

typedef struct period_source {
    retino_source base;
    const rt_timeline *timeline;
    rt_period period;
} period_source;

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    (void)context;
    const period_source *self = (period_source *)source;
    rt_period period = self->period;
    int64_t row = source->position;
    if (period.is_outside && row < period.first)
        most_rows = RT_MIN(most_rows, period.first - row);
    else
        row += period.is_outside ? period.end - period.first : period.first;
    *block = (rt_block){.data = rt_timeline_row(self->timeline, row),
                        .rows = RT_MIN(most_rows, RT_STRETCH_ROWS - row % RT_STRETCH_ROWS)};
    return RETINO_OK;
}

retino_status rt_summarise_period(retino_context *context, const rt_timeline *timeline,
                                  rt_period period, const retino_layout_options *options,
                                  rt_table_summary *table) {
    static const rt_source_kind kind = {.read = read_rows};
    const retino_moments *moments = timeline->table->varying.moments;
    period_source *self = rt_source_new(context, &kind, sizeof *self, moments->name);
    if (!self)
        return RETINO_NO_MEMORY;
    retino_status status;
    retino_shape row_shape = rt_shape_1d(moments->columns);
    /* The sample was taken after any cleaning. */
    retino_layout_options as_it_is = *options;
    as_it_is.remove_common = as_it_is.remove_drift = false;
    self->period = period;
    self->timeline = timeline;
    self->base.column_names = moments->column_names;
    self->base.choice = timeline->table->choice;
    self->base.rate = timeline->table->rate;
    RT_TRY(rt_source_describe(context, &self->base, moments->type, rt_period_rows(timeline, period),
                              &row_shape));
    status = rt_summarise_source(context, &self->base, &as_it_is, table);
cleanup:
    retino_source_free(&self->base);
    return status;
}
