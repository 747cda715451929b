/* Delimited text as a row source. Records are found on one thread and parsed on all. */
#include "io/tables/text_table.h"

#include "core/names.h"
#include "core/pool.h"
#include "core/shape.h"
#include "io/tables/table_plan.h"
#include "io/tables/triangle.h"
#include "io/text/numbers.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#define TASK_BYTES 32768
#define CELL_SHOWN 60

typedef struct text_table {
    retino_source base;
    rt_text_window window;
    rt_dialect dialect;
    rt_table_plan plan;
    int64_t first_line;

    /* The block being read. A row's labels are copied to its record's offset in `label_text`. */
    int64_t rows, rows_per_task;
    rt_buffer records, labels, label_text;
    atomic_bool found_fault, found_error_cell;
    bool holds_distances, has_noted_empty_row, has_noted_error_cell, has_noted_total;
} text_table;

typedef struct fault {
    int64_t field; /* -1 when there is none */
    rt_cell cell;  /* its `begin` is NULL when the record ended early */
} fault;

static const char *add_digits(const char *at, const char *end, uint64_t *number) {
    for (; at < end && (unsigned char)(*at - '0') < 10; at++)
        *number = 10 * *number + (uint64_t)(*at - '0');
    return at;
}

/* Up to 15 digits and a power of ten are both exact as doubles, so their quotient is rounded
 * rightly (Clinger, 1990). It is faster than a call to fast_float. */
static const char *parse_short_number(const char *begin, const char *end, char decimal,
                                      double *value) {
    static const double tens[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                  1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    static const double signs[] = {1, -1};
    bool is_negative = begin < end && *begin == '-';
    uint64_t number = 0;
    const char *first = begin + is_negative, *point = add_digits(first, end, &number);
    bool has_point = point < end && *point == decimal;
    const char *stop = has_point ? add_digits(point + 1, end, &number) : point;
    if (point == first || stop - first >= RT_COUNT_OF(tens) || (stop < end && (*stop | ' ') == 'e'))
        return begin;
    *value = (double)(int64_t)number * signs[is_negative] / tens[stop - point - has_point];
    return stop;
}

/* Nearly every cell is a bare number, which needs no search for its end. */
static bool take_bare_number(rt_record *record, rt_dialect dialect, bool *is_short, double *value) {
    const char *stop = *is_short
                           ? parse_short_number(record->begin, record->end, dialect.decimal, value)
                           : record->begin;
    *is_short = stop > record->begin;
    if (!*is_short)
        stop = rt_parse_number(record->begin, record->end, dialect.decimal, value);
    *is_short |= stop - record->begin < 8;
    if (stop == record->begin || (stop < record->end && *stop != dialect.separator))
        return false;
    record->begin = stop < record->end ? stop + 1 : NULL;
    return true;
}

static fault parse_record(text_table *self, int64_t row) {
    const rt_record *records = self->records.data;
    rt_record record = records[row];
    rt_dialect dialect = self->dialect;
    double *value = (double *)self->base.buffer.data + row * self->base.columns;
    const char **label = (const char **)self->labels.data + row * self->base.label_count;
    char *text = (char *)self->label_text.data + (record.begin - records[0].begin);
    bool has_bare_numbers = dialect.decimal != dialect.separator, is_short = true;
    for (int64_t field = 0; field < self->plan.fields || record.begin; field++) {
        int role = field < self->plan.fields ? self->plan.roles[field] : RT_FIELD_VOID;
        if (role == RT_FIELD_NUMBER && has_bare_numbers && record.begin &&
            take_bare_number(&record, dialect, &is_short, value)) {
            value++;
            continue;
        }
        rt_cell cell = {0};
        bool exists = rt_next_cell(&record, dialect.separator, &cell);
        if (!exists && role == RT_FIELD_LABEL && self->plan.is_ragged) {
            *label++ = "";
            continue;
        }
        if (role == RT_FIELD_VOID ? cell.begin != cell.end : !exists)
            return (fault){field, cell};
        rt_cell_kind kind =
            role == RT_FIELD_NUMBER ? rt_read_cell(cell, dialect, value++) : RT_CELL_BLANK;
        if (kind == RT_CELL_TEXT)
            return (fault){field, cell};
        if (kind == RT_CELL_MISSING && rt_is_error_cell(cell))
            self->found_error_cell = true;
        if (role == RT_FIELD_LABEL) {
            *label++ = text;
            text = rt_cell_text(cell, text);
        }
    }
    return (fault){.field = -1};
}

static void parse_records(void *argument, int64_t task, int worker) {
    (void)worker;
    text_table *self = argument;
    int64_t first = task * self->rows_per_task;
    for (int64_t row = first; row < RT_MIN(first + self->rows_per_task, self->rows); row++)
        if (parse_record(self, row).field >= 0)
            self->found_fault = true;
}

static retino_status report_fault(retino_context *context, text_table *self, int64_t line,
                                  fault found) {
    const char *name = self->base.name;
    if (!found.cell.begin)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s, line %" PRId64 ": the row ends after %" PRId64 " of %" PRId64
                       " cells; the file may be cut off, or have a stray line or quote",
                       name, line, found.field, self->plan.fields);
    RT_CHECK(rt_text_check(context, &self->window, found.cell.begin, found.cell.end, line));
    int length = (int)RT_MIN(found.cell.end - found.cell.begin, CELL_SHOWN);
    if (found.field >= self->plan.fields || self->plan.roles[found.field] == RT_FIELD_VOID)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s, line %" PRId64 ": '%.*s' stands in column %" PRId64
                       " (from 0), where the other rows have nothing",
                       name, line, length, found.cell.begin, found.field);
    double value;
    rt_dialect other = {self->dialect.separator, self->dialect.decimal == '.' ? ',' : '.'};
    bool has_other_mark = rt_read_cell(found.cell, other, &value) == RT_CELL_NUMBER;
    return RT_FAIL(context, RETINO_BAD_INPUT,
                   "%s, line %" PRId64 ", %s: '%.*s' is not a plain number; %s", name, line,
                   rt_describe_column(self->plan.names, found.field).text, length, found.cell.begin,
                   has_other_mark ? "use one decimal mark throughout; if this one sets thousands "
                                    "apart, name the other with --decimal"
                                  : "correct it, or name the column in --label or --drop");
}

