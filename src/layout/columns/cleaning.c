/* Rows are cleaned a window at a time, so a recording of any length streams. */
#include "layout/columns/cleaning.h"

#include "core/memory.h"
#include "core/types.h"

#include <math.h>

#define WINDOW_ROWS 8192        /* enough to fit each column's share of the common signal well */
#define LEAST_WINDOW_ROWS 256   /* on fewer, that fit would follow the noise */
#define WINDOW_VALUES (1 << 24) /* 128 MiB, which wider tables keep to with fewer rows */
#define WINDOW_SHARE 0.125      /* of the memory; the moments need the rest */
#define ROUNDING 1e-22          /* of a column's squares, when a fit explains all of them */

/* One column's sums for a least-squares line on a signal t. */
typedef struct line_fit {
    double count, origin, t, tt, v, tv, vv;
} line_fit;

typedef struct cleaner {
    retino_source base;
    retino_source *input;
    bool removes_common;
    int64_t drift_rows; /* 0 leaves the drift */
    int64_t capacity, filled, handed_out, rows_read;
    rt_raw_column *raw;
    line_fit *fits;
    double *signal, *weights;
} cleaner;

/* Measuring from a value of the column keeps a large mean from costing accuracy. */
static void fit_lines(const cleaner *self, const double *values, int64_t rows) {
    int64_t columns = self->base.columns;
    for (int64_t column = 0; column < columns; column++)
        self->fits[column] = (line_fit){0};
    for (int64_t row = 0; row < rows; row++, values += columns) {
        double t = self->signal[row];
        for (int64_t column = 0; column < columns; column++) {
            if (isnan(values[column]))
                continue;
            line_fit *fit = &self->fits[column];
            fit->origin = fit->count++ ? fit->origin : values[column];
            double v = values[column] - fit->origin;
            fit->t += t;
            fit->tt += t * t;
            fit->v += v;
            fit->tv += t * v;
            fit->vv += v * v;
        }
    }
    /* From here on they are means, and sums about the means. */
    for (line_fit *fit = self->fits; fit < self->fits + columns; fit++) {
        fit->t /= fmax(fit->count, 1);
        fit->v /= fmax(fit->count, 1);
        fit->tt -= fit->count * fit->t * fit->t;
        fit->tv -= fit->count * fit->t * fit->v;
        fit->vv -= fit->count * fit->v * fit->v;
    }
}

/* Leaves of each column what a line on `signal` does not explain. */
static void subtract_lines(const cleaner *self, double *values, int64_t rows) {
    int64_t columns = self->base.columns;
    fit_lines(self, values, rows);
    for (int64_t column = 0; column < columns; column++) {
        const line_fit *fit = &self->fits[column];
        self->weights[column] = fit->tt > 1e-9 ? fit->tv / fit->tt : 0;
    }
    for (int64_t row = 0; row < rows; row++, values += columns) {
        for (int64_t column = 0; column < columns; column++) {
            const line_fit *fit = &self->fits[column];
            double rest = values[column] - fit->origin - fit->v -
                          self->weights[column] * (self->signal[row] - fit->t);
            values[column] = rest * rest * fit->count <= ROUNDING * fit->vv ? 0 : rest;
        }
    }
}

static void remove_drift(const cleaner *self, double *values) {
    int64_t pieces = RT_MAX(self->filled / self->drift_rows, 1);
    for (int64_t row = 0; row < self->filled; row++)
        self->signal[row] = (double)row;
    for (int64_t piece = 0; piece < pieces; piece++) {
        int64_t first = piece * self->drift_rows;
        subtract_lines(self, values + first * self->base.columns,
                       piece + 1 < pieces ? self->drift_rows : self->filled - first);
    }
}

/* The common signal is the mean of the standardised columns, so a loud one has no more say in it
 * than any other. Each column loses its own share of it, and a dead one gains none. */
static void remove_common(const cleaner *self, double *values) {
    int64_t columns = self->base.columns;
    fit_lines(self, values, self->filled);
    for (int64_t column = 0; column < columns; column++) {
        const line_fit *fit = &self->fits[column];
        self->weights[column] = fit->vv > 0 ? sqrt(fit->count / fit->vv) : 0;
    }
    for (int64_t row = 0; row < self->filled; row++) {
        double sum = 0, count = 0;
        for (int64_t column = 0; column < columns; column++) {
            const line_fit *fit = &self->fits[column];
            double value = values[row * columns + column] - fit->origin - fit->v;
            if (isnan(value) || self->weights[column] == 0)
                continue;
            sum += value * self->weights[column];
            count++;
        }
        self->signal[row] = sum / fmax(count, 1);
    }
    subtract_lines(self, values, self->filled);
}

