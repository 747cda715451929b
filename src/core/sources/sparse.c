#include "core/sources/sparse.h"

#include "core/shape.h"
#include "core/types.h"

#include <math.h>
#include <string.h>

typedef struct sparse_source {
    retino_source base;
    rt_sparse_input lists;
    int64_t *starts;  /* of each row's entries */
    int64_t *last_at; /* per column: the last cell of the whole table that was set there, plus 1 */
    rt_buffer indices;
} sparse_source;

static retino_status damaged(retino_context *context, const sparse_source *self,
                             const char *cause) {
    return RT_FAIL(context, RETINO_BAD_INPUT, "%s: the sparse matrix is damaged: %s",
                   self->base.name, cause);
}

/* Leaves the list's next `count` values, each under `limit`, in self->indices. */
static retino_status read_indices(retino_context *context, sparse_source *self, retino_source *list,
                                  int64_t count, int64_t limit) {
    rt_block block;
    RT_CHECK(rt_source_next(context, list, count, &block));
    RT_CHECK(rt_buffer_reserve(context, &self->indices, count, 1, sizeof(double)));
    double *indices = self->indices.data;
    rt_to_doubles(list->type, block.data, block.rows, indices);
    for (int64_t i = 0; i < count; i++)
        if (i >= block.rows || !(indices[i] >= 0 && indices[i] < (double)limit))
            return damaged(context, self, "an index lies outside it");
    return RETINO_OK;
}

/* Entries for the same cell add up, as in SciPy. */
static retino_status add_to_cell(retino_context *context, const sparse_source *self,
                                 const char *value, char *cell) {
    double old, more;
    retino_type type = self->base.type;
    rt_to_doubles(type, cell, 1, &old);
    rt_to_doubles(type, value, 1, &more);
    if (rt_from_double(type, type == RETINO_BOOL ? old + more > 0 : old + more, cell))
        return RETINO_OK;
    return damaged(context, self, "the entries of one cell add up to more than their type holds");
}

static retino_status read_entries(retino_context *context, sparse_source *self, int64_t rows,
                                  rt_block *entries) {
    const int64_t *starts = self->starts + self->base.position;
    RT_CHECK(read_indices(context, self, self->lists.minor, starts[rows] - starts[0],
                          self->base.columns));
    return rt_source_next(context, self->lists.values, starts[rows] - starts[0], entries);
}

static retino_status read_rows(retino_context *context, retino_source *source, int64_t rows,
                               rt_block *block) {
    sparse_source *self = (sparse_source *)source;
    const int64_t *starts = self->starts + source->position;
    size_t size = retino_type_size(source->type), row_bytes = rt_source_row_bytes(source);
    rt_block entries;
    RT_CHECK(read_entries(context, self, rows, &entries));
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, rows, 1, row_bytes));
    memset(source->buffer.data, 0, (size_t)rows * row_bytes);
    for (int64_t row = 0, mark = source->position + 1; row < rows; row++, mark++) {
        for (int64_t i = starts[row] - starts[0]; i < starts[row + 1] - starts[0]; i++) {
            int64_t column = (int64_t)((const double *)self->indices.data)[i];
            const char *value = (const char *)entries.data + (size_t)i * size;
            char *cell = (char *)source->buffer.data + row * row_bytes + column * size;
            if (self->last_at[column] == mark)
                RT_CHECK(add_to_cell(context, self, value, cell));
            else
                memcpy(cell, value, size);
            self->last_at[column] = mark;
        }
    }
    *block = (rt_block){.data = source->buffer.data, .rows = rows};
    return RETINO_OK;
}

retino_status rt_require_entries(retino_context *context, const retino_source *source) {
    if (source->kind->read == read_rows)
        return RETINO_OK;
    return RT_FAIL(context, RETINO_BAD_OPTION,
                   "%s is a sparse matrix, whose absent entries would become 0 if it were cut, "
                   "turned or joined to another; give it whole",
                   source->name);
}

