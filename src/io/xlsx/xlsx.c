/* A sheet becomes a stream of tab-separated text, with one line per row, so that titles, headers
 * and labels are found just as in a CSV file. */
#include "io/xlsx/xlsx.h"

#include "core/shape.h"
#include "io/stream/candidates.h"
#include "io/tables/text_table.h"
#include "io/text/numbers.h"
#include "io/xlsx/workbook.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_COLUMNS 16384 /* Excel's own limits */
#define MOST_ROWS 1048576

typedef struct sheet_stream {
    rt_stream base;
    rt_archive *archive;
    rt_workbook book;
    const char *member;
    rt_xml xml;
    /* The first pass only measures. In the second, every line gets `width` cells. */
    bool is_measuring;
    int64_t width, height, numbers;
    int64_t row, column, tabs; /* `column` is that of the cell, from 1 */
    char type[16];
    uint8_t style;
    bool has_formula, is_phonetic;
    rt_text cell, lines;
    size_t served;
} sheet_stream;

static retino_status put(sheet_stream *self, const char *bytes, size_t size) {
    return self->is_measuring ? RETINO_OK
                              : rt_text_append(self->xml.context, &self->lines, bytes, size);
}

static retino_status reach_column(sheet_stream *self, int64_t column) {
    for (; self->tabs < column - 1; self->tabs++)
        RT_CHECK(put(self, "\t", 1));
    return RETINO_OK;
}

/* XML cannot hold control characters, so a workbook spells them, and any other, as _x000D_. */
static const char *take_letter(const char *text, char *letter, size_t *size) {
    bool is_escape = strncmp(text, "_x", 2) == 0 &&
                     strspn(text + 2, "0123456789ABCDEFabcdef") == 4 && text[6] == '_';
    unsigned long code = is_escape ? strtoul(text + 2, NULL, 16) : 0;
    if (!is_escape || (code >= 0xd800 && code < 0xe000)) {
        *letter = *text;
        *size = 1;
        return text + 1;
    }
    *size = code < 0x80 ? 1 : code < 0x800 ? 2 : 3;
    for (size_t i = *size - 1; i > 0; i--, code >>= 6)
        letter[i] = (char)(0x80 | (code & 0x3f));
    *letter = (char)("\0\xc0\xe0"[*size - 1] | code);
    return text + 7;
}

/* A run of line ends and other control characters becomes a space. */
static retino_status put_quoted(sheet_stream *self, const char *text) {
    RT_CHECK(put(self, "\"", 1));
    for (bool follows_break = false; *text && !self->is_measuring;) {
        char letter[3];
        size_t size;
        text = take_letter(text, letter, &size);
        bool is_break = (unsigned char)*letter < ' ' && *letter != '\t';
        if (*letter == '"')
            RT_CHECK(put(self, "\"", 1));
        RT_CHECK(is_break ? put(self, " ", !follows_break) : put(self, letter, size));
        follows_break = is_break;
    }
    return put(self, "\"", 1);
}

/* Writes the date that lies `days` after 30 December 1899. Not gmtime(), which on Windows knows no
 * year before 1970. Counted from 1 March of the year 0, a leap day is its year's last. */
static int format_day(int64_t days, char *text, size_t size) {
    int64_t quarters = 4 * (days + 693899) + 3, century = quarters / 146097;
    quarters = quarters % 146097 | 3;
    int64_t year = 100 * century + quarters / 1461, fifths = 5 * (quarters % 1461 / 4) + 2;
    int month = (int)(fifths / 153) + 3, day = (int)(fifths % 153 / 5) + 1;
    return snprintf(text, size, "%" PRId64 "-%02d-%02d", year + (month > 12), (month - 1) % 12 + 1,
                    day);
}

/* Days count from 30 December 1899, or from 1904. */
static void format_date(const sheet_stream *self, double days, char *text, size_t size) {
    int64_t ticks_per_second = self->style & RT_SHOWS_MILLISECONDS ? 1000 : 1;
    int64_t ticks = llround(days * 86400 * (double)ticks_per_second);
    int64_t elapsed = ticks / ticks_per_second;
    bool is_dated = !(self->style & RT_SHOWS_ELAPSED) && days >= 1;
    int used = is_dated ? format_day(elapsed / 86400 + (self->book.counts_from_1904 ? 1462 : 0),
                                     text, size)
                        : 0;
    if (!is_dated || elapsed % 86400 || ticks_per_second > 1)
        snprintf(text + used, size - (size_t)used, "%s%02" PRId64 ":%02d:%02d", is_dated ? " " : "",
                 (is_dated ? elapsed % 86400 : elapsed) / 3600, (int)(elapsed / 60 % 60),
                 (int)(elapsed % 60));
    if (ticks_per_second > 1)
        snprintf(strchr(text, 0), size - strlen(text), ".%03d", (int)(ticks % 1000));
}

