#include "io/recordings/spikeglx.h"

#include "core/names.h"
#include "io/recordings/neuropixels.h"
#include "io/stream/output.h"
#include "io/text/numbers.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>

typedef struct meta {
    const char *name;
    rt_buffer text;
    const char *end; /* its lines each end in a zero */
    rt_channel_table channels;
    int64_t signals;   /* they come before the sync and digital words */
    int32_t *acquired; /* each saved channel's number among those that were acquired */
} meta;

/* "" when absent. The keys of tables begin with a tilde. */
static const char *value_of(const meta *self, const char *key) {
    size_t length = strlen(key);
    for (const char *line = self->text.data; line < self->end; line += strlen(line) + 1) {
        const char *own = line + (*line == '~');
        if (strncmp(own, key, length) == 0 && own[length] == '=')
            return own + length + 1;
    }
    return "";
}

/* Reads numbers that single letters part, and gives NaN for those that are not there. */
static void read_numbers(const char *text, int count, double *numbers) {
    const char *end = text + strcspn(text, ")");
    for (int i = 0; i < count; i++) {
        const char *stop = rt_parse_number(text, end, '.', &numbers[i]);
        numbers[i] = stop > text && fabs(numbers[i]) < 0x1p53 ? numbers[i] : NAN;
        text = stop > text && stop < end ? stop + 1 : end;
    }
}

static double number_of(const meta *self, const char *key) {
    double number;
    read_numbers(value_of(self, key), 1, &number);
    return number;
}

static retino_status malformed(retino_context *context, const meta *self, const char *key) {
    return RT_FAIL(context, RETINO_BAD_INPUT, "%s: %s does not fit its %" PRId64 " saved channels",
                   self->name, key, self->channels.count);
}

/* Each kind of stream counts its kinds of channel under its own key. */
static retino_status count_signals(retino_context *context, meta *self) {
    static const struct {
        const char *counts, *rate;
        int kinds, signal_kinds;
    } streams[] = {{"snsApLfSy", "imSampRate", 3, 2},
                   {"snsMnMaXaDw", "niSampRate", 4, 3},
                   {"snsXaDwSy", "obSampRate", 3, 1}};
    int which = 0;
    while (which + 1 < RT_COUNT_OF(streams) && !*value_of(self, streams[which].counts))
        which++;
    double counts[4], all = 0, signals = 0;
    read_numbers(value_of(self, streams[which].counts), 4, counts);
    for (int kind = 0; kind < streams[which].kinds; kind++) {
        all += counts[kind] >= 0 ? counts[kind] : NAN;
        signals += kind < streams[which].signal_kinds ? counts[kind] : 0;
    }
    if (all != (double)self->channels.count)
        return malformed(context, self, isnan(counts[0]) ? "snsApLfSy" : streams[which].counts);
    self->signals = (int64_t)signals;
    self->channels.rate = number_of(self, streams[which].rate);
    for (int64_t channel = self->signals; channel < self->channels.count; channel++)
        self->channels.is_auxiliary[channel] = true;
    return RETINO_OK;
}

/* "all", or ranges such as 0:191,384 with both ends. */
static retino_status read_subset(retino_context *context, meta *self) {
    int64_t count = self->channels.count, found = 0;
    self->acquired = RT_NEW(context, &self->channels.arena, int32_t, count);
    RT_CHECK(self->channels.arena.status);
    char *at = (char *)value_of(self, "snsSaveChanSubset");
    for (bool is_all = !isdigit((unsigned char)*at); is_all && found < count; found++)
        self->acquired[found] = (int32_t)found;
    for (; isdigit((unsigned char)*at); at += *at == ',') {
        long first = strtol(at, &at, 10), last = *at == ':' ? strtol(at + 1, &at, 10) : first;
        if (last > RT_MOST_RECORDED || last < first || last - first >= count - found)
            return malformed(context, self, "snsSaveChanSubset");
        while (first <= last)
            self->acquired[found++] = (int32_t)first++;
    }
    return found == count ? RETINO_OK : malformed(context, self, "snsSaveChanSubset");
}