static void note_error_cell(retino_context *context, text_table *self, rt_record record) {
    rt_cell cell;
    for (int64_t field = 0; !self->has_noted_error_cell && field < self->plan.fields &&
                            rt_next_cell(&record, self->dialect.separator, &cell);
         field++) {
        self->has_noted_error_cell =
            self->plan.roles[field] == RT_FIELD_NUMBER && rt_is_error_cell(cell);
        if (self->has_noted_error_cell)
            rt_note(context, RETINO_NOTE,
                    "%s, line %" PRId64 ", %s: '%.*s', and any other error of a spreadsheet, was "
                    "read as a missing value",
                    self->base.name, record.line, rt_describe_column(self->plan.names, field).text,
                    (int)(cell.end - cell.begin), cell.begin);
    }
}

static void note_oddities(retino_context *context, text_table *self) {
    const rt_record *records = self->records.data;
    for (int64_t row = 0; row < self->rows; row++) {
        if (self->found_error_cell)
            note_error_cell(context, self, records[row]);
        if (records[row].empty_row && !self->has_noted_empty_row) {
            rt_note(context, RETINO_NOTE,
                    "%s, line %" PRId64 ": passed over this empty row, and any others; results "
                    "have no row for them",
                    self->base.name, records[row].empty_row);
            self->has_noted_empty_row = true;
        }
    }
}

static retino_status check_block(retino_context *context, text_table *self) {
    const rt_record *records = self->records.data;
    for (int64_t row = 0; self->found_fault && row < self->rows; row++) {
        fault found = parse_record(self, row);
        if (found.field >= 0)
            return report_fault(context, self, records[row].line, found);
    }
    const char **labels = self->labels.data;
    for (int64_t i = 0; i < self->rows * self->base.label_count; i++)
        RT_CHECK(rt_text_check(context, &self->window, labels[i], strchr(labels[i], 0),
                               records[i / self->base.label_count].line));
    return RETINO_OK;
}

/* The first label of the block's last row that is not empty, if it calls that row a total. */
static const char *find_total(const text_table *self) {
    static const char *const words[] = {"total", "totals", "grand total", "sum",
                                        "summe", "gesamt", "totale",      "totaal"};
    int64_t count = self->base.label_count;
    const char *label = "";
    for (int64_t i = 0; i < count && !*label; i++)
        label = ((const char **)self->labels.data)[(self->rows - 1) * count + i];
    size_t length = strcspn(label, ":");
    for (int i = 0; i < RT_COUNT_OF(words); i++)
        if (length == strlen(words[i]) && strncasecmp(label, words[i], length) == 0)
            return label;
    return NULL;
}

/* Takes a total off the block, if the file ends with it. The block's records go stale. */
static retino_status leave_out_total(retino_context *context, text_table *self) {
    /* Among distances, only the row after a whole square can be one. */
    bool is_extra = self->base.position + self->rows == self->base.columns + 1;
    const char *label = self->holds_distances && !is_extra ? NULL : find_total(self);
    int64_t line = ((const rt_record *)self->records.data)[self->rows - 1].line;
    rt_record next;
    if (!label)
        return RETINO_OK;
    RT_CHECK(rt_read_record(context, &self->window, self->dialect, &next));
    if (next.begin) {
        rt_move_window(&self->window,
                       (rt_record_cursor){next.begin, .line = next.line, next.empty_row});
        return RETINO_OK;
    }
    if (!self->has_noted_total)
        rt_note(context, RETINO_NOTE,
                "%s, line %" PRId64 ": left out the last row, '%s', as it adds up the others",
                self->base.name, line, label);
    self->has_noted_total = true;
    self->rows--;
    return RETINO_OK;
}

