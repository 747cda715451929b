#include "io/tables/som_formats.h"

#include <math.h>
#include <string.h>

/* ESOM's codes for the kinds of column. Others, such as 9 for the key, are labels here. */
#define LRN_IGNORED 0
#define LRN_DATA 1

static int pass_comments(const rt_text_sample *sample, int index) {
    while (index < sample->count && *sample->records[index].begin == '#')
        index++;
    return index;
}

/* The record without its first letters, or one with no cells if it does not begin so. */
static rt_record after_mark(rt_record record, const char *mark) {
    size_t length = strlen(mark);
    if ((size_t)(record.end - record.begin) <= length || memcmp(record.begin, mark, length) != 0)
        return (rt_record){0};
    record.begin = rt_trim_cell(record.begin + length, record.end).begin;
    return record;
}

/* Takes a whole number off the front of a record, or gives -1. */
static int64_t take_count(rt_record *record) {
    rt_cell cell;
    double value;
    bool is_number = rt_next_cell(record, ' ', &cell) &&
                     rt_read_cell(cell, (rt_dialect){' ', '.'}, &value) == RT_CELL_NUMBER;
    return is_number && value >= 0 && value <= INT32_MAX && value == floor(value) ? (int64_t)value
                                                                                  : -1;
}

static int64_t count_cells(rt_record record) {
    int64_t count = 0;
    for (rt_cell cell; rt_next_cell(&record, ' ', &cell);)
        count++;
    return count;
}

static retino_status new_plan(retino_context *context, rt_arena *arena, const char *name,
                              int64_t fields, int first_record, rt_table_plan *plan) {
    if (fields > RETINO_MAX_COLUMNS)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s has %" PRId64 " columns; the limit is %d",
                       name, fields, RETINO_MAX_COLUMNS);
    *plan = (rt_table_plan){fields, RT_NEW(context, arena, uint8_t, fields), NULL, first_record};
    return arena->status;
}

static retino_status read_names(retino_context *context, rt_arena *arena, rt_text_window *window,
                                rt_record record, char separator, rt_table_plan *plan) {
    RT_CHECK(rt_text_check(context, window, record.begin, record.end, record.line));
    plan->names = RT_NEW(context, arena, const char *, plan->fields);
    char *next = RT_NEW(context, arena, char, record.end - record.begin + 1);
    RT_CHECK(arena->status);
    rt_cell cell;
    for (int64_t field = 0; field < plan->fields; field++) {
        bool is_named = rt_next_cell(&record, separator, &cell);
        plan->names[field] = is_named ? next : "";
        next = is_named ? rt_cell_text(cell, next) : next;
    }
    return RETINO_OK;
}

/* Four lines that begin with %: the rows, the columns, each column's kind, and their names. */
static retino_status plan_lrn(retino_context *context, rt_arena *arena, rt_text_window *window,
                              const rt_text_sample *sample, int first, rt_table_plan *plan) {
    rt_record lines[4];
    for (int i = 0; i < 4; i++) {
        if (first + 4 >= sample->count)
            return RETINO_OK;
        lines[i] = after_mark(sample->records[first + i], "%");
    }
    int64_t fields = take_count(&lines[1]);
    if (take_count(&lines[0]) < 0 || fields < 1 || count_cells(lines[2]) != fields ||
        !lines[3].begin)
        return RETINO_OK;
    RT_CHECK(new_plan(context, arena, window->stream->name, fields, first + 4, plan));
    for (int64_t field = 0; field < fields; field++) {
        int64_t kind = take_count(&lines[2]);
        plan->roles[field] = kind == LRN_DATA      ? RT_FIELD_NUMBER
                             : kind == LRN_IGNORED ? RT_FIELD_IGNORED
                                                   : RT_FIELD_LABEL;
    }
    bool has_tabs = memchr(lines[3].begin, '\t', (size_t)(lines[3].end - lines[3].begin));
    return read_names(context, arena, window, lines[3], has_tabs ? '\t' : ' ', plan);
}

/* The most cells of a row, or 0 unless each has `dimension` values. Counts the rows, and the words
 * after their values. */
static int64_t measure_rows(const rt_text_sample *sample, int first, int64_t dimension,
                            int64_t *rows, int64_t *words) {
    const rt_dialect dialect = {' ', '.', .is_som_pak = true};
    int64_t most = 0;
    for (int index = first; index < sample->count;
         index = pass_comments(sample, index + 1), ++*rows) {
        rt_record record = sample->records[index];
        int64_t cells = 0;
        for (rt_cell cell; rt_next_cell(&record, ' ', &cell); cells++) {
            double value;
            bool is_word = rt_read_cell(cell, dialect, &value) == RT_CELL_TEXT;
            if (is_word && cells < dimension)
                return 0;
            *words += is_word;
        }
        if (cells < dimension)
            return 0;
        most = RT_MAX(most, cells);
    }
    return most;
}

/* A line with the dimension, perhaps one of names after #n, and rows with any labels at their end.
 */
static retino_status plan_som_pak(retino_context *context, rt_arena *arena, rt_text_window *window,
                                  rt_text_sample *sample, int first, rt_table_plan *plan) {
    rt_record top = sample->records[first], names = {0};
    int64_t dimension = take_count(&top), rows = 0, words = 0;
    int body = pass_comments(sample, first + 1);
    bool is_codebook =
        top.begin && (after_mark(top, "hexa").begin || after_mark(top, "rect").begin);
    if (dimension < 2 || (top.begin && !is_codebook))
        return RETINO_OK;
    for (int index = first + 1; index < body && !names.begin; index++) {
        names = after_mark(sample->records[index], "#n ");
        names = names.begin ? names : after_mark(sample->records[index], "#n\t");
    }
    int64_t fields = measure_rows(sample, body, dimension, &rows, &words);
    /* In another table, a lone number at the top may count the rows. */
    bool may_count_rows = rows == dimension || fields > dimension + 1 ||
                          (sample->count == RT_SAMPLE_RECORDS && rows < dimension);
    if (fields == 0 ||
        (fields > dimension && words == 0 && !names.begin && !is_codebook && may_count_rows))
        return RETINO_OK;
    RT_CHECK(new_plan(context, arena, window->stream->name, fields, body, plan));
    memset(plan->roles + dimension, RT_FIELD_LABEL, (size_t)(fields - dimension));
    plan->is_ragged = true;
    sample->dialect = (rt_dialect){' ', '.', sample->dialect.newline, .is_som_pak = true};
    return names.begin ? read_names(context, arena, window, names, ' ', plan) : RETINO_OK;
}

retino_status rt_plan_som_table(retino_context *context, rt_arena *arena, rt_text_window *window,
                                rt_text_sample *sample, rt_table_plan *plan) {
    int first = pass_comments(sample, 0);
    *plan = (rt_table_plan){0};
    if (first == sample->count)
        return RETINO_OK;
    return *sample->records[first].begin == '%'
               ? plan_lrn(context, arena, window, sample, first, plan)
               : plan_som_pak(context, arena, window, sample, first, plan);
}
