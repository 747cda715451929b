#include "stats/spoilt/screen.h"

#include "core/types.h"

#include <stdio.h>

#define HARMLESS 0.01 /* of a column's variance, which the worst value may add */

typedef struct screened_source {
    retino_source base;
    const rt_spoilt *spoilt;
    double *line, *scratch;
} screened_source;

static retino_status read_screened(retino_context *context, retino_source *source, int64_t rows,
                                   rt_block *block) {
    const screened_source *self = (screened_source *)source;
    const rt_spoilt *spoilt = self->spoilt;
    int64_t columns = source->columns;
    size_t size = retino_type_size(source->type);
    *block = (rt_block){.rows = rows};
    if (spoilt->is_reread)
        RT_CHECK(rt_source_next(context, spoilt->source, rows, block));
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, block->rows, columns, size));
    for (int64_t row = 0; row < block->rows; row++) {
        const void *given = spoilt->is_reread ? (const char *)block->data +
                                                    (size_t)row * spoilt->moments->sample.row_bytes
                                              : spoilt->sample[source->position + row];
        double *values = source->type == RETINO_FLOAT64
                             ? (double *)source->buffer.data + row * columns
                             : self->line;
        rt_to_doubles(spoilt->moments->type, given, columns, values);
        rt_blank_spoilt(&spoilt->fences, values, self->scratch);
        for (int64_t i = 0; source->type == RETINO_FLOAT32 && i < columns; i++)
            ((float *)source->buffer.data)[row * columns + i] = (float)values[i];
    }
    block->data = source->buffer.data;
    return RETINO_OK;
}

static retino_status rewind_screened(retino_context *context, retino_source *source) {
    const rt_spoilt *spoilt = ((screened_source *)source)->spoilt;
    return spoilt->is_reread ? rt_source_seek(context, spoilt->source, spoilt->first_row)
                             : RETINO_OK;
}

retino_status rt_screened_source(retino_context *context, const rt_spoilt *spoilt,
                                 retino_source **source) {
    static const rt_source_kind kind = {.read = read_screened, .rewind = rewind_screened};
    const retino_moments *moments = spoilt->moments;
    screened_source *self = rt_source_new(context, &kind, sizeof *self, moments->name);
    if (!self)
        return RETINO_NO_MEMORY;
    retino_status status;
    retino_source *base = &self->base;
    bool fits_float = retino_type_size(moments->type) <= 2 || moments->type == RETINO_FLOAT32;
    retino_type type = fits_float ? RETINO_FLOAT32 : RETINO_FLOAT64;
    self->spoilt = spoilt;
    self->line = RT_NEW(context, &base->arena, double, moments->columns);
    self->scratch = RT_NEW(context, &base->arena, double, moments->columns);
    base->column_names = moments->column_names;
    RT_TRY(base->arena.status);
    if (spoilt->source) {
        base->choice = spoilt->source->choice;
        base->stretch_rows = spoilt->source->stretch_rows;
        base->rate = spoilt->source->rate;
    }
    RT_TRY(rewind_screened(context, base));
    status = spoilt->is_reread
                 ? rt_source_follow(context, base, spoilt->source, type, &spoilt->source->row_shape)
                 : rt_source_describe(context, base, type, moments->sample.count,
                                      &(retino_shape){1, {moments->columns}});
    base->missing = rt_fill_values(spoilt);
cleanup:
    return rt_source_deliver(status, base, source);
}

retino_status rt_screen_for_fit(retino_context *context, rt_spoilt *spoilt, bool needs_order,
                                retino_source **screened) {
    *screened = NULL;
    RT_CHECK(rt_find_spoilt(context, spoilt));
    if (!rt_is_spoilt(spoilt))
        return RETINO_OK;
    const retino_moments *moments = spoilt->moments;
    bool is_harmless = spoilt->found.fills == 0 && spoilt->found.rows + spoilt->found.cells == 1 &&
                       pow(rt_worst_remoteness(spoilt), 2) < HARMLESS * (double)moments->rows;
    if (spoilt->is_partial && is_harmless) {
        rt_warn_of_spoilt(context, spoilt, "it is too small to matter, and was left in");
        return RETINO_OK;
    }
    rt_warn_of_spoilt(context, spoilt, "such values count as missing");
    if (spoilt->is_partial && needs_order)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s has spoilt values, and cannot be read again to leave them out; save it "
                       "to a file, or name them with --missing",
                       moments->name);
    if (spoilt->is_partial)
        rt_note(context, RETINO_WARNING,
                "%s cannot be read again without its spoilt values, so only a sample of %" PRId64
                " of the %" PRId64 " rows was used; to use them all, fit a file or a whole array, "
                "or name the values with --missing",
                moments->name, moments->sample.count, moments->rows);
    return rt_screened_source(context, spoilt, screened);
}

typedef struct watched_source {
    retino_source base;
    retino_source *input;
    retino_moments *moments;
} watched_source;

static retino_status read_watched(retino_context *context, retino_source *source, int64_t rows,
                                  rt_block *block) {
    const watched_source *self = (watched_source *)source;
    retino_source *part;
    int64_t first_row = self->input->position;
    RT_CHECK(rt_source_next(context, self->input, rows, block));
    if (block->rows == 0)
        return RETINO_OK;
    RT_CHECK(retino_source_from_memory(context, block->data, source->type, block->rows,
                                       source->columns, &part));
    part->rows_from = self->input;
    part->choice = source->choice;
    part->missing = self->input->missing;
    part->name = source->name;
    part->column_names = source->column_names;
    /* The progress through one block would hide the reader's own. */
    retino_progress_callback progress = context->progress;
    context->progress = NULL;
    retino_status status = retino_moments_add(context, self->moments, part, first_row);
    context->progress = progress;
    retino_source_free(part);
    return status;
}

static void close_watched(retino_source *source) {
    retino_moments_free(((watched_source *)source)->moments);
}

retino_status rt_watched_source(retino_context *context, retino_source *input, int64_t seed,
                                retino_source **source, const retino_moments **moments) {
    static const rt_source_kind kind = {.read = read_watched, .close = close_watched};
    watched_source *self = rt_source_new(context, &kind, sizeof *self, input->name);
    if (!self)
        return RETINO_NO_MEMORY;
    retino_status status;
    self->input = input;
    self->base.choice = input->choice;
    self->base.column_names = input->column_names;
    RT_TRY(retino_moments_new(context, seed, &self->moments));
    self->moments->is_only_sample = true;
    *moments = self->moments;
    status = rt_source_follow(context, &self->base, input, input->type, &input->row_shape);
cleanup:
    return rt_source_deliver(status, &self->base, source);
}
