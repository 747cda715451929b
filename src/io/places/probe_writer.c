/* A layout as a probe, for probeinterface and for Kilosort. */
#include "io/arrays/matlab.h"
#include "io/places/rewiring.h"
#include "io/stream/output.h"
#include "io/text/json.h"
#include "layout/model/layout_model.h"

#include <retino/files.h>

#include <math.h>
#include <stdlib.h>

#define CONTACT_RADIUS 0.3 /* of the spacing; probeinterface needs a size to draw */
#define SCHEMA "0.3.0"     /* the version of probeinterface's that these files keep to */

typedef struct probe {
    retino_context *context;
    rt_layout layout;
    double scale; /* from the layout's unit to the file's */
    int failed;   /* Jansson's setters take NULL for a value and fail, so one test covers all */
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

/* 0 is x. */
static double coordinate(const probe *self, int64_t column, int from_last) {
    int axis = self->layout.axes - 1 - from_last;
    return axis < 0 ? 0 : self->scale * self->layout.positions[column * self->layout.axes + axis];
}

static bool is_placed(const probe *self, int64_t column) {
    return !isnan(coordinate(self, column, 0));
}

static bool works(const probe *self, int64_t column) {
    uint8_t status = self->layout.status[column];
    return status == RETINO_COLUMN_OK || status == RETINO_COLUMN_DUPLICATE;
}

static int32_t shank_of(const probe *self, int64_t column) {
    return self->layout.shank ? self->layout.shank[column] : 0;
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

static json_t *describe_contacts(probe *self) {
    const rt_layout *layout = &self->layout;
    bool is_solid = layout->axes == 3, is_large = self->scale > 1;
    self->scale /= is_large ? 1000 : 1;
    json_t *one = json_pack("{sisss{}}", "ndim", 2 + is_solid, "si_units", is_large ? "mm" : "um",
                            "contact_annotations");
    double radius = CONTACT_RADIUS * (layout->spacing > 0 ? layout->spacing * self->scale : 1);
    for (int64_t column = 0; column < layout->columns; column++) {
        if (!is_placed(self, column))
            continue;
        append(self, one, "contact_positions",
               json_pack(is_solid ? "[fff]" : "[ff]", coordinate(self, column, 0),
                         coordinate(self, column, 1), coordinate(self, column, 2)));
        append(self, one, "contact_plane_axes",
               is_solid ? json_pack("[[iii][iii]]", 1, 0, 0, 0, 1, 0)
                        : json_pack("[[ii][ii]]", 1, 0, 0, 1));
        append(self, one, "contact_shapes", json_string("circle"));
        append(self, one, "contact_shape_params", json_pack("{sf}", "radius", radius));
        append(self, one, "device_channel_indices", json_integer(rt_column_number(layout, column)));
        if (layout->site)
            append(self, one, "contact_ids", json_sprintf("%d", layout->site[column]));
        if (layout->shank)
            append(self, one, "shank_ids", json_sprintf("%d", layout->shank[column]));
    }
    complete(self, one);
    return json_pack("{sssss[o]}", "specification", "probeinterface", "version", SCHEMA, "probes",
                     one);
}

static json_t *rewire_probes(probe *self) {
    json_t *document = rt_rewire_probes(self->context, &self->layout);
    const json_t *probes = json_object_get(document, "probes");
    for (size_t i = 0; i < json_array_size(probes); i++)
        complete(self, json_array_get(probes, i));
    fill_in(self, document, "specification", json_string("probeinterface"));
    if (strverscmp(rt_json_text(document, "version"), SCHEMA) < 0)
        self->failed |= json_object_set_new(document, "version", json_string(SCHEMA));
    return document;
}

/* Kilosort sorts the channels that are listed, so the dead ones are left out. */
static json_t *describe_channels(probe *self) {
    json_int_t channels = RT_MAX(self->layout.columns, self->layout.input_columns);
    json_t *document = json_pack("{sI}", "n_chan", channels);
    for (int64_t column = 0; column < self->layout.columns; column++) {
        if (!is_placed(self, column) || !works(self, column))
            continue;
        append(self, document, "chanMap", json_integer(rt_column_number(&self->layout, column)));
        append(self, document, "xc", json_real(coordinate(self, column, 0)));
        append(self, document, "yc", json_real(coordinate(self, column, 1)));
        append(self, document, "kcoords", json_integer(shank_of(self, column)));
    }
    return document;
}

/* Here the dead are listed as not connected. */
static retino_status write_channel_map(retino_context *context, const probe *self,
                                       const char *path) {
    rt_matlab_list lists[] = {{"chanMap"}, {"chanMap0ind"}, {"connected", .is_logical = true},
                              {"xcoords"}, {"ycoords"},     {"kcoords"}};
    rt_arena arena = {0};
    int64_t columns = self->layout.columns, count = 0;
    double *values = RT_NEW_2D(context, &arena, double, RT_COUNT_OF(lists), columns);
    for (int64_t column = 0; values && column < columns; column++) {
        double number = (double)rt_column_number(&self->layout, column);
        const double own[] = {number + 1,
                              number,
                              works(self, column),
                              coordinate(self, column, 0),
                              coordinate(self, column, 1),
                              shank_of(self, column)};
        for (int i = 0; i < RT_COUNT_OF(lists); i++) {
            lists[i].values = values + i * columns;
            values[i * columns + count] = own[i];
        }
        count += is_placed(self, column);
    }
    retino_status status =
        values ? rt_write_matlab_lists(context, path, lists, RT_COUNT_OF(lists), count)
               : arena.status;
    rt_arena_free(&arena);
    return status;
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
    retino_status status = rt_output_open(context, path, &output);
    if (status == RETINO_OK) {
        rt_output_write(&output, text, strlen(text));
        rt_output_write(&output, "\n", 1);
    }
    free(text);
    return rt_output_close(context, &output, status);
}

/* The scale is to micrometres, which is also what positions without a unit are taken for. */
static retino_status open_probe(retino_context *context, const retino_model *model,
                                const char *path, int most_axes, probe *self) {
    static const struct {
        const char *name;
        double micrometres;
    } units[] = {{"mm", 1e3}, {"cm", 1e4}, {"m", 1e6}};
    *self = (probe){context, .scale = 1};
    RT_CHECK(rt_layout_open(context, model, &self->layout));
    for (int i = 0; self->layout.frame.units && i < RT_COUNT_OF(units); i++)
        if (strcmp(self->layout.frame.units, units[i].name) == 0)
            self->scale = units[i].micrometres;
    if (self->layout.axes > most_axes || self->layout.cell_use == RT_SHARED_CELLS ||
        self->layout.channels > 1)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "%s: this kind of probe has at most %d axes, and one column at each place",
                       path, most_axes);
    return RETINO_OK;
}

retino_status retino_probe_write(retino_context *context, const retino_model *model,
                                 const char *path) {
    probe self;
    RT_CHECK(open_probe(context, model, path, 3, &self));
    return write_json(context, &self, self.layout.probe ? rewire_probes : describe_contacts, path);
}

retino_status retino_kilosort_write(retino_context *context, const retino_model *model,
                                    const char *path) {
    probe self;
    RT_CHECK(open_probe(context, model, path, 2, &self));
    return rt_has_extension(path, ".mat") ? write_channel_map(context, &self, path)
                                          : write_json(context, &self, describe_channels, path);
}
