/* A layout as a probe, for probeinterface and for Kilosort 4. */

#include "io/stream/output.h"
#include "layout/model/layout_model.h"

#include <retino/files.h>

#include <jansson.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define CONTACT_RADIUS 0.3 /* of the spacing; probeinterface needs a size to draw */

typedef struct probe {
    rt_layout layout;
    int failed; /* Jansson's setters take NULL for a value and fail, so one test covers all */
} probe;

static void append(probe *self, json_t *object, const char *key, json_t *value) {
    if (!json_object_get(object, key))
        self->failed |= json_object_set_new(object, key, json_array());
    self->failed |= json_array_append_new(json_object_get(object, key), value);
}

/* 0 is x. */
static double coordinate(const probe *self, int64_t column, int from_last) {
    int axis = self->layout.axes - 1 - from_last;
    return axis < 0 ? 0 : self->layout.positions[column * self->layout.axes + axis];
}

static json_t *describe_contacts(probe *self) {
    const char *units = self->layout.frame.units;
    double spacing = self->layout.spacing;
    bool is_solid = self->layout.axes == 3;
    json_t *one = json_pack("{sisss{}s{}}", "ndim", 2 + is_solid, "si_units", units ? units : "um",
                            "annotations", "contact_annotations");
    for (int64_t column = 0; column < self->layout.columns; column++) {
        double x = coordinate(self, column, 0), y = coordinate(self, column, 1);
        if (isnan(x))
            continue;
        append(self, one, "contact_positions",
               json_pack(is_solid ? "[fff]" : "[ff]", x, y, coordinate(self, column, 2)));
        append(self, one, "contact_plane_axes",
               is_solid ? json_pack("[[iii][iii]]", 1, 0, 0, 0, 1, 0)
                        : json_pack("[[ii][ii]]", 1, 0, 0, 1));
        append(self, one, "contact_shapes", json_string("circle"));
        append(self, one, "contact_shape_params",
               json_pack("{sf}", "radius", CONTACT_RADIUS * (spacing > 0 ? spacing : 1)));
        append(self, one, "device_channel_indices",
               json_integer(rt_column_number(&self->layout, column)));
        if (self->layout.shank)
            append(self, one, "shank_ids", json_sprintf("%d", self->layout.shank[column]));
    }
    return json_pack("{sssss[o]}", "specification", "probeinterface", "version", "0.2.0", "probes",
                     one);
}

/* Kilosort sorts the channels that are listed, so the dead ones are left out. */
static json_t *describe_channels(probe *self) {
    json_int_t channels = RT_MAX(self->layout.columns, self->layout.input_columns);
    json_t *document = json_pack("{sI}", "n_chan", channels);
    for (int64_t column = 0; column < self->layout.columns; column++) {
        uint8_t status = self->layout.status[column];
        if (isnan(coordinate(self, column, 0)) ||
            (status != RETINO_COLUMN_OK && status != RETINO_COLUMN_DUPLICATE))
            continue;
        append(self, document, "chanMap", json_integer(rt_column_number(&self->layout, column)));
        append(self, document, "xc", json_real(coordinate(self, column, 0)));
        append(self, document, "yc", json_real(coordinate(self, column, 1)));
        append(self, document, "kcoords",
               json_integer(self->layout.shank ? self->layout.shank[column] : 0));
    }
    return document;
}

static retino_status write_probe(retino_context *context, const retino_model *model,
                                 const char *path, json_t *(*describe)(probe *), int most_axes) {
    probe self = {0};
    RT_CHECK(rt_layout_open(context, model, &self.layout));
    if (self.layout.axes > most_axes || self.layout.cell_use == RT_SHARED_CELLS ||
        self.layout.channels > 1)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "%s: this kind of probe has at most %d axes, and one column at each place",
                       path, most_axes);
    json_t *document = describe(&self);
    char *text = self.failed ? NULL : json_dumps(document, JSON_REAL_PRECISION(15));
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

retino_status retino_probe_write(retino_context *context, const retino_model *model,
                                 const char *path) {
    return write_probe(context, model, path, describe_contacts, 3);
}

retino_status retino_kilosort_write(retino_context *context, const retino_model *model,
                                    const char *path) {
    return write_probe(context, model, path, describe_channels, 2);
}
