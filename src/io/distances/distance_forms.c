#include "io/distances/distance_forms.h"
#include "io/distances/pair_list.h"

#include "core/types.h"
#include "numeric/ranking.h"

#include <stdio.h>

typedef struct read_table {
    retino_source *source;
    bool has_no_header; /* as the user has said */
    rt_table table;
    rt_arena arena;
    double *values;
} read_table;

retino_status rt_new_square(retino_context *context, const char *name, int64_t count,
                            double **values, retino_source **source) {
    rt_arena arena = {0};
    *source = NULL;
    RT_CHECK(rt_require_memory(context, 8 * (double)count * (double)count, "this distance matrix",
                               "give the distances to near points alone, as a list of pairs"));
    *values = RT_NEW_2D(context, &arena, double, count, count);
    RT_CHECK(arena.status);
    for (int64_t i = 0; i < count * count; i++)
        (*values)[i] = NAN;
    retino_status status =
        retino_source_from_memory(context, *values, RETINO_FLOAT64, count, count, source);
    if (status != RETINO_OK) {
        rt_arena_free(&arena);
        return status;
    }
    rt_arena_adopt(&(*source)->arena, &arena);
    (*source)->name = rt_copy_text(context, &(*source)->arena, name);
    return rt_source_deliver((*source)->arena.status, *source, source);
}

static double cell(const read_table *self, int64_t row, int64_t column) {
    return self->values[row * self->source->columns + column];
}

/* Of the square that begins at a cell. `zeros` gets how many are 0 rather than blank. */
static bool has_empty_diagonal(const read_table *self, int64_t top, int64_t left, int64_t *zeros) {
    int64_t count = self->table.rows - top;
    double reach = 0;
    *zeros = 0;
    if (count != self->source->columns - left || count < 2)
        return false;
    for (int64_t i = 0; i < count; i++)
        reach = fmax(reach, fmax(cell(self, top, left + i), cell(self, top + i, left)));
    for (int64_t i = 0; i < count; i++) {
        if (fabs(cell(self, top + i, left + i)) > 1e-6 * reach)
            return false;
        *zeros += !isnan(cell(self, top + i, left + i));
    }
    return true;
}

static bool is_whole(double value) {
    return value == floor(value) && fabs(value) < 1e15;
}

/* Whether `count` values, so far apart, are whole numbers of which none comes twice. */
static bool are_names(const double *values, int64_t count, int64_t stride) {
    for (int64_t i = 0; i < count; i++)
        for (int64_t j = 0; j <= i; j++)
            if (j == i ? !is_whole(values[i * stride]) : values[i * stride] == values[j * stride])
                return false;
    return true;
}

/* Numbers along the top and the side of a square pass for the distances of one more point. They are
 * names when their corner alone is blank; when no true distance is whole, it is in doubt. */
static retino_status judge_rim(retino_context *context, const read_table *self, bool *is_names) {
    int64_t size = self->table.rows, zeros, whole = 0;
    *is_names = false;
    if (!has_empty_diagonal(self, 1, 1, &zeros) || !are_names(self->values + 1, size - 1, 1))
        return RETINO_OK;
    for (int64_t i = 1; i < size; i++) {
        if (cell(self, 0, i) != cell(self, i, 0))
            return RETINO_OK;
        whole +=
            is_whole(fmax(cell(self, i, i % (size - 1) + 1), cell(self, i % (size - 1) + 1, i)));
    }
    *is_names = isnan(cell(self, 0, 0)) && zeros > 0;
    if (*is_names || size < 5 || 2 * whole > size - 1)
        return RETINO_OK;
    if (cell(self, 0, 0) == 0)
        return RT_FAIL(
            context, RETINO_BAD_INPUT,
            "%s: the first row and column hold whole numbers, unlike the rest; if they name the "
            "points, leave their corner blank, and if they are distances, give --header no",
            self->source->name);
    *is_names = isnan(cell(self, 0, 0));
    return RETINO_OK;
}

static retino_status keep_labels(retino_context *context, const read_table *self, int64_t top,
                                 retino_source *square) {
    int64_t count = square->label_count = self->source->label_count;
    if (count == 0)
        return RETINO_OK;
    square->label_names =
        (const char **)rt_copy_texts(context, &square->arena, self->source->label_names, count);
    square->labels = (const char **)rt_copy_texts(
        context, &square->arena, (const char **)self->table.labels.data + top * count,
        square->rows * count);
    return square->arena.status;
}

