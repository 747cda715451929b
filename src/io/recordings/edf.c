/* EDF and BDF recordings (Kemp et al., 1992): one row per sample, in each signal's physical unit.
 * Not EDFlib: it refuses real files, such as PhysioNet's, over fields that no value depends on. */
#include "io/recordings/edf.h"

#include "core/shape.h"
#include "io/stream/candidates.h"
#include "io/stream/output.h"
#include "io/text/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define HEADER_BYTES 256 /* of the file's part, and of each signal's */
#define LABEL_BYTES 16

typedef struct edf_signal {
    char label[LABEL_BYTES + 1];
    int64_t start, per_record; /* in samples, within a record */
    double digital_low, physical_low, gain;
    double volts; /* of its unit; NaN for another kind */
} edf_signal;

typedef struct edf_source {
    retino_source base;
    rt_stream *stream;
    int sample_bytes;
    int64_t signal_count, record_bytes, records;
    double record_seconds;
    edf_signal *signals, **chosen;
    uint8_t *record;
    int64_t loaded; /* the number of that record, or -1 */
} edf_source;

static double read_sample(const edf_source *self, const edf_signal *signal, int64_t index) {
    const uint8_t *bytes = self->record + (signal->start + index) * self->sample_bytes;
    int32_t digital = bytes[self->sample_bytes - 1];
    digital -= digital < 128 ? 0 : 256;
    for (int i = self->sample_bytes - 2; i >= 0; i--)
        digital = 256 * digital + bytes[i];
    return (digital - signal->digital_low) * signal->gain + signal->physical_low;
}

static retino_status load_record(retino_context *context, edf_source *self, int64_t record) {
    self->loaded = -1;
    RT_CHECK(rt_stream_seek(context, self->stream,
                            HEADER_BYTES * (self->signal_count + 1) + record * self->record_bytes));
    RT_CHECK(rt_stream_need(context, self->stream, self->record, self->record_bytes));
    self->loaded = record;
    return RETINO_OK;
}

static retino_status read_rows(retino_context *context, retino_source *source, int64_t rows,
                               rt_block *block) {
    edf_source *self = (edf_source *)source;
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, rows, source->columns, sizeof(double)));
    double *value = source->buffer.data;
    for (int64_t row = source->position; row < source->position + rows; row++) {
        int64_t record = row / self->chosen[0]->per_record,
                index = row % self->chosen[0]->per_record;
        if (record != self->loaded)
            RT_CHECK(load_record(context, self, record));
        for (int64_t column = 0; column < source->columns; column++)
            *value++ = read_sample(self, self->chosen[column], index);
    }
    *block = (rt_block){.data = source->buffer.data, .rows = rows};
    return RETINO_OK;
}

static void close_recording(retino_source *source) {
    rt_stream_close(((edf_source *)source)->stream);
}

/* NaN for a field that is not a number of a sane size. */
static double number_in(const char *field, int width) {
    const char *end = field + width;
    double value;
    while (field < end && (*field == ' ' || *field == '+'))
        field++;
    const char *rest =
        rt_parse_number(field, end, memchr(field, ',', end - field) ? ',' : '.', &value);
    bool is_number = rest > field && (rest == end || *rest == ' ' || !*rest);
    return is_number && fabs(value) < 1e30 ? value : NAN;
}

static bool is_count(double value) {
    return value >= 0 && value < 1e8 && value == floor(value);
}

static retino_status malformed(retino_context *context, const edf_source *self, const char *field) {
    return RT_FAIL(context, RETINO_BAD_INPUT, "%s: the EDF header has no sound %s", self->base.name,
                   field);
}

static double volts_in(const char *unit) {
    static const struct {
        const char *name;
        double volts;
    } units[] = {{"V ", 1},     {"mV ", 1e-3}, {"uV ", 1e-6},    {"nV ", 1e-9},
                 {"µV ", 1e-6}, {"μV ", 1e-6}, {"\xb5V ", 1e-6}, {"\x83\xcaV ", 1e-6}};
    for (int i = 0; i < RT_COUNT_OF(units); i++)
        if (strncasecmp(unit, units[i].name, strlen(units[i].name)) == 0)
            return units[i].volts;
    return NAN;
}

