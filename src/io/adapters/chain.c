/* Several sources, one after another. Named columns are put in the first one's order. */
#include "io/adapters/adapters.h"

#include "core/names.h"
#include "core/types.h"

#include <stdio.h>
#include <string.h>

typedef struct chain {
    retino_source base;
    int64_t count, current;
    retino_source **parts;
    int32_t **orders; /* per part; NULL where its columns are in order already */
    rt_buffer reordered;
} chain;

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
    if (self->orders[self->current]) {
        size_t row_bytes = rt_source_row_bytes(part);
        RT_CHECK(rt_buffer_reserve(context, &self->reordered, block->rows, 1, row_bytes));
        for (size_t at = 0; at < (size_t)block->rows * row_bytes; at += row_bytes)
            rt_gather((const char *)block->data + at, self->orders[self->current], part->columns,
                      retino_type_size(part->type), NULL, (char *)self->reordered.data + at);
        block->data = self->reordered.data;
    }
    if (part->type != source->type) {
        RT_CHECK(rt_buffer_reserve(context, &source->buffer, block->rows, source->columns,
                                   sizeof(double)));
        rt_to_doubles(part->type, block->data, block->rows * source->columns, source->buffer.data);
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
}

static const rt_source_kind chain_kind = {read_rows, rewind_rows, close_parts, seek_row};

static retino_status describe(retino_context *context, chain *self) {
    const retino_source *first = self->parts[0];
    retino_source *source = &self->base;
    RT_CHECK(rt_source_describe(context, source, first->type, 0, &first->row_shape));
    source->column_names = first->column_names;
    source->label_count = first->label_count;
    source->label_names = first->label_names;
    source->can_seek = true;
    source->rate = first->rate;
    for (int64_t i = 0; i < self->count; i++) {
        const retino_source *part = self->parts[i];
        if (part->columns != first->columns)
            return RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s has %" PRId64 " columns, but %s has %" PRId64, part->name,
                           part->columns, first->name, first->columns);
        RT_CHECK(rt_match_columns(context, &source->arena, part, first->column_names,
                                  first->columns, first->name, &self->orders[i]));
        if (part->type != first->type)
            source->type = RETINO_FLOAT64;
        if (part->label_count != first->label_count)
            source->label_count = 0;
        if (part->rate != first->rate)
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
        self->orders = RT_NEW(context, &self->base.arena, int32_t *, count);
    }
    if (!self || !self->orders) {
        for (int64_t i = 0; i < count; i++)
            retino_source_free(parts[i]);
        return rt_source_deliver(RETINO_NO_MEMORY, (retino_source *)self, source);
    }
    for (; self->count < count; self->count++)
        self->parts[self->count] = parts[self->count];
    return rt_source_deliver(describe(context, self), &self->base, source);
}
