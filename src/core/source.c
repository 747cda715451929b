#include "core/source.h"

#include "core/shape.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define BLOCK_BYTES ((size_t)2 << 20)

void *rt_source_new(retino_context *context, const rt_source_kind *kind, size_t size,
                    const char *name) {
    rt_arena arena = {0};
    retino_source *source = rt_allocate(context, &arena, 1, 1, size);
    name = rt_copy_text(context, &arena, name);
    if (arena.status != RETINO_OK) {
        rt_arena_free(&arena);
        return NULL;
    }
    *source = (retino_source){.kind = kind, .arena = arena, .name = name, .rows = -1};
    return source;
}

retino_status rt_source_describe(retino_context *context, retino_source *source, retino_type type,
                                 int64_t rows, const retino_shape *row_shape) {
    int64_t columns = rt_shape_size(row_shape);
    if (retino_type_size(type) == 0)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s: unknown element type %d", source->name,
                       (int)type);
    if (columns == 0)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s has no columns", source->name);
    if (columns < 0 || columns > RT_MAX_CELLS)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s has rows of %s values; the limit is %" PRId64,
                       source->name, rt_shape_format(row_shape).text, RT_MAX_CELLS);
    source->type = type;
    source->rows = rows;
    source->columns = columns;
    source->row_shape = *row_shape;
    return RETINO_OK;
}

retino_status rt_source_follow(retino_context *context, retino_source *source,
                               const retino_source *input, retino_type type,
                               const retino_shape *row_shape) {
    source->label_count = input->label_count;
    source->label_names = input->label_names;
    source->rows_from = input->position == 0 ? input : NULL;
    source->stretch_rows = input->stretch_rows;
    source->rate = input->rate;
    source->video = input->video;
    source->places = input->places;
    /* Fill values that hold only in some columns do not carry over to other columns. */
    source->missing = input->missing && !input->missing->columns ? input->missing : NULL;
    return rt_source_describe(context, source, type,
                              input->rows < 0 ? -1 : input->rows - input->position, row_shape);
}

retino_status rt_rewind_owned(retino_context *context, retino_source *source) {
    return retino_source_rewind(context, source->owned);
}

retino_status rt_seek_owned(retino_context *context, retino_source *source, int64_t row) {
    return rt_source_seek(context, source->owned, row);
}

retino_status rt_source_deliver(retino_status status, retino_source *source, retino_source **out) {
    if (status != RETINO_OK)
        retino_source_free(source);
    *out = status == RETINO_OK ? source : NULL;
    return status;
}

void retino_source_free(retino_source *source) {
    if (!source)
        return;
    if (source->kind->close)
        source->kind->close(source);
    retino_source_set_places(source, NULL);
    retino_source_free(source->owned);
    rt_buffer_free(&source->buffer);
    rt_arena_free(&source->arena);
}

retino_status retino_source_set_column_names(retino_context *context, retino_source *source,
                                             const char *const *names) {
    source->column_names =
        (const char *const *)rt_copy_texts(context, &source->arena, names, source->columns);
    return source->arena.status;
}

retino_status retino_source_set_labels(retino_context *context, retino_source *source,
                                       const char *const *names, int64_t count,
                                       const char *const *labels) {
    if (source->rows < 0 || count < 0 || count > RETINO_MAX_COLUMNS)
        return RT_FAIL(context, RETINO_BAD_OPTION, "cannot give %" PRId64 " labels to %s", count,
                       source->name);
    char **name_copies = rt_copy_texts(context, &source->arena, names, count);
    char **copies = rt_copy_texts(context, &source->arena, labels, source->rows * count);
    RT_CHECK(source->arena.status);
    source->label_count = count;
    source->label_names = (const char *const *)name_copies;
    source->labels = (const char *const *)copies;
    return RETINO_OK;
}

retino_status retino_source_set_row_shape(retino_context *context, retino_source *source,
                                          const retino_shape *shape) {
    if (shape->axes < 1 || rt_shape_size(shape) != source->columns)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "the shape does not hold the %" PRId64 " columns of %s", source->columns,
                       source->name);
    source->row_shape = *shape;
    return RETINO_OK;
}

