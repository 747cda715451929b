/* A layout as a probe, for probeinterface and for Kilosort. */
#include "io/arrays/matlab.h"
#include "io/places/contacts.h"
#include "io/places/rewiring.h"
#include "io/stream/output.h"
#include "io/text/json.h"
#include "layout/model/layout_model.h"
#include "platform/text.h"

#include <retino/files.h>

#include <math.h>
#include <stdlib.h>

#define CONTACT_RADIUS 0.3 /* of the spacing; probeinterface needs a size to draw */
#define SCHEMA "0.3.0"     /* the version of probeinterface's that these files keep to */

typedef struct probe {
    retino_context *context;
    rt_layout layout;
    rt_arena arena;
    rt_contacts contacts;
    int failed; /* Jansson's setters take NULL for a value and fail, so one test covers all */
} probe;

static void append(probe *self, json_t *object, const char *key, json_t *value) {
    if (!json_object_get(object, key))
        self->failed |= json_object_set_new(object, key, json_array());
    self->failed |= json_array_append_new(json_object_get(object, key), value);
}

static void fill_in(probe *self, json_t *object, const char *key, json_t *value) {
    if (json_object_get(object, key))
        json_decref(value);
    else
        self->failed |= json_object_set_new(object, key, value);
}

/* Adds what the schema asks for. */
static void complete(probe *self, json_t *one) {
    fill_in(self, one, "annotations", json_object());
    fill_in(self, json_object_get(one, "annotations"), "model_name", json_string(""));
    fill_in(self, json_object_get(one, "annotations"), "manufacturer", json_string(""));
    size_t count = json_array_size(json_object_get(one, "contact_positions"));
    for (size_t i = json_object_get(one, "contact_ids") ? count : 0; i < count; i++)
        append(self, one, "contact_ids", json_sprintf("%zu", i));
}

static void add_contact(probe *self, json_t *one, const rt_contact *contact, double scale) {
    const rt_layout *layout = &self->layout;
    bool is_solid = self->contacts.axes == 3;
    double radius =
        CONTACT_RADIUS *
        (layout->spacing > 0 ? layout->spacing * self->contacts.micrometres / scale : 1);
    append(self, one, "contact_positions",
           json_pack(is_solid ? "[fff]" : "[ff]", contact->at[0] / scale, contact->at[1] / scale,
                     contact->at[2] / scale));
    append(self, one, "contact_plane_axes",
           is_solid ? json_pack("[[iii][iii]]", 1, 0, 0, 0, 1, 0)
                    : json_pack("[[ii][ii]]", 1, 0, 0, 1));
    append(self, one, "contact_shapes", json_string("circle"));
    append(self, one, "contact_shape_params", json_pack("{sf}", "radius", radius));
    append(self, one, "device_channel_indices", json_integer(contact->channel));
    append(self, one, "contact_ids",
           json_sprintf("%d", layout->site ? contact->site : (int)(contact - self->contacts.list)));
    if (layout->shank)
        append(self, one, "shank_ids", json_sprintf("%d", contact->shank));
}

/* probeinterface refuses a probe with two contacts at one place, so such shanks, and such layers of
 * one shank, are probes of their own. */
static json_t *describe_contacts(probe *self) {
    const rt_contacts *contacts = &self->contacts;
    bool is_large = contacts->micrometres > 1,
         parts_shanks = contacts->are_shanks_overlaid || self->layout.has_local_shanks;
    json_t *by_key = json_object(), *probes = json_array();
    for (const rt_contact *contact = contacts->list; contact < contacts->list + contacts->count;
         contact++) {
        char key[32];
        snprintf(key, sizeof key, "%d %d", parts_shanks ? contact->shank : 0, contact->layer);
        if (!json_object_get(by_key, key)) {
            self->failed |= json_object_set_new(
                by_key, key,
                json_pack("{sisss{}}", "ndim", RT_MAX(contacts->axes, 2), "si_units",
                          is_large ? "mm" : "um", "contact_annotations"));
            self->failed |= json_array_append(probes, json_object_get(by_key, key));
        }
        add_contact(self, json_object_get(by_key, key), contact, is_large ? 1000 : 1);
    }
    for (size_t i = 0; i < json_array_size(probes); i++)
        complete(self, json_array_get(probes, i));
    json_decref(by_key);
    return json_pack("{ssssso}", "specification", "probeinterface", "version", SCHEMA, "probes",
                     probes);
}

static json_t *rewire_probes(probe *self) {
    json_t *document = rt_rewire_probes(self->context, &self->layout);
    const json_t *probes = json_object_get(document, "probes");
    for (size_t i = 0; i < json_array_size(probes); i++)
        complete(self, json_array_get(probes, i));
    fill_in(self, document, "specification", json_string("probeinterface"));
    if (rt_compare_naturally(rt_json_text(document, "version"), SCHEMA) < 0)
        self->failed |= json_object_set_new(document, "version", json_string(SCHEMA));
    return document;
}

