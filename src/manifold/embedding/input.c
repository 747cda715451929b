#include "manifold/embedding/input.h"

#include "core/names.h"
#include "core/types.h"
#include "manifold/distance_matrix.h"
#include "manifold/embedding/preparation.h"
#include "manifold/known_pairs.h"
#include "manifold/methods/methods.h"
#include "manifold/methods/stress_inputs.h"

#include <string.h>

#define MOST_ROWS 100000000
#define LANDMARKS_INSTEAD "use --method isomap with --landmarks 100, which needs far less"
#define SAMPLE_INSTEAD "embed a sample, then apply its model"

typedef struct reader {
    retino_source *source;
    const rt_method *method;
    rt_embed_job *job;
    rt_embed_input *input;
} reader;

static void scale_up(const reader *self, int64_t rows) {
    retino_embed_options *options = &self->job->options;
    if (!self->method || options->exact || rows <= RT_MOST_EXACT_POINTS)
        return;
    self->input->points.recall = &self->input->recall;
    if (self->method->scale_up)
        self->method->scale_up(rows, options);
}

static retino_status check_size(retino_context *context, const reader *self, int64_t rows,
                                bool is_dense) {
    if (rows > MOST_ROWS)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s has %" PRId64 " rows; the limit is %d",
                       self->source->name, rows, MOST_ROWS);
    if (self->method && self->method->most_rows > 0 && rows > self->method->most_rows)
        return RT_FAIL(
            context, RETINO_BAD_INPUT,
            "%s has %" PRId64
            " rows, and --method %s takes at most %d; use --method isomap, or " SAMPLE_INSTEAD,
            self->source->name, rows, rt_embed_method_names[self->job->options.method],
            self->method->most_rows);
    scale_up(self, rows);
    double cell_bytes = 12 + 2 * (double)retino_type_size(self->source->type);
    double table = is_dense * (double)rows * (double)self->source->columns * cell_bytes;
    RT_CHECK(rt_require_memory(context, table, "holding the table", SAMPLE_INSTEAD));
    if (!self->method || !self->method->bytes_per_point)
        return RETINO_OK;
    const retino_embed_options *options = &self->job->options;
    RT_CHECK(rt_check_job_size(context, options, rows,
                               options->landmarks > 0 ? SAMPLE_INSTEAD : LANDMARKS_INSTEAD));
    /* Both estimates are generous, so only a budget that the caller set must hold their sum. */
    return context->is_budget_set
               ? rt_require_memory(context, table + rt_job_bytes(options, rows),
                                   "this method, with the table,", SAMPLE_INSTEAD)
               : RETINO_OK;
}

static retino_status reorder_columns(retino_context *context, const reader *self,
                                     const int32_t *order) {
    rt_table *table = &self->input->table;
    size_t size = retino_type_size(self->source->type), count = (size_t)table->rows;
    char *line = rt_allocate(context, self->job->arena, table->rows, 1, size),
         *row = table->values.data;
    const char **names = RT_NEW(context, self->job->arena, const char *, table->rows);
    RT_CHECK(self->job->arena->status);
    for (size_t point = 0; point < count; point++, row += count * size) {
        names[point] = self->source->column_names[order[point]];
        memcpy(line, row, count * size);
        for (size_t column = 0; column < count; column++)
            memcpy(row + column * size, line + (size_t)order[column] * size, size);
    }
    self->input->column_names = names;
    return RETINO_OK;
}

/* Names that are only spelt otherwise, as R does in a header, are in order. */
static retino_status find_misplaced_name(retino_context *context, const reader *self,
                                         bool *is_found) {
    const retino_source *source = self->source;
    const char *const *labels = self->input->table.labels.data;
    rt_name_index index;
    RT_CHECK(
        rt_index_names(context, self->job->arena, source->column_names, source->columns, &index));
    for (int64_t row = 0; row < self->input->table.rows; row++) {
        const char *name = labels[row * source->label_count];
        *is_found |=
            strcmp(name, source->column_names[row]) != 0 && rt_find_name(&index, name) >= 0;
    }
    return RETINO_OK;
}

/* A square's columns may name the points in another order than its rows do. */
static retino_status match_square_names(retino_context *context, const reader *self) {
    const retino_source *source = self->source;
    bool is_misplaced = false;
    if (source->column_names && source->label_count > 0)
        RT_CHECK(find_misplaced_name(context, self, &is_misplaced));
    if (!is_misplaced)
        return RETINO_OK;
    int32_t *order;
    rt_row_names columns = {"its header", source->columns, 1, (const char *[]){""},
                            source->column_names};
    RT_CHECK(rt_match_rows(context, self->job->arena,
                           rt_names_in_table(source, &self->input->table), columns, &order));
    return order ? reorder_columns(context, self, order)
                 : RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s: its rows and its columns name the points in different orders, and "
                           "not all of the names match; put them in the same order",
                           source->name);
}

/* Gives the table a square of doubles in place of its values, which the caller frees. */
static retino_status renew_table(retino_context *context, rt_embed_input *input, rt_buffer *old) {
    *old = input->table.values;
    input->table.values = (rt_buffer){0};
    input->type = RETINO_FLOAT64;
    return rt_buffer_reserve(context, &input->table.values, input->table.rows, input->table.rows,
                             sizeof(double));
}

