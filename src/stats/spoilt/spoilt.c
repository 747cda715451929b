#include "stats/spoilt/spoilt.h"

#include "core/random.h"
#include "core/types.h"
#include "stats/spoilt/fill_search.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_ROWS 12  /* fewer have no bulk to stand out from */
#define GLANCE_ROWS 48 /* enough to clear most tables, in about a microsecond a column */
#define BODY_ROWS 400  /* give a spread to within about 6% */
#define HIDDEN_ROW 3   /* the ranges over the sample's, in half the columns, that suggest a row */
#define SURE_REMOTENESS 1e4 /* the other rows then fill less than a pixel of a plot */

static double most_remote_end(const rt_spoilt *self, int64_t column) {
    double low = self->moments->minimum[column], high = self->moments->maximum[column];
    rt_body body = self->fences.bodies[column];
    if (low > high)
        return body.centre;
    return body.centre - low > high - body.centre ? low : high;
}

static bool has_remote_end(const rt_spoilt *self) {
    for (int64_t column = 0; column < self->moments->columns; column++) {
        double end = most_remote_end(self, column);
        double least = rt_is_fill_code(end) ? RT_LEAST_REMOTE : RT_LEAST_REMOTE + 2;
        if (rt_remoteness(self->fences.bodies[column], end) >= least)
            return true;
    }
    return false;
}

/* What the sample shows of a column. */
typedef struct reach {
    double end;
    double all; /* the greatest remoteness */
    int64_t ends;
} reach;

static void measure_reaches(const rt_spoilt *self, double *line, reach *reaches) {
    const retino_moments *moments = self->moments;
    for (int64_t column = 0; column < moments->columns; column++)
        reaches[column].end = most_remote_end(self, column);
    for (int64_t row = 0; row < moments->sample.count; row++) {
        rt_to_doubles(moments->type, self->sample[row], moments->columns, line);
        for (int64_t column = 0; column < moments->columns; column++) {
            reach *own = &reaches[column];
            double remoteness = rt_remoteness(self->fences.bodies[column], line[column]);
            own->all = RT_MAX(remoteness, own->all);
            own->ends += line[column] == own->end;
        }
    }
}

/* A row of garbage outside the sample leaves no break among the ranges, but stretches most. Gives
 * the median stretch, and the most remote end. */
static double median_stretch(const rt_spoilt *self, const reach *reaches, double *line,
                             rt_cell *worst) {
    int64_t columns = self->moments->columns;
    *worst = (rt_cell){0};
    for (int64_t column = 0; column < columns; column++) {
        double remoteness = rt_remoteness(self->fences.bodies[column], reaches[column].end);
        line[column] = remoteness / fmax(reaches[column].all, 1);
        if (remoteness > worst->remoteness)
            *worst = (rt_cell){-1, column, reaches[column].end, remoteness};
    }
    return rt_select(line, columns, (columns - 1) / 2);
}

static int compare_keys(const void *a, const void *b) {
    uint64_t left = ((const rt_keyed *)a)->key, right = ((const rt_keyed *)b)->key;
    return (left > right) - (left < right);
}

/* The sample keeps only the hash of each row's number. This puts it in the table's order. */
static retino_status number_sample(retino_context *context, rt_spoilt *self) {
    const rt_row_sample *sample = &self->moments->sample;
    int64_t count = sample->count, numbered = 0;
    rt_keyed *slots = RT_NEW(context, &self->arena, rt_keyed, count);
    self->sample_rows = RT_NEW(context, &self->arena, int64_t, count);
    RT_CHECK(self->arena.status);
    for (int64_t slot = 0; slot < count; slot++)
        slots[slot] = (rt_keyed){((const uint64_t *)sample->keys.data)[slot], slot};
    rt_sort_keyed(slots, count);
    const char *data = sample->rows.data;
    for (int64_t row = self->first_row; row < self->first_row + self->moments->rows; row++) {
        rt_keyed wanted = {rt_hash((uint64_t)self->moments->seed, (uint64_t)row)};
        rt_keyed *slot = wanted.key <= slots[count - 1].key
                             ? bsearch(&wanted, slots, (size_t)count, sizeof *slots, compare_keys)
                             : NULL;
        if (!slot || slot->index < 0)
            continue;
        self->sample[numbered] = data + (size_t)slot->index * sample->row_bytes;
        self->sample_rows[numbered++] = row;
        slot->index = -1;
    }
    for (const rt_keyed *slot = slots; slot < slots + count; slot++) {
        if (slot->index >= 0) {
            self->sample[numbered] = data + (size_t)slot->index * sample->row_bytes;
            self->sample_rows[numbered++] = -1;
        }
    }
    return RETINO_OK;
}

