#include "io/distances/pair_list.h"

#include "core/sources/sparse.h"
#include "platform/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *rt_number_as_name(retino_context *context, rt_arena *arena, double number) {
    char text[32];
    snprintf(text, sizeof text, "%.0f", number + 0.0);
    return rt_copy_text(context, arena, text);
}

typedef struct end {
    const char *name;
    const char *key; /* the name in lower case, where case does not tell points apart */
    int64_t place;   /* in the list of all first ends, and then all second ones */
} end;

typedef struct pair_list {
    const retino_source *listed;
    const rt_table *table;
    const double *values;
    int64_t numbered; /* how many of the two names are the first columns of numbers */
    int64_t distance; /* its column */
} pair_list;

static int64_t find_distance_column(const retino_source *listed) {
    for (int64_t column = 0; listed->column_names && column < listed->columns; column++)
        if (rt_find_in_any_case(listed->column_names[column], "dist"))
            return column;
    return listed->columns <= 3 ? listed->columns - 1 : -1;
}

static bool find_roles(pair_list *self) {
    int64_t columns = self->listed->columns;
    self->numbered = self->distance = find_distance_column(self->listed);
    if (self->distance < 0 || self->distance > 2 || self->listed->label_count < 2 - self->distance)
        return false;
    for (int64_t i = 0; i < self->table->rows * self->numbered; i++) {
        double value = self->values[i / self->numbered * columns + i % self->numbered];
        if (value != floor(value) || !(fabs(value) < 1e15))
            return false;
    }
    return self->table->rows > 0;
}

/* Beside the names there may be a first label that numbers the rows, and no other. */
static bool has_spare_labels(const pair_list *self) {
    int64_t spare = self->listed->label_count - (2 - self->numbered);
    if (self->numbered == 2 || spare == 0)
        return false;
    const char *first = *(const char **)self->table->labels.data;
    return spare > 1 || (*self->listed->label_names[0] && first[strspn(first, "0123456789")]);
}

/* Of the labels it takes the last, as the first may number the rows. */
static const char *name_of(retino_context *context, rt_arena *arena, const pair_list *self,
                           int64_t row, int64_t side) {
    if (side < self->numbered)
        return rt_number_as_name(context, arena, self->values[row * self->listed->columns + side]);
    return (
        (const char **)self->table->labels.data)[(row + 1) * self->listed->label_count - 2 + side];
}

/* The spellings of one point follow each other, with "Paris" before "PARIS". */
static int compare_ends(const void *a, const void *b) {
    const end *left = a, *right = b;
    int order = rt_compare_naturally(left->key, right->key);
    return order ? order : strcmp(right->name, left->name);
}

/* Of ASCII and of the accented letters of Latin-1, which in UTF-8 differ by the same bit. */
static const char *lower_case(retino_context *context, rt_arena *arena, const char *name) {
    unsigned char *copy = (unsigned char *)rt_copy_text(context, arena, name);
    for (unsigned char *at = copy; at && *at; at++)
        if ((*at >= 'A' && *at <= 'Z') ||
            (at > copy && at[-1] == 0xc3 && *at <= 0x9e && *at != 0x97))
            *at |= 0x20;
    return (const char *)copy;
}

/* Case matters in a list that gives two spellings a distance between them. */
static void fold_case(retino_context *context, rt_arena *arena, const pair_list *self, end *ends) {
    int64_t rows = self->table->rows;
    bool matters = false;
    for (int64_t place = 0; place < 2 * rows; place++)
        ends[place].key = lower_case(context, arena, ends[place].name);
    for (int64_t row = 0; arena->status == RETINO_OK && row < rows; row++)
        matters |= strcmp(ends[row].key, ends[rows + row].key) == 0 &&
                   strcmp(ends[row].name, ends[rows + row].name) != 0 &&
                   self->values[row * self->listed->columns + self->distance] > 0;
    for (int64_t place = 0; matters && place < 2 * rows; place++)
        ends[place].key = ends[place].name;
}

/* The points go by the order of their names, so that of the rows plays no part. */
static retino_status number_points(retino_context *context, rt_arena *arena, const pair_list *self,
                                   int32_t *points, const char ***names, int64_t *count) {
    retino_status status = RETINO_OK;
    rt_arena scratch = {0};
    int64_t rows = self->table->rows;
    end *ends = RT_NEW_2D(context, &scratch, end, rows, 2);
    const char **distinct = RT_NEW_2D(context, &scratch, const char *, rows, 2);
    RT_TRY(scratch.status);
    for (int64_t place = 0; place < 2 * rows; place++) {
        ends[place] =
            (end){name_of(context, &scratch, self, place % rows, place / rows), NULL, place};
        RT_TRY(scratch.status);
        if (!*ends[place].name)
            RT_TRY(RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s: the pair in row %" PRId64 ", counting from 0, lacks a name",
                           self->listed->name, place % rows));
    }
    fold_case(context, &scratch, self, ends);
    RT_TRY(scratch.status);
    qsort(ends, (size_t)(2 * rows), sizeof *ends, compare_ends);
    for (int64_t i = 0; i < 2 * rows; i++) {
        if (i == 0 || strcmp(ends[i].key, ends[i - 1].key) != 0)
            distinct[(*count)++] = ends[i].name;
        points[ends[i].place] = (int32_t)(*count - 1);
    }
    *names = (const char **)rt_copy_texts(context, arena, distinct, *count);
    status = arena->status;
cleanup:
    rt_arena_free(&scratch);
    return status;
}

retino_status rt_read_pair_list(retino_context *context, const retino_source *listed,
                                const rt_table *table, const double *values,
                                retino_source **source) {
    pair_list self = {listed, table, values};
    if (!find_roles(&self))
        return RETINO_OK;
    if (has_spare_labels(&self))
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s has more columns of text than the two that name a pair; leave out the "
                       "others with --drop",
                       listed->name);
    retino_status status;
    rt_arena arena = {0};
    rt_sparse_input sparse = {RT_BY_ENTRY};
    int64_t rows = table->rows;
    int32_t *points = RT_NEW_2D(context, &arena, int32_t, 2, rows);
    double *distances = RT_NEW(context, &arena, double, rows);
    const char **names = NULL;
    RT_TRY(arena.status);
    for (int64_t row = 0; row < rows; row++)
        distances[row] = values[row * listed->columns + self.distance];
    RT_TRY(number_points(context, &arena, &self, points, &names, &sparse.rows));
    sparse.columns = sparse.rows;
    RT_TRY(retino_source_from_memory(context, distances, RETINO_FLOAT64, rows, 1, &sparse.values));
    RT_TRY(retino_source_from_memory(context, points, RETINO_INT32, rows, 1, &sparse.major));
    RT_TRY(retino_source_from_memory(context, points + rows, RETINO_INT32, rows, 1, &sparse.minor));
    status = rt_open_sparse(context, listed->name, sparse, source);
    sparse = (rt_sparse_input){0};
    RT_TRY(status);
    rt_arena_adopt(&(*source)->arena, &arena);
    (*source)->column_names = names;
    rt_note(context, RETINO_NOTE,
            "%s: read as a list of %" PRId64 " pair%s among %" PRId64 " points", listed->name, rows,
            rt_plural(rows), (*source)->rows);
cleanup:
    rt_sparse_input_free(&sparse);
    rt_arena_free(&arena);
    return status;
}
