#include "io/text/csv_writer.h"

#include "core/types.h"
#include "io/text/numbers.h"
#include "io/text/records.h"
#include "platform/text.h"

#include <math.h>
#include <string.h>

void rt_csv_text(rt_output *output, const char *text) {
    rt_output_write(output, "\"'", rt_looks_like_formula(text) ? 2 : 1);
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1) {
        rt_output_write(output, text, (size_t)(quote + 1 - text));
        rt_output_write(output, "\"", 1);
    }
    rt_output_print(output, "%s\"", text);
}

void rt_csv_number(rt_output *output, double value) {
    char text[RT_NUMBER_ROOM];
    if (!isnan(value))
        rt_output_write(output, text, (size_t)(rt_format_double(text, value) - text));
}

static char *format_element(char *text, retino_type type, const void *element) {
    if (type == RETINO_INT64)
        return text + snprintf(text, RT_NUMBER_ROOM, "%" PRId64, *(const int64_t *)element);
    if (type == RETINO_UINT64)
        return text + snprintf(text, RT_NUMBER_ROOM, "%" PRIu64, *(const uint64_t *)element);
    double value;
    rt_to_doubles(type, element, 1, &value);
    /* Not an empty cell, or a row of nothing but gaps would be read as a blank line. */
    if (isnan(value))
        return rt_put_text(text, "NaN");
    return type == RETINO_FLOAT32 ? rt_format_float(text, (float)value)
                                  : rt_format_double(text, value);
}

static void write_header(rt_output *output, const retino_source *source) {
    for (int64_t label = 0; label < source->label_count; label++) {
        rt_csv_text(output, source->label_names[label]);
        rt_output_write(output, ",", 1);
    }
    for (int64_t column = 0; column < source->columns; column++) {
        if (source->column_names)
            rt_csv_text(output, source->column_names[column]);
        else
            rt_output_print(output, "c%" PRId64, column);
        rt_output_write(output, column + 1 < source->columns ? "," : "\n", 1);
    }
}

static void write_row(rt_output *output, const retino_source *source, int64_t row, char *line) {
    for (int64_t label = 0; label < source->label_count; label++) {
        rt_csv_text(output, retino_source_label(source, row, label));
        rt_output_write(output, ",", 1);
    }
    size_t size = retino_type_size(source->type);
    const char *element =
        (const char *)source->block.data + (size_t)row * rt_source_row_bytes(source);
    char *next = line;
    for (int64_t column = 0; column < source->columns; column++, element += size) {
        next = format_element(next, source->type, element);
        *next++ = column + 1 < source->columns ? ',' : '\n';
    }
    rt_output_write(output, line, (size_t)(next - line));
}

retino_status rt_write_csv(retino_context *context, retino_source *source, const char *path) {
    retino_status status;
    rt_output output;
    rt_arena arena = {0};
    RT_TRY(rt_output_open(context, path, RT_CSV_FILE, &output));
    char *line = RT_NEW_2D(context, &arena, char, source->columns, RT_NUMBER_ROOM + 1);
    RT_TRY(arena.status);
    if (source->column_names || source->label_count > 0)
        write_header(&output, source);
    int64_t block_rows = rt_block_rows((size_t)source->columns * sizeof(double));
    for (rt_block block = {.rows = 1}; block.rows > 0 && !output.error;) {
        RT_TRY(rt_progress(context, "writing", rt_source_fraction(source)));
        RT_TRY(rt_source_next(context, source, block_rows, &block));
        for (int64_t row = 0; row < block.rows; row++)
            write_row(&output, source, row, line);
    }
cleanup:
    rt_arena_free(&arena);
    return rt_output_close(context, &output, status);
}