/* `is_suspect` asks for all the rows, even where nothing was found. */
static retino_status survey_sample(retino_context *context, rt_spoilt *self, double *line,
                                   bool *is_suspect) {
    const retino_moments *moments = self->moments;
    reach *reaches = RT_NEW(context, &self->arena, reach, moments->columns);
    rt_survey *survey = rt_survey_new(context, &self->arena, &self->fences);
    RT_CHECK(self->arena.status);
    RT_CHECK(number_sample(context, self));
    measure_reaches(self, line, reaches);
    if (!moments->missing)
        RT_CHECK(rt_find_fill_values(
            context, &self->arena, moments, self->sample, self->fences.bodies,
            self->source ? &self->source->choice : &(rt_column_choice){0}, &self->fences.fills));
    for (int64_t row = 0; row < moments->sample.count; row++) {
        RT_CHECK(rt_poll(context));
        rt_to_doubles(moments->type, self->sample[row], moments->columns, line);
        rt_survey_row(survey, self->sample_rows[row], line);
    }
    for (int64_t column = 0; column < moments->columns; column++)
        if (reaches[column].ends == 0)
            rt_survey_cell(survey, column, reaches[column].end);
    self->found = rt_survey_finish(survey);
    self->is_partial = moments->sample.count < moments->rows;

    rt_cell worst;
    double stretch = median_stretch(self, reaches, line, &worst);
    *is_suspect = rt_is_spoilt(self) || stretch >= HIDDEN_ROW;
    /* Even Cauchy's range grows only in step with the rows. */
    double honest = HIDDEN_ROW * (double)moments->rows / (double)moments->sample.count;
    if (!rt_is_spoilt(self) && stretch >= honest && moments->columns >= LEAST_ROWS)
        self->found = (rt_findings){.cells = 1, .worst_cell = worst};
    return RETINO_OK;
}

static retino_status survey_source(retino_context *context, rt_spoilt *self, double *line) {
    retino_source *source = self->source;
    size_t row_bytes = rt_source_row_bytes(source);
    retino_status status = rt_source_seek(context, source, self->first_row);
    if (status == RETINO_IO_ERROR)
        return RETINO_OK; /* a pipe */
    RT_CHECK(status);
    rt_survey *survey = rt_survey_new(context, &self->arena, &self->fences);
    RT_CHECK(self->arena.status);
    for (rt_block block = {.rows = 1}; block.rows > 0;) {
        RT_CHECK(rt_progress(context, "looking for spoilt values", rt_source_fraction(source)));
        RT_CHECK(rt_source_next(context, source, rt_block_rows(row_bytes), &block));
        for (int64_t row = 0; row < block.rows; row++) {
            rt_to_doubles(source->type, (const char *)block.data + (size_t)row * row_bytes,
                          source->columns, line);
            rt_survey_row(survey, source->position - block.rows + row, line);
        }
    }
    self->found = rt_survey_finish(survey);
    self->is_reread = true;
    self->is_partial = false;
    return RETINO_OK;
}

retino_status rt_find_spoilt(retino_context *context, rt_spoilt *spoilt) {
    const retino_moments *moments = spoilt->moments;
    int64_t sampled = moments->sample.count, columns = moments->columns;
    /* A byte has no room to lie far out, and no value to spare for a code. */
    if (sampled < LEAST_ROWS || rt_is_bytes(moments->type) ||
        (moments->missing && moments->missing->is_stated && moments->missing->count == 0))
        return RETINO_OK;
    rt_body *bodies = RT_NEW(context, &spoilt->arena, rt_body, columns);
    double *line = RT_NEW(context, &spoilt->arena, double, columns);
    spoilt->sample = rt_row_sample_rows(context, &spoilt->arena, &moments->sample);
    spoilt->fences = (rt_fences){columns, bodies, INFINITY, INFINITY};
    RT_CHECK(spoilt->arena.status);
    const int64_t looks[] = {GLANCE_ROWS, BODY_ROWS};
    for (int look = 0; look < RT_COUNT_OF(looks); look++) {
        RT_CHECK(rt_measure_bodies(context, moments, spoilt->sample, RT_MIN(sampled, looks[look]),
                                   bodies));
        if (!has_remote_end(spoilt))
            return RETINO_OK;
    }
    bool is_suspect;
    RT_CHECK(survey_sample(context, spoilt, line, &is_suspect));
    if (is_suspect && spoilt->is_partial && spoilt->source)
        return survey_source(context, spoilt, line);
    return RETINO_OK;
}

double rt_worst_remoteness(const rt_spoilt *spoilt) {
    return fmax(spoilt->found.worst_rows[0].remoteness, spoilt->found.worst_cell.remoteness);
}

/* Both as the user's input numbers them. */
static int64_t name_row(const rt_spoilt *spoilt, int64_t row) {
    return spoilt->source ? rt_input_row(spoilt->source, row) : row;
}

static rt_column_text name_column(const rt_spoilt *spoilt, int64_t column) {
    const char *const *names = spoilt->moments->column_names;
    return spoilt->source ? rt_describe_chosen_column(&spoilt->source->choice, names, column)
                          : rt_describe_column(names, column);
}