/* Each field is given for all the signals before the next field. */
static retino_status parse_signals(retino_context *context, edf_source *self, const char *fields) {
    int64_t count = self->signal_count, samples = 0;
    for (int64_t i = 0; i < count; i++) {
        edf_signal *signal = &self->signals[i];
        memcpy(signal->label, fields + i * LABEL_BYTES, LABEL_BYTES);
        for (size_t length = strlen(signal->label); length > 0 && signal->label[length - 1] == ' ';)
            signal->label[--length] = 0;
        for (char *letter = signal->label; *letter; letter++)
            *letter = (unsigned char)*letter < 128 ? *letter : '?';
        double limits[4], per_record = number_in(fields + 216 * count + 8 * i, 8);
        for (int64_t limit = 0; limit < 4; limit++)
            limits[limit] = number_in(fields + (104 + 8 * limit) * count + 8 * i, 8);
        if (!is_count(per_record))
            return malformed(context, self, "count of samples per record");
        signal->start = samples;
        samples += (int64_t)per_record;
        if (strcmp(signal->label + 1, "DF Annotations") == 0)
            continue;
        signal->per_record = (int64_t)per_record;
        signal->volts = volts_in(fields + 96 * count + 8 * i);
        signal->physical_low = limits[0];
        signal->digital_low = limits[2];
        double physical = limits[1] - limits[0], digital = limits[3] - limits[2];
        if (physical == 0 || digital == 0)
            rt_note(context, RETINO_WARNING,
                    "%s: signal '%s' has an empty range of values, so its scale is not known; as "
                    "in MNE, the range counts as 1",
                    self->base.name, signal->label);
        signal->gain = (physical == 0 ? 1 : physical) / (digital == 0 ? 1 : digital);
        if (!isfinite(signal->gain))
            return RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s: signal '%s' has no sound range of values", self->base.name,
                           signal->label);
    }
    self->record_bytes = samples * self->sample_bytes;
    return samples > 0 ? RETINO_OK : malformed(context, self, "count of samples per record");
}

static retino_status read_header(retino_context *context, edf_source *self, int64_t file_size) {
    char header[HEADER_BYTES];
    RT_CHECK(rt_stream_need(context, self->stream, header, sizeof header));
    double records = number_in(header + 236, 8), signals = number_in(header + 252, 4);
    if (!is_count(signals) || HEADER_BYTES * (signals + 1) > (double)file_size)
        return malformed(context, self, "count of signals");
    if (memcmp(header + 193, "DF+D", 4) == 0)
        rt_note(context, RETINO_NOTE,
                "%s is a discontinuous recording; its records were joined, and its gaps left out",
                self->base.name);
    self->sample_bytes = *header == '0' ? 2 : 3;
    self->record_seconds = number_in(header + 244, 8);
    self->signal_count = (int64_t)signals;
    char *fields = RT_NEW_2D(context, &self->base.arena, char, self->signal_count, HEADER_BYTES);
    self->signals = RT_NEW(context, &self->base.arena, edf_signal, self->signal_count);
    RT_CHECK(self->base.arena.status);
    RT_CHECK(rt_stream_need(context, self->stream, fields, self->signal_count * HEADER_BYTES));
    RT_CHECK(parse_signals(context, self, fields));

    /* A recording that was not closed says -1. */
    int64_t held = (file_size - self->stream->position) / self->record_bytes;
    if (records != -1 && !is_count(records))
        return malformed(context, self, "count of records");
    self->records = records < 0 ? held : (int64_t)records;
    if (held == 0)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s is empty or cut off: it holds no whole record", self->base.name);
    /* As in MNE, the file's length counts, as a recorder that stops short leaves the header wrong.
     */
    if (self->records != held)
        rt_note(context, RETINO_WARNING,
                "%s holds %" PRId64 " records, where its header says %" PRId64 "%s",
                self->base.name, held, self->records,
                held < self->records ? "; it is cut off" : "");
    self->records = held;
    return RETINO_OK;
}

