/* Packed numbers as the values that they stand for. */
#include "io/adapters/adapters.h"

#include "core/types.h"

#include <math.h>

typedef struct decoder {
    retino_source base;
    rt_value_code code;
    double *factors, *row;
} decoder;

static void decode_row(const decoder *self, const void *stored) {
    const retino_source *input = self->base.owned;
    double span = self->code.is_unsigned ? exp2(8 * (double)retino_type_size(input->type)) : 0;
    rt_to_doubles(input->type, stored, input->columns, self->row);
    for (int64_t column = 0; column < input->columns; column++) {
        double value = self->row[column];
        for (int fill = 0; fill < self->code.fill_count; fill++)
            value = value == self->code.fills[fill] ? NAN : value;
        value = value < 0 ? value + span : value;
        if (self->code.has_range && (value < self->code.valid[0] || value > self->code.valid[1]))
            value = NAN;
        self->row[column] = value * self->factors[column] + self->code.offset;
    }
}

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    const decoder *self = (decoder *)source;
    RT_CHECK(rt_source_next(context, source->owned, most_rows, block));
    RT_CHECK(
        rt_buffer_reserve(context, &source->buffer, block->rows, 1, rt_source_row_bytes(source)));
    for (int64_t row = 0, at = 0; row < block->rows; row++) {
        decode_row(self, (const char *)block->data + row * rt_source_row_bytes(source->owned));
        for (int64_t column = 0; column < source->columns; column++, at++)
            if (source->type == RETINO_FLOAT32)
                ((float *)source->buffer.data)[at] = (float)self->row[column];
            else
                ((double *)source->buffer.data)[at] = self->row[column];
    }
    block->data = source->buffer.data;
    return RETINO_OK;
}

static bool changes_scale(const rt_value_code *code) {
    return code->factor != 1 || code->offset != 0 || code->column_factors || code->is_unsigned;
}

static retino_status describe(retino_context *context, decoder *self) {
    retino_source *source = &self->base;
    const retino_source *input = source->owned;
    rt_value_code *code = &self->code;
    self->factors = RT_NEW(context, &source->arena, double, input->columns);
    self->row = RT_NEW(context, &source->arena, double, input->columns);
    RT_CHECK(source->arena.status);
    bool is_finite = isfinite(code->offset);
    for (int64_t column = 0; column < input->columns; column++) {
        self->factors[column] =
            code->factor * (code->column_factors ? code->column_factors[column] : 1);
        is_finite &= isfinite(self->factors[column]) != 0;
    }
    if (!is_finite)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s has a scale or an offset that is no number",
                       input->name);
    /* A fill value may be given more exactly than the array can hold it. */
    for (int fill = 0; input->type == RETINO_FLOAT32 && fill < code->fill_count; fill++)
        code->fills[fill] = (float)code->fills[fill];
    for (int end = 0; input->type == RETINO_FLOAT32 && end < 2; end++)
        code->valid[end] = (float)code->valid[end];
    source->can_seek = input->can_seek;
    bool stays_short = input->type == RETINO_FLOAT32 && !changes_scale(code);
    return rt_source_follow(context, source, input, stays_short ? RETINO_FLOAT32 : RETINO_FLOAT64,
                            &input->row_shape);
}

retino_status rt_decode_values(retino_context *context, retino_source *table,
                               const rt_value_code *code, retino_source **source) {
    static const rt_source_kind kind = {read_rows, rt_rewind_owned, .seek = rt_seek_owned};
    *source = table;
    if (!changes_scale(code) && code->fill_count == 0 && !code->has_range)
        return RETINO_OK;
    decoder *self = rt_source_new(context, &kind, sizeof *self, table->name);
    if (!self)
        return rt_source_deliver(RETINO_NO_MEMORY, table, source);
    self->base.owned = table;
    self->code = *code;
    return rt_source_deliver(describe(context, self), &self->base, source);
}