void retino_source_set_rate(retino_source *source, double rows_per_second) {
    source->rate = rows_per_second > 0 && isfinite(rows_per_second) ? rows_per_second : 0;
}

retino_status retino_source_set_input_columns(retino_context *context, retino_source *source,
                                              const int32_t *numbers, int64_t input_columns,
                                              const char *const *input_names) {
    for (int64_t column = 0; column < source->columns; column++)
        if (numbers[column] <= (column ? numbers[column - 1] : -1) ||
            numbers[column] >= input_columns || input_columns > RETINO_MAX_COLUMNS)
            return RT_FAIL(context, RETINO_BAD_OPTION,
                           "the columns' numbers must rise from 0 or more, and stay under %" PRId64
                           ", which may be %d at most",
                           input_columns, RETINO_MAX_COLUMNS);
    int32_t *copy = RT_NEW(context, &source->arena, int32_t, source->columns);
    char **names = rt_copy_texts(context, &source->arena, input_names, input_columns);
    RT_CHECK(source->arena.status);
    memcpy(copy, numbers, sizeof *copy * (size_t)source->columns);
    source->choice = (rt_column_choice){input_columns, (const char *const *)names, copy};
    return RETINO_OK;
}

void retino_source_set_places(retino_source *source, const retino_places *places) {
    if (source->free_places)
        source->free_places((retino_places *)source->places);
    source->free_places = NULL;
    source->places = places;
}

const retino_places *retino_source_places(const retino_source *source) {
    return source->places;
}

retino_type retino_source_type(const retino_source *source) {
    return source->type;
}

int64_t retino_source_columns(const retino_source *source) {
    return source->columns;
}

int64_t retino_source_rows(const retino_source *source) {
    return source->rows;
}

retino_shape retino_source_row_shape(const retino_source *source) {
    return source->row_shape;
}

const char *retino_source_column_name(const retino_source *source, int64_t column) {
    bool exists = source->column_names && column >= 0 && column < source->columns;
    return exists ? source->column_names[column] : NULL;
}

int64_t retino_source_label_count(const retino_source *source) {
    return source->label_count;
}

const char *retino_source_label_name(const retino_source *source, int64_t label) {
    return label >= 0 && label < source->label_count ? source->label_names[label] : NULL;
}

const char *retino_source_label(const retino_source *source, int64_t row, int64_t label) {
    bool exists = row >= 0 && row < source->block.rows && label >= 0 && label < source->label_count;
    return exists ? source->block.labels[row * source->label_count + label] : NULL;
}

retino_status rt_source_next(retino_context *context, retino_source *source, int64_t most_rows,
                             rt_block *block) {
    *block = source->block = (rt_block){0};
    if (source->rows >= 0)
        most_rows = RT_MIN(most_rows, source->rows - source->position);
    if (most_rows > 0)
        RT_CHECK(source->kind->read(context, source, most_rows, block));
    if (source->labels)
        block->labels = source->labels + source->position * source->label_count;
    source->position += block->rows;
    source->block = *block;
    return RETINO_OK;
}

retino_status retino_source_read(retino_context *context, retino_source *source, int64_t most_rows,
                                 const void **data, int64_t *rows) {
    if (most_rows < 1)
        return RT_FAIL(context, RETINO_BAD_OPTION, "cannot read %" PRId64 " rows", most_rows);
    rt_block block;
    retino_status status = rt_source_next(context, source, most_rows, &block);
    *data = block.data;
    *rows = block.rows;
    return status;
}

retino_status retino_source_rewind(retino_context *context, retino_source *source) {
    if (source->position > 0 && source->kind->rewind)
        RT_CHECK(source->kind->rewind(context, source));
    source->position = 0;
    source->block = (rt_block){0};
    return RETINO_OK;
}

retino_status rt_source_seek(retino_context *context, retino_source *source, int64_t row) {
    if (source->can_seek) {
        row = RT_MIN(row, source->rows);
        if (row != source->position && source->kind->seek)
            RT_CHECK(source->kind->seek(context, source, row));
        source->position = row;
        source->block = (rt_block){0};
    }
    if (row < source->position)
        RT_CHECK(retino_source_rewind(context, source));
    int64_t most_rows = rt_block_rows(rt_source_row_bytes(source));
    for (rt_block block = {.rows = 1}; source->position < row && block.rows > 0;) {
        RT_CHECK(rt_progress(context, "reading", rt_source_fraction(source)));
        RT_CHECK(
            rt_source_next(context, source, RT_MIN(most_rows, row - source->position), &block));
    }
    return RETINO_OK;
}

