#include "layout/render/blended_source.h"

#include "core/gaps.h"
#include "core/pool.h"
#include "core/types.h"
#include "layout/render/value_scale.h"

#define VALUES_PER_TASK 65536 /* enough to outweigh handing a task to a thread */

typedef struct blended {
    retino_source base;
    retino_source *input;
    rt_blend_plan plan;
    int32_t *picks; /* where the plan only moves values */
    long double empty_element;
    atomic_bool has_gaps;

    rt_block block;
    int64_t rows_per_task;
    rt_buffer scratch; /* one input row of doubles per worker */
} blended;

/* A gap takes its own weight with it, and leaves a gap only where nothing else is near. */
static double blend_value(const rt_blend_plan *plan, const double *values, int64_t output) {
    const rt_ranked *term = plan->blend.terms + plan->blend.start[output];
    const rt_ranked *end = plan->blend.terms + plan->blend.start[output + 1];
    if (term == end)
        return plan->empty;
    double sum = 0, weight = 0;
    for (; term < end; term++) {
        if (!isnan(values[term->index]) && term->cost > 0) {
            sum += term->cost * values[term->index];
            weight += term->cost;
        }
    }
    return weight > 0 ? sum / weight : NAN;
}

static void blend_row(const blended *self, const char *from, double *values, char *to) {
    const rt_blend_plan *plan = &self->plan;
    const rt_layout *layout = &plan->layout;
    size_t size = retino_type_size(self->base.type);
    rt_to_doubles(self->input->type, from, self->input->columns, values);
    for (int64_t i = 0; layout->factor && plan->direction == RT_TO_IMAGES && i < layout->columns;
         i++) {
        double *value = values + (plan->order ? plan->order[i] : i);
        *value = rt_scale_value(layout, i, *value);
    }
    for (int64_t i = 0; i < self->base.columns; i++, to += size) {
        double value = blend_value(plan, values, i);
        if (layout->factor && plan->direction == RT_TO_COLUMNS)
            value = rt_unscale_value(layout, i, value);
        rt_from_double(self->base.type, value, to);
    }
}

static void render_rows(void *argument, int64_t task, int worker) {
    blended *self = argument;
    const retino_source *input = self->input, *output = &self->base;
    int64_t first = task * self->rows_per_task;
    for (int64_t row = first; row < RT_MIN(first + self->rows_per_task, self->block.rows); row++) {
        const char *from =
            (const char *)self->block.data + (size_t)row * rt_source_row_bytes(input);
        char *to = (char *)output->buffer.data + (size_t)row * rt_source_row_bytes(output);
        if (self->picks)
            rt_gather(from, self->picks, output->columns, retino_type_size(output->type),
                      &self->empty_element, to);
        else
            blend_row(self, from, (double *)self->scratch.data + worker * input->columns, to);
        if (self->plan.direction == RT_TO_IMAGES && !self->has_gaps &&
            rt_has_gaps(output->type, to, output->columns))
            self->has_gaps = true;
    }
}

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    blended *self = (blended *)source;
    bool had_gaps = self->has_gaps;
    most_rows = RT_MIN(most_rows, rt_block_rows(rt_source_row_bytes(self->input)));
    RT_CHECK(rt_source_next(context, self->input, most_rows, &self->block));
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, self->block.rows, 1,
                               rt_source_row_bytes(source)));
    RT_CHECK(rt_buffer_reserve(context, &self->scratch, context->threads, self->input->columns,
                               sizeof(double)));
    self->rows_per_task = rt_ceil_div(VALUES_PER_TASK, source->columns);
    RT_CHECK(rt_parallel(context, rt_ceil_div(self->block.rows, self->rows_per_task), render_rows,
                         self));
    if (self->has_gaps && !had_gaps)
        rt_note(context, RETINO_WARNING,
                "%s has missing values, so the images hold NaN, on which a network cannot train; "
                "--fill replaces them",
                source->name);
    *block = (rt_block){source->buffer.data, self->block.rows, self->block.labels};
    return RETINO_OK;
}

static retino_status rewind_rows(retino_context *context, retino_source *source) {
    return retino_source_rewind(context, ((blended *)source)->input);
}

static void close_source(retino_source *source) {
    rt_buffer_free(&((blended *)source)->scratch);
}

static retino_status describe(retino_context *context, blended *self) {
    const retino_source *input = self->input;
    const rt_blend_plan *plan = &self->plan;
    const rt_blend *blend = &plan->blend;
    retino_source *source = &self->base;
    RT_CHECK(rt_source_follow(context, source, input,
                              plan->only_moves ? input->type : rt_floating_type(input->type),
                              &plan->row_shape));
    if (plan->direction == RT_TO_IMAGES) {
        source->black = plan->layout.black;
        source->white = plan->layout.white;
        source->empty = plan->empty;
    } else {
        source->column_names = plan->layout.column_names;
    }
    for (int64_t i = 0; plan->order && i < blend->start[source->columns]; i++)
        blend->terms[i].index = plan->order[blend->terms[i].index];
    if (!plan->only_moves)
        return RETINO_OK;
    if (!rt_from_double(input->type, plan->empty, &self->empty_element))
        return RT_FAIL(context, RETINO_BAD_OPTION, "--empty %g is no value of the input's type, %s",
                       plan->empty, retino_type_name(input->type));
    self->picks = RT_NEW(context, &source->arena, int32_t, source->columns);
    RT_CHECK(source->arena.status);
    for (int64_t i = 0; i < source->columns; i++)
        self->picks[i] =
            blend->start[i] < blend->start[i + 1] ? blend->terms[blend->start[i]].index : -1;
    return RETINO_OK;
}

retino_status rt_blended_source(retino_context *context, rt_blend_plan *plan, retino_source *input,
                                retino_source **source) {
    static const rt_source_kind kind = {read_rows, rewind_rows, close_source};
    blended *self = rt_source_new(context, &kind, sizeof *self, input->name);
    if (!self)
        return RETINO_NO_MEMORY;
    rt_arena_adopt(&self->base.arena, &plan->arena);
    self->input = input;
    self->plan = *plan;
    return rt_source_deliver(describe(context, self), &self->base, source);
}
