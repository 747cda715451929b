/* Rows of a table as floats, in the order of the columns that vary, and back into moments. */
#ifndef RT_LAYOUT_VIEWS_VALUES_H
#define RT_LAYOUT_VIEWS_VALUES_H

#include "layout/views/view.h"

/* Reads rows about the columns' means, either in deviations or as logarithms. */
typedef struct rt_value_reader {
    const rt_correlations *plain;
    double unit; /* of ln(1 + (value - minimum) / unit); 0 for no logarithm */
    double *mean, *line;
} rt_value_reader;

retino_status rt_new_value_reader(retino_context *context, rt_arena *arena,
                                  const rt_correlations *plain, bool is_logarithm,
                                  rt_value_reader *reader);

/* A gap becomes 0 in the first, and NaN in the second. */
void rt_read_values(const rt_value_reader *reader, const void *row, float *values);
void rt_read_gapped_values(const rt_value_reader *reader, const void *row, float *values);

/* A small table, in which NaN is a gap. */
typedef struct rt_rows {
    float *values;
    int64_t rows, columns;
} rt_rows;

void rt_subtract_row_means(rt_rows table);

/* Makes the columns equally loud, and the rows too. */
retino_status rt_calm(retino_context *context, rt_rows table);

/* Whether most columns have a long tail of high values, which a logarithm would shorten. */
bool rt_is_skewed(const rt_correlations *plain);

/* Gives `seen` the moments of rows x the plain view's columns, as those of a table like its own.
 * With `is_only_sample`, the caller then gives them their products. */
retino_status rt_gather_values(retino_context *context, const rt_correlations *plain,
                               const float *values, int64_t rows, bool is_only_sample,
                               rt_seen *seen);

/* Gives such a sample the products of so many rows, from their correlations. */
retino_status rt_set_correlations(retino_context *context, const rt_correlations *plain,
                                  const double *correlations, int64_t rows, rt_seen *seen);

/* Ends a view whose moments are whole. */
retino_status rt_correlate_seen(retino_context *context, const rt_correlations *plain,
                                rt_seen *seen);

#endif
