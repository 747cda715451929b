/* Several sources of the same rows, as the channels of one. */
#include "core/shape.h"
#include "core/source.h"
#include "core/types.h"

#include <string.h>

typedef struct stack {
    retino_source base;
    int64_t count;
    retino_source **parts;
    double *converted; /* one row of a part */
    bool was_out_of_step;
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

/* The first label is usually the row's name. */
static void compare_names(retino_context *context, stack *self, const retino_source *part,
                          int64_t first_row) {
    const retino_source *first = self->parts[0];
    if (!first->label_count || !part->label_count ||
        strcmp(first->label_names[0], part->label_names[0]) != 0)
        return;
    for (int64_t row = 0; row < part->block.rows && !self->was_out_of_step; row++) {
        const char *own = retino_source_label(part, row, 0),
                   *wanted = retino_source_label(first, first_row + row, 0);
        self->was_out_of_step = strcmp(own, wanted) != 0;
        if (self->was_out_of_step)
            rt_note(context, RETINO_WARNING,
                    "%s has '%.60s' where %s has '%.60s'; rows are stacked by position", part->name,
                    own, first->name, wanted);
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
            compare_names(context, self, part, done);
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

static retino_status describe(retino_context *context, stack *self, retino_source *const *parts) {
    const retino_source *first = parts[0];
    retino_type type = first->type;
    bool knows_rows = true;
    self->parts = RT_NEW(context, &self->base.arena, retino_source *, self->count);
    self->converted = RT_NEW(context, &self->base.arena, double, first->columns);
    RT_CHECK(self->base.arena.status);
    for (int64_t channel = 0; channel < self->count; channel++) {
        const retino_source *part = self->parts[channel] = parts[channel];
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
    RT_CHECK(rt_source_follow(context, &self->base, first, type, &shape));
    /* Reading then goes on to the end of each part, and finds one that is longer. */
    self->base.rows = knows_rows ? self->base.rows : -1;
    return RETINO_OK;
}

retino_status retino_source_stack(retino_context *context, retino_source *const *parts,
                                  int64_t count, retino_source **source) {
    static const rt_source_kind kind = {.read = read_rows, .rewind = rewind_rows};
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
