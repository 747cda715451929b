#include "io/text/dialect.h"

#include <string.h>

#define LEAST_RECORDS 32
#define VOTING_RECORDS 200
#define VOTING_CELLS 64 /* per record */

/* In the order of retino_separator, which is also that of preference. */
static const char separators[] = "\t;|, ";

static char find_newline(const rt_text_window *window) {
    size_t size = (size_t)(window->end - window->next);
    return !memchr(window->next, '\n', size) && memchr(window->next, '\r', size) ? '\r' : '\n';
}

retino_status rt_skip_lines(retino_context *context, rt_text_window *window, int64_t count) {
    char newline = find_newline(window);
    while (window->line <= count) {
        const char *stop = memchr(window->next, newline, (size_t)(window->end - window->next));
        window->next = stop ? stop + 1 : window->end;
        window->line += stop != NULL;
        if (!stop && window->is_last)
            break;
        if (!stop)
            RT_CHECK(rt_text_extend(context, window));
    }
    return RETINO_OK;
}

static void take_records(const rt_text_window *window, int most, rt_text_sample *sample) {
    rt_record_cursor cursor = rt_window_cursor(window);
    for (sample->count = 0; sample->count < most; sample->count++)
        if (!rt_next_record(&cursor, sample->dialect, &sample->records[sample->count]))
            break;
}

static bool is_number(rt_cell cell, char separator, char decimal) {
    double value;
    return rt_read_cell(cell, (rt_dialect){separator, decimal}, &value) == RT_CELL_NUMBER;
}

static bool is_any_number(rt_cell cell, char separator) {
    return is_number(cell, separator, '.') || is_number(cell, separator, ',');
}

/* The share of the text that a separator turns into numbers. Counting letters, not cells, makes
 * "1,5;2,5" two numbers with decimal commas rather than 1, a word and 5. */
static double numeric_share(const rt_text_sample *sample) {
    char separator = sample->dialect.separator;
    double numeric = 0, all = 1;
    for (int i = 0; i < sample->count; i++) {
        rt_record record = sample->records[i];
        rt_cell cell;
        for (int cells = 0; cells < VOTING_CELLS && rt_next_cell(&record, separator, &cell);
             cells++) {
            double length = (double)(cell.end - cell.begin);
            bool is_split = cells > 0 || record.begin;
            bool is_whole = length > 0 && cell.begin[0] != ',' && cell.end[-1] != ',';
            all += length;
            if (is_split && is_whole && is_any_number(cell, separator))
                numeric += length;
        }
    }
    return numeric / all;
}

/* Whether some cell is several numbers with spaces between. */
static bool has_spaced_numbers(const rt_text_sample *sample) {
    rt_cell cell, part;
    for (int i = 0; i < sample->count; i++) {
        for (rt_record record = sample->records[i];
             rt_next_cell(&record, sample->dialect.separator, &cell);) {
            int parts = 0, numbers = 0;
            for (rt_record inside = {cell.begin, cell.end}; rt_next_cell(&inside, ' ', &part);
                 parts++)
                numbers += is_any_number(part, ' ');
            if (parts > 1 && numbers == parts)
                return true;
        }
    }
    return false;
}

static char find_separator(const rt_text_window *window, rt_text_sample *sample) {
    char choice = ',';
    double best = 0;
    for (const char *separator = separators; *separator; separator++) {
        /* Spaces inside the labels of a table with tabs, as in "site 12", separate nothing. */
        if (*separator == ' ' && choice != ',') {
            sample->dialect.separator = choice;
            take_records(window, VOTING_RECORDS, sample);
            if (!has_spaced_numbers(sample))
                break;
        }
        sample->dialect.separator = *separator;
        take_records(window, VOTING_RECORDS, sample);
        double share = numeric_share(sample);
        if (share > best * 1.02) {
            best = share;
            choice = *separator;
        }
    }
    return choice;
}

/* The cells that speak for one decimal mark. */
typedef struct witnesses {
    int64_t numbers;  /* that hold the mark */
    int64_t doubtful; /* of those, as 12,345 may be twelve thousand */
    int64_t grouped;  /* that can only be read with thousands set apart, and with this mark */
    rt_cell example;  /* the first doubtful one */
    uint64_t doubtful_fields; /* a bit for each of the first 64 */
    int64_t line;
} witnesses;

