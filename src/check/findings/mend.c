#include "check/findings/mend.h"

#include "core/names.h"
#include "core/shape.h"
#include "core/types.h"
#include "numeric/ranking.h"

#include <retino/check.h>

#include <stdlib.h>
#include <string.h>

static int compare_keys(const void *a, const void *b) {
    uint64_t first = ((const rt_keyed *)a)->key, second = ((const rt_keyed *)b)->key;
    return (first > second) - (first < second);
}

/* A signal that has moved to a site with no name takes the name that its chain of moves left free.
 */
static void find_order(const int32_t *given, const int32_t *corrected, int64_t columns,
                       rt_keyed *by_site, int32_t *order, bool *is_named) {
    for (int64_t column = 0; column < columns; column++)
        by_site[column] = (rt_keyed){(uint64_t)corrected[column], column};
    rt_sort_keyed(by_site, columns);
    for (int64_t column = 0; column < columns; column++) {
        const rt_keyed *holder = given[column] < 0
                                     ? NULL
                                     : bsearch(&(rt_keyed){(uint64_t)given[column]}, by_site,
                                               (size_t)columns, sizeof *by_site, compare_keys);
        int64_t own = holder ? holder->index : given[column] < 0 ? column : -1;
        order[column] = own < 0 || is_named[own] ? -1 : (int32_t)own;
        if (order[column] >= 0)
            is_named[own] = true;
    }
    for (int32_t column = 0; column < columns; column++) {
        int32_t name = column;
        while (!is_named[column] && order[name] >= 0)
            name = order[name];
        order[name] = is_named[column] ? order[name] : column;
    }
}

retino_status retino_check_mending(retino_context *context, const retino_model *model,
                                   int64_t columns, int32_t *order, int8_t *signs) {
    const int32_t *given = rt_model_find(model, "map_site", RETINO_INT32, rt_shape_1d(columns)),
                  *corrected = rt_model_find(model, "site", RETINO_INT32, rt_shape_1d(columns));
    if (!given || !corrected || retino_model_number(model, "columns") != (double)columns)
        return RT_FAIL(
            context, RETINO_BAD_OPTION,
            "only the model of a check can mend a recording; write one with check --model");
    rt_arena arena = {0};
    rt_keyed *by_site = RT_NEW(context, &arena, rt_keyed, columns);
    bool *is_named = RT_NEW(context, &arena, bool, columns),
         *is_inverted = RT_NEW(context, &arena, bool, columns);
    retino_status status = arena.status;
    if (status == RETINO_OK) {
        retino_fault fault;
        find_order(given, corrected, columns, by_site, order, is_named);
        for (int64_t i = 0; retino_fault_at(model, i, &fault, sizeof fault); i++)
            is_inverted[*fault.columns] |=
                strcmp(fault.kind, "inverted") == 0 && !fault.from_row && !fault.until_row;
        for (int64_t column = 0; column < columns; column++)
            signs[column] = is_inverted[order[column]] ? -1 : 1;
    }
    rt_arena_free(&arena);
    return status;
}

retino_status retino_check_is_mendable(retino_context *context, const retino_model *model) {
    retino_fault fault;
    if (retino_model_text(model, "doubt"))
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "the check is undecided, so it cannot mend a recording");
    for (int64_t i = 0; retino_fault_at(model, i, &fault, sizeof fault); i++) {
        bool is_undone = !strcmp(fault.kind, "inverted") || !strcmp(fault.kind, "swapped") ||
                         !strcmp(fault.kind, "misplaced");
        if (is_undone && (fault.from_row || fault.until_row))
            return RT_FAIL(
                context, RETINO_BAD_INPUT,
                "the wiring changes at about row %" PRId64
                ", so no one order mends the recording; check and mend each part with --rows",
                fault.from_row ? fault.from_row : fault.until_row);
    }
    return RETINO_OK;
}

typedef struct mended_source {
    retino_source base;
    retino_source *input;
    int32_t *order;
    int8_t *signs;
} mended_source;

/* An unsigned value is mirrored in the middle of its range. The least signed one has no opposite,
 * and becomes the greatest. */
static void invert(retino_type type, unsigned char *value) {
    double number;
    rt_to_doubles(type, value, 1, &number);
    if (rt_type_kind(type) == 'b')
        *value = !*value;
    else if (rt_type_kind(type) == 'u' || !rt_from_double(type, -number, value))
        for (size_t byte = 0; byte < retino_type_size(type); byte++)
            value[byte] = (unsigned char)~value[byte];
}

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    const mended_source *self = (mended_source *)source;
    size_t row_bytes = rt_source_row_bytes(source), size = retino_type_size(source->type);
    size_t input_bytes = rt_source_row_bytes(self->input);
    RT_CHECK(
        rt_source_next(context, self->input, RT_MIN(most_rows, rt_block_rows(input_bytes)), block));
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, block->rows, 1, row_bytes));
    for (int64_t row = 0; row < block->rows; row++) {
        unsigned char *out = (unsigned char *)source->buffer.data + row * row_bytes;
        rt_gather((const char *)block->data + row * input_bytes, self->order, source->columns, size,
                  NULL, out);
        for (int64_t column = 0; column < source->columns; column++)
            if (self->signs[column] < 0)
                invert(source->type, out + column * size);
    }
    block->data = source->buffer.data;
    return RETINO_OK;
}

static retino_status rewind_rows(retino_context *context, retino_source *source) {
    return retino_source_rewind(context, ((mended_source *)source)->input);
}

retino_status rt_mend(retino_context *context, const retino_model *model, retino_source *input,
                      retino_source **output) {
    static const rt_source_kind kind = {read_rows, rewind_rows};
    mended_source *self = rt_source_new(context, &kind, sizeof *self, input->name);
    if (!self)
        return rt_source_deliver(RETINO_NO_MEMORY, NULL, output);
    retino_status status;
    rt_arena *arena = &self->base.arena;
    int32_t *in_input;
    double stated = retino_model_number(model, "columns");
    int64_t columns = stated >= 1 && stated <= RETINO_MAX_COLUMNS ? (int64_t)stated : 1;
    retino_shape row_shape = rt_shape_1d(columns);
    self->input = input;
    self->order = RT_NEW(context, arena, int32_t, columns);
    self->signs = RT_NEW(context, arena, int8_t, columns);
    RT_TRY(arena->status);
    RT_TRY(retino_check_mending(context, model, columns, self->order, self->signs));
    RT_TRY(retino_check_is_mendable(context, model));
    RT_TRY(rt_match_columns(context, arena, input, model->column_names, columns, "the model",
                            &in_input));
    for (int64_t column = 0; in_input && column < columns; column++)
        self->order[column] = in_input[self->order[column]];
    self->base.column_names = model->column_names ? model->column_names : input->column_names;
    status = rt_source_follow(context, &self->base, input, input->type,
                              in_input ? &row_shape : &input->row_shape);
cleanup:
    return rt_source_deliver(status, &self->base, output);
}
