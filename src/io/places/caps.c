#include "io/places/caps.h"

#include <ctype.h>
#include <math.h>

static void expect_fields(rt_place_lines *self, const char *header) {
    const char *end = self->window.end, *begin = self->window.next;
    self->dialect =
        (rt_dialect){' ', '.', memchr(begin, '\n', (size_t)(end - begin)) ? '\n' : '\r'};
    rt_read_place_header(self, (rt_record){header, strchr(header, 0)});
    self->places->has_names = self->places->is_template = true;
}

/* Passes over comments. */
static retino_status next_line(retino_context *context, rt_place_lines *self, rt_record *record) {
    do
        RT_CHECK(rt_read_record(context, &self->window, self->dialect, record));
    while (record->begin && *record->begin == '#');
    return RETINO_OK;
}

static retino_status read_electrode(retino_context *context, rt_place_lines *self, rt_record record,
                                    int cells) {
    rt_record rest = record;
    for (rt_cell cell; rt_next_cell(&rest, ' ', &cell);)
        cells--;
    if (cells != 0)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s, line %" PRId64 ": an electrode needs one name, and x, y and z",
                       self->places->name, record.line);
    return rt_read_place_line(context, self, record);
}

/* They would count as sites that no channel has. */
static void drop_landmarks(retino_places *places) {
    static const char *const landmarks[] = {"FidNz", "FidT9", "FidT10", "headshape", "LPA",
                                            "RPA",   "NAS",   "Nasion", "Nz"};
    int32_t kept = 0;
    for (int32_t i = 0; i < places->count; i++) {
        const char *name = rt_record_at(places, i)->name;
        bool is_landmark = false;
        for (int which = 0; name && which < RT_COUNT_OF(landmarks); which++)
            is_landmark |= strcasecmp(name, landmarks[which]) == 0;
        if (!is_landmark)
            *rt_record_at(places, kept++) = *rt_record_at(places, i);
    }
    places->count = kept;
}

retino_status rt_read_sfp(retino_context *context, rt_place_lines *self) {
    expect_fields(self, "name x y z");
    for (rt_record record;;) {
        RT_CHECK(next_line(context, self, &record));
        if (!record.begin)
            break;
        RT_CHECK(read_electrode(context, self, record, 4));
    }
    drop_landmarks(self->places);
    return RETINO_OK;
}

typedef struct elc_reader {
    rt_place_lines *lines;
    enum {
        ELSEWHERE,
        POSITIONS,
        LABELS
    } section;
    int32_t labelled;
    double promised;
} elc_reader;

static bool is_word(rt_cell cell, const char *word) {
    size_t length = strlen(word);
    return (size_t)(cell.end - cell.begin) >= length && strncasecmp(cell.begin, word, length) == 0;
}

static retino_status read_label(retino_context *context, elc_reader *self, rt_cell label,
                                int64_t line) {
    retino_places *places = self->lines->places;
    if (self->labelled >= places->count)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s, line %" PRId64 ": there are more labels than positions", places->name,
                       line);
    return rt_read_place_text(context, self->lines, label, line,
                              &rt_record_at(places, self->labelled++)->name);
}

static retino_status read_elc_line(retino_context *context, elc_reader *self, rt_record record) {
    retino_places *places = self->lines->places;
    const char *colon = memchr(record.begin, ':', (size_t)(record.end - record.begin));
    rt_record rest = record;
    rt_cell word, value;
    rt_next_cell(&rest, ' ', &word);
    if (self->section == POSITIONS && (colon || !isalpha((unsigned char)*word.begin))) {
        rt_record position = {colon ? colon + 1 : record.begin, record.end, record.line};
        RT_CHECK(read_electrode(context, self->lines, position, 3));
        return colon ? read_label(context, self, rt_trim_cell(record.begin, colon), record.line)
                     : RETINO_OK;
    }
    if (self->section == LABELS && self->labelled < places->count) {
        for (rest = record; rt_next_cell(&rest, ' ', &word);)
            RT_CHECK(read_label(context, self, word, record.line));
        return RETINO_OK;
    }
    self->section = is_word(word, "Positions") && places->count == 0 ? POSITIONS
                    : is_word(word, "Labels")                        ? LABELS
                                                                     : ELSEWHERE;
    bool has_value = rt_next_cell(&rest, ' ', &value);
    if (has_value && is_word(word, "NumberPositions"))
        rt_read_cell(value, self->lines->dialect, &self->promised);
    if (has_value && is_word(word, "UnitPosition"))
        return rt_read_place_text(context, self->lines, value, record.line, &places->units);
    return RETINO_OK;
}

retino_status rt_read_elc(retino_context *context, rt_place_lines *lines) {
    elc_reader self = {lines, .promised = NAN};
    expect_fields(lines, "x y z");
    for (rt_record record;;) {
        RT_CHECK(next_line(context, lines, &record));
        if (!record.begin)
            break;
        RT_CHECK(read_elc_line(context, &self, record));
    }
    int32_t count = lines->places->count;
    if (count == 0 || self.labelled != count || islessgreater(self.promised, count))
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s has %d positions and %d labels, which must be as many as its "
                       "NumberPositions; it may be cut off",
                       lines->places->name, count, self.labelled);
    drop_landmarks(lines->places);
    return RETINO_OK;
}