static void hear_cell(rt_cell cell, uint64_t field, int64_t line, char separator, char mark,
                      witnesses *self) {
    rt_dialect own = {separator, mark}, other = {separator, mark == '.' ? ',' : '.'};
    double value;
    rt_grouping otherwise = rt_read_grouped(cell, other, &value);
    self->grouped +=
        otherwise == RT_NOT_GROUPED && rt_read_grouped(cell, own, &value) == RT_SURELY_GROUPED;
    if (!memchr(cell.begin, mark, (size_t)(cell.end - cell.begin)) ||
        !is_number(cell, separator, mark))
        return;
    self->numbers++;
    self->doubtful_fields |= otherwise != RT_NOT_GROUPED ? field : 0;
    if (otherwise != RT_NOT_GROUPED && self->doubtful++ == 0) {
        self->example = cell;
        self->line = line;
    }
}

/* A spreadsheet that parts cells by semicolons has the comma for its decimal mark. Between tabs, a
 * point is in doubt only in a column that also has numbers without one. */
static bool may_group_by_points(const witnesses *point, char separator, uint64_t whole_fields) {
    return point->numbers > 0 && point->doubtful == point->numbers && point->grouped == 0 &&
           (separator == ';' ||
            (strchr("\t|", separator) && point->doubtful_fields & whole_fields));
}

static retino_status find_decimal(retino_context *context, const rt_stream *stream,
                                  rt_text_sample *sample) {
    const char *name = stream->name;
    witnesses point = {0}, comma = {0};
    char separator = sample->dialect.separator;
    rt_cell cell;
    uint64_t whole_fields = 0;
    for (int i = 0; i < sample->count; i++) {
        uint64_t field = 1;
        for (rt_record record = sample->records[i]; rt_next_cell(&record, separator, &cell);
             field <<= 1) {
            hear_cell(cell, field, record.line, separator, '.', &point);
            hear_cell(cell, field, record.line, separator, ',', &comma);
            bool is_short =
                i > 0 && cell.end - cell.begin <= 3 && cell.begin < cell.end && *cell.begin != '0';
            whole_fields |= is_short && is_any_number(cell, separator) ? field : 0;
        }
    }
    bool is_comma = comma.numbers - (point.grouped > comma.grouped ? comma.doubtful : 0) >
                    point.numbers - (comma.grouped > point.grouped ? point.doubtful : 0);
    sample->dialect.decimal = is_comma ? ',' : '.';
    sample->dialect.has_groups = (is_comma ? comma : point).grouped > 0;
    if (is_comma && comma.doubtful == comma.numbers)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s, line %" PRId64 ": the comma in '%.*s' may mark decimals or thousands; "
                       "give --decimal comma, or --decimal point for thousands",
                       name, comma.line, (int)(comma.example.end - comma.example.begin),
                       comma.example.begin);
    if (!is_comma && !stream->is_sheet && may_group_by_points(&point, separator, whole_fields))
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s, line %" PRId64 ": the point in '%.*s' may mark decimals or thousands; "
                       "give --decimal point, or --decimal comma for thousands",
                       name, point.line, (int)(point.example.end - point.example.begin),
                       point.example.begin);
    return RETINO_OK;
}

retino_status rt_sample_text(retino_context *context, rt_text_window *window,
                             const retino_read_options *options, rt_text_sample *sample) {
    RT_CHECK(rt_skip_lines(context, window, options->skip));
    for (;;) {
        sample->dialect = (rt_dialect){',', '.', find_newline(window)};
        take_records(window, LEAST_RECORDS, sample);
        bool is_full = (size_t)(window->end - window->next) >= RT_LONGEST_LINE;
        if (sample->count == LEAST_RECORDS || window->is_last || (is_full && sample->count > 1))
            break;
        RT_CHECK(rt_text_extend(context, window));
    }
    if (options->separator == RETINO_SEPARATOR_AUTO)
        sample->dialect.separator = find_separator(window, sample);
    else
        sample->dialect.separator = separators[options->separator - 1];
    take_records(window, RT_SAMPLE_RECORDS, sample);
    if (sample->count == 0)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s has no rows", window->stream->name);
    if (options->decimal == RETINO_DECIMAL_AUTO)
        return find_decimal(context, window->stream, sample);
    sample->dialect.decimal = options->decimal == RETINO_DECIMAL_COMMA ? ',' : '.';
    sample->dialect.has_groups = true;
    return RETINO_OK;
}

retino_status rt_read_record(retino_context *context, rt_text_window *window, rt_dialect dialect,
                             rt_record *record) {
    for (;;) {
        rt_record_cursor cursor = rt_window_cursor(window);
        bool found = rt_next_record(&cursor, dialect, record);
        rt_move_window(window, cursor);
        if (!found)
            *record = (rt_record){0};
        if (found || window->is_last)
            return RETINO_OK;
        RT_CHECK(rt_text_extend(context, window));
    }
}
