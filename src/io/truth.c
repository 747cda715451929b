#include "io/truth.h"

#include "core/names.h"
#include "io/dialect.h"
#include "layout/layout_model.h"

#include <math.h>
#include <string.h>

enum {
    COLUMN,
    NAME,
    COL,
    ROW,
    LAYER,
    X,
    Y,
    Z,
    FIELD_COUNT
};

static const char *const field_names[FIELD_COUNT] = {"column", "name", "col", "row",
                                                     "layer",  "x",    "y",   "z"};

typedef struct truth_reader {
    rt_text_window window;
    rt_dialect dialect;
    int64_t field_at[FIELD_COUNT]; /* -1 for a field that the file lacks */
    rt_layout layout;
    rt_name_index names; /* empty when the model has none */
    rt_buffer text;
    bool *seen;
    double *truth;
} truth_reader;

static bool has(const truth_reader *self, int field) {
    return self->field_at[field] >= 0;
}

static bool read_header(truth_reader *self, rt_record record) {
    for (int field = 0; field < FIELD_COUNT; field++)
        self->field_at[field] = -1;
    rt_cell cell;
    for (int64_t at = 0; rt_next_cell(&record, self->dialect.separator, &cell); at++) {
        size_t length = (size_t)(cell.end - cell.begin);
        for (int field = 0; field < FIELD_COUNT; field++)
            if (length == strlen(field_names[field]) &&
                strncasecmp(cell.begin, field_names[field], length) == 0)
                self->field_at[field] = at;
    }
    /* A line needs only `col` or `x`; each further axis needs one more field. */
    int last = RT_MIN(self->layout.axes, 3) - 1;
    bool has_cell = has(self, COL) && has(self, COL + last);
    bool has_position = has(self, X) && has(self, X + last);
    return (has(self, COLUMN) || has(self, NAME)) && (has_cell || has_position);
}

static retino_status fail_at(retino_context *context, const truth_reader *self, int64_t line,
                             int field, rt_cell cell, const char *cause) {
    return RT_FAIL(context, RETINO_BAD_INPUT, "%s, line %" PRId64 ": %s '%.*s' %s",
                   self->window.stream->name, line, field_names[field],
                   (int)RT_MIN(cell.end - cell.begin, 60), cell.begin, cause);
}

static retino_status identify(retino_context *context, truth_reader *self, const rt_cell *cells,
                              int64_t line, int64_t *column) {
    bool by_name = !has(self, COLUMN) || (self->names.count > 0 && !self->names.repeated &&
                                          cells[NAME].begin < cells[NAME].end);
    int field = by_name ? NAME : COLUMN;
    rt_cell cell = cells[field];
    double number = -1;
    if (!by_name) {
        rt_read_cell(cell, self->dialect.decimal, &number);
    } else if (self->names.count > 0) {
        RT_CHECK(rt_text_check(context, &self->window, cell.begin, cell.end, line));
        RT_CHECK(rt_buffer_reserve(context, &self->text, cell.end - cell.begin + 1, 1, 1));
        rt_cell_text(cell, self->text.data);
        number = rt_find_name(&self->names, self->text.data);
    }
    if (!(number >= 0 && number < (double)self->layout.columns && number == floor(number)))
        return fail_at(context, self, line, field, cell,
                       by_name ? "is not that of exactly one of the model's columns"
                               : "is not one of the model's, which count from 0");
    *column = (int64_t)number;
    if (self->seen[*column])
        return fail_at(context, self, line, field, cell, "comes twice");
    self->seen[*column] = true;
    return RETINO_OK;
}

static retino_status read_line(retino_context *context, truth_reader *self, rt_record record) {
    rt_cell cells[FIELD_COUNT], cell;
    for (int field = 0; field < FIELD_COUNT; field++)
        cells[field] = (rt_cell){record.end, record.end, false};
    for (int64_t at = 0; rt_next_cell(&record, self->dialect.separator, &cell); at++)
        for (int field = 0; field < FIELD_COUNT; field++)
            if (self->field_at[field] == at)
                cells[field] = cell;
    int64_t column;
    RT_CHECK(identify(context, self, cells, record.line, &column));

    int axes = self->layout.axes, first = has(self, COL) && has(self, COL + axes - 1) ? COL : X;
    for (int from_last = 0; from_last < axes; from_last++) {
        double *value = &self->truth[column * axes + axes - 1 - from_last];
        cell = cells[first + from_last];
        if (rt_read_cell(cell, self->dialect.decimal, value) == RT_CELL_TEXT || fabs(*value) > 1e9)
            return fail_at(context, self, record.line, first + from_last, cell,
                           "is not a number of at most 1e9");
    }
    return RETINO_OK;
}

static retino_status read_truth(retino_context *context, truth_reader *self) {
    retino_read_options options;
    retino_read_options_init(&options, sizeof options);
    rt_text_sample sample;
    RT_CHECK(rt_sample_text(context, &self->window, &options, &sample));
    self->dialect = sample.dialect;
    rt_record record;
    do {
        RT_CHECK(rt_read_record(context, &self->window, self->dialect, &record));
        if (!record.begin)
            return RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s needs a header with 'column' or 'name', and with 'row' and 'col' or "
                           "'x' and 'y' (and 'layer' or 'z' for a volume)",
                           self->window.stream->name);
    } while (!read_header(self, record));
    for (;;) {
        RT_CHECK(rt_read_record(context, &self->window, self->dialect, &record));
        if (!record.begin)
            return RETINO_OK;
        RT_CHECK(read_line(context, self, record));
    }
}

retino_status rt_read_truth(retino_context *context, rt_arena *arena, const char *path,
                            const retino_model *model, const double **truth) {
    retino_status status;
    truth_reader self = {0};
    RT_TRY(rt_layout_open(context, model, &self.layout));
    int64_t columns = self.layout.columns;
    if (self.layout.axes > 3)
        RT_TRY(RT_FAIL(context, RETINO_UNSUPPORTED, "a truth file holds at most 3 axes"));
    if (model->column_names)
        RT_TRY(rt_index_names(context, arena, model->column_names, columns, &self.names));
    self.seen = RT_NEW(context, arena, bool, columns);
    *truth = self.truth = RT_NEW_2D(context, arena, double, columns, self.layout.axes);
    RT_TRY(arena->status);
    for (int64_t i = 0; i < columns * self.layout.axes; i++)
        self.truth[i] = NAN;

    rt_stream *stream;
    RT_TRY(rt_stream_open(context, path, true, &stream));
    RT_TRY(rt_text_open(context, stream, NULL, &self.window));
    status = read_truth(context, &self);
cleanup:
    rt_text_close(&self.window);
    rt_buffer_free(&self.text);
    return status;
}

retino_status retino_layout_score_file(retino_context *context, const retino_model *model,
                                       const char *path, retino_score *score, size_t score_size) {
    retino_status status;
    rt_arena arena = {0};
    const double *truth;
    RT_TRY(rt_read_truth(context, &arena, path, model, &truth));
    status = retino_layout_score(context, model, truth, score, score_size);
    if (status == RETINO_BAD_INPUT)
        rt_prefix_message(context, "%s", path);
cleanup:
    rt_arena_free(&arena);
    return status;
}
