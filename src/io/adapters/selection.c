/* --drop, --label and --keep for the formats that are not text. */
#include "io/adapters/adapters.h"

#include <string.h>

#include "core/names.h"
#include "core/shape.h"
#include "core/types.h"
#include "io/tables/table_plan.h"
#include "io/text/numbers.h"

#include <string.h>

typedef struct selection {
    retino_source base;
    int32_t *kept, *labelled, *kept_labels;
    int64_t old_labels, new_labels;
    rt_buffer labels, texts;
} selection;

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    selection *self = (selection *)source;
    retino_source *input = source->owned;
    size_t size = retino_type_size(source->type);
    RT_CHECK(rt_source_next(context, input, most_rows, block));
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, block->rows, source->columns, size));
    RT_CHECK(rt_buffer_reserve(context, &self->labels, block->rows, source->label_count,
                               sizeof(char *)));
    RT_CHECK(rt_buffer_reserve(context, &self->texts, block->rows, self->new_labels,
                               RT_NUMBER_ROOM + 1));
    const char **label = self->labels.data;
    char *text = self->texts.data;
    for (int64_t row = 0; row < block->rows; row++) {
        const char *values = (const char *)block->data + row * rt_source_row_bytes(input);
        rt_gather(values, self->kept, source->columns, size, NULL,
                  (char *)source->buffer.data + row * rt_source_row_bytes(source));
        for (int64_t i = 0; i < self->old_labels; i++)
            *label++ = block->labels[row * input->label_count + self->kept_labels[i]];
        for (int64_t i = 0; i < self->new_labels; i++) {
            double value;
            rt_to_doubles(source->type, values + self->labelled[i] * size, 1, &value);
            *label++ = text;
            text = rt_format_double(text, value);
            *text++ = 0;
        }
    }
    *block = (rt_block){source->buffer.data, block->rows, self->labels.data};
    return RETINO_OK;
}

static void close_selection(retino_source *source) {
    rt_buffer_free(&((selection *)source)->labels);
    rt_buffer_free(&((selection *)source)->texts);
}

static void note_auxiliaries(retino_context *context, const retino_source *input,
                             const rt_table_plan *plan) {
    rt_name_list left_out = {0};
    for (int64_t column = 0; input->is_auxiliary && plan->names && column < input->columns;
         column++)
        if (input->is_auxiliary[column] && plan->roles[column] == RT_FIELD_DROPPED)
            rt_name_list_add(&left_out, plan->names[column]);
    if (left_out.count > 0)
        rt_note(context, RETINO_NOTE,
                "%s: set aside the sync, status and auxiliary lines, which --keep brings back: %s",
                input->name, rt_name_list_text(&left_out));
}

/* The input's own labels come after its columns, so that the options can name them too. */
static retino_status plan_fields(retino_context *context, rt_arena *arena,
                                 const retino_source *input, const retino_read_options *options,
                                 rt_table_plan *plan) {
    int64_t fields = input->columns + input->label_count;
    const char **names = RT_NEW(context, arena, const char *, fields);
    *plan = (rt_table_plan){fields, RT_NEW(context, arena, uint8_t, fields), names};
    RT_CHECK(arena->status);
    for (int64_t field = 0; field < fields; field++)
        names[field] = field >= input->columns ? input->label_names[field - input->columns]
                       : input->column_names   ? input->column_names[field]
                                               : "";
    memset(plan->roles + input->columns, RT_FIELD_LABEL, (size_t)input->label_count);
    bool *is_expected;
    RT_CHECK(rt_find_expected(context, arena, options, plan, &is_expected));
    for (int64_t column = 0; input->is_auxiliary && column < input->columns; column++)
        if (input->is_auxiliary[column] && !(is_expected && is_expected[column]))
            plan->roles[column] = RT_FIELD_DROPPED;
    RT_CHECK(rt_assign_roles(context, input->name, options, plan));
    plan->fields = input->columns;
    plan->names = input->column_names ? names : NULL;
    return RETINO_OK;
}

static retino_status describe(retino_context *context, selection *self,
                              const retino_read_options *options) {
    retino_source *source = &self->base, *input = source->owned;
    rt_arena *arena = &source->arena;
    rt_table_plan plan;
    self->kept_labels = RT_NEW(context, arena, int32_t, input->label_count);
    const char **names = RT_NEW(context, arena, const char *, input->columns);
    const char **labels = RT_NEW(context, arena, const char *, input->columns + input->label_count);
    self->kept = RT_NEW(context, arena, int32_t, input->columns);
    self->labelled = RT_NEW(context, arena, int32_t, input->columns);
    double *unit = input->unit ? RT_NEW(context, arena, double, input->columns) : NULL;
    RT_CHECK(arena->status);
    RT_CHECK(plan_fields(context, arena, input, options, &plan));
    note_auxiliaries(context, input, &plan);
    RT_CHECK(rt_number_channels(context, &plan, source));
    for (int32_t label = 0; label < input->label_count; label++) {
        if (plan.roles[input->columns + label] != RT_FIELD_IGNORED) {
            self->kept_labels[self->old_labels++] = label;
            labels[source->label_count++] = input->label_names[label];
        }
    }
    retino_shape row_shape = rt_shape_1d(0);
    for (int32_t column = 0; column < input->columns; column++) {
        const char *name = plan.names ? plan.names[column] : "";
        if (plan.roles[column] == RT_FIELD_LABEL) {
            self->labelled[self->new_labels++] = column;
            labels[source->label_count++] = name;
        } else if (plan.roles[column] == RT_FIELD_NUMBER) {
            names[row_shape.extent[0]] = name;
            if (unit)
                unit[row_shape.extent[0]] = input->unit[column];
            self->kept[row_shape.extent[0]++] = column;
        }
    }
    source->column_names = plan.names ? names : NULL;
    source->label_names = labels;
    source->rate = input->rate;
    source->unit = unit;
    source->places = input->places;
    source->can_seek = input->can_seek;
    source->rereads_fast = input->rereads_fast;
    return rt_source_describe(context, source, input->type, input->rows,
                              row_shape.extent[0] == input->columns ? &input->row_shape
                                                                    : &row_shape);
}

retino_status rt_select_columns(retino_context *context, retino_source *table,
                                const retino_read_options *options, retino_source **source) {
    static const rt_source_kind kind = {read_rows, rt_rewind_owned, close_selection, rt_seek_owned};
    selection *self = rt_source_new(context, &kind, sizeof *self, table->name);
    if (!self)
        return rt_source_deliver(RETINO_NO_MEMORY, table, source);
    self->base.owned = table;
    return rt_source_deliver(describe(context, self, options), &self->base, source);
}
