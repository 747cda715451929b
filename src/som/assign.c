/* Rows to their units, as a source that works on another. */
#include "core/shape.h"
#include "som/targets.h"
#include "som/training.h"
#include "som/winners.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct assigner {
    retino_source base;
    rt_matcher matcher;
    const uint8_t *colors;
    rt_unit_targets targets;
    rt_buffer labels; /* the input's and then the class, where the units have one */
    bool has_warned;
} assigner;

static void describe_winner(const assigner *self, rt_winner winner, double *values) {
    const rt_unit_targets *targets = &self->targets;
    lldiv_t cell = lldiv(winner.unit, self->matcher.map.width);
    *values++ = (double)cell.quot;
    *values++ = (double)cell.rem;
    *values++ = winner.distance;
    for (int channel = 0; self->colors && channel < 3; channel++)
        *values++ = self->colors[3 * winner.unit + channel];
    if (targets->clusters)
        *values++ = targets->clusters[winner.unit];
    if (targets->title) {
        int64_t likeliest = rt_likeliest_class(targets, winner.unit);
        values[0] = (double)likeliest;
        values[1] = targets->values[winner.unit * targets->width + likeliest];
    }
    for (int64_t place = 0; !targets->title && place < targets->width; place++)
        values[place] = targets->values[winner.unit * targets->width + place];
}

static retino_status add_classes(retino_context *context, assigner *self, rt_block *block) {
    int64_t count = self->base.label_count;
    RT_CHECK(rt_buffer_reserve(context, &self->labels, block->rows, count, sizeof(char *)));
    const char **next = self->labels.data;
    for (int64_t row = 0; row < block->rows; row++) {
        int32_t unit = ((rt_winner *)self->matcher.winners.data)[row].unit;
        for (int64_t i = 0; i < count - 1; i++)
            *next++ = block->labels[row * (count - 1) + i];
        *next++ = unit < 0 ? "" : self->targets.names[rt_likeliest_class(&self->targets, unit)];
    }
    block->labels = self->labels.data;
    return RETINO_OK;
}

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    assigner *self = (assigner *)source;
    RT_CHECK(rt_match_block(context, &self->matcher, most_rows));
    int64_t rows = self->matcher.block.rows;
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, rows, source->columns, sizeof(double)));
    for (int64_t row = 0; row < rows; row++) {
        rt_winner winner = ((rt_winner *)self->matcher.winners.data)[row];
        double *values = (double *)source->buffer.data + row * source->columns;
        for (int64_t i = 0; i < source->columns; i++)
            values[i] = NAN;
        if (winner.unit >= 0)
            describe_winner(self, winner, values);
        if (winner.unit < 0 && !self->has_warned)
            rt_note(context, RETINO_WARNING,
                    "%s: row %" PRId64 " (from 0) has nothing but gaps; such rows get no unit",
                    source->name, source->position + row);
        self->has_warned |= winner.unit < 0;
    }
    *block = (rt_block){source->buffer.data, rows, self->matcher.block.labels};
    return self->targets.title ? add_classes(context, self, block) : RETINO_OK;
}

static retino_status rewind_rows(retino_context *context, retino_source *source) {
    return retino_source_rewind(context, ((assigner *)source)->matcher.source);
}

static void close_assigner(retino_source *source) {
    rt_matcher_close(&((assigner *)source)->matcher);
    rt_buffer_free(&((assigner *)source)->labels);
}

static retino_status name_columns(retino_context *context, assigner *self) {
    static const char *const usual[] = {"row", "col", "distance", "red", "green", "blue"};
    retino_source *source = &self->base;
    const retino_source *input = self->matcher.source;
    const rt_unit_targets *targets = &self->targets;
    int64_t count = self->colors ? 6 : 3;
    const char **names = RT_NEW(context, &source->arena, const char *, 9 + targets->width);
    const char **labels = RT_NEW(context, &source->arena, const char *, input->label_count + 1);
    RT_CHECK(source->arena.status);
    memcpy(names, usual, sizeof usual);
    if (targets->clusters)
        names[count++] = "cluster";
    if (targets->title) {
        names[count++] = "class_number";
        names[count++] = "class_share";
    }
    for (int64_t place = 0; !targets->title && place < targets->width; place++) {
        char name[256];
        snprintf(name, sizeof name, "predicted_%s", targets->names[place]);
        names[count++] = rt_copy_text(context, &source->arena, name);
    }
    source->column_names = names;
    retino_shape row_shape = rt_shape_1d(count);
    RT_CHECK(rt_source_follow(context, source, input, RETINO_FLOAT64, &row_shape));
    for (int64_t i = 0; i < input->label_count; i++)
        labels[i] = input->label_names[i];
    labels[input->label_count] = "predicted";
    source->label_names = labels;
    source->label_count += targets->title != NULL;
    return source->arena.status;
}

retino_status rt_assign_units(retino_context *context, const retino_model *model,
                              retino_source *input, rt_unit_details details,
                              retino_source **output) {
    static const rt_source_kind kind = {read_rows, rewind_rows, close_assigner};
    assigner *self = rt_source_new(context, &kind, sizeof *self, input->name);
    if (!self)
        return RETINO_NO_MEMORY;
    retino_status status;
    const rt_map *map = &self->matcher.map;
    RT_TRY(rt_matcher_open(context, &self->base.arena, model, input, &self->matcher));
    bool colors = details == RT_WITH_COLORS;
    if (colors)
        self->colors = rt_model_find(model, "colors", RETINO_UINT8,
                                     (retino_shape){3, {map->height, map->width, 3}});
    if (colors && !self->colors)
        RT_TRY(rt_refuse_model(context));
    if (details != RT_UNIT_ALONE)
        RT_TRY(rt_open_unit_targets(context, &self->base.arena, model, map, &self->targets));
    status = name_columns(context, self);
cleanup:
    return rt_source_deliver(status, &self->base, output);
}