retino_status rt_next_entries(retino_context *context, retino_source *source, int64_t most_rows,
                              rt_sparse_block *block) {
    sparse_source *self = (sparse_source *)source;
    int64_t rows = RT_MIN(most_rows, source->rows - source->position);
    rt_block entries;
    RT_CHECK(read_entries(context, self, rows, &entries));
    *block =
        (rt_sparse_block){rows, self->starts + source->position, self->indices.data, entries.data};
    source->position += rows;
    return RETINO_OK;
}

void rt_blank_absent(const retino_source *source, int64_t row, const double *stored, double *line) {
    const sparse_source *self = (const sparse_source *)source;
    const int64_t *starts = self->starts + source->position - source->block.rows;
    const double *columns = self->indices.data;
    for (int64_t column = 0; column < source->columns; column++)
        line[column] = NAN;
    for (int64_t i = starts[row] - starts[0]; i < starts[row + 1] - starts[0]; i++)
        line[(int64_t)columns[i]] = stored[(int64_t)columns[i]];
}

static retino_status rewind_rows(retino_context *context, retino_source *source) {
    sparse_source *self = (sparse_source *)source;
    memset(self->last_at, 0, sizeof *self->last_at * (size_t)source->columns);
    RT_CHECK(retino_source_rewind(context, self->lists.values));
    return retino_source_rewind(context, self->lists.minor);
}

void rt_sparse_input_free(const rt_sparse_input *sparse) {
    retino_source_free(sparse->values);
    retino_source_free(sparse->major);
    retino_source_free(sparse->minor);
}

static void close_lists(retino_source *source) {
    rt_sparse_input_free(&((sparse_source *)source)->lists);
    rt_buffer_free(&((sparse_source *)source)->indices);
}

static retino_status read_starts(retino_context *context, sparse_source *self, int64_t count,
                                 int64_t *starts) {
    int64_t entries = self->lists.values->rows;
    RT_CHECK(read_indices(context, self, self->lists.major, count + 1, entries + 1));
    for (int64_t i = 0; i <= count; i++) {
        starts[i] = (int64_t)((const double *)self->indices.data)[i];
        if (i ? starts[i] < starts[i - 1] : starts[i] != 0)
            return damaged(context, self, "its offsets do not rise from 0");
    }
    return RETINO_OK;
}

/* Lists each entry's column, and leaves its row in self->indices. */
static retino_status list_cells(retino_context *context, rt_arena *arena, sparse_source *self,
                                int32_t *columns, int64_t *entries) {
    const rt_sparse_input *lists = &self->lists;
    if (lists->order == RT_BY_ENTRY) {
        RT_CHECK(read_indices(context, self, lists->minor, *entries, lists->columns));
        for (int64_t i = 0; i < *entries; i++)
            columns[i] = (int32_t)((const double *)self->indices.data)[i];
        return read_indices(context, self, lists->major, *entries, lists->rows);
    }
    int64_t *starts = RT_NEW(context, arena, int64_t, lists->columns + 1);
    RT_CHECK(arena->status);
    RT_CHECK(read_starts(context, self, lists->columns, starts));
    for (int32_t column = 0; column < lists->columns; column++)
        for (int64_t i = starts[column]; i < starts[column + 1]; i++)
            columns[i] = column;
    *entries = starts[lists->columns];
    return read_indices(context, self, lists->minor, *entries, lists->rows);
}

