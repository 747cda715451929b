#include "io/places/caps.h"

#include "layout/geometry/standard_cap.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>

#define CARTESIAN "one name, and x, y and z"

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
                                    int cells, const char *needs) {
    rt_record rest = record;
    for (rt_cell cell; rt_next_cell(&rest, ' ', &cell);)
        cells--;
    if (cells != 0)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s, line %" PRId64 ": an electrode needs %s",
                       self->places->name, record.line, needs);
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

static retino_status read_electrodes(retino_context *context, rt_place_lines *self, int cells,
                                     const char *needs) {
    for (rt_record record;;) {
        RT_CHECK(next_line(context, self, &record));
        if (!record.begin)
            break;
        RT_CHECK(read_electrode(context, self, record, cells, needs));
    }
    drop_landmarks(self->places);
    return RETINO_OK;
}

retino_status rt_read_sfp(retino_context *context, rt_place_lines *self) {
    expect_fields(self, "name x y z");
    return read_electrodes(context, self, 4, CARTESIAN);
}

/* The angles are in degrees, from the top of the head and from the right ear towards the nose. */
static void put_on_head(rt_place_record *entry, double polar, double azimuth) {
    double *at = entry->at[RT_POINTS], radians = M_PI / 180;
    at[0] = RT_HEAD_RADIUS * sin(polar * radians) * cos(azimuth * radians);
    at[1] = RT_HEAD_RADIUS * sin(polar * radians) * sin(azimuth * radians);
    at[2] = RT_HEAD_RADIUS * cos(polar * radians);
}

retino_status rt_read_locs(retino_context *context, rt_place_lines *self) {
    expect_fields(self, "number x y name");
    RT_CHECK(read_electrodes(context, self, 4, "a number, an angle, a radius and one name"));
    for (int32_t i = 0; i < self->places->count; i++) {
        rt_place_record *entry = rt_record_at(self->places, i);
        put_on_head(entry, 180 * entry->at[RT_POINTS][1], 90 - entry->at[RT_POINTS][0]);
    }
    self->places->axes[RT_POINTS] = 3;
    self->places->units = "mm";
    return RETINO_OK;
}

bool rt_is_angle_table(const rt_stream *stream) {
    char head[64] = "", theta[8], phi[8], end;
    memcpy(head, stream->peek, RT_MIN(stream->peek_size, sizeof head - 1));
    head[strcspn(head, "\r\n")] = 0;
    return sscanf(head, "%*s %7s %7s %c", theta, phi, &end) == 2 &&
           strcasecmp(theta, "theta") == 0 && strcasecmp(phi, "phi") == 0;
}

retino_status rt_read_angles(retino_context *context, rt_place_lines *self) {
    rt_record header;
    expect_fields(self, "name x y");
    RT_CHECK(rt_read_record(context, &self->window, self->dialect, &header));
    RT_CHECK(read_electrodes(context, self, 3, "one name, theta and phi"));
    for (int32_t i = 0; i < self->places->count; i++) {
        rt_place_record *entry = rt_record_at(self->places, i);
        put_on_head(entry, entry->at[RT_POINTS][0], entry->at[RT_POINTS][1]);
    }
    self->places->axes[RT_POINTS] = 3;
    self->places->units = "mm";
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
        RT_CHECK(read_electrode(context, self->lines, position, 3, CARTESIAN));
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
