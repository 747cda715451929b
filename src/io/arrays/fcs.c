/* A header of offsets, a text of keywords and their values, and a row of numbers for each event
 * (Spidlen et al., 2010). */
#include "io/arrays/fcs.h"

#include "core/shape.h"
#include "io/text/numbers.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define HEADER_BYTES 58
#define MOST_CHANNELS 4096

typedef struct channel {
    const char *bits, *name, *marker, *range, *amplifier;
    int bytes;
    uint64_t mask;
    double decades_per_step, least; /* of a logarithmic amplifier */
} channel;

typedef struct fcs {
    retino_source base;
    rt_stream *stream;
    const char *text, *text_end; /* keywords and values, each ended by a zero byte */
    channel *channels;
    bool is_big_endian, is_whole;
    int64_t start, event_bytes;
    rt_buffer bytes;
} fcs;

bool rt_is_fcs(const rt_stream *stream) {
    return stream->peek_size >= HEADER_BYTES && rt_stream_begins(stream, "FCS") &&
           stream->peek[4] == '.' && memcmp(stream->peek + 6, "    ", 4) == 0;
}

static int64_t whole_number(const char *text) {
    char *end;
    long long value = text ? strtoll(text, &end, 10) : -1;
    return text && end > text && end[strspn(end, " ")] == 0 && value < INT64_C(1) << 50 ? value
                                                                                        : -1;
}

static int64_t header_offset(const fcs *self, int64_t index) {
    char text[9] = "";
    return whole_number(memcpy(text, self->stream->peek + 10 + 8 * index, 8));
}

static const char *next_text(const char *text) {
    return text + strlen(text) + 1;
}

#define EACH_KEYWORD(key, self)                                                                    \
    for (const char *(key) = (self)->text; next_text(key) < (self)->text_end;                      \
         (key) = next_text(next_text(key)))

static const char *value_of(const fcs *self, const char *keyword) {
    EACH_KEYWORD(key, self) {
        if (strcasecmp(key, keyword) == 0)
            return next_text(key);
    }
    return NULL;
}

static retino_status refuse(retino_context *context, const fcs *self, const char *what) {
    return RT_FAIL(context, RETINO_BAD_INPUT,
                   "%s is an FCS file with a missing, damaged or unsupported %s", self->base.name,
                   what);
}

/* The first byte parts the fields, and stands doubled for itself. */
static retino_status read_text(retino_context *context, fcs *self) {
    int64_t first = header_offset(self, 0), size = header_offset(self, 1) + 1 - first;
    if (first < HEADER_BYTES || size < 2 || first + size > self->stream->most_size)
        return refuse(context, self, "text segment");
    char *text = RT_NEW(context, &self->base.arena, char, size + 4), *end = text;
    RT_CHECK(self->base.arena.status);
    RT_CHECK(rt_stream_seek(context, self->stream, first));
    RT_CHECK(rt_stream_need(context, self->stream, text, (size_t)size));
    char mark = text[0];
    for (int64_t i = 1; i < size; i++) {
        bool is_doubled = text[i] == mark && i + 1 < size && text[i + 1] == mark;
        *end++ = (char)(text[i] == mark && !is_doubled ? 0 : text[i] ? text[i] : ' ');
        i += is_doubled;
    }
    memset(end, 0, (size_t)(text + size - end));
    self->text = text;
    self->text_end = end;
    return RETINO_OK;
}

static void gather_keywords(const fcs *self, int64_t count) {
    EACH_KEYWORD(key, self) {
        char *letter;
        long number = strncasecmp(key, "$P", 2) == 0 ? strtol(key + 2, &letter, 10) : 0;
        if (number < 1 || number > count || !letter[0] || letter[1])
            continue;
        channel *own = self->channels + number - 1;
        const char **fields[] = {&own->bits, &own->name, &own->marker, &own->range,
                                 &own->amplifier};
        for (int i = 0; i < RT_COUNT_OF(fields); i++)
            if ((*letter & ~32) == "BNSRE"[i])
                *fields[i] = next_text(key);
    }
}

static double leading_number(const char *text) {
    double value = 0;
    return text && rt_parse_number(text, text + strlen(text), '.', &value) > text && isfinite(value)
               ? value
               : 0;
}

/* Bits beyond a whole number's range may hold flags. */
static bool describe_channel(const fcs *self, int64_t real_bits, channel *own) {
    int64_t bits = whole_number(own->bits);
    if (!own->name || (self->is_whole ? bits < 8 || bits > 64 || bits % 8 : bits != real_bits))
        return false;
    double range = leading_number(own->range);
    const char *comma = own->amplifier ? strchr(own->amplifier, ',') : NULL;
    own->bytes = (int)bits / 8;
    own->mask =
        range >= 2 && range < 0x1p63 ? (UINT64_C(1) << (int)ceil(log2(range))) - 1 : UINT64_MAX;
    own->decades_per_step = range >= 2 ? leading_number(own->amplifier) / range : 0;
    own->least = comma ? leading_number(comma + 1 + strspn(comma + 1, " ")) : 0;
    own->least = own->least > 0 ? own->least : 1;
    return true;
}

static const char *short_name(const channel *own) {
    return own->marker && own->marker[strspn(own->marker, " ")] ? own->marker : own->name;
}