static retino_status cut_off_names(retino_context *context, const read_table *self, int64_t top,
                                   int64_t left, retino_source **source) {
    int64_t count = self->table.rows - top;
    double *values;
    RT_CHECK(rt_new_square(context, self->source->name, count, &values, source));
    rt_arena *arena = &(*source)->arena;
    const char **names = RT_NEW(context, arena, const char *, count);
    RT_CHECK(arena->status);
    for (int64_t a = 0; a < count; a++) {
        names[a] =
            rt_number_as_name(context, arena, top ? cell(self, 0, left + a) : cell(self, a, 0));
        for (int64_t b = 0; b < count; b++)
            values[a * count + b] = cell(self, top + a, left + b);
    }
    (*source)->column_names = names;
    rt_note(context, RETINO_NOTE,
            "%s: the numbers in the first %s were taken for the points' names", self->source->name,
            top && left ? "row and column"
            : top       ? "row"
                        : "column");
    return keep_labels(context, self, top, *source);
}

static retino_status expand_condensed(retino_context *context, const read_table *self,
                                      retino_source **source) {
    int64_t length = self->table.rows * self->source->columns, last, rest;
    rt_triangle_pair(length, &last, &rest);
    if (rest != 0 || length < 3 || RT_MIN(self->table.rows, self->source->columns) != 1)
        return RETINO_OK;
    double *values;
    int64_t count = last + 1;
    RT_CHECK(rt_new_square(context, self->source->name, count, &values, source));
    for (int64_t a = 0, at = 0; a < count; a++)
        for (int64_t b = a; b < count; b++)
            values[a * count + b] = values[b * count + a] = a == b ? 0 : self->values[at++];
    rt_note(context, RETINO_NOTE,
            "%s: read as the distances of %" PRId64
            " points in the order of SciPy and R: 0-1, 0-2, "
            "..., 1-2, ...",
            self->source->name, count);
    return RETINO_OK;
}

/* Leaves NULL for a plain square, and for a table of no known form. */
static retino_status reshape(retino_context *context, const read_table *self,
                             retino_source **source) {
    int64_t zeros, rows = self->table.rows, columns = self->source->columns;
    bool is_names = false, has_header = self->source->column_names;
    if (!has_header && rows == columns && !self->has_no_header)
        RT_CHECK(judge_rim(context, self, &is_names));
    if (is_names)
        return cut_off_names(context, self, 1, 1, source);
    if (has_empty_diagonal(self, 0, 0, &zeros))
        return RETINO_OK;
    if (!has_header && has_empty_diagonal(self, 1, 0, &zeros) &&
        are_names(self->values, columns, 1))
        return cut_off_names(context, self, 1, 0, source);
    if (has_empty_diagonal(self, 0, 1, &zeros) && are_names(self->values, rows, columns))
        return cut_off_names(context, self, 0, 1, source);
    RT_CHECK(rt_read_pair_list(context, self->source, &self->table, self->values, source));
    return *source ? RETINO_OK : expand_condensed(context, self, source);
}

/* The table cannot be read again if it came through a pipe. */
static retino_status give_as_read(retino_context *context, read_table *self,
                                  retino_source **source) {
    const retino_source *read = self->source;
    RT_CHECK(retino_source_from_memory(context, self->values, RETINO_FLOAT64, self->table.rows,
                                       read->columns, source));
    rt_arena_adopt(&(*source)->arena, &self->arena);
    RT_CHECK(keep_labels(context, self, 0, *source));
    (*source)->name = read->name;
    (*source)->column_names = read->column_names;
    (*source)->choice = read->choice;
    (*source)->owned = self->source;
    self->source = NULL;
    return RETINO_OK;
}

retino_status rt_square_distances(retino_context *context, retino_source *table, bool has_no_header,
                                  retino_source **source) {
    /* An array that is square already, or no table of pairs, is not worth a copy. */
    bool is_plain = table->rows > 3 && table->columns > 3 && table->label_count < 2;
    *source = table;
    if (table->is_sparse || is_plain)
        return RETINO_OK;
    retino_status status;
    read_table self = {table, has_no_header};
    *source = NULL;
    RT_TRY(rt_table_read(context, table, &self.table));
    self.values = RT_NEW_2D(context, &self.arena, double, self.table.rows, table->columns);
    RT_TRY(self.arena.status);
    rt_to_doubles(table->type, self.table.values.data, self.table.rows * table->columns,
                  self.values);
    rt_buffer_free(&self.table.values);
    RT_TRY(reshape(context, &self, source));
    if (!*source)
        status = give_as_read(context, &self, source);
cleanup:
    rt_table_free(&self.table);
    rt_arena_free(&self.arena);
    retino_source_free(self.source);
    return rt_source_deliver(status, *source, source);
}
