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

bool rt_has_gaps(retino_type type, const void *values, int64_t count) {
    int gaps = 0;
    if (type == RETINO_FLOAT32) {
        for (int64_t i = 0; i < count; i++)
            gaps |= isnan(((const float *)values)[i]) != 0;
        return gaps;
    }
    for (int64_t first = 0; rt_type_kind(type) == 'f' && first < count; first += CHUNK) {
        double chunk[CHUNK];
        int64_t length = RT_MIN(CHUNK, count - first);
        rt_to_doubles(type, (const char *)values + first * retino_type_size(type), length, chunk);
        for (int64_t i = 0; i < length; i++)
            gaps |= isnan(chunk[i]) != 0;
    }
    return gaps;
}

/* The model's columns that the input lacks come after the input's own. */
typedef struct filled_source {
    retino_source base;
    retino_source *input;
    double *fill;
    double *converted; /* one row of the input */
} filled_source;

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    const filled_source *self = (filled_source *)source;
    RT_CHECK(rt_source_next(context, self->input, most_rows, block));
    if (block->rows == 0)
        return RETINO_OK;
    RT_CHECK(
        rt_buffer_reserve(context, &source->buffer, block->rows, 1, rt_source_row_bytes(source)));
    const retino_source *input = self->input;
    size_t size = retino_type_size(source->type), input_bytes = rt_source_row_bytes(input);
    for (int64_t row = 0; row < block->rows; row++) {
        const char *from = (const char *)block->data + row * input_bytes;
        char *to = (char *)source->buffer.data + row * rt_source_row_bytes(source);
        if (source->type == input->type)
            memcpy(to, from, input_bytes);
        else
            rt_to_doubles(input->type, from, input->columns, self->converted);
        for (int64_t i = source->type == input->type ? input->columns : 0; i < source->columns; i++)
            rt_from_double(source->type, i < input->columns ? self->converted[i] : self->fill[i],
                           to + i * size);
    }
    block->data = source->buffer.data;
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
    retino_status status = rt_match_columns(context, &self->base.arena, &self->base,
                                            model->column_names, columns, "the model", &order);
    context->note = note;
    for (int64_t column = 0; status == RETINO_OK && column < columns; column++)
        self->fill[order ? order[column] : column] = means[column];
    return status;
}

/* Where no name is shared, the input is another table, and its reader refuses it. */
static retino_status add_absent_columns(retino_context *context, filled_source *self,
                                        const retino_model *model, retino_shape *shape) {
    const retino_source *input = self->input;
    rt_arena *arena = &self->base.arena;
    rt_name_index given;
    rt_name_list absent = {0};
    const char **names = RT_NEW(context, arena, const char *, input->columns + model->name_count);
    RT_CHECK(rt_index_names(context, arena, input->column_names, input->columns, &given));
    memcpy(names, input->column_names, sizeof *names * (size_t)input->columns);
    for (int64_t column = 0; column < model->name_count; column++) {
        if (rt_find_name(&given, model->column_names[column]) != -1)
            continue;
        names[input->columns + absent.count] = model->column_names[column];
        rt_name_list_add(&absent, model->column_names[column]);
    }
    if (absent.count == 0 || absent.count == model->name_count)
        return RETINO_OK;
    rt_note(context, RETINO_WARNING,
            "%s lacks %" PRId64 " of the model's %" PRId64 " columns, which were filled: %s",
            input->name, absent.count, model->name_count, rt_name_list_text(&absent));
    self->base.column_names = names;
    *shape = rt_shape_1d(input->columns + absent.count);
    return RETINO_OK;
}

retino_status rt_filled_source(retino_context *context, const retino_model *model,
                               retino_source *input, rt_filling how, retino_source **source) {
    static const rt_source_kind kind = {.read = read_rows, .rewind = rewind_rows};
    filled_source *self = rt_source_new(context, &kind, sizeof *self, input->name);
    if (!self)
        return RETINO_NO_MEMORY;
    retino_status status;
    retino_shape shape = input->row_shape;
    self->input = input;
    self->base.column_names = input->column_names;
    if (how.adds_absent && input->column_names && model->column_names)
        RT_TRY(add_absent_columns(context, self, model, &shape));
    bool needs_fractions = how.takes_means && rt_shape_size(&shape) > input->columns &&
                           rt_type_kind(input->type) != 'f';
    RT_TRY(rt_source_follow(context, &self->base, input,
                            needs_fractions ? rt_floating_type(input->type) : input->type, &shape));
    self->fill = RT_NEW(context, &self->base.arena, double, self->base.columns);
    self->converted = RT_NEW(context, &self->base.arena, double, input->columns);
    RT_TRY(self->base.arena.status);
    if (how.takes_means)
        status = find_means(context, self, model);
cleanup:
    return rt_source_deliver(status, &self->base, source);
}