/* Kilosort sorts the channels that are listed, so the dead ones are left out. */
static json_t *describe_channels(probe *self) {
    const rt_contacts *contacts = &self->contacts;
    json_t *document = json_pack("{sI}", "n_chan", (json_int_t)contacts->channels);
    for (const rt_contact *contact = contacts->list; contact < contacts->list + contacts->count;
         contact++) {
        if (!contact->works)
            continue;
        append(self, document, "chanMap", json_integer(contact->channel));
        append(self, document, "xc", json_real(contact->at[0]));
        append(self, document, "yc", json_real(contact->at[1]));
        append(self, document, "kcoords", json_integer(contact->shank));
    }
    return document;
}

/* Kilosort takes the length of these lists for the number of channels in the recording. So each has
 * an entry, and one that is dead or no contact is not connected. */
static retino_status write_channel_map(retino_context *context, probe *self, const char *path) {
    rt_matlab_list lists[] = {{"chanMap"}, {"chanMap0ind"}, {"connected", .is_logical = true},
                              {"xcoords"}, {"ycoords"},     {"kcoords"}};
    const rt_contacts *contacts = &self->contacts;
    int64_t count = contacts->channels;
    double *values = RT_NEW_2D(context, &self->arena, double, RT_COUNT_OF(lists), count);
    RT_CHECK(self->arena.status);
    for (int i = 0; i < RT_COUNT_OF(lists); i++)
        lists[i].values = values + i * count;
    for (int64_t channel = 0; channel < count; channel++) {
        values[channel] = (double)channel + 1;
        values[count + channel] = (double)channel;
    }
    for (const rt_contact *contact = contacts->list; contact < contacts->list + contacts->count;
         contact++) {
        const double own[] = {contact->works, contact->at[0], contact->at[1], contact->shank};
        for (int i = 0; i < RT_COUNT_OF(own); i++)
            values[(2 + i) * count + contact->channel] = own[i];
    }
    return rt_write_matlab_lists(context, path, lists, RT_COUNT_OF(lists), count);
}

static retino_status write_json(retino_context *context, probe *self, json_t *(*describe)(probe *),
                                const char *path) {
    json_t *document = describe(self);
    int digits = describe == rewire_probes ? 17 : 15;
    char *text = self->failed ? NULL : json_dumps(document, JSON_REAL_PRECISION(digits));
    json_decref(document);
    if (!text)
        return RT_FAIL(context, RETINO_NO_MEMORY, "out of memory");
    rt_output output;
    retino_status status = rt_output_open(
        context, path, describe == describe_channels ? RT_KILOSORT_FILE : RT_PROBE_FILE, &output);
    if (status == RETINO_OK) {
        rt_output_write(&output, text, strlen(text));
        rt_output_write(&output, "\n", 1);
    }
    free(text);
    return rt_output_close(context, &output, status);
}

static retino_status open_probe(retino_context *context, const retino_model *model,
                                const char *path, int most_axes, probe *self) {
    RT_CHECK(rt_layout_open(context, model, &self->layout));
    bool is_probe = self->layout.axes <= RT_PLACE_AXES &&
                    self->layout.cell_use != RT_SHARED_CELLS && self->layout.channels == 1;
    if (is_probe)
        RT_CHECK(rt_list_contacts(context, &self->arena, &self->layout, most_axes == 2,
                                  &self->contacts));
    if (!is_probe || self->contacts.axes > most_axes)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "%s: this kind of probe has at most %d axes, and one column at each place",
                       path, most_axes);
    return RETINO_OK;
}

retino_status retino_probe_write(retino_context *context, const retino_model *model,
                                 const char *path) {
    retino_status status;
    probe self = {context};
    RT_TRY(open_probe(context, model, path, 3, &self));
    status =
        write_json(context, &self, self.layout.probe ? rewire_probes : describe_contacts, path);
cleanup:
    rt_arena_free(&self.arena);
    return status;
}

retino_status retino_kilosort_write(retino_context *context, const retino_model *model,
                                    const char *path) {
    retino_status status;
    probe self = {context};
    RT_TRY(open_probe(context, model, path, 2, &self));
    if (self.contacts.are_shanks_overlaid)
        RT_TRY(RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s: the shanks lie on one another, as each has coordinates of its own, and "
                       "Kilosort would mix their spikes; give a map that places them side by side",
                       path));
    status = rt_has_extension(path, ".mat") ? write_channel_map(context, &self, path)
                                            : write_json(context, &self, describe_channels, path);
cleanup:
    rt_arena_free(&self.arena);
    return status;
}
