#include "layout/columns/categories.h"

#include "core/names.h"
#include "core/shape.h"
#include "core/types.h"
#include "platform/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MOST_VALUES 1000 /* of one label; one with more names its rows */
#define ABSENT (-1)

typedef struct label_values {
    int count;
    const char **texts; /* sorted; NULL for a label that was not chosen */
} label_values;

static retino_status choose_labels(retino_context *context, rt_arena *arena,
                                   const retino_source *source, const char *list,
                                   label_values *labels) {
    bool takes_all = strcmp(list, "*") == 0;
    char *names = rt_copy_text(context, arena, takes_all ? "" : list), *rest;
    for (int64_t label = 0; takes_all && label < source->label_count; label++)
        labels[label].texts = RT_NEW(context, arena, const char *, MOST_VALUES);
    RT_CHECK(arena->status);
    for (char *name = strtok_r(names, ",", &rest); name; name = strtok_r(NULL, ",", &rest)) {
        int64_t label;
        RT_CHECK(rt_find_label(context, source, "categories", name, &label));
        labels[label].texts = RT_NEW(context, arena, const char *, MOST_VALUES);
    }
    return arena->status;
}

/* Where the text is, or belongs, among every `stride`th of the sorted ones. */
static int64_t place_among(const char *const *texts, int64_t count, int stride, const char *text) {
    int64_t low = 0;
    while (low < count) {
        int64_t middle = (low + count) / 2;
        if (strcmp(texts[middle * stride], text) < 0)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static retino_status add_value(retino_context *context, rt_arena *arena,
                               const retino_source *source, int64_t label, const char *text,
                               label_values *values) {
    int64_t place = place_among(values->texts, values->count, 1, text);
    if (!*text || (place < values->count && strcmp(values->texts[place], text) == 0))
        return RETINO_OK;
    if (values->count == MOST_VALUES)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s: '%.60s' has more than %d values, which is too many for --categories",
                       source->name, source->label_names[label], MOST_VALUES);
    memmove(values->texts + place + 1, values->texts + place,
            sizeof *values->texts * (size_t)(values->count++ - place));
    values->texts[place] = rt_copy_text(context, arena, text);
    return arena->status;
}

retino_status rt_find_categories(retino_context *context, rt_arena *arena, retino_source *source,
                                 const char *list, rt_categories *categories) {
    int64_t start = source->position, count = 0;
    if (!source->column_names)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s: --categories needs columns that have names",
                       source->name);
    label_values *labels = RT_NEW(context, arena, label_values, source->label_count);
    RT_CHECK(arena->status);
    RT_CHECK(choose_labels(context, arena, source, list, labels));
    for (rt_block block = {.rows = 1}; block.rows > 0;) {
        RT_CHECK(rt_progress(context, "listing categories", rt_source_fraction(source)));
        RT_CHECK(
            rt_source_next(context, source, rt_block_rows(rt_source_row_bytes(source)), &block));
        for (int64_t i = 0; i < block.rows * source->label_count; i++) {
            int64_t label = i % source->label_count;
            if (labels[label].texts)
                RT_CHECK(add_value(context, arena, source, label, block.labels[i], &labels[label]));
        }
    }
    for (int64_t label = 0; label < source->label_count; label++)
        count += labels[label].count;
    const char **texts = RT_NEW_2D(context, arena, const char *, count, 2);
    RT_CHECK(arena->status);
    *categories = (rt_categories){count, texts};
    for (int64_t label = 0; label < source->label_count; label++) {
        for (int i = 0; labels[label].texts && i < labels[label].count; i++) {
            *texts++ = source->label_names[label];
            *texts++ = labels[label].texts[i];
        }
    }
    return rt_source_seek(context, source, start);
}

/* The columns of one label. */
typedef struct column_run {
    int64_t label, first, count;
    bool was_surprised;
} column_run;

typedef struct categorised {
    retino_source base;
    retino_source *input;
    const char *const *texts;
    int64_t run_count;
    column_run *runs;
    double *values; /* one row */
} categorised;