/* A table is a heading and entries, each in brackets. */
typedef struct table {
    const char **entries;
    int64_t count;
} table;

static retino_status read_table(retino_context *context, meta *self, const char *key, table *out) {
    const char *text = value_of(self, key);
    *out = (table){RT_NEW(context, &self->channels.arena, const char *, RT_MOST_RECORDED), 0};
    RT_CHECK(self->channels.arena.status);
    while (out->count < RT_MOST_RECORDED && *text && (text = strchr(text + 1, '(')))
        out->entries[out->count++] = text + 1;
    return RETINO_OK;
}

/* SpikeGLX lists the saved channels. A program that cuts a file down may leave them all listed. */
static const char *entry_of(const meta *self, const table *list, int64_t saved, int64_t channel) {
    if (list->count == saved)
        return list->entries[channel];
    return list->count > saved ? list->entries[self->acquired[channel] % list->count] : NULL;
}

static retino_status read_names(retino_context *context, meta *self) {
    table list;
    RT_CHECK(read_table(context, self, "snsChanMap", &list));
    for (int64_t channel = 0; channel < self->channels.count; channel++) {
        const char *entry = entry_of(self, &list, self->channels.count, channel);
        char name[32];
        int length = 0;
        while (entry && length < 24 && isalnum((unsigned char)entry[length]))
            length++;
        if (length > 0)
            snprintf(name, sizeof name, "%.*s", length, entry);
        else
            snprintf(name, sizeof name, "CH%d", self->acquired[channel]);
        self->channels.names[channel] = rt_copy_text(context, &self->channels.arena, name);
    }
    return self->channels.arena.status;
}

/* An entry of imroTbl is (channel bank reference AP-gain LF-gain ...) for the first generation of
 * probes. The second has one gain, and the fields of its entries mean other things. */
static retino_status read_gains(retino_context *context, meta *self) {
    table list;
    RT_CHECK(read_table(context, self, "imroTbl", &list));
    double type = number_of(self, "imDatPrb_type"), steps = number_of(self, "imMaxInt");
    double range = fmax(number_of(self, "imAiRangeMax"), number_of(self, "niAiRangeMax"));
    bool has_one_gain = type == 21 || type == 24 || (type >= 2000 && type < 3000);
    for (int64_t channel = 0; channel < self->signals; channel++) {
        bool is_slow = strncmp(self->channels.names[channel], "LF", 2) == 0;
        double entry[5], gain = number_of(self, is_slow ? "imChan0lfGain" : "imChan0apGain");
        read_numbers(list.count > 0 && !has_one_gain
                         ? list.entries[self->acquired[channel] % list.count]
                         : "",
                     5, entry);
        gain = entry[4] > 0 ? entry[3 + is_slow] : gain;
        self->channels.volts[channel] = range / (steps > 0 ? steps : 512) /
                                        (gain > 0       ? gain
                                         : has_one_gain ? 80
                                                        : 1);
    }
    return RETINO_OK;
}

/* The first probes had no part number. */
static const rt_electrode_grid *find_grid(const meta *self) {
    const char *part = value_of(self, "imDatPrb_pn"), *type = value_of(self, "imDatPrb_type");
    return rt_find_electrode_grid(*part ? part : *type ? type : "0");
}

/* An entry of snsGeomMap is (shank:x:y:used), and one of the older snsShankMap has the column and
 * the row in place of x and y. */
