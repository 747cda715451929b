/* Reads the rows' classes or numbers. */
#include "som/targets.h"

#include "core/types.h"
#include "platform/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int64_t find_name(const char *const *names, int64_t count, const char *name) {
    for (int64_t i = 0; names && i < count; i++)
        if (strcmp(names[i], name) == 0)
            return i;
    return -1;
}

/* Returns the class's number, and adds a new one. Past the limit it gives that. */
static int32_t number_class(retino_context *context, rt_arena *arena, rt_targets *targets,
                            const char *name) {
    if (!*name || strcmp(name, "NA") == 0 || strcasecmp(name, "nan") == 0)
        return -1;
    int64_t number = find_name(targets->names, targets->width, name);
    if (number >= 0 || targets->width == RT_MOST_CLASSES)
        return number >= 0 ? (int32_t)number : RT_MOST_CLASSES;
    const char *copy = rt_copy_text(context, arena, name);
    targets->names[targets->width] = copy ? copy : "";
    return (int32_t)targets->width++;
}

static int compare_names(const void *a, const void *b) {
    return rt_compare_naturally(*(const char *const *)a, *(const char *const *)b);
}

static void sort_classes(rt_targets *targets) {
    const char *met[RT_MOST_CLASSES];
    int32_t number_of[RT_MOST_CLASSES];
    memcpy(met, targets->names, sizeof met);
    qsort(targets->names, (size_t)targets->width, sizeof *met, compare_names);
    for (int64_t i = 0; i < targets->width; i++)
        number_of[i] = (int32_t)find_name(targets->names, targets->width, met[i]);
    for (int64_t row = 0; row < targets->rows; row++)
        if (targets->classes[row] >= 0)
            targets->classes[row] = number_of[targets->classes[row]];
}

static retino_status check_rows(retino_context *context, const retino_source *source,
                                const rt_targets *targets) {
    if (source->position == targets->rows)
        return RETINO_OK;
    return RT_FAIL(context, RETINO_BAD_INPUT, "%s has %" PRId64 " rows, but the input has %" PRId64,
                   source->name, source->position, targets->rows);
}

/* A column of numbers is given by its name, or by its number where there are no names. */
static int64_t find_column(const retino_source *source, const char *name) {
    char *end;
    int64_t number = strtoll(name, &end, 10),
            named = find_name(source->column_names, source->columns, name);
    return named < 0 && *name && !*end && number >= 0 && number < source->columns ? number : named;
}

static retino_status read_classes(retino_context *context, rt_arena *arena, retino_source *source,
                                  bool may_be_data, rt_targets *targets) {
    int64_t label = find_name(source->label_names, source->label_count, targets->title);
    int64_t column = label < 0 && may_be_data ? find_column(source, targets->title) : -1;
    if (label < 0 && column < 0)
        return RT_FAIL(context, RETINO_BAD_OPTION, "--classes: %s has no label column '%.80s'%s",
                       source->name, targets->title,
                       may_be_data ? "" : "; name a column of numbers with --label as well");
    targets->names = RT_NEW(context, arena, const char *, RT_MOST_CLASSES);
    targets->classes = RT_NEW(context, arena, int32_t, targets->rows);
    RT_CHECK(arena->status);
    size_t row_bytes = rt_source_row_bytes(source);
    for (rt_block block = {.rows = 1}; block.rows > 0;) {
        int64_t first = source->position;
        RT_CHECK(rt_progress(context, "reading", rt_source_fraction(source)));
        RT_CHECK(rt_source_next(context, source, rt_block_rows(row_bytes), &block));
        for (int64_t row = 0; row < RT_MIN(block.rows, targets->rows - first); row++) {
            char number[32];
            double value = 0;
            if (column >= 0)
                rt_to_doubles(source->type,
                              (const char *)block.data + row * row_bytes +
                                  column * retino_type_size(source->type),
                              1, &value);
            snprintf(number, sizeof number, "%.15g", isnan(value) ? NAN : value);
            const char *name = label < 0 ? number : block.labels[row * source->label_count + label];
            targets->classes[first + row] = number_class(context, arena, targets, name);
            if (targets->classes[first + row] == RT_MOST_CLASSES)
                return RT_FAIL(context, RETINO_BAD_INPUT, "%s: '%.80s' has over %d classes",
                               source->name, targets->title, RT_MOST_CLASSES);
        }
    }
    RT_CHECK(arena->status);
    RT_CHECK(check_rows(context, source, targets));
    sort_classes(targets);
    return targets->width > 0 ? RETINO_OK
                              : RT_FAIL(context, RETINO_BAD_INPUT, "%s: '%.80s' is empty",
                                        source->name, targets->title);
}

static retino_status check_values(retino_context *context, rt_arena *arena,
                                  const retino_source *source, rt_targets *targets) {
    for (int64_t column = 0; column < targets->width; column++) {
        char name[32];
        snprintf(name, sizeof name, "%" PRId64, column);
        targets->names[column] = rt_copy_text(
            context, arena, source->column_names ? source->column_names[column] : name);
        bool has_value = false;
        for (int64_t row = 0; row < targets->rows; row++) {
            double value = rt_target_at(targets, row, column);
            if (fabs(value) > RT_LARGEST_VALUE)
                return rt_refuse_value(context, source, row, column, value);
            has_value |= !isnan(value);
        }
        if (!has_value)
            return RT_FAIL(context, RETINO_BAD_INPUT, "%s: %s has no values", source->name,
                           rt_describe_column(source->column_names, column).text);
    }
    return arena->status;
}

static retino_status read_values(retino_context *context, rt_arena *arena, retino_source *source,
                                 rt_targets *targets) {
    retino_status status;
    rt_table table = {0};
    RT_TRY(rt_table_read(context, source, &table));
    RT_TRY(check_rows(context, source, targets));
    targets->width = source->columns;
    targets->names = RT_NEW(context, arena, const char *, targets->width);
    targets->values = RT_NEW_2D(context, arena, double, targets->rows, targets->width);
    RT_TRY(arena->status);
    rt_to_doubles(source->type, table.values.data, targets->rows * targets->width, targets->values);
    status = check_values(context, arena, source, targets);
cleanup:
    rt_table_free(&table);
    return status;
}

retino_status rt_read_targets(retino_context *context, rt_arena *arena, retino_source *input,
                              int64_t rows, const retino_som_options *options,
                              rt_targets *targets) {
    *targets = (rt_targets){rows, .title = options->classes};
    if (!options->classes && !options->targets)
        return RETINO_OK;
    RT_CHECK(retino_source_rewind(context, input));
    if (!options->targets)
        return read_classes(context, arena, input, false, targets);

    retino_source *aligned;
    RT_CHECK(retino_source_align(context, input, options->targets, &aligned));
    retino_status status = options->classes ? read_classes(context, arena, aligned, true, targets)
                                            : read_values(context, arena, aligned, targets);
    retino_source_free(aligned);
    return status;
}