static void warn_of_rows(retino_context *context, const rt_spoilt *spoilt, const char *outcome) {
    const rt_findings *found = &spoilt->found;
    const rt_cell *worst = found->worst_rows;
    char list[256] = "";
    int length = 0, named = 0;
    for (int i = 0; i < RT_MIN(found->rows, RT_NAMED_ROWS); i++)
        if (worst[i].row >= 0)
            length += snprintf(list + length, sizeof list - (size_t)length, "%s%" PRId64,
                               named++ ? ", " : "", name_row(spoilt, worst[i].row));
    if (named < found->rows)
        snprintf(list + length, sizeof list - (size_t)length, "%s%" PRId64 " more",
                 named ? " and " : "", found->rows - named);
    rt_note(context, RETINO_WARNING,
            "%s: row%s %s, counting from 0, look%s corrupt: %s holds %g there, where about %.3g is "
            "usual; %s",
            spoilt->moments->name, rt_plural(found->rows), list, found->rows == 1 ? "s" : "",
            name_column(spoilt, worst->column).text, worst->value,
            spoilt->fences.bodies[worst->column].centre, outcome);
}

typedef struct cell_text {
    char text[256];
} cell_text;

static cell_text describe_cell(const rt_spoilt *spoilt, const rt_cell *cell) {
    cell_text out;
    char row[40] = "";
    if (cell->row >= 0)
        snprintf(row, sizeof row, "row %" PRId64 ", ", name_row(spoilt, cell->row));
    snprintf(out.text, sizeof out.text,
             "%s%s, counting from 0, holds %g, where about %.3g is usual", row,
             name_column(spoilt, cell->column).text, cell->value,
             spoilt->fences.bodies[cell->column].centre);
    return out;
}

static void warn_of_fills(retino_context *context, const rt_spoilt *spoilt) {
    int64_t count = spoilt->found.fills;
    rt_note(
        context, RETINO_WARNING,
        "%s: %s%" PRId64
        " value%s look%s like %s: %s; such values count as missing, unless you give --missing none",
        spoilt->moments->name, spoilt->is_partial ? "at least " : "", count, rt_plural(count),
        count == 1 ? "s" : "", count == 1 ? "a fill value" : "fill values",
        describe_cell(spoilt, &spoilt->found.worst_fill).text);
}

static void warn_of_cells(retino_context *context, const rt_spoilt *spoilt, const char *outcome) {
    int64_t count = spoilt->found.cells;
    rt_note(context, RETINO_WARNING, "%s: %s%" PRId64 " value%s look%s like %s: %s; %s",
            spoilt->moments->name, spoilt->is_partial ? "at least " : "", count, rt_plural(count),
            count == 1 ? "s" : "", count == 1 ? "a spike" : "spikes",
            describe_cell(spoilt, &spoilt->found.worst_cell).text, outcome);
}

void rt_warn_of_spoilt(retino_context *context, const rt_spoilt *spoilt, const char *outcome) {
    if (spoilt->found.fills > 0)
        warn_of_fills(context, spoilt);
    if (spoilt->found.rows > 0)
        warn_of_rows(context, spoilt, outcome);
    if (spoilt->found.cells > 0)
        warn_of_cells(context, spoilt, outcome);
}

retino_status rt_examine_outliers(retino_context *context, rt_spoilt *spoilt) {
    const rt_findings *found = &spoilt->found;
    const retino_missing *settled = spoilt->moments->missing;
    RT_CHECK(rt_find_spoilt(context, spoilt));
    if (rt_worst_remoteness(spoilt) >= SURE_REMOTENESS && !(settled && settled->is_stated)) {
        const rt_cell *worst = found->worst_rows[0].remoteness > found->worst_cell.remoteness
                                   ? found->worst_rows
                                   : &found->worst_cell;
        return RT_FAIL(
            context, RETINO_BAD_INPUT,
            "%s: %s, and would leave nothing else to be seen; if it is no reading, drop the row or "
            "name the value with --missing, and if it is real, give --missing none",
            spoilt->moments->name, describe_cell(spoilt, worst).text);
    }
    rt_warn_of_spoilt(context, spoilt, "such values may be true outliers, so they were kept");
    return RETINO_OK;
}

retino_status retino_moments_find_missing(retino_context *context, const retino_moments *moments,
                                          uint8_t *columns, retino_missing *missing) {
    rt_spoilt spoilt = {.moments = moments};
    retino_status status = rt_find_spoilt(context, &spoilt);
    *missing = status == RETINO_OK ? spoilt.fences.fills : (retino_missing){0};
    if (missing->count > 0) {
        missing->columns = memcpy(columns, missing->columns, (size_t)moments->columns);
        warn_of_fills(context, &spoilt);
    }
    rt_arena_free(&spoilt.arena);
    return status;
}
