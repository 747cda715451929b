/* Several sources, one after another, with their columns, labels and units as in the first. */
#include "io/adapters/adapters.h"

#include "core/names.h"
#include "core/shape.h"
#include "core/types.h"
#include "layout/geometry/places.h"

#define SAME_RATE 1e-3 /* an instrument calibrates its clock anew for each run */

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Each is NULL where the part is like the first already. */
typedef struct adjustment {
    int32_t *columns;
    int32_t *labels; /* -1 for one that the part lacks */
    double *factors;
} adjustment;

typedef struct chain {
    retino_source base;
    int64_t count, current;
    retino_source **parts;
    adjustment *adjustments;
    rt_buffer reordered, labels;
} chain;

static retino_status reorder_labels(retino_context *context, chain *self, rt_block *block) {
    static const char *const empty = "";
    int64_t own = self->parts[self->current]->label_count, wanted = self->base.label_count;
    RT_CHECK(rt_buffer_reserve(context, &self->labels, block->rows, wanted, sizeof(char *)));
    for (int64_t row = 0; row < block->rows; row++)
        rt_gather(own ? block->labels + row * own : &empty, self->adjustments[self->current].labels,
                  wanted, sizeof(char *), &empty, (const char **)self->labels.data + row * wanted);
    block->labels = self->labels.data;
    return RETINO_OK;
}

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    chain *self = (chain *)source;
    for (; self->current < self->count; self->current++) {
        RT_CHECK(rt_source_next(context, self->parts[self->current], most_rows, block));
        if (block->rows > 0)
            break;
    }
    if (block->rows == 0)
        return RETINO_OK;
    const retino_source *part = self->parts[self->current];
    const adjustment *adjust = &self->adjustments[self->current];
    if (adjust->labels)
        RT_CHECK(reorder_labels(context, self, block));
    if (adjust->columns) {
        size_t row_bytes = rt_source_row_bytes(part);
        RT_CHECK(rt_buffer_reserve(context, &self->reordered, block->rows, 1, row_bytes));
        for (size_t at = 0; at < (size_t)block->rows * row_bytes; at += row_bytes)
            rt_gather((const char *)block->data + at, adjust->columns, part->columns,
                      retino_type_size(part->type), NULL, (char *)self->reordered.data + at);
        block->data = self->reordered.data;
    }
    if (part->type != source->type || adjust->factors) {
        RT_CHECK(rt_buffer_reserve(context, &source->buffer, block->rows, source->columns,
                                   sizeof(double)));
        rt_to_doubles(part->type, block->data, block->rows * source->columns, source->buffer.data);
        for (int64_t i = 0; adjust->factors && i < block->rows * source->columns; i++)
            ((double *)source->buffer.data)[i] *= adjust->factors[i % source->columns];
        block->data = source->buffer.data;
    }
    return RETINO_OK;
}

static retino_status rewind_rows(retino_context *context, retino_source *source) {
    chain *self = (chain *)source;
    self->current = 0;
    for (int64_t i = 0; i < self->count; i++)
        RT_CHECK(retino_source_rewind(context, self->parts[i]));
    return RETINO_OK;
}

/* The later parts go back to their starts, from which reading runs on into them. */
static retino_status seek_row(retino_context *context, retino_source *source, int64_t row) {
    chain *self = (chain *)source;
    for (self->current = 0;
         self->current + 1 < self->count && row >= self->parts[self->current]->rows;)
        row -= self->parts[self->current++]->rows;
    for (int64_t i = self->current; i < self->count; i++)
        RT_CHECK(rt_source_seek(context, self->parts[i], i == self->current ? row : 0));
    return RETINO_OK;
}

static void close_parts(retino_source *source) {
    chain *self = (chain *)source;
    for (int64_t i = 0; i < self->count; i++)
        retino_source_free(self->parts[i]);
    rt_buffer_free(&self->reordered);
    rt_buffer_free(&self->labels);
}

static const rt_source_kind chain_kind = {read_rows, rewind_rows, close_parts, seek_row};

static int32_t find_label(const retino_source *part, const retino_source *first, int32_t label) {
    const char *name = first->label_names[label];
    /* Without a header, or under a repeated name, a label is known by its place. */
    if (label < part->label_count && (strcasecmp(name, part->label_names[label]) == 0 ||
                                      (part->label_count == first->label_count &&
                                       (!part->column_names || !first->column_names))))
        return label;
    for (int32_t own = 0; own < part->label_count; own++)
        if (strcasecmp(name, part->label_names[own]) == 0)
            return own;
    /* A lone label under another name still names the rows. */
    return part->label_count == 1 && first->label_count == 1 ? 0 : -1;
}