/* Takes the whole records that the window holds, reading on only when it holds none. */
static retino_status find_records(retino_context *context, text_table *self, int64_t most) {
    rt_record record;
    RT_CHECK(rt_read_record(context, &self->window, self->dialect, &record));
    rt_record_cursor cursor = rt_window_cursor(&self->window);
    for (self->rows = 0; record.begin;) {
        RT_CHECK(rt_buffer_reserve(context, &self->records, self->rows + 1, 1, sizeof record));
        ((rt_record *)self->records.data)[self->rows++] = record;
        if (self->rows == most || !rt_next_record(&cursor, self->dialect, &record))
            break;
    }
    rt_move_window(&self->window, cursor);
    return RETINO_OK;
}

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    text_table *self = (text_table *)source;
    RT_CHECK(find_records(context, self, most_rows));
    if (self->rows == 0)
        return RETINO_OK;
    int64_t bytes = self->window.next - ((rt_record *)self->records.data)->begin + 1;
    RT_CHECK(
        rt_buffer_reserve(context, &source->buffer, self->rows, source->columns, sizeof(double)));
    RT_CHECK(
        rt_buffer_reserve(context, &self->labels, self->rows, source->label_count, sizeof(char *)));
    RT_CHECK(rt_buffer_reserve(context, &self->label_text, bytes, 1, 1));
    self->rows_per_task = rt_ceil_div(self->rows, rt_ceil_div(bytes, TASK_BYTES));
    self->found_fault = false;
    RT_CHECK(
        rt_parallel(context, rt_ceil_div(self->rows, self->rows_per_task), parse_records, self));
    RT_CHECK(check_block(context, self));
    note_oddities(context, self);
    RT_CHECK(leave_out_total(context, self));
    *block = (rt_block){source->buffer.data, self->rows, self->labels.data};
    return RETINO_OK;
}

static retino_status rewind_rows(retino_context *context, retino_source *source) {
    text_table *self = (text_table *)source;
    RT_CHECK(rt_text_rewind(context, &self->window));
    return rt_skip_lines(context, &self->window, self->first_line - 1);
}

static void close_table(retino_source *source) {
    text_table *self = (text_table *)source;
    rt_text_close(&self->window);
    rt_buffer_free(&self->records);
    rt_buffer_free(&self->labels);
    rt_buffer_free(&self->label_text);
}

static const rt_source_kind text_kind = {read_rows, rewind_rows, close_table};

static retino_status describe(retino_context *context, text_table *self) {
    retino_source *source = &self->base;
    const rt_table_plan *plan = &self->plan;
    const char **column_names = RT_NEW(context, &source->arena, const char *, plan->fields);
    const char **label_names = RT_NEW(context, &source->arena, const char *, plan->fields);
    RT_CHECK(source->arena.status);
    rt_name_list labels = {0};
    int64_t columns = 0;
    for (int64_t field = 0; field < plan->fields; field++) {
        const char *name = plan->names ? plan->names[field] : "";
        if (plan->roles[field] == RT_FIELD_NUMBER)
            column_names[columns++] = name;
        if (plan->roles[field] != RT_FIELD_LABEL)
            continue;
        char place[32];
        snprintf(place, sizeof place, "column %" PRId64, field);
        rt_name_list_add(&labels, *name ? name : place);
        label_names[source->label_count++] = name;
    }
    if (labels.count > 0)
        rt_note(context, RETINO_NOTE, "%s: kept as labels, not as data: %s", source->name,
                rt_name_list_text(&labels));
    source->column_names = plan->names ? column_names : NULL;
    source->label_names = label_names;
    source->has_chosen_columns = true;
    RT_CHECK(rt_number_channels(context, plan, source));
    retino_shape row_shape = rt_shape_1d(columns);
    return rt_source_describe(context, source, RETINO_FLOAT64, -1, &row_shape);
}

retino_status rt_open_text_table(retino_context *context, rt_stream *stream,
                                 const retino_read_options *options, retino_source **source) {
    text_table *self = rt_source_new(context, &text_kind, sizeof *self, stream->name);
    if (!self) {
        rt_stream_close(stream);
        return RETINO_NO_MEMORY;
    }
    retino_status status;
    rt_text_sample sample;
    RT_TRY(rt_text_open(context, stream, options->encoding, &self->window));
    RT_TRY(rt_sample_text(context, &self->window, options, &sample));
    *source = NULL;
    if (options->distances)
        RT_TRY(rt_read_triangle(context, &self->window, &sample, source));
    if (*source) {
        retino_source_free(&self->base);
        return RETINO_OK;
    }
    RT_TRY(rt_plan_table(context, &self->base.arena, &self->window, &sample, options, &self->plan));
    self->dialect = sample.dialect;
    self->holds_distances = options->distances;
    self->window.next = sample.records[self->plan.first_record].begin;
    self->window.line = self->first_line = sample.records[self->plan.first_record].line;
    status = describe(context, self);
cleanup:
    return rt_source_deliver(status, &self->base, source);
}
