#include "io/tables/matrix_market.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "core/sources/sparse.h"
#include "io/text/dialect.h"
#include "io/text/numbers.h"
#include "platform/text.h"

#define BANNER "%%MatrixMarket"
#define BYTES_PER_ENTRY 40 /* as read, and once sorted into rows */

typedef struct reader {
    rt_text_window window;
    rt_arena arena;
    bool is_dense, is_pattern;
    int mirror; /* an entry's factor across the diagonal; 0 where the file has both sides */
    int64_t rows, columns, listed, count;
    int32_t *row, *column;
    double *value;
} reader;

static const rt_dialect dialect = {' ', '.', '\n'};

bool rt_is_matrix_market(const rt_stream *stream) {
    return strncasecmp((const char *)stream->peek, BANNER, strlen(BANNER)) == 0;
}

static retino_status read_banner(retino_context *context, reader *self) {
    rt_record record;
    char line[128];
    RT_CHECK(rt_read_record(context, &self->window, dialect, &record));
    snprintf(line, sizeof line, "%.*s", (int)RT_MIN(record.end - record.begin, 120), record.begin);
    if (rt_find_in_any_case(line, "complex"))
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s holds complex numbers; save their magnitudes or real parts",
                       self->window.stream->name);
    self->is_dense = rt_find_in_any_case(line, "array");
    self->is_pattern = rt_find_in_any_case(line, "pattern");
    self->mirror = rt_find_in_any_case(line, "skew") ? -1
                                                     : rt_find_in_any_case(line, "symmetric") ||
                                                           rt_find_in_any_case(line, "hermitian");
    return RETINO_OK;
}

/* The next line that is no comment, which must hold just `count` numbers. `line` gets 0 at the end.
 */
static retino_status read_numbers(retino_context *context, reader *self, int count, double *numbers,
                                  int64_t *line) {
    rt_record record;
    do
        RT_CHECK(rt_read_record(context, &self->window, dialect, &record));
    while (record.begin && *record.begin == '%');
    *line = record.line;
    int found = 0;
    for (rt_cell cell; found <= count && rt_next_cell(&record, ' ', &cell); found++)
        if (found == count ||
            rt_parse_number(cell.begin, cell.end, '.', &numbers[found]) != cell.end)
            found = count;
    if (*line == 0 || found == count)
        return RETINO_OK;
    return RT_FAIL(context, RETINO_BAD_INPUT,
                   "%s, line %" PRId64 ": a Matrix Market file has %d number%s here",
                   self->window.stream->name, *line, count, rt_plural(count));
}

static bool is_within(double number, double low, double high) {
    return number >= low && number <= high && number == floor(number);
}

static retino_status read_size(retino_context *context, reader *self) {
    const rt_stream *stream = self->window.stream;
    double size[3] = {0};
    int64_t line;
    RT_CHECK(read_numbers(context, self, self->is_dense ? 2 : 3, size, &line));
    if (self->is_dense)
        size[2] = self->mirror ? size[0] * (size[0] + self->mirror) / 2 : size[0] * size[1];
    if (!is_within(size[0], 1, INT32_MAX) || !is_within(size[1], 1, INT32_MAX) ||
        !is_within(size[2], 0, (double)stream->most_size / 2) ||
        (self->mirror && size[0] != size[1]))
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s gives no size that its matrix can have; it is damaged or cut off",
                       stream->name);
    double room = size[2] * (self->mirror ? 2 : 1);
    RT_CHECK(rt_require_memory(context, BYTES_PER_ENTRY * room, "a Matrix Market file",
                               "save it as CSR in .npz or .h5ad, which is streamed"));
    self->rows = (int64_t)size[0];
    self->columns = (int64_t)size[1];
    self->listed = (int64_t)size[2];
    self->row = RT_NEW(context, &self->arena, int32_t, (int64_t)room);
    self->column = RT_NEW(context, &self->arena, int32_t, (int64_t)room);
    self->value = RT_NEW(context, &self->arena, double, (int64_t)room);
    return self->arena.status;
}

static void add_entry(reader *self, double row, double column, double value) {
    self->row[self->count] = (int32_t)row - 1;
    self->column[self->count] = (int32_t)column - 1;
    self->value[self->count++] = value;
}

/* An array goes column by column, and of a mirrored matrix it has only the lower triangle. */
static retino_status read_entries(retino_context *context, reader *self) {
    const char *name = self->window.stream->name;
    double entry[3] = {self->mirror < 0, 1, 1};
    for (int64_t done = 0, line;; done++) {
        RT_CHECK(self->is_dense
                     ? read_numbers(context, self, 1, entry + 2, &line)
                     : read_numbers(context, self, self->is_pattern ? 2 : 3, entry, &line));
        if ((line == 0) != (done == self->listed))
            return RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s has %s than the %" PRId64 " entries that it announces", name,
                           line ? "more" : "fewer", self->listed);
        if (line == 0)
            return RETINO_OK;
        if (self->is_dense && ++entry[0] > (double)self->rows) {
            entry[1]++;
            entry[0] = self->mirror ? entry[1] + (self->mirror < 0) : 1;
        }
        if (!is_within(entry[0], 1, (double)self->rows) ||
            !is_within(entry[1], 1, (double)self->columns))
            return RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s, line %" PRId64 ": the entry lies outside the %" PRId64
                           " rows and %" PRId64 " columns, which count from 1",
                           name, line, self->rows, self->columns);
        add_entry(self, entry[0], entry[1], entry[2]);
        if (self->mirror && entry[0] != entry[1])
            add_entry(self, entry[1], entry[0], self->mirror * entry[2]);
    }
}

retino_status rt_open_matrix_market(retino_context *context, rt_stream *stream, bool transposes,
                                    retino_source **source) {
    retino_status status;
    reader self = {0};
    rt_sparse_input sparse = {RT_BY_ENTRY};
    RT_TRY(rt_text_open(context, stream, NULL, &self.window));
    RT_TRY(read_banner(context, &self));
    RT_TRY(read_size(context, &self));
    RT_TRY(read_entries(context, &self));

    sparse.rows = transposes ? self.columns : self.rows;
    sparse.columns = transposes ? self.rows : self.columns;
    RT_TRY(retino_source_from_memory(context, self.value, RETINO_FLOAT64, self.count, 1,
                                     &sparse.values));
    RT_TRY(retino_source_from_memory(context, self.row, RETINO_INT32, self.count, 1,
                                     transposes ? &sparse.minor : &sparse.major));
    RT_TRY(retino_source_from_memory(context, self.column, RETINO_INT32, self.count, 1,
                                     transposes ? &sparse.major : &sparse.minor));
    status = rt_open_sparse(context, stream->name, sparse, source);
    sparse = (rt_sparse_input){0};
    RT_TRY(status);
    rt_arena_adopt(&(*source)->arena, &self.arena);
cleanup:
    rt_sparse_input_free(&sparse);
    rt_arena_free(&self.arena);
    rt_text_close(&self.window);
    return status;
}