static retino_status read_geometry(retino_context *context, meta *self) {
    const char *heading = value_of(self, "snsGeomMap");
    const char *key = *heading ? "snsGeomMap" : "snsShankMap";
    double sizes[2];
    read_numbers(heading + strcspn(heading, ",") + (strchr(heading, ',') != NULL), 2, sizes);
    const rt_electrode_grid measured = {NULL, 1, 1, sizes[1]};
    const rt_electrode_grid *grid = *heading ? &measured : find_grid(self);
    table list;
    RT_CHECK(read_table(context, self, key, &list));
    if (list.count == 0 || !grid || !*value_of(self, "snsApLfSy"))
        return RETINO_OK;
    if (list.count != self->signals && (double)list.count != number_of(self, "acqApLfSy"))
        return malformed(context, self, key);
    rt_name_list unused = {0};
    for (int64_t channel = 0; channel < self->signals; channel++) {
        const char *text = entry_of(self, &list, self->signals, channel);
        double entry[4];
        read_numbers(text ? text : "", 4, entry);
        double x = entry[0] * grid->shank_pitch + entry[1] * grid->column_pitch +
                   grid->first_column[fmod(entry[2], 2) != 0];
        RT_CHECK(rt_add_contact(context, self->name, &self->channels, channel, entry[0], x,
                                entry[2] * grid->row_pitch));
        if (entry[3] == 0) {
            rt_record_at(self->channels.places, channel)->number = NAN;
            rt_name_list_add(&unused, self->channels.names[channel]);
        }
    }
    if (unused.count > 0)
        rt_note(context, RETINO_NOTE, "%s marks channels as unused, which a check sets aside: %s",
                self->name, rt_name_list_text(&unused));
    return RETINO_OK;
}

static retino_status read_meta(retino_context *context, rt_stream *stream, meta *self) {
    self->name = stream->name;
    RT_CHECK(rt_stream_read_text(context, stream, &self->text));
    self->end = strchr(self->text.data, 0);
    for (char *at = self->text.data; (at = strpbrk(at, "\r\n"));)
        *at++ = 0;
    if (!*value_of(self, "nSavedChans"))
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s has no nSavedChans, so it is not SpikeGLX's, or is cut off", self->name);
    RT_CHECK(
        rt_new_channel_table(context, self->name, number_of(self, "nSavedChans"), &self->channels));
    RT_CHECK(count_signals(context, self));
    RT_CHECK(read_subset(context, self));
    RT_CHECK(read_names(context, self));
    RT_CHECK(read_gains(context, self));
    return read_geometry(context, self);
}

static void free_meta(meta *self) {
    rt_buffer_free(&self->text);
    rt_channel_table_free(&self->channels);
}

static bool find_sibling(const char *path, const char *extension, char sibling[RT_PATH_SIZE]) {
    snprintf(sibling, RT_PATH_SIZE, "%.*s%s", (int)(strrchr(path, '.') - path), path, extension);
    return rt_exists(sibling);
}

bool rt_is_spikeglx(const char *path) {
    char sibling[RT_PATH_SIZE];
    return (rt_has_extension(path, ".bin") && find_sibling(path, ".meta", sibling)) ||
           (rt_has_extension(path, ".meta") && find_sibling(path, ".bin", sibling));
}

retino_status rt_open_spikeglx(retino_context *context, const char *path, retino_source **source) {
    retino_status status;
    char sibling[RT_PATH_SIZE];
    bool is_meta = rt_has_extension(path, ".meta");
    find_sibling(path, is_meta ? ".bin" : ".meta", sibling);
    meta self = {0};
    rt_stream *stream;
    RT_CHECK(rt_stream_open(context, is_meta ? path : sibling, false, &stream));
    RT_TRY(read_meta(context, stream, &self));
    RT_TRY(rt_open_interleaved(context, is_meta ? sibling : path, &self.channels, source));
    double promised = number_of(&self, "fileSizeBytes") / (double)rt_source_row_bytes(*source);
    if ((*source)->rows >= 0 && islessgreater(promised, (double)(*source)->rows))
        rt_note(context, RETINO_WARNING, "%s has %" PRId64 " rows, where %s says %.0f",
                (*source)->name, (*source)->rows, self.name, promised);
cleanup:
    free_meta(&self);
    rt_stream_close(stream);
    return status;
}

retino_status rt_read_spikeglx_map(retino_context *context, rt_stream *stream,
                                   retino_places **places) {
    meta self = {0};
    retino_status status = read_meta(context, stream, &self);
    if (status == RETINO_OK && !self.channels.places)
        status = RT_FAIL(context, RETINO_BAD_INPUT,
                         "%s has no snsGeomMap, nor the snsShankMap of a probe that retino knows",
                         stream->name);
    *places = self.channels.places;
    self.channels.places = NULL;
    free_meta(&self);
    return status;
}