static retino_status end_cell(sheet_stream *self) {
    const char *text = self->cell.size ? self->cell.buffer.data : "", *end = strchr(text, 0);
    char date[40];
    double value;
    if (!*text && (!self->has_formula || strcmp(self->type, "str") == 0))
        return RETINO_OK;
    bool is_bare = *text && rt_parse_number(text, end, '.', &value) == end;
    if (!*text) {
        text = "=a formula with no saved result";
    } else if (strcmp(self->type, "s") == 0) {
        if (!is_bare || !(value >= 0 && value < (double)self->book.string_count))
            return RT_FAIL(self->xml.context, RETINO_BAD_INPUT,
                           "row %" PRId64 " refers to a text that is not there", self->row);
        text = (char *)self->book.strings.buffer.data +
               ((size_t *)self->book.string_starts.data)[(int64_t)value];
    } else if (is_bare && self->style & RT_SHOWS_DATE && value >= 0 && value < 3e6) {
        format_date(self, value, date, sizeof date);
        text = date;
    }
    is_bare = is_bare && text != date &&
              (!*self->type || strcmp(self->type, "n") == 0 || strcmp(self->type, "b") == 0);
    self->numbers += is_bare || (*text && !text[strspn(text, "0123456789+-.,eE ")]);
    self->width = RT_MAX(self->width, self->column);
    self->height = RT_MAX(self->height, self->row);
    RT_CHECK(reach_column(self, self->column));
    return is_bare ? put(self, text, strlen(text)) : put_quoted(self, text);
}

static retino_status begin_cell(sheet_stream *self, const char **attributes) {
    int64_t column = 0;
    for (const char *letter = rt_xml_attribute(attributes, "r");
         *letter >= 'A' && *letter <= 'Z' && column <= MOST_COLUMNS; letter++)
        column = 26 * column + *letter - 'A' + 1;
    column = column ? column : self->column + 1;
    if (column <= self->column || column > MOST_COLUMNS)
        return RT_FAIL(self->xml.context, RETINO_BAD_INPUT,
                       "the cells of row %" PRId64 " are out of order or too many", self->row);
    long style = strtol(rt_xml_attribute(attributes, "s"), NULL, 10);
    self->column = column;
    self->cell.size = 0;
    self->has_formula = false;
    self->style = style >= 0 && style < self->book.style_count
                      ? ((uint8_t *)self->book.styles.data)[style]
                      : 0;
    snprintf(self->type, sizeof self->type, "%s", rt_xml_attribute(attributes, "t"));
    return RETINO_OK;
}

static retino_status begin_row(sheet_stream *self, const char **attributes) {
    int64_t row = strtoll(rt_xml_attribute(attributes, "r"), NULL, 10);
    row = row ? row : self->row + 1;
    if (row <= self->row || row > MOST_ROWS)
        return RT_FAIL(self->xml.context, RETINO_BAD_INPUT,
                       "the rows after row %" PRId64 " are out of order or too many", self->row);
    while (++self->row < row)
        RT_CHECK(put(self, "\t\n", 2));
    self->column = self->tabs = 0;
    return RETINO_OK;
}

static retino_status begin_element(rt_xml *xml, const char *name, const char **attributes) {
    sheet_stream *self = xml->user;
    bool is_value = strcmp(name, "v") == 0 || strcmp(name, "t") == 0;
    self->is_phonetic |= strcmp(name, "rPh") == 0;
    self->has_formula |= strcmp(name, "f") == 0;
    xml->collected = is_value && !self->is_phonetic ? &self->cell : NULL;
    if (strcmp(name, "c") == 0)
        return begin_cell(self, attributes);
    return strcmp(name, "row") == 0 ? begin_row(self, attributes) : RETINO_OK;
}

