/* The first and the last step of a fit or a check: from rows to correlations, and from a layout to
 * a model. */
#ifndef RT_LAYOUT_TABLE_H
#define RT_LAYOUT_TABLE_H

#include "core/source.h"
#include "layout/model/layout.h"
#include "layout/render/value_scale.h"
#include "layout/views/view.h"

/* What a fit knows of its table. */
typedef struct rt_table_summary {
    rt_arena arena;
    retino_moments *own_moments; /* NULL where they are borrowed */
    rt_correlations varying;
    rt_column_values *values; /* of each column, as it came */
    rt_column_choice choice;  /* borrowed from the source */
    rt_time_sample stretches; /* none from moments, or where no view needs them */
    int64_t last_axis;        /* the length of the last of a row's several axes, or 0 */
    double rate;              /* rows per second, or 0 */
    bool has_gaps;            /* which keeps the moments off the sparse route */
    rt_categories categories; /* among the columns */
} rt_table_summary;

/* Each fills a zeroed summary, which the caller frees whatever they return. The first reads the
 * rest of the source, and again if it holds spoilt values; the second borrows the moments. */
retino_status rt_summarise_source(retino_context *context, retino_source *source,
                                  const retino_layout_options *options, rt_table_summary *table);
retino_status rt_summarise_moments(retino_context *context, const retino_moments *moments,
                                   rt_table_summary *table);

/* Whether the options leave a fit free to choose a view. */
bool rt_chooses_view(const retino_layout_options *options);

void rt_table_summary_free(rt_table_summary *table);

/* Adds to a method's layout what comes from the table and from the options, and stores it in an
 * empty model. */
retino_status rt_finish_layout(retino_context *context, rt_arena *arena,
                               const rt_table_summary *table, const retino_layout_options *options,
                               rt_layout layout, retino_model *model);

#endif