int64_t rt_input_row(const retino_source *source, int64_t row) {
    for (; source->rows_from; source = source->rows_from)
        row = source->kind->input_row ? source->kind->input_row(source, row) : row;
    return row;
}

size_t rt_source_row_bytes(const retino_source *source) {
    return (size_t)source->columns * retino_type_size(source->type);
}

int64_t rt_block_rows(size_t row_bytes) {
    return (int64_t)RT_MAX(BLOCK_BYTES / row_bytes, 1);
}

double rt_source_fraction(const retino_source *source) {
    return source->rows > 0 ? (double)source->position / (double)source->rows : -1;
}

retino_status rt_table_keep_labels(retino_context *context, const retino_source *source,
                                   rt_table *table) {
    int64_t first = table->rows * source->label_count;
    int64_t count = source->block.rows * source->label_count;
    RT_CHECK(rt_buffer_reserve(context, &table->labels, first + count, 1, sizeof(char *)));
    char **copies = rt_copy_texts(context, &table->arena, source->block.labels, count);
    if (copies)
        memcpy((char **)table->labels.data + first, copies, (size_t)count * sizeof(char *));
    return table->arena.status;
}

retino_status rt_table_append(retino_context *context, const retino_source *source,
                              rt_table *table) {
    size_t row_bytes = rt_source_row_bytes(source);
    const rt_block *block = &source->block;
    RT_CHECK(rt_require_memory(context,
                               (double)row_bytes * (double)RT_MAX(source->rows, table->rows),
                               "holding the whole table", "use a part of it"));
    RT_CHECK(rt_buffer_reserve(context, &table->values, table->rows + block->rows, 1, row_bytes));
    if (block->rows == 0)
        return RETINO_OK;
    memcpy((char *)table->values.data + (size_t)table->rows * row_bytes, block->data,
           (size_t)block->rows * row_bytes);
    if (source->label_count > 0)
        RT_CHECK(rt_table_keep_labels(context, source, table));
    table->rows += block->rows;
    return RETINO_OK;
}

retino_status rt_table_read(retino_context *context, retino_source *source, rt_table *table) {
    for (rt_block block = {.rows = 1}; block.rows > 0;) {
        RT_CHECK(rt_progress(context, "reading", rt_source_fraction(source)));
        RT_CHECK(
            rt_source_next(context, source, rt_block_rows(rt_source_row_bytes(source)), &block));
        RT_CHECK(rt_table_append(context, source, table));
    }
    return RETINO_OK;
}

void rt_table_free(rt_table *table) {
    rt_buffer_free(&table->values);
    rt_buffer_free(&table->labels);
    rt_arena_free(&table->arena);
}

rt_column_text rt_describe_column(const char *const *names, int64_t column) {
    rt_column_text out;
    if (names)
        snprintf(out.text, sizeof out.text, "column %" PRId64 " ('%.80s')", column, names[column]);
    else
        snprintf(out.text, sizeof out.text, "column %" PRId64, column);
    return out;
}

rt_column_text rt_describe_chosen_column(const rt_column_choice *choice, const char *const *names,
                                         int64_t column) {
    return choice->numbers ? rt_describe_column(choice->input_names, choice->numbers[column])
                           : rt_describe_column(names, column);
}

retino_status rt_refuse_value(retino_context *context, const retino_source *source, int64_t row,
                              int64_t column, double value) {
    const char *cause = "too large to square (the limit is 1e140); rescale the column";
    if (isnan(value))
        cause = "missing (NaN or a fill value); fill it in, drop the row, or embed with --impute";
    else if (isinf(value))
        cause = "infinite; replace it or drop the row";
    return RT_FAIL(
        context, RETINO_BAD_INPUT, "%s: row %" PRId64 ", %s, counting from 0: the value is %s",
        source->name, rt_input_row(source, row),
        rt_describe_chosen_column(&source->choice, source->column_names, column).text, cause);
}