static retino_status end_element(rt_xml *xml, const char *name) {
    sheet_stream *self = xml->user;
    xml->collected = NULL;
    self->is_phonetic &= strcmp(name, "rPh") != 0;
    if (strcmp(name, "c") == 0)
        return end_cell(self);
    if (strcmp(name, "row") != 0)
        return RETINO_OK;
    if (!self->is_measuring)
        RT_CHECK(reach_column(self, self->width));
    return put(self, "\n", 1);
}

static retino_status restart(retino_context *context, rt_stream *stream) {
    sheet_stream *self = (sheet_stream *)stream;
    rt_xml_close(&self->xml);
    self->xml = (rt_xml){{begin_element, end_element}, self};
    self->row = self->column = self->tabs = 0;
    self->lines.size = self->served = 0;
    return rt_xml_open(context, self->archive, self->member, &self->xml);
}

static retino_status read_text(retino_context *context, rt_stream *stream, char *bytes, size_t size,
                               size_t *got) {
    sheet_stream *self = (sheet_stream *)stream;
    while (self->served == self->lines.size && !self->xml.is_done) {
        self->lines.size = self->served = 0;
        RT_CHECK(rt_xml_step(context, &self->xml));
    }
    *got = RT_MIN(size, self->lines.size - self->served);
    if (*got > 0)
        memcpy(bytes, (char *)self->lines.buffer.data + self->served, *got);
    self->served += *got;
    return RETINO_OK;
}

static void close_sheet(rt_stream *stream) {
    sheet_stream *self = (sheet_stream *)stream;
    rt_xml_close(&self->xml);
    rt_workbook_free(&self->book);
    rt_archive_release(self->archive);
    rt_buffer_free(&self->cell.buffer);
    rt_buffer_free(&self->lines.buffer);
}

static retino_status measure(retino_context *context, sheet_stream *self, const rt_sheet *sheet) {
    size_t got;
    self->member = sheet->member;
    self->is_measuring = true;
    self->width = self->height = self->numbers = 0;
    RT_CHECK(restart(context, &self->base));
    return read_text(context, &self->base, NULL, 0, &got);
}

/* Without a key, hidden sheets and those of notes, which hold next to no numbers, do not count. */
static retino_status choose_sheet(retino_context *context, sheet_stream *self, const char *key) {
    rt_candidates candidates = {self->archive->name, key};
    const rt_sheet *sheets = self->book.sheets.data, *chosen = NULL;
    int64_t width = 0;
    for (int64_t i = 0; i < self->book.sheet_count && !(key && chosen); i++) {
        if (!sheets[i].member || (sheets[i].is_hidden && !key))
            continue;
        RT_CHECK(measure(context, self, &sheets[i]));
        retino_shape shape = rt_shape_2d(self->height, self->width);
        bool is_table = key || self->numbers > 1 || self->book.sheet_count == 1;
        if (is_table && rt_offer_candidate(&candidates, sheets[i].name, &shape)) {
            chosen = &sheets[i];
            width = self->width;
        }
    }
    RT_CHECK(rt_settle_candidates(context, &candidates));
    char name[RT_MESSAGE_SIZE / 2];
    snprintf(name, sizeof name, "%.400s, sheet '%.64s'", self->archive->name, candidates.chosen);
    self->base.name = rt_copy_text(context, &self->base.arena, name);
    RT_CHECK(self->base.arena.status);
    self->member = chosen ? chosen->member : "";
    self->width = width;
    self->is_measuring = false;
    return restart(context, &self->base);
}

retino_status rt_open_sheet(retino_context *context, rt_archive *archive, const char *key,
                            rt_stream **stream) {
    static const rt_stream_kind kind = {read_text, restart, close_sheet};
    sheet_stream *self = rt_stream_new(context, &kind, sizeof *self, archive->name);
    if (!self)
        return RETINO_NO_MEMORY;
    self->archive = archive;
    self->base.is_sheet = true;
    archive->users++;
    retino_status status = rt_workbook_read(context, archive, &self->book);
    if (status == RETINO_OK)
        status = choose_sheet(context, self, key);
    return rt_stream_deliver(context, status, &self->base, stream);
}

retino_status rt_open_xlsx(retino_context *context, rt_archive *archive,
                           const retino_read_options *options, retino_source **source) {
    rt_stream *stream;
    RT_CHECK(rt_open_sheet(context, archive, options->key, &stream));
    retino_read_options as_text = *options;
    as_text.separator = RETINO_SEPARATOR_TAB;
    as_text.encoding = NULL;
    return rt_open_text_table(context, stream, &as_text, source);
}