static retino_status sort_by_row(retino_context *context, sparse_source *self) {
    retino_status status;
    rt_arena scratch = {0}, *arena = &self->base.arena;
    rt_sparse_input *lists = &self->lists;
    int64_t entries = lists->values->rows;
    size_t size = retino_type_size(self->base.type);
    int32_t *columns = RT_NEW(context, &scratch, int32_t, entries);
    int64_t *placed = RT_NEW(context, &scratch, int64_t, lists->rows);
    int32_t *sorted_columns = RT_NEW(context, arena, int32_t, entries);
    char *sorted_values = rt_allocate(context, arena, entries, 1, size);
    rt_block values;
    RT_TRY(scratch.status);
    RT_TRY(arena->status);
    RT_TRY(list_cells(context, &scratch, self, columns, &entries));
    RT_TRY(rt_source_next(context, lists->values, entries, &values));
    const double *rows = self->indices.data;
    for (int64_t i = 0; i < entries; i++)
        self->starts[(int64_t)rows[i] + 1]++;
    for (int64_t row = 0; row < lists->rows; row++)
        self->starts[row + 1] += self->starts[row];
    for (int64_t i = 0; i < entries; i++) {
        int64_t row = (int64_t)rows[i], to = self->starts[row] + placed[row]++;
        sorted_columns[to] = columns[i];
        memcpy(sorted_values + to * size, (const char *)values.data + i * size, size);
    }
    rt_sparse_input_free(lists);
    *lists = (rt_sparse_input){0};
    RT_TRY(retino_source_from_memory(context, sorted_values, self->base.type, entries, 1,
                                     &lists->values));
    status =
        retino_source_from_memory(context, sorted_columns, RETINO_INT32, entries, 1, &lists->minor);
cleanup:
    rt_arena_free(&scratch);
    return status;
}

static retino_status describe(retino_context *context, sparse_source *self) {
    const rt_sparse_input *lists = &self->lists;
    retino_shape row_shape = rt_shape_1d(lists->columns);
    RT_CHECK(
        rt_source_describe(context, &self->base, lists->values->type, lists->rows, &row_shape));
    int64_t entries = lists->values->rows;
    int64_t majors = lists->order == RT_BY_ROW ? lists->rows : lists->columns;
    if (lists->rows < 0 ||
        lists->values->columns * lists->major->columns * lists->minor->columns != 1 ||
        lists->minor->rows != entries ||
        (lists->order == RT_BY_ENTRY ? lists->major->rows != entries
                                     : lists->major->rows - 1 != majors))
        return damaged(context, self, "the lengths of its arrays do not match its shape");
    if (lists->order != RT_BY_ROW && lists->rows > RT_MAX_CELLS + 16 * entries)
        return damaged(context, self, "it claims far more rows than it has entries");
    if (lists->order != RT_BY_ROW)
        RT_CHECK(rt_require_memory(context, 48 * (double)entries + 16 * (double)lists->rows,
                                   "sorting the sparse matrix by row", "save it as CSR"));
    self->starts = RT_NEW(context, &self->base.arena, int64_t, lists->rows + 1);
    self->last_at = RT_NEW(context, &self->base.arena, int64_t, lists->columns);
    RT_CHECK(self->base.arena.status);
    return lists->order == RT_BY_ROW ? read_starts(context, self, lists->rows, self->starts)
                                     : sort_by_row(context, self);
}

retino_status rt_open_sparse(retino_context *context, const char *name, rt_sparse_input sparse,
                             retino_source **source) {
    static const rt_source_kind kind = {read_rows, rewind_rows, close_lists};
    sparse_source *self = rt_source_new(context, &kind, sizeof *self, name);
    if (!self) {
        rt_sparse_input_free(&sparse);
        return RETINO_NO_MEMORY;
    }
    self->lists = sparse;
    self->base.is_sparse = true;
    return rt_source_deliver(describe(context, self), &self->base, source);
}

retino_status retino_source_from_csr(retino_context *context, const void *values, retino_type type,
                                     const void *indices, const void *starts,
                                     retino_type index_type, int64_t entries, int64_t rows,
                                     int64_t columns, retino_source **source) {
    retino_status status;
    rt_sparse_input sparse = {RT_BY_ROW, rows, columns};
    *source = NULL;
    RT_TRY(retino_source_from_memory(context, values, type, entries, 1, &sparse.values));
    RT_TRY(retino_source_from_memory(context, indices, index_type, entries, 1, &sparse.minor));
    RT_TRY(retino_source_from_memory(context, starts, index_type, rows + 1, 1, &sparse.major));
    return rt_open_sparse(context, "the array", sparse, source);
cleanup:
    rt_sparse_input_free(&sparse);
    return status;
}