static retino_status match_labels(retino_context *context, chain *self, int64_t index) {
    const retino_source *first = self->parts[0], *part = self->parts[index];
    int32_t *order = RT_NEW(context, &self->base.arena, int32_t, first->label_count);
    RT_CHECK(self->base.arena.status);
    rt_name_list lacking = {0};
    bool is_alike = part->label_count == first->label_count;
    for (int32_t label = 0; label < first->label_count; label++) {
        order[label] = find_label(part, first, label);
        is_alike &= order[label] == label;
        if (order[label] < 0)
            rt_name_list_add(&lacking, first->label_names[label]);
    }
    if (lacking.count > 0)
        rt_note(context, RETINO_NOTE, "%s lacks labels that %s has, which are left empty: %s",
                part->name, first->name, rt_name_list_text(&lacking));
    if (part->label_count > first->label_count - lacking.count)
        rt_note(context, RETINO_NOTE, "%s: left out the labels that %s does not have", part->name,
                first->name);
    self->adjustments[index].labels = is_alike || first->label_count == 0 ? NULL : order;
    return RETINO_OK;
}

static retino_status match_units(retino_context *context, chain *self, int64_t index) {
    const retino_source *first = self->parts[0], *part = self->parts[index];
    adjustment *adjust = &self->adjustments[index];
    if (!first->unit || !part->unit)
        return RETINO_OK;
    double *factors = RT_NEW(context, &self->base.arena, double, first->columns);
    RT_CHECK(self->base.arena.status);
    for (int64_t column = 0; column < first->columns; column++) {
        double factor =
            part->unit[adjust->columns ? adjust->columns[column] : column] / first->unit[column];
        factors[column] = isfinite(factor) && factor != 0 ? factor : 1;
        adjust->factors = factors[column] != 1 ? factors : adjust->factors;
    }
    if (adjust->factors)
        rt_note(context, RETINO_NOTE, "%s: its values were put on the scale of %s", part->name,
                first->name);
    return RETINO_OK;
}

static retino_status describe(retino_context *context, chain *self) {
    const retino_source *first = self->parts[0];
    retino_source *source = &self->base;
    RT_CHECK(rt_source_describe(context, source, first->type, 0, &first->row_shape));
    source->column_names = first->column_names;
    source->label_count = first->label_count;
    source->label_names = first->label_names;
    source->can_seek = true;
    source->rate = first->rate;
    source->video = first->video;
    source->choice = first->choice;
    source->places = first->places;
    for (int64_t i = 0; i < self->count; i++) {
        const retino_source *part = self->parts[i];
        if (part->columns != first->columns)
            return RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s has %" PRId64 " columns, but %s has %" PRId64, part->name,
                           part->columns, first->name, first->columns);
        if (part->row_shape.axes > 1 && source->row_shape.axes > 1 &&
            !rt_shape_equal(&part->row_shape, &source->row_shape))
            return RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s has frames of %s, but %s of %s, so they make no one table",
                           part->name, rt_shape_format(&part->row_shape).text, first->name,
                           rt_shape_format(&first->row_shape).text);
        if (first->rate > 0 && part->rate > 0 && fabs(part->rate / first->rate - 1) > SAME_RATE)
            return RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s was sampled at %g Hz, but %s at %g Hz, so they make no one table; "
                           "resample one of them",
                           part->name, part->rate, first->name, first->rate);
        RT_CHECK(rt_match_columns(context, &source->arena, part, first->column_names,
                                  first->columns, first->name, &self->adjustments[i].columns));
        RT_CHECK(match_labels(context, self, i));
        RT_CHECK(match_units(context, self, i));
        if (part->type != first->type || self->adjustments[i].factors)
            source->type = RETINO_FLOAT64;
        if (first->places && part->places && !rt_are_same_places(first->places, part->places))
            return RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s was recorded from other sites than %s, so they make no one table",
                           part->name, first->name);
        if (part->rate == 0)
            source->rate = 0;
        source->can_seek &= part->can_seek;
        source->rows = source->rows < 0 || part->rows < 0 ? -1 : source->rows + part->rows;
    }
    return RETINO_OK;
}

retino_status rt_chain(retino_context *context, retino_source **parts, int64_t count,
                       retino_source **source) {
    char name[RT_MESSAGE_SIZE / 2];
    snprintf(name, sizeof name, "%s and %" PRId64 " more", parts[0]->name, count - 1);
    chain *self = rt_source_new(context, &chain_kind, sizeof *self, name);
    if (self) {
        self->parts = RT_NEW(context, &self->base.arena, retino_source *, count);
        self->adjustments = RT_NEW(context, &self->base.arena, adjustment, count);
    }
    if (!self || !self->adjustments) {
        for (int64_t i = 0; i < count; i++)
            retino_source_free(parts[i]);
        return rt_source_deliver(RETINO_NO_MEMORY, (retino_source *)self, source);
    }
    for (; self->count < count; self->count++)
        self->parts[self->count] = parts[self->count];
    return rt_source_deliver(describe(context, self), &self->base, source);
}
