#include "io/recordings/open_ephys_probe.h"

#include "io/text/numbers.h"
#include "io/text/xml.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define SHANK_PITCH 250 /* micrometres, which versions before 0.6 added to y as well as to x */

#define LEAST_PLACED 0.9 /* of a stream's channels, for the settings to be those of its probe */

enum {
    X,
    Y,
    SHANK,
    CONTACT_FIELDS
};

/* The processor lists its streams, and then its probes in the same order. */
typedef struct reader {
    int64_t processor;
    const char *stream;
    bool in_processor, in_probe;
    rt_text version;
    char last_device[128];
    int devices, probes, wanted;
    double (*contacts)[CONTACT_FIELDS]; /* by the probe's channel, from 0 */
    int64_t contact_count;
} reader;

/* A probe of the first generation has two streams, as ProbeA-AP and ProbeA-LFP. */
static void count_stream(reader *self, const char *name) {
    char device[sizeof self->last_device];
    const char *band = strstr(name, "-AP") ? strstr(name, "-AP") : strstr(name, "-LFP");
    snprintf(device, sizeof device, "%.*s", (int)(band ? band - name : INT32_MAX), name);
    if (strstr(name, "ADC"))
        return;
    self->devices += strcmp(device, self->last_device) != 0;
    memcpy(self->last_device, device, sizeof device);
    if (strcmp(name, self->stream) == 0)
        self->wanted = self->devices - 1;
}

/* Each attribute is CH and a number. Those of CHANNELS hold the bank, and after a colon the shank.
 */
static void read_field(reader *self, int field, const char **attributes) {
    for (; *attributes; attributes += 2) {
        long channel = strncmp(*attributes, "CH", 2) ? -1 : strtol(*attributes + 2, NULL, 10);
        if (channel < 0 || channel >= RT_MOST_RECORDED)
            continue;
        const char *text = attributes[1], *end = strchr(text, 0), *colon = strchr(text, ':');
        text = field != SHANK ? text : colon ? colon + 1 : end;
        double value;
        if (text < end && rt_parse_number(text, end, '.', &value) == end)
            self->contacts[channel][field] = value;
        self->contact_count = RT_MAX(self->contact_count, channel + 1);
    }
}

static retino_status begin_element(rt_xml *xml, const char *name, const char **attributes) {
    static const char *const fields[] = {"ELECTRODE_XPOS", "ELECTRODE_YPOS", "CHANNELS"};
    reader *self = xml->user;
    xml->collected = strcmp(name, "VERSION") == 0 && !self->version.size ? &self->version : NULL;
    if (strcmp(name, "PROCESSOR") == 0) {
        const char *id = rt_xml_attribute(attributes, "nodeId");
        id = *id ? id : rt_xml_attribute(attributes, "NodeId");
        self->in_processor = strtoll(id, NULL, 10) == self->processor;
    }
    if (self->in_processor && self->probes == 0 && strcmp(name, "STREAM") == 0)
        count_stream(self, rt_xml_attribute(attributes, "name"));
    if (self->in_processor && strcmp(name, "NP_PROBE") == 0 &&
        *rt_xml_attribute(attributes, "isEnabled") != '0')
        self->in_probe = self->probes++ == RT_MAX(self->wanted, 0);
    for (int field = 0; self->in_probe && field < CONTACT_FIELDS; field++)
        if (strcmp(name, fields[field]) == 0)
            read_field(self, field, attributes);
    return RETINO_OK;
}

static retino_status end_element(rt_xml *xml, const char *name) {
    ((reader *)xml->user)->in_probe &= strcmp(name, "NP_PROBE") != 0;
    xml->collected = NULL;
    return RETINO_OK;
}

/* A name keeps its number when a channel map reorders the stream, or only some are recorded. */
static long number_in(const char *name) {
    const char *digits = name + strcspn(name, "0123456789");
    return *digits ? strtol(digits, NULL, 10) : -1;
}

/* Names count from 0 or from 1, by the version; AP1 and LFP1 always from 1. -1 if in doubt. */
static int find_first_number(const reader *self, const rt_channel_table *table) {
    int first = -1;
    for (int64_t i = 0; i < table->count; i++) {
        const char *name = table->names[i];
        if (table->is_auxiliary[i])
            continue;
        if (number_in(name) == 0)
            return 0;
        if (number_in(name) == self->contact_count || strncmp(name, "CH", 2) != 0)
            first = 1;
    }
    return first;
}

/* NULL for a channel that has none. */
static const double *find_contact(const reader *self, const rt_channel_table *table, int64_t index,
                                  int first) {
    long channel = number_in(table->names[index]) - first;
    if (table->is_auxiliary[index] || channel < 0 || channel >= self->contact_count)
        return NULL;
    return isnan(self->contacts[channel][X] + self->contacts[channel][Y]) ? NULL
                                                                          : self->contacts[channel];
}

static retino_status place_channels(retino_context *context, const char *settings,
                                    const reader *self, rt_channel_table *table) {
    int first = find_first_number(self, table);
    bool is_known =
        first >= 0 && (self->devices == 0 ? self->probes == 1 : self->devices == self->probes);
    /* A reference electrode is recorded, and has no position in the settings. */
    int64_t signals = 0, placed = 0;
    for (int64_t i = 0; is_known && i < table->count; i++) {
        signals += !table->is_auxiliary[i];
        placed += find_contact(self, table, i, first) != NULL;
    }
    if (!is_known || (double)placed < LEAST_PLACED * (double)signals) {
        rt_note(context, RETINO_NOTE, "%s does not tell which contacts this stream holds",
                settings);
        return RETINO_OK;
    }
    const char *version = self->version.size ? self->version.buffer.data : "";
    bool is_old = strncmp(version, "0.4.", 4) == 0 || strncmp(version, "0.5.", 4) == 0;
    for (int64_t i = 0; i < table->count; i++) {
        const double *contact = find_contact(self, table, i, first);
        if (!contact)
            continue;
        RT_CHECK(rt_add_contact(context, settings, table, i, contact[SHANK], contact[X],
                                contact[Y] - is_old * SHANK_PITCH * contact[SHANK]));
    }
    return RETINO_OK;
}

retino_status rt_read_open_ephys_probe(retino_context *context, const char *settings,
                                       int64_t processor, const char *stream,
                                       rt_channel_table *table) {
    retino_status status;
    rt_buffer text = {0};
    reader self = {processor, stream, .wanted = -1,
                   .contacts = rt_allocate(context, &table->arena, RT_MOST_RECORDED, CONTACT_FIELDS,
                                           sizeof(double))};
    RT_TRY(table->arena.status);
    for (int channel = 0; channel < RT_MOST_RECORDED; channel++)
        self.contacts[channel][X] = self.contacts[channel][Y] = NAN;
    RT_TRY(rt_read_text_file(context, settings, &text));
    RT_TRY(rt_xml_parse_text(context, settings, text.data,
                             (rt_xml_handlers){begin_element, end_element}, &self));
    if (self.probes > 0 && (self.wanted >= 0 || self.devices == 0))
        status = place_channels(context, settings, &self, table);
cleanup:
    rt_buffer_free(&text);
    rt_buffer_free(&self.version.buffer);
    return status;
}