static int64_t choose_signals(edf_source *self, int64_t per_record) {
    int64_t count = 0;
    for (int64_t i = 0; i < self->signal_count; i++)
        if (self->signals[i].per_record == per_record)
            self->chosen[count++] = &self->signals[i];
    return count;
}

/* Signals of the same rate make one table, whose key is such as "256Hz". */
static retino_status describe(retino_context *context, edf_source *self, const char *key) {
    rt_candidates candidates = {self->base.name, key};
    const char **names = RT_NEW(context, &self->base.arena, const char *, self->signal_count);
    double *unit = RT_NEW(context, &self->base.arena, double, self->signal_count);
    bool *is_auxiliary = RT_NEW(context, &self->base.arena, bool, self->signal_count);
    self->chosen = RT_NEW(context, &self->base.arena, edf_signal *, self->signal_count);
    self->record = RT_NEW(context, &self->base.arena, uint8_t, self->record_bytes);
    RT_CHECK(self->base.arena.status);
    int64_t wanted = 0;
    for (int64_t i = 0; i < self->signal_count; i++) {
        int64_t per_record = self->signals[i].per_record;
        retino_shape shape =
            rt_shape_2d(per_record * self->records, choose_signals(self, per_record));
        char name[32];
        snprintf(name, sizeof name, "%gHz", (double)per_record / self->record_seconds);
        if (per_record > 0 && self->chosen[0] == &self->signals[i] &&
            rt_offer_candidate(&candidates, name, &shape))
            wanted = per_record;
    }
    RT_CHECK(rt_settle_candidates(context, &candidates));
    retino_shape row_shape = rt_shape_1d(choose_signals(self, wanted));
    for (int64_t column = 0; column < row_shape.extent[0]; column++) {
        names[column] = self->chosen[column]->label;
        unit[column] = self->chosen[column]->volts;
        is_auxiliary[column] =
            row_shape.extent[0] > 1 &&
            (strcasecmp(names[column], "status") == 0 || strcasecmp(names[column], "trigger") == 0);
        self->base.is_auxiliary = is_auxiliary[column] ? is_auxiliary : self->base.is_auxiliary;
    }
    self->base.unit = unit;
    self->base.column_names = names;
    self->base.rate = self->record_seconds > 0 ? (double)wanted / self->record_seconds : 0;
    return rt_source_describe(context, &self->base, RETINO_FLOAT64, wanted * self->records,
                              &row_shape);
}

/* EDF's mark could begin a table with padded columns, but that has no date in its place. */
bool rt_is_edf(const rt_stream *stream) {
    const unsigned char *date = stream->peek + 168;
    return rt_stream_begins(stream, "\xff"
                                    "BIOSEMI") ||
           (rt_stream_begins(stream, "0       ") &&
            (rt_has_extension(stream->name, ".edf") || rt_has_extension(stream->name, ".rec") ||
             (stream->peek_size >= HEADER_BYTES && !memchr(stream->peek, '\n', HEADER_BYTES) &&
              date[2] == '.' && date[5] == '.')));
}

retino_status rt_open_edf(retino_context *context, const rt_input_file *file,
                          retino_source **source) {
    static const rt_source_kind kind = {.read = read_rows, .close = close_recording};
    edf_source *self = rt_source_new(context, &kind, sizeof *self, file->path);
    if (!self)
        return RETINO_NO_MEMORY;
    retino_status status;
    self->loaded = -1;
    self->base.can_seek = true;
    RT_TRY(rt_stream_open(context, file->path, false, &self->stream));
    RT_TRY(read_header(context, self, file->size));
    status = describe(context, self, file->options->key);
cleanup:
    return rt_source_deliver(status, &self->base, source);
}
