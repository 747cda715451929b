/* Several sources of the same rows, as the channels of one. */
#include "core/held_notes.h"
#include "core/matching/row_names.h"
#include "core/shape.h"
#include "core/source.h"
#include "core/types.h"

#include <string.h>

typedef struct stack {
    retino_source base;
    int64_t count;
    retino_source **parts;
    double *converted;       /* one row of a part */
    retino_source **aligned; /* per part, where its rows were in another order; else NULL */
} stack;

static void put_channel(stack *self, int64_t channel, const rt_block *block, int64_t first_row) {
    const retino_source *part = self->parts[channel];
    size_t size = retino_type_size(self->base.type);
    char *to = (char *)self->base.buffer.data + first_row * rt_source_row_bytes(&self->base) +
               channel * size;
    for (int64_t row = 0; row < block->rows; row++) {
        const char *from = (const char *)block->data + row * rt_source_row_bytes(part);
        if (part->type != self->base.type) {
            rt_to_doubles(part->type, from, part->columns, self->converted);
            from = (const char *)self->converted;
        }
        for (int64_t i = 0; i < part->columns; i++, to += self->count * size)
            memcpy(to, from + i * size, size);
    }
}

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    stack *self = (stack *)source;
    RT_CHECK(rt_source_next(context, self->parts[0], most_rows, block));
    RT_CHECK(
        rt_buffer_reserve(context, &source->buffer, block->rows, 1, rt_source_row_bytes(source)));
    put_channel(self, 0, block, 0);
    for (int64_t channel = 1; channel < self->count; channel++) {
        retino_source *part = self->parts[channel];
        int64_t done = 0;
        do {
            rt_block own;
            RT_CHECK(rt_source_next(context, part, RT_MAX(block->rows - done, 1), &own));
            if ((own.rows == 0) != (block->rows == 0))
                return RT_FAIL(context, RETINO_BAD_INPUT,
                               "%s has %s rows than %s, so they cannot be stacked", part->name,
                               own.rows ? "more" : "fewer", self->parts[0]->name);
            put_channel(self, channel, &own, done);
            done += own.rows;
        } while (done < block->rows);
    }
    block->data = source->buffer.data;
    return RETINO_OK;
}

static retino_status rewind_rows(retino_context *context, retino_source *source) {
    const stack *self = (stack *)source;
    for (int64_t channel = 0; channel < self->count; channel++)
        RT_CHECK(retino_source_rewind(context, self->parts[channel]));
    return RETINO_OK;
}

static void close_stack(retino_source *source) {
    const stack *self = (stack *)source;
    for (int64_t channel = 0; self->aligned && channel < self->count; channel++)
        retino_source_free(self->aligned[channel]);
}

/* Only a part whose rows are in another order is held in memory. */
static retino_status align_parts(retino_context *context, stack *self) {
    retino_status status = RETINO_OK;
    rt_arena arena = {0};
    rt_row_names wanted = {0}, given;
    for (int64_t channel = 1; channel < self->count && self->parts[0]->label_count; channel++) {
        int32_t *order;
        rt_held_notes dropped;
        if (self->parts[channel]->label_count == 0)
            continue;
        if (!wanted.owner)
            RT_TRY(rt_read_row_names(context, &arena, self->parts[0], &wanted));
        RT_TRY(rt_read_row_names(context, &arena, self->parts[channel], &given));
        rt_hold_notes(context, &arena, &dropped);
        status = rt_match_rows(context, &arena, wanted, given, &order);
        rt_stop_holding(&dropped);
        RT_TRY(status);
        if (order) {
            RT_TRY(rt_align_rows(context, wanted, self->parts[channel], &self->aligned[channel]));
            self->parts[channel] = self->aligned[channel];
        }
    }
cleanup:
    rt_arena_free(&arena);
    return status;
}

static retino_status describe(retino_context *context, stack *self, retino_source *const *parts) {
    const retino_source *first = parts[0];
    retino_type type = first->type;
    bool knows_rows = true;
    self->parts = RT_NEW(context, &self->base.arena, retino_source *, self->count);
    self->converted = RT_NEW(context, &self->base.arena, double, first->columns);
    self->aligned = RT_NEW(context, &self->base.arena, retino_source *, self->count);
    RT_CHECK(self->base.arena.status);
    memcpy(self->parts, parts, sizeof(retino_source *) * (size_t)self->count);
    RT_CHECK(align_parts(context, self));
    for (int64_t channel = 0; channel < self->count; channel++) {
        const retino_source *part = self->parts[channel];
        if (!rt_shape_equal(&part->row_shape, &first->row_shape))
            return RT_FAIL(context, RETINO_BAD_INPUT, "%s has rows of %s values, but %s of %s",
                           part->name, rt_shape_format(&part->row_shape).text, first->name,
                           rt_shape_format(&first->row_shape).text);
        type = part->type == first->type ? type : RETINO_FLOAT64;
        knows_rows &=
            part->rows >= 0 && part->rows - part->position == first->rows - first->position;
    }
    retino_shape shape = first->row_shape;
    shape.extent[shape.axes++] = self->count;
    self->base.black = first->black;
    self->base.white = first->white;
    self->base.empty = first->empty;
    self->base.may_clip = first->may_clip;
    RT_CHECK(rt_source_follow(context, &self->base, first, type, &shape));
    /* Reading then goes on to the end of each part, and finds one that is longer. */
    self->base.rows = knows_rows ? self->base.rows : -1;
    return RETINO_OK;
}

retino_status retino_source_stack(retino_context *context, retino_source *const *parts,
                                  int64_t count, retino_source **source) {
    static const rt_source_kind kind = {read_rows, rewind_rows, close_stack};
    *source = NULL;
    if (count < 1 || parts[0]->row_shape.axes == RETINO_MAX_AXES)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "a stack needs a source, whose rows have fewer than %d axes",
                       RETINO_MAX_AXES);
    stack *self = rt_source_new(context, &kind, sizeof *self, parts[0]->name);
    if (!self)
        return RETINO_NO_MEMORY;
    self->count = count;
    return rt_source_deliver(describe(context, self, parts), &self->base, source);
}
