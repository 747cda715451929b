#include "core/gaps.h"

#include "core/names.h"
#include "core/shape.h"
#include "core/types.h"

#include <math.h>
#include <string.h>

#define CHUNK 256

int64_t rt_fill_gaps(retino_type type, void *values, int64_t rows, int64_t columns,
                     const double *fill) {
    size_t size = retino_type_size(type);
    int64_t filled = 0, cells = rt_type_kind(type) == 'f' ? rows * columns : 0;
    for (int64_t first = 0; first < cells; first += CHUNK) {
        double chunk[CHUNK];
        char *elements = (char *)values + first * size;
        int64_t count = RT_MIN(CHUNK, cells - first);
        rt_to_doubles(type, elements, count, chunk);
        for (int64_t i = 0; i < count; i++)
            if (isnan(chunk[i]))
                filled += rt_from_double(type, fill[(first + i) % columns], elements + i * size);
    }
    return filled;
}

typedef struct filled_source {
    retino_source base;
    retino_source *input;
    double *fill;
} filled_source;

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    const filled_source *self = (filled_source *)source;
    RT_CHECK(rt_source_next(context, self->input, most_rows, block));
    if (block->rows == 0)
        return RETINO_OK;
    RT_CHECK(
        rt_buffer_reserve(context, &source->buffer, block->rows, 1, rt_source_row_bytes(source)));
    block->data =
        memcpy(source->buffer.data, block->data, block->rows * rt_source_row_bytes(source));
    rt_fill_gaps(source->type, source->buffer.data, block->rows, source->columns, self->fill);
    return RETINO_OK;
}

static retino_status rewind_rows(retino_context *context, retino_source *source) {
    return retino_source_rewind(context, ((filled_source *)source)->input);
}

static retino_status find_means(retino_context *context, filled_source *self,
                                const retino_model *model) {
    int64_t columns = (int64_t)retino_model_number(model, "columns");
    const double *means = rt_model_find(model, "mean", RETINO_FLOAT64, rt_shape_1d(columns));
    if (!means)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "the model holds no means to fill gaps with; embed with --impute");
    /* The reader of this source matches the columns too, and gives the notes. */
    retino_note_callback note = context->note;
    int32_t *order;
    context->note = NULL;
    retino_status status = rt_match_columns(context, &self->base.arena, self->input,
                                            model->column_names, columns, "the model", &order);
    context->note = note;
    for (int64_t column = 0; status == RETINO_OK && column < columns; column++)
        self->fill[order ? order[column] : column] = means[column];
    return status;
}

retino_status rt_filled_source(retino_context *context, const retino_model *model,
                               retino_source *input, bool with_means, retino_source **source) {
    static const rt_source_kind kind = {.read = read_rows, .rewind = rewind_rows};
    filled_source *self = rt_source_new(context, &kind, sizeof *self, input->name);
    if (!self)
        return RETINO_NO_MEMORY;
    retino_status status;
    self->input = input;
    self->fill = RT_NEW(context, &self->base.arena, double, input->columns);
    self->base.column_names = input->column_names;
    RT_TRY(self->base.arena.status);
    RT_TRY(rt_source_follow(context, &self->base, input, input->type, &input->row_shape));
    if (with_means)
        status = find_means(context, self, model);
cleanup:
    return rt_source_deliver(status, &self->base, source);
}