static void mark_value(retino_context *context, categorised *self, column_run *run,
                       const char *text) {
    const char *const *known = self->texts + 2 * run->first + 1;
    int64_t place = place_among(known, run->count, 2, text);
    if (place < run->count && strcmp(known[2 * place], text) == 0) {
        self->values[self->input->columns + run->first + place] = 1;
    } else if (*text && !run->was_surprised) {
        run->was_surprised = true;
        rt_note(context, RETINO_WARNING,
                "%s: '%.60s' has values that the fit did not see, such as '%.60s'; those rows get "
                "0 in all its columns",
                self->base.name, known[-1], text);
    }
}

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    categorised *self = (categorised *)source;
    const retino_source *input = self->input;
    size_t size = retino_type_size(source->type);
    RT_CHECK(rt_source_next(context, self->input, most_rows, block));
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, block->rows, source->columns, size));
    char *to = source->buffer.data;
    for (int64_t row = 0; row < block->rows; row++) {
        rt_to_doubles(input->type, (const char *)block->data + row * rt_source_row_bytes(input),
                      input->columns, self->values);
        for (column_run *run = self->runs; run < self->runs + self->run_count; run++) {
            for (int64_t i = 0; i < run->count; i++)
                self->values[input->columns + run->first + i] = run->label == ABSENT ? NAN : 0;
            if (run->label != ABSENT)
                mark_value(context, self, run,
                           block->labels[row * input->label_count + run->label]);
        }
        for (int64_t i = 0; i < source->columns; i++, to += size)
            rt_from_double(source->type, self->values[i], to);
    }
    block->data = source->buffer.data;
    return RETINO_OK;
}

static retino_status rewind_rows(retino_context *context, retino_source *source) {
    return retino_source_rewind(context, ((categorised *)source)->input);
}

static retino_status begin_run(retino_context *context, categorised *self, int64_t first,
                               bool allows_absent) {
    const char *name = self->texts[2 * first];
    column_run *run = &self->runs[self->run_count++];
    *run = (column_run){.first = first};
    if (rt_find_label(context, self->input, "categories", name, &run->label) == RETINO_OK)
        return RETINO_OK;
    if (!allows_absent)
        return RT_FAIL(
            context, RETINO_BAD_INPUT,
            "%s lacks the label '%.60s', from which the model makes columns; if it holds "
            "numbers, give it to --label, and if it is absent, --fill stands in for it",
            self->base.name, name);
    rt_note(context, RETINO_WARNING, "%s lacks the label '%.60s', whose columns were filled",
            self->base.name, name);
    run->label = ABSENT;
    return RETINO_OK;
}

static retino_status describe(retino_context *context, categorised *self, int64_t count,
                              bool allows_absent, bool *has_them) {
    const retino_source *input = self->input;
    rt_arena *arena = &self->base.arena;
    retino_shape shape = rt_shape_1d(input->columns + count);
    const char **names = RT_NEW(context, arena, const char *, shape.extent[0]);
    self->runs = RT_NEW(context, arena, column_run, count);
    self->values = RT_NEW(context, arena, double, shape.extent[0]);
    rt_name_index given;
    RT_CHECK(rt_index_names(context, arena, input->column_names, input->columns, &given));
    memcpy(names, input->column_names, sizeof *names * (size_t)input->columns);
    for (int64_t i = 0; i < count; i++) {
        const char *label = self->texts[2 * i], *value = self->texts[2 * i + 1];
        char *name = RT_NEW(context, arena, char, (int64_t)(strlen(label) + strlen(value) + 2));
        RT_CHECK(arena->status);
        rt_put_text(rt_put_text(rt_put_text(name, label), "="), value);
        names[input->columns + i] = name;
        /* As a table does that came back from images. */
        *has_them = rt_find_name(&given, name) != -1;
        if (*has_them)
            return RETINO_OK;
        if (i == 0 || strcmp(label, self->texts[2 * i - 2]) != 0)
            RT_CHECK(begin_run(context, self, i, allows_absent));
        self->runs[self->run_count - 1].count++;
    }
    self->base.column_names = names;
    self->base.is_sparse = input->is_sparse;
    return rt_source_follow(context, &self->base, input, rt_floating_type(input->type), &shape);
}

retino_status rt_categorised_source(retino_context *context, retino_source *input,
                                    const rt_categories *categories, bool allows_absent,
                                    retino_source **source) {
    static const rt_source_kind kind = {.read = read_rows, .rewind = rewind_rows};
    *source = NULL;
    if (categories->count == 0 || !input->column_names)
        return RETINO_OK;
    categorised *self = rt_source_new(context, &kind, sizeof *self, input->name);
    if (!self)
        return RETINO_NO_MEMORY;
    self->input = input;
    self->texts = categories->texts;
    bool has_them = false;
    retino_status status = describe(context, self, categories->count, allows_absent, &has_them);
    if (!has_them)
        return rt_source_deliver(status, &self->base, source);
    retino_source_free(&self->base);
    return status;
}