/* A channel goes by its marker, unless another has the same. */
static retino_status name_channels(retino_context *context, fcs *self, int64_t count) {
    const char **names = RT_NEW(context, &self->base.arena, const char *, count);
    bool *is_auxiliary = RT_NEW(context, &self->base.arena, bool, count);
    RT_CHECK(self->base.arena.status);
    for (int64_t i = 0; i < count; i++) {
        names[i] = short_name(self->channels + i);
        for (int64_t other = 0; other < count; other++)
            if (other != i &&
                strcmp(short_name(self->channels + i), short_name(self->channels + other)) == 0)
                names[i] = self->channels[i].name;
        is_auxiliary[i] = count > 1 && (strcasecmp(self->channels[i].name, "time") == 0 ||
                                        strcasecmp(names[i], "time") == 0);
    }
    self->base.column_names = names;
    self->base.is_auxiliary = is_auxiliary;
    return RETINO_OK;
}

static retino_status describe(retino_context *context, fcs *self) {
    RT_CHECK(read_text(context, self));
    const char *type = value_of(self, "$DATATYPE"), *mode = value_of(self, "$MODE"),
               *order = value_of(self, "$BYTEORD");
    int64_t count = whole_number(value_of(self, "$PAR")),
            events = whole_number(value_of(self, "$TOT"));
    if (count < 1 || count > MOST_CHANNELS || events < 0)
        return refuse(context, self, "$PAR or $TOT");
    if (!type || !*type || !strchr("IFD", *type) || (mode && *mode != 'L'))
        return refuse(context, self, "$DATATYPE or $MODE; retino reads lists of binary numbers");
    self->is_big_endian = order && (strncmp(order, "4,3,2,1", 7) == 0 || strcmp(order, "2,1") == 0);
    if (!order || (!self->is_big_endian && strncmp(order, "1,2", 3) != 0))
        return refuse(context, self, "$BYTEORD");
    self->is_whole = *type == 'I';
    self->channels = RT_NEW(context, &self->base.arena, channel, count);
    RT_CHECK(self->base.arena.status);
    gather_keywords(self, count);
    for (channel *own = self->channels; own < self->channels + count; own++) {
        if (!describe_channel(self, *type == 'F' ? 32 : 64, own))
            return refuse(context, self, "$PnB or $PnN");
        self->event_bytes += own->bytes;
    }
    self->start = header_offset(self, 2) > 0 ? header_offset(self, 2)
                                             : whole_number(value_of(self, "$BEGINDATA"));
    if (self->start < HEADER_BYTES)
        return refuse(context, self, "$BEGINDATA");
    if (events > (self->stream->most_size - self->start) / self->event_bytes)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s is cut off: it has no room for its %" PRId64 " events", self->base.name,
                       events);
    if (whole_number(value_of(self, "$NEXTDATA")) > 0)
        rt_note(context, RETINO_WARNING, "%s holds several data sets, and only the first was read",
                self->base.name);
    RT_CHECK(name_channels(context, self, count));
    retino_shape row_shape = rt_shape_1d(count);
    RT_CHECK(rt_source_describe(
        context, &self->base, *type == 'F' ? RETINO_FLOAT32 : RETINO_FLOAT64, events, &row_shape));
    return rt_stream_seek(context, self->stream, self->start);
}

static void decode(const fcs *self, const channel *own, const uint8_t *bytes, char *value) {
    uint64_t bits = 0;
    for (int i = 0; i < own->bytes; i++)
        bits = bits << 8 | bytes[self->is_big_endian ? i : own->bytes - 1 - i];
    if (self->is_whole) {
        double level = (double)(bits & own->mask);
        level =
            own->decades_per_step > 0 ? own->least * pow(10, own->decades_per_step * level) : level;
        memcpy(value, &level, sizeof level);
    } else if (own->bytes == sizeof(float)) {
        memcpy(value, &(uint32_t){(uint32_t)bits}, sizeof(float));
    } else {
        memcpy(value, &bits, sizeof bits);
    }
}

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    fcs *self = (fcs *)source;
    int64_t rows = RT_MIN(RT_MIN(most_rows, rt_block_rows(rt_source_row_bytes(source))),
                          source->rows - source->position);
    RT_CHECK(rt_buffer_reserve(context, &self->bytes, rows, self->event_bytes, 1));
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, rows, 1, rt_source_row_bytes(source)));
    RT_CHECK(rt_stream_need(context, self->stream, self->bytes.data,
                            (size_t)(rows * self->event_bytes)));
    const uint8_t *bytes = self->bytes.data;
    char *value = source->buffer.data;
    size_t size = retino_type_size(source->type);
    for (int64_t row = 0; row < rows; row++)
        for (const channel *own = self->channels; own < self->channels + source->columns;
             bytes += own++->bytes, value += size)
            decode(self, own, bytes, value);
    *block = (rt_block){source->buffer.data, rows};
    return RETINO_OK;
}

static retino_status rewind_rows(retino_context *context, retino_source *source) {
    const fcs *self = (fcs *)source;
    return rt_stream_seek(context, self->stream, self->start);
}

static void close_fcs(retino_source *source) {
    fcs *self = (fcs *)source;
    rt_buffer_free(&self->bytes);
    rt_stream_close(self->stream);
}

retino_status rt_open_fcs(retino_context *context, rt_stream *stream, retino_source **source) {
    static const rt_source_kind kind = {read_rows, rewind_rows, close_fcs};
    fcs *self = rt_source_new(context, &kind, sizeof *self, stream->name);
    if (!self) {
        rt_stream_close(stream);
        return RETINO_NO_MEMORY;
    }
    self->stream = stream;
    return rt_source_deliver(describe(context, self), &self->base, source);
}
