#include "io/text/records.h"

#include <string.h>

static const char *find(const char *begin, const char *end, char wanted) {
    const char *found = memchr(begin, wanted, (size_t)(end - begin));
    return found ? found : end;
}

static bool is_space(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\r';
}

static bool is_padding(char letter, char separator) {
    return is_space(letter) && (letter != separator || separator == ' ');
}

/* `at` is just inside the opening quote. Two quotes in a row stand for one. */
static const char *closing_quote(const char *at, const char *end) {
    for (;; at += 2) {
        at = find(at, end, '"');
        if (end - at < 2 || at[1] != '"')
            return at;
    }
}

/* A quote in the middle of a cell, as in 5" pipe, is an ordinary character. */
static bool opens_cell(const char *begin, const char *quote, char separator) {
    const char *before = quote;
    while (before > begin && is_padding(before[-1], separator))
        before--;
    return before == begin || (separator == ' ' ? before < quote : before[-1] == separator);
}

static const char *record_end(const char *begin, const char *end, rt_dialect dialect,
                              int64_t *lines) {
    const char *stop = find(begin, end, dialect.newline);
    for (const char *at = find(begin, stop, '"'); at < stop; at = find(at + 1, stop, '"')) {
        if (!opens_cell(begin, at, dialect.separator))
            continue;
        at = closing_quote(at + 1, end);
        if (at == end)
            return end;
        for (; stop < at; ++*lines)
            stop = find(stop + 1, end, dialect.newline);
    }
    return stop;
}

static bool is_blank(const char *at, const char *end, char separator) {
    /* Commas are what a spreadsheet pads any table with. The last is DOS's end-of-file mark. */
    while (at < end &&
           (is_space(*at) || *at == separator || *at == ',' || *at == '"' || *at == '\x1a'))
        at++;
    return at == end;
}

bool rt_next_record(rt_record_cursor *cursor, rt_dialect dialect, rt_record *record) {
    while (cursor->next < cursor->end) {
        int64_t lines = 1;
        const char *stop = record_end(cursor->next, cursor->end, dialect, &lines);
        if (stop == cursor->end && !cursor->is_last)
            return false;
        *record = (rt_record){cursor->next, stop, cursor->line, cursor->empty_row};
        cursor->next = stop + (stop < cursor->end);
        cursor->line += lines;
        while (record->end > record->begin && is_padding(record->end[-1], dialect.separator))
            record->end--;
        if (dialect.is_som_pak && *record->begin == '#')
            continue;
        if (!is_blank(record->begin, record->end, dialect.separator)) {
            cursor->empty_row = 0;
            return true;
        }
        if (!cursor->empty_row && find(record->begin, record->end, dialect.separator) < record->end)
            cursor->empty_row = record->line;
    }
    return false;
}

rt_cell rt_trim_cell(const char *begin, const char *end) {
    while (begin < end && is_space(*begin))
        begin++;
    while (end > begin && is_space(end[-1]))
        end--;
    return (rt_cell){begin, end, false};
}

bool rt_next_cell(rt_record *record, char separator, rt_cell *cell) {
    const char *at = record->begin, *end = record->end;
    if (!at)
        return false;
    while (at < end && is_padding(*at, separator))
        at++;
    const char *close = at < end && *at == '"' ? closing_quote(at + 1, end) : end;
    const char *stop = close < end ? close + 1 : at;
    while (stop < end && *stop != separator && !(separator == ' ' && *stop == '\t'))
        stop++;
    *cell = rt_trim_cell(at, stop);
    if (close < end && cell->end == close + 1)
        *cell = (rt_cell){at + 1, close, true};
    record->begin = stop < end ? stop + 1 : NULL;
    return true;
}

bool rt_looks_like_formula(const char *text) {
    text += strspn(text, "'");
    return *text && strchr("=+-@\t\r", *text);
}

char *rt_cell_text(rt_cell cell, char *text) {
    char *next = text;
    for (const char *at = cell.begin; at < cell.end; at++) {
        *next++ = *at;
        at += cell.quoted && *at == '"';
    }
    *next = 0;
    if (*text == '\'' && rt_looks_like_formula(text)) {
        memmove(text, text + 1, (size_t)(next - text));
        next--;
    }
    return next + 1;
}
