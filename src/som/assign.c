/* Rows to their units, as a source that works on another. */
#include "core/shape.h"
#include "som/training.h"
#include "som/winners.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct assigner {
    retino_source base;
    rt_matcher matcher;
    const uint8_t *colors;
    bool has_warned;
} assigner;

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    assigner *self = (assigner *)source;
    RT_CHECK(rt_match_block(context, &self->matcher, most_rows));
    int64_t rows = self->matcher.block.rows;
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, rows, source->columns, sizeof(double)));
    for (int64_t row = 0; row < rows; row++) {
        rt_winner winner = ((rt_winner *)self->matcher.winners.data)[row];
        lldiv_t cell = lldiv(winner.unit, self->matcher.map.width);
        double values[6] = {(double)cell.quot, (double)cell.rem, winner.distance};
        for (int channel = 0; self->colors && winner.unit >= 0 && channel < 3; channel++)
            values[3 + channel] = self->colors[3 * winner.unit + channel];
        for (int64_t i = 0; i < source->columns; i++)
            ((double *)source->buffer.data)[row * source->columns + i] =
                winner.unit < 0 ? NAN : values[i];
        if (winner.unit < 0 && !self->has_warned)
            rt_note(context, RETINO_WARNING,
                    "%s: row %" PRId64 " (from 0) has nothing but gaps; such rows get no unit",
                    source->name, source->position + row);
        self->has_warned |= winner.unit < 0;
    }
    *block = (rt_block){source->buffer.data, rows, self->matcher.block.labels};
    return RETINO_OK;
}

static retino_status rewind_rows(retino_context *context, retino_source *source) {
    return retino_source_rewind(context, ((assigner *)source)->matcher.source);
}

static void close_assigner(retino_source *source) {
    rt_matcher_close(&((assigner *)source)->matcher);
}

retino_status rt_assign_units(retino_context *context, const retino_model *model,
                              retino_source *input, bool colors, retino_source **output) {
    static const rt_source_kind kind = {read_rows, rewind_rows, close_assigner};
    static const char *const names[] = {"row", "col", "distance", "red", "green", "blue"};
    assigner *self = rt_source_new(context, &kind, sizeof *self, input->name);
    if (!self)
        return RETINO_NO_MEMORY;
    retino_status status;
    const rt_map *map = &self->matcher.map;
    RT_TRY(rt_matcher_open(context, &self->base.arena, model, input, &self->matcher));
    if (colors)
        self->colors = rt_model_find(model, "colors", RETINO_UINT8,
                                     (retino_shape){3, {map->height, map->width, 3}});
    if (colors && !self->colors)
        RT_TRY(rt_refuse_model(context));
    self->base.column_names = names;
    retino_shape row_shape = rt_shape_1d(colors ? 6 : 3);
    status = rt_source_follow(context, &self->base, input, RETINO_FLOAT64, &row_shape);
cleanup:
    return rt_source_deliver(status, &self->base, output);
}
