#include "io/tables/triangle.h"

#include "io/distances/distance_forms.h"

#include <math.h>

#define LONGEST_NAME 1000
#define STRICT_NAME 10 /* bytes, in PHYLIP's own form */

/* A row of PHYLIP may run over several lines, so all the cells are listed first. */
typedef struct token {
    double value;
    const char *text; /* of the words or the number that begin a line; else NULL */
    int64_t line;
    bool is_word;
} token;

typedef struct triangle {
    rt_text_window *window;
    rt_dialect dialect;
    bool is_strict; /* a name fills its width, and may hold digits and spaces or touch the first
                       number */
    rt_arena arena;
    rt_buffer list;
    int64_t count, lines, words;

    /* Its form. */
    int64_t points;
    bool has_names, has_diagonal, has_lower, has_upper, has_odd_diagonal;
} triangle;

/* Spreadsheets pad a short row with blanks, and PHYLIP indents its lines. */
static bool next_filled(rt_record *record, rt_dialect dialect, rt_cell *cell) {
    while (rt_next_cell(record, dialect.separator, cell))
        if (cell->begin < cell->end)
            return true;
    return false;
}

static int64_t count_cells(rt_record record, rt_dialect dialect, bool are_filled) {
    int64_t count = 0;
    for (rt_cell cell; are_filled ? next_filled(&record, dialect, &cell)
                                  : rt_next_cell(&record, dialect.separator, &cell);)
        count++;
    return count;
}

/* The count that a line holds alone, or 0. */
static int64_t read_count(rt_record record, rt_dialect dialect) {
    rt_cell cell;
    double value;
    bool is_count = next_filled(&record, dialect, &cell) &&
                    rt_read_cell(cell, dialect, &value) == RT_CELL_NUMBER &&
                    !next_filled(&record, dialect, &cell);
    return is_count && value >= 2 && value <= RETINO_MAX_COLUMNS && value == floor(value)
               ? (int64_t)value
               : 0;
}

/* Whether each line from `first` on has one cell more than the last, or each has one fewer. */
static bool is_stepped(const rt_text_sample *sample, int first) {
    int64_t last = 0, step = 0;
    for (int i = first; i < sample->count; i++) {
        int64_t cells = count_cells(sample->records[i], sample->dialect, false);
        step = i == first + 1 ? cells - last : step;
        if (i > first && (cells - last != step || step * step != 1))
            return false;
        last = cells;
    }
    return sample->count > first + 2;
}

static bool has_count_line(const rt_text_sample *sample) {
    bool has_rows = false;
    for (int i = 1; i < sample->count; i++)
        has_rows |= count_cells(sample->records[i], sample->dialect, true) > 1;
    /* A bare lower triangle also begins with one number, but its second line has two. */
    rt_cell cell;
    double value;
    rt_record second = sample->records[RT_MIN(1, sample->count - 1)];
    bool is_bare = is_stepped(sample, 0) && next_filled(&second, sample->dialect, &cell) &&
                   rt_read_cell(cell, sample->dialect, &value) != RT_CELL_TEXT &&
                   read_count(sample->records[0], sample->dialect) != sample->count - 1;
    return has_rows && !is_bare && read_count(sample->records[0], sample->dialect) > 0;
}

/* Takes the name off a line that begins a row. A line that only goes on with a row is indented, or
 * begins with a number. */
static bool take_strict_name(rt_record *record, rt_dialect dialect, rt_cell *name) {
    rt_record rest = *record;
    double value;
    if (!next_filled(&rest, dialect, name) || name->begin > record->begin ||
        rt_read_cell(*name, dialect, &value) == RT_CELL_NUMBER)
        return false;
    const char *end = record->begin + RT_MIN(STRICT_NAME, record->end - record->begin);
    *name = rt_trim_cell(record->begin, end);
    record->begin = end;
    return true;
}

static retino_status add_line(retino_context *context, triangle *self, rt_record record) {
    RT_CHECK(rt_text_check(context, self->window, record.begin, record.end, record.line));
    rt_cell cell, name = {0};
    bool has_name = self->is_strict && take_strict_name(&record, self->dialect, &cell);
    for (bool is_first = true; (is_first && has_name) || next_filled(&record, self->dialect, &cell);
         is_first = false) {
        token next = {.line = record.line};
        next.is_word = rt_read_cell(cell, self->dialect, &next.value) == RT_CELL_TEXT;
        if (next.is_word && !is_first && (!name.begin || name.quoted))
            return RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s, line %" PRId64 ": '%.*s' is not a distance",
                           self->window->stream->name, record.line,
                           (int)RT_MIN(cell.end - cell.begin, 60), cell.begin);
        /* The words of a name such as "Squir Monk" make one token. */
        if (next.is_word && !is_first) {
            cell.begin = name.begin;
            self->count--;
        }
        if (is_first || next.is_word) {
            char *text = RT_NEW(context, &self->arena, char, cell.end - cell.begin + 1);
            RT_CHECK(self->arena.status);
            rt_cell_text(cell, text);
            next.text = text;
        }
        name =
            next.is_word && !has_name && cell.end - cell.begin < LONGEST_NAME ? cell : (rt_cell){0};
        self->lines += is_first;
        self->words += is_first && next.is_word;
        RT_CHECK(rt_buffer_reserve(context, &self->list, self->count + 1, 1, sizeof next));
        ((token *)self->list.data)[self->count++] = next;
    }
    return RETINO_OK;
}