static retino_status note_raw(retino_context *context, cleaner *self, const double *row) {
    for (int64_t column = 0; column < self->base.columns; column++) {
        rt_raw_column *raw = &self->raw[column];
        double value = row[column], step = value - raw->mean;
        if (fabs(value) > RT_LARGEST_VALUE)
            return rt_refuse_value(context, self->input, self->rows_read, column, value);
        if (isnan(value))
            continue;
        raw->mean += step / ++raw->count;
        raw->squares += step * (value - raw->mean);
        raw->minimum = RT_MIN(raw->minimum, value);
        raw->maximum = RT_MAX(raw->maximum, value);
    }
    self->rows_read++;
    return RETINO_OK;
}

static retino_status fill_window(retino_context *context, cleaner *self) {
    retino_source *source = &self->base;
    int64_t columns = source->columns, most = rt_block_rows(rt_source_row_bytes(source));
    rt_block block = {.rows = 1};
    /* A line across a jump in time would leave a step behind. */
    int64_t stretch = self->input->stretch_rows;
    int64_t room =
        stretch ? RT_MIN(self->capacity, stretch - self->rows_read % stretch) : self->capacity;
    for (self->filled = self->handed_out = 0; self->filled < room && block.rows > 0;) {
        RT_CHECK(rt_source_next(context, self->input, RT_MIN(room - self->filled, most), &block));
        RT_CHECK(rt_buffer_reserve(context, &source->buffer, self->filled + block.rows + 1, columns,
                                   sizeof(double)));
        double *values = (double *)source->buffer.data + self->filled * columns;
        if (block.rows > 0)
            rt_to_doubles(self->input->type, block.data, block.rows * columns, values);
        for (int64_t row = 0; row < block.rows; row++)
            RT_CHECK(note_raw(context, self, values + row * columns));
        self->filled += block.rows;
    }
    if (self->drift_rows)
        remove_drift(self, source->buffer.data);
    if (self->removes_common)
        remove_common(self, source->buffer.data);
    return RETINO_OK;
}

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    cleaner *self = (cleaner *)source;
    if (self->handed_out == self->filled)
        RT_CHECK(fill_window(context, self));
    *block = (rt_block){(double *)source->buffer.data + self->handed_out * source->columns,
                        RT_MIN(most_rows, self->filled - self->handed_out), NULL};
    self->handed_out += block->rows;
    return RETINO_OK;
}

retino_status rt_cleaned_source(retino_context *context, retino_source *input,
                                const retino_layout_options *options, retino_source **source) {
    static const rt_source_kind kind = {.read = read_rows};
    cleaner *self = rt_source_new(context, &kind, sizeof *self, input->name);
    if (!self)
        return RETINO_NO_MEMORY;
    retino_status status;
    rt_arena *arena = &self->base.arena;
    int64_t columns = input->columns;
    self->input = input;
    self->removes_common = options->remove_common;
    self->drift_rows = options->remove_drift ? options->drift_rows : 0;
    int64_t values =
        (int64_t)fmin(WINDOW_VALUES, WINDOW_SHARE * rt_memory_limit(context) / sizeof(double));
    self->capacity = RT_MAX(RT_MIN(WINDOW_ROWS, values / columns), LEAST_WINDOW_ROWS);
    if (self->drift_rows)
        self->capacity = rt_ceil_div(self->capacity, self->drift_rows) * self->drift_rows;
    self->raw = RT_NEW(context, arena, rt_raw_column, columns);
    self->fits = RT_NEW(context, arena, line_fit, columns);
    self->weights = RT_NEW(context, arena, double, columns);
    self->signal = RT_NEW(context, arena, double, self->capacity);
    RT_TRY(arena->status);
    for (int64_t column = 0; column < columns; column++)
        self->raw[column] = (rt_raw_column){.minimum = INFINITY, .maximum = -INFINITY};
    self->base.column_names = input->column_names;
    status =
        rt_source_describe(context, &self->base, RETINO_FLOAT64,
                           input->rows < 0 ? -1 : input->rows - input->position, &input->row_shape);
cleanup:
    return rt_source_deliver(status, &self->base, source);
}

const rt_raw_column *rt_raw_columns(const retino_source *cleaned) {
    return ((const cleaner *)cleaned)->raw;
}
