#include "manifold/methods/stress_inputs.h"

#include "core/random.h"
#include "manifold/distance_matrix.h"
#include "manifold/pca.h"

#include <string.h>

rt_row_names rt_name_points(const retino_source *source, const rt_table *table, bool is_square) {
    static const char *const headers[] = {""};
    if (is_square && source->label_count == 0 && source->column_names &&
        source->columns == table->rows)
        return (rt_row_names){source->name, table->rows, 1, headers, source->column_names};
    return rt_names_in_table(source, table);
}

/* Rows and columns are each matched with the points by name. Where only one of them has names, the
 * other is in the same order. */
static retino_status order_square(retino_context *context, const retino_source *source,
                                  rt_row_names points, rt_table *table) {
    int32_t *rows, *columns = NULL;
    int64_t count = points.rows;
    rt_row_names top = {source->name, count, source->column_names != NULL, (const char *[]){""},
                        source->column_names},
                 side = rt_name_points(source, table, true);
    RT_CHECK(rt_match_rows(context, &table->arena, points, side, &rows));
    if (source->label_count > 0)
        RT_CHECK(rt_match_rows(context, &table->arena, side, top, &columns));
    if (!rows && !columns)
        return RETINO_OK;

    rt_buffer ordered = {0};
    size_t size = retino_type_size(source->type);
    RT_CHECK(rt_buffer_reserve(context, &ordered, count, count, size));
    for (int64_t i = 0; i < count * count; i++) {
        int64_t row = rows ? rows[i / count] : i / count,
                point = rows ? rows[i % count] : i % count;
        memcpy((char *)ordered.data + i * size,
               (char *)table->values.data +
                   (row * count + (columns ? columns[point] : point)) * size,
               size);
    }
    rt_buffer_free(&table->values);
    table->values = ordered;
    return RETINO_OK;
}

/* A row for each point, and for 0 `columns` a column for each too. */
static retino_status read_matrix(retino_context *context, rt_arena *arena, retino_source *source,
                                 rt_row_names points, int64_t columns, rt_points *matrix) {
    retino_status status;
    rt_table table = {0};
    int64_t rows = points.rows;
    RT_TRY(rt_table_read(context, source, &table));
    if (columns > 0)
        RT_TRY(rt_align_table(context, points, source, &table));
    else if (table.rows == rows && source->columns == rows)
        RT_TRY(order_square(context, source, points, &table));
    columns = columns > 0 ? columns : rows;
    if (table.rows != rows || source->columns != columns)
        RT_TRY(RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s holds %" PRId64 " x %" PRId64 " numbers, but %" PRId64 " x %" PRId64
                       " are needed",
                       source->name, table.rows, source->columns, rows, columns));
    *matrix = (rt_points){0};
    status = rt_load_points(context, arena, source, table.values.data, rows, matrix);
cleanup:
    rt_table_free(&table);
    return status;
}

retino_status rt_read_pair_weights(retino_context *context, rt_arena *arena, retino_source *source,
                                   rt_row_names points, double **weights) {
    rt_points matrix;
    int64_t count = points.rows;
    RT_CHECK(read_matrix(context, arena, source, points, 0, &matrix));
    RT_CHECK(rt_make_symmetric(context, source, &matrix, "weight"));
    for (int64_t i = 0; i < count * count; i++)
        if (matrix.values[i] < 0)
            return RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s: the weight between points %" PRId64 " and %" PRId64
                           " (from 0) is negative",
                           source->name, i / count, i % count);
    *weights = matrix.values;
    return RETINO_OK;
}

static retino_status leave_out_gaps(retino_context *context, rt_embed_job *job) {
    int64_t count = job->space->count;
    const double *given = job->weights;
    if (!given)
        job->weights = RT_NEW_2D(context, job->arena, double, count, count);
    RT_CHECK(job->arena->status);
    for (int64_t i = 0; i < count * count; i++)
        job->weights[i] = isnan(job->rows->gapped[i]) ? 0 : given ? given[i] : 1;
    return RETINO_OK;
}

static retino_status take_widest_columns(retino_context *context, rt_arena *arena,
                                         const rt_points *points, int64_t dims, double *start) {
    rt_ranked *columns = RT_NEW(context, arena, rt_ranked, points->dims);
    RT_CHECK(arena->status);
    for (int32_t column = 0; column < points->dims; column++) {
        double sum = 0, squares = 0;
        for (int64_t row = 0; row < points->count; row++) {
            double value = rt_point(points, row)[column] - points->values[column];
            sum += value;
            squares += value * value;
        }
        columns[column] = (rt_ranked){sum * sum / points->count - squares, column};
    }
    rt_rank(columns, points->dims);
    for (int64_t row = 0; row < points->count; row++)
        for (int64_t axis = 0; axis < RT_MIN(dims, points->dims); axis++)
            start[row * dims + axis] = rt_point(points, row)[columns[axis].index];
    return RETINO_OK;
}

/* Leaves NULL where the start is classical scaling of the distances. */
retino_status rt_read_start(retino_context *context, const rt_embed_job *job, double unit,
                            double **start) {
    rt_points given;
    RT_CHECK(read_matrix(context, job->arena, job->options.start, job->rows->names,
                         job->options.dims, &given));
    for (int64_t i = 0; i < given.count * given.dims; i++)
        given.values[i] *= given.unit / unit;
    *start = given.values;
    return RETINO_OK;
}

static retino_status choose_start(retino_context *context, const rt_points *points,
                                  rt_embed_job *job, double **start) {
    const retino_embed_options *options = &job->options;
    int64_t dims = options->dims, size = points->count * dims;
    if (options->start) {
        RT_CHECK(rt_read_start(context, job, points->unit, start));
    } else if (options->init != RETINO_INIT_CLASSICAL) {
        *start = RT_NEW(context, job->arena, double, size);
        RT_CHECK(job->arena->status);
        if (options->init == RETINO_INIT_VARIANCE)
            return take_widest_columns(context, job->arena, points, dims, *start);
        rt_random random = rt_random_stream((uint64_t)options->seed, 0);
        for (int64_t i = 0; i < size; i++)
            (*start)[i] = rt_random_between(&random, -1, 1);
    } else if (rt_are_euclidean(points)) {
        rt_embedding components;
        RT_CHECK(rt_principal_components(context, job->arena, points->values, points->count,
                                         points->dims, (int)dims, &components));
        *start = components.points;
    }
    return RETINO_OK;
}

retino_status rt_read_stress_inputs(retino_context *context, rt_embed_job *job) {
    const rt_points *points = job->rows->points;
    const int32_t *first_of = job->rows->first_of;
    job->weights = job->rows->weights;
    if (job->rows->gapped)
        RT_CHECK(leave_out_gaps(context, job));
    double *start = NULL;
    RT_CHECK(choose_start(context, points, job, &start));
    int64_t dims = job->options.dims;
    for (int64_t row = 0; start && row < points->count; row++)
        memmove(start + row * dims, start + first_of[row] * dims, sizeof(double) * (size_t)dims);
    job->start = start;
    return RETINO_OK;
}
