/* One pass over the rows that a layout's report was given. */
#include "core/memory.h"
#include "core/names.h"
#include "core/types.h"
#include "platform/text.h"
#include "report/layouts/layout_view.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_ROWS 200 /* by which a label is chosen */
#define MOST_SAMPLES 1000
#define SAMPLE_BYTES 0x1p25

/* Per column, of the values less the first that it had. */
typedef struct sums {
    double *sum, *count;
} sums;

typedef struct gathering {
    rt_report *report;
    rt_layout_rows *rows;
    retino_source *data;
    int64_t columns, label, most_samples;
    int32_t *order;
    double *row, *first, *squares;
    sums all, by_class[RT_MOST_CLASSES];
} gathering;

static sums new_sums(gathering *self) {
    retino_context *context = self->report->context;
    return (sums){RT_NEW(context, &self->report->arena, double, self->columns),
                  RT_NEW(context, &self->report->arena, double, self->columns)};
}

static int count_values(const rt_block *block, int64_t label, int64_t label_count) {
    const char *seen[RT_MOST_CLASSES + 1];
    int count = 0;
    for (int64_t row = 0; row < block->rows && count <= RT_MOST_CLASSES; row++) {
        int known = 0;
        seen[count] = block->labels[row * label_count + label];
        while (strcmp(seen[known], seen[count]) != 0)
            known++;
        count += known == count;
    }
    return count;
}

/* The first label with a few values; or with one so far, as a table may be sorted by class. */
static int64_t choose_label(const rt_block *block, int64_t label_count) {
    int64_t constant = -1;
    for (int64_t label = 0; label < label_count; label++) {
        int64_t count = count_values(block, label, label_count);
        if (count > 1 && count <= RT_MOST_CLASSES && 2 * count <= block->rows)
            return label;
        constant = count == 1 && constant < 0 ? label : constant;
    }
    return constant;
}

/* NULL for a row without a class, or of one too many. */
static const sums *find_class(gathering *self, const char *name) {
    rt_layout_rows *rows = self->rows;
    int known = 0;
    while (known < rows->class_count && strcmp(rows->classes[known].name, name) != 0)
        known++;
    rows->has_more_classes |= known == RT_MOST_CLASSES && *name;
    if (known == RT_MOST_CLASSES || !*name)
        return NULL;
    if (known == rows->class_count) {
        rows->classes[known].name = rt_copy_text(self->report->context, &self->report->arena, name);
        self->by_class[known] = new_sums(self);
        if (self->report->arena.status != RETINO_OK)
            return NULL;
        rows->class_count++;
    }
    rows->classes[known].rows++;
    return &self->by_class[known];
}

static void add_row(gathering *self, const sums *own) {
    for (int64_t column = 0; column < self->columns; column++) {
        double value = self->row[self->order ? self->order[column] : column];
        if (!isfinite(value))
            continue;
        if (self->all.count[column]++ == 0)
            self->first[column] = value;
        value -= self->first[column];
        self->all.sum[column] += value;
        self->squares[column] += value * value;
        if (own) {
            own->sum[column] += value;
            own->count[column]++;
        }
    }
}

static retino_status add_block(gathering *self, const rt_block *block) {
    const retino_source *data = self->data;
    rt_layout_rows *rows = self->rows;
    for (int64_t row = 0; row < block->rows; row++) {
        rt_to_doubles(data->type, (const char *)block->data + row * rt_source_row_bytes(data),
                      data->columns, self->row);
        for (int64_t column = 0; rows->sample_count < self->most_samples && column < self->columns;
             column++)
            rows->samples[rows->sample_count * self->columns + column] =
                self->row[self->order ? self->order[column] : column];
        rows->sample_count += rows->sample_count < self->most_samples;
        if (self->label >= 0)
            add_row(self, find_class(self, block->labels[row * data->label_count + self->label]));
        RT_CHECK(self->report->arena.status);
    }
    return RETINO_OK;
}

static int compare_classes(const void *a, const void *b) {
    return rt_compare_naturally(((const struct rt_class_mean *)a)->name,
                                ((const struct rt_class_mean *)b)->name);
}

static void standardise_classes(const gathering *self) {
    rt_layout_rows *rows = self->rows;
    for (int known = 0; known < rows->class_count; known++) {
        const sums *own = &self->by_class[known];
        rows->classes[known].values = own->sum;
        for (int64_t column = 0; column < self->columns; column++) {
            double count = fmax(self->all.count[column], 1), mean = self->all.sum[column] / count;
            double variance = self->squares[column] / count - mean * mean;
            own->sum[column] = own->count[column] == 0 ? NAN
                               : variance > 0
                                   ? (own->sum[column] / own->count[column] - mean) / sqrt(variance)
                                   : 0;
        }
    }
    qsort(rows->classes, (size_t)rows->class_count, sizeof *rows->classes, compare_classes);
}

static retino_status gather(gathering *self, bool wants_classes) {
    rt_report *report = self->report;
    retino_context *context = report->context;
    retino_source *data = self->data;
    RT_CHECK(rt_match_columns(context, &report->arena, data, report->model->column_names,
                              self->columns, "the layout", &self->order));
    double affordable =
        fmin(SAMPLE_BYTES, rt_memory_limit(context) / 8) / 8 / (double)self->columns;
    self->most_samples =
        (int64_t)fmax(report->is_page ? fmin(affordable, MOST_SAMPLES) : 0, RT_SAMPLES);
    self->rows->samples =
        RT_NEW_2D(context, &report->arena, double, self->most_samples, self->columns);
    self->row = RT_NEW(context, &report->arena, double, data->columns);
    self->first = RT_NEW(context, &report->arena, double, self->columns);
    self->squares = RT_NEW(context, &report->arena, double, self->columns);
    self->all = new_sums(self);
    RT_CHECK(report->arena.status);
    if (wants_classes && report->options.color)
        RT_CHECK(rt_find_label(context, data, "color", report->options.color, &self->label));
    bool chooses = wants_classes && self->label < 0;
    for (rt_block block = {.rows = 1};
         block.rows > 0 && (self->label >= 0 || self->rows->sample_count < self->most_samples);) {
        RT_CHECK(rt_progress(context, "reading", rt_source_fraction(data)));
        int64_t most = rt_block_rows(rt_source_row_bytes(data));
        most = self->label >= 0 ? most : RT_MIN(most, self->most_samples);
        RT_CHECK(rt_source_next(context, data, chooses ? FIRST_ROWS : most, &block));
        self->label = chooses ? choose_label(&block, data->label_count) : self->label;
        chooses = false;
        RT_CHECK(add_block(self, &block));
    }
    standardise_classes(self);
    if (self->rows->class_count > (report->options.color ? 0 : 1))
        self->rows->label = data->label_names[self->label];
    return RETINO_OK;
}

retino_status rt_read_layout_rows(rt_layout_view *view, bool wants_classes) {
    rt_report *report = view->report;
    retino_source *data = report->options.data, *categorised;
    RT_CHECK(rt_layout_input(report->context, report->model, data, false, &categorised));
    gathering self = {report, &view->rows, categorised ? categorised : data, view->layout.columns,
                      -1};
    retino_status status =
        gather(&self, wants_classes && (data->label_count || report->options.color));
    retino_source_free(categorised);
    return status;
}