/* The number of cells tells the form, and that of the first line which side a triangle is. */
static retino_status find_form(retino_context *context, triangle *self, int64_t stated) {
    const token *tokens = self->list.data;
    bool ends_in_zero = self->count > 0 && tokens[self->count - 1].value == 0;
    for (int form = 0; form < 6 && self->count > 2; form++) {
        self->has_names = form % 2 == 0;
        self->has_diagonal = form >= 2;
        bool is_square = form >= 4;
        int64_t points = self->points =
            stated ? stated : self->lines + (!self->has_names && !self->has_diagonal);
        int64_t cells = points * (points - 1) / (is_square ? 1 : 2) +
                        points * (self->has_names + self->has_diagonal);
        bool may_have_names = self->words > 0 || (stated && (self->has_diagonal || !ends_in_zero));
        if (cells != self->count || (self->has_names ? !may_have_names : self->words > 0) ||
            (self->has_diagonal && !ends_in_zero && !self->has_names))
            continue;
        int64_t first_row = RT_MAX(self->has_names + self->has_diagonal, 1);
        /* A bare triangle with a diagonal has as many cells as one without, for one more point. */
        if (!stated && form == 1 && ends_in_zero && tokens[0].value == 0)
            continue;
        self->has_lower = is_square || (first_row < self->count && tokens[first_row].text);
        self->has_upper = is_square || !self->has_lower;
        return RETINO_OK;
    }
    return RT_FAIL(context, RETINO_BAD_INPUT,
                   "%s: its %" PRId64 " cells make neither a triangle nor a square of %" PRId64
                   " points; the file may be cut off",
                   self->window->stream->name, self->count, stated ? stated : self->lines);
}

static retino_status fill_square(retino_context *context, triangle *self, retino_source **source) {
    const char *file = self->window->stream->name;
    int64_t points = self->points;
    double *values;
    RT_CHECK(rt_new_square(context, file, points, &values, source));
    rt_arena *arena = &(*source)->arena;
    const char **names = RT_NEW(context, arena, const char *, points);
    RT_CHECK(arena->status);
    const token *next = self->list.data;
    for (int64_t a = 0; a < points; a++) {
        const token *first = next;
        next += self->has_names;
        if (self->has_names && first->text)
            names[a] = rt_copy_text(context, arena, first->text);
        bool has_word = false;
        for (int64_t b = 0; b < points; b++) {
            if (b == a ? self->has_diagonal : b < a ? self->has_lower : self->has_upper) {
                has_word |= next->is_word;
                self->has_odd_diagonal |= a == b && fabs(next->value) > 0;
                values[a * points + b] = next++->value;
            }
        }
        if (next > first && (has_word || !first->text))
            return RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s, line %" PRId64 ": a row here has too many or too few distances",
                           file, first->line);
    }
    (*source)->column_names = self->has_names ? names : NULL;
    return arena->status;
}

static retino_status read_form(retino_context *context, triangle *self, int64_t stated,
                               retino_source **source) {
    retino_status status;
    rt_record record;
    *source = NULL;
    if (stated)
        RT_TRY(rt_read_record(context, self->window, self->dialect, &record));
    do {
        RT_TRY(rt_poll(context));
        RT_TRY(rt_read_record(context, self->window, self->dialect, &record));
        if (record.begin)
            RT_TRY(add_line(context, self, record));
    } while (record.begin);
    RT_TRY(find_form(context, self, stated));
    status = fill_square(context, self, source);
cleanup:
    rt_buffer_free(&self->list);
    rt_arena_free(&self->arena);
    return rt_source_deliver(status, *source, source);
}

retino_status rt_read_triangle(retino_context *context, rt_text_window *window,
                               const rt_text_sample *sample, retino_source **source) {
    *source = NULL;
    int64_t stated = has_count_line(sample) ? read_count(sample->records[0], sample->dialect) : 0;
    if (!stated && !is_stepped(sample, 0))
        return RETINO_OK;
    int64_t first_line = sample->records[0].line;
    triangle relaxed = {window, sample->dialect},
             strict = {window, {' ', sample->dialect.decimal, sample->dialect.newline}, true};
    retino_status status = read_form(context, &relaxed, stated, source);
    if (!stated || (status == RETINO_OK ? !relaxed.has_odd_diagonal : status != RETINO_BAD_INPUT))
        return status;

    /* If the strict form does not fit either, what the other came to stands. */
    char message[RT_MESSAGE_SIZE];
    retino_source *other = NULL;
    memcpy(message, context->message, sizeof message);
    retino_status again = rt_text_rewind(context, window);
    if (again == RETINO_OK)
        again = rt_skip_lines(context, window, first_line - 1);
    if (again == RETINO_OK)
        again = read_form(context, &strict, stated, &other);
    if (again == RETINO_BAD_INPUT || again == RETINO_IO_ERROR)
        return RT_FAIL(context, status, "%s", message);
    retino_source_free(*source);
    *source = other;
    return again;
}