/* What stands under a weight of 0 is often a placeholder, such as 999 or -1. */
static retino_status blank_unweighted(retino_context *context, rt_embed_input *input) {
    rt_buffer old;
    retino_type type = input->type;
    int64_t count = input->table.rows;
    retino_status status = renew_table(context, input, &old);
    double *values = input->table.values.data;
    if (status == RETINO_OK)
        rt_to_doubles(type, old.data, count * count, values);
    for (int64_t i = 0; status == RETINO_OK && i < count * count; i++)
        values[i] = input->weights[i] == 0 && i % (count + 1) != 0 ? NAN : values[i];
    rt_buffer_free(&old);
    return status;
}

static retino_status spread_graph(retino_context *context, rt_embed_input *input) {
    rt_buffer none;
    const rt_points *points = &input->points;
    int64_t count = points->count;
    RT_CHECK(renew_table(context, input, &none));
    double *row = input->table.values.data;
    for (int64_t point = 0; point < count; point++, row += count) {
        for (int64_t other = 0; other < count; other++)
            row[other] = other == point ? 0 : NAN;
        for (int64_t i = points->known.start[point]; i < points->known.start[point + 1]; i++)
            row[points->known.entries[i].index] = points->known.entries[i].cost * points->unit;
    }
    input->points.known = (rt_known_pairs){0};
    return RETINO_OK;
}

/* A graph stays sparse unless the method needs all the pairs, or it has them. */
static retino_status read_graph(retino_context *context, const reader *self) {
    retino_source *source = self->source;
    rt_embed_input *input = self->input;
    bool stays_sparse = self->method && self->method->takes & RT_TAKES_GRAPH;
    int64_t rows = input->table.rows = source->rows - source->position;
    RT_CHECK(check_size(context, self, rows, !stays_sparse));
    if (source->labels) {
        RT_CHECK(rt_buffer_reserve(context, &input->table.labels, rows, source->label_count,
                                   sizeof(char *)));
        memcpy(input->table.labels.data, source->labels + source->position * source->label_count,
               sizeof(char *) * (size_t)(rows * source->label_count));
    }
    RT_CHECK(rt_load_known_pairs(context, self->job->arena, source, &input->points));
    bool is_whole = input->points.known.start[rows] == rows * (rows - 1);
    return stays_sparse && !is_whole ? RETINO_OK : spread_graph(context, input);
}

static retino_status read_table(retino_context *context, const reader *self) {
    retino_source *source = self->source;
    rt_table *table = &self->input->table;
    RT_CHECK(check_size(context, self, RT_MAX(source->rows - source->position, 0), true));
    RT_CHECK(rt_table_read(context, source, table));
    return check_size(context, self, table->rows, true);
}

static retino_status fill_in_distances(retino_context *context, const reader *self) {
    rt_embed_input *input = self->input;
    const double *given = input->points.values;
    int64_t missing;
    RT_CHECK(rt_complete_distances(context, self->job->arena, &input->points, &missing));
    input->gapped = missing ? given : NULL;
    if (missing && !input->weights)
        rt_note(
            context, RETINO_NOTE, "%" PRId64 " missing distance%s: %s", missing, rt_plural(missing),
            self->method && self->method->takes & RT_TAKES_WEIGHTS ? "given weight 0"
                                                                   : "filled in by shortest paths");
    return RETINO_OK;
}

void rt_begin_input(const retino_embed_options *options, rt_embed_input *input) {
    bool are_affinities = options->affinity == RETINO_AFFINITY_GIVEN;
    *input = (rt_embed_input){.points = {.are_distances = options->distances || are_affinities,
                                         .are_affinities = are_affinities,
                                         .metric = options->metric,
                                         .recall = options->approximate ? &input->recall : NULL}};
}

retino_status rt_read_input(retino_context *context, retino_source *source, const rt_method *method,
                            rt_embed_job *job, rt_embed_input *input) {
    const reader self = {source, method, job, input};
    const retino_embed_options *options = &job->options;
    bool is_square = input->points.are_distances;
    input->type = source->type;
    input->column_names = source->column_names;
    RT_CHECK((is_square && source->is_sparse ? read_graph : read_table)(context, &self));
    int64_t rows = input->table.rows;
    if (rows < 2)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s has %" PRId64 " row%s; an embedding needs 2",
                       source->name, rows, rt_plural(rows));
    input->names = rt_name_points(source, &input->table, is_square);
    if (input->points.known.start)
        return RETINO_OK;
    if (is_square) {
        RT_CHECK(rt_require_square(context, source, rows));
        RT_CHECK(match_square_names(context, &self));
    } else {
        RT_CHECK(rt_prepare_table(context, source, job, &input->table, &input->type));
    }
    if (options->weights)
        RT_CHECK(rt_read_pair_weights(context, job->arena, options->weights, input->names,
                                      &input->weights));
    if (options->weights && is_square)
        RT_CHECK(blank_unweighted(context, input));
    input->points.may_stay_in_table = !method || (!method->needs_values && !options->compare);
    retino_source as_read = *source;
    as_read.type = input->type;
    RT_CHECK(rt_load_points(context, job->arena, &as_read, input->table.values.data, rows,
                            &input->points));
    return fill_in_distances(context, &self);
}
