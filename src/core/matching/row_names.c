#include "core/matching/row_names.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "core/names.h"

retino_status rt_read_row_names(retino_context *context, rt_arena *arena, retino_source *source,
                                rt_row_names *names) {
    int64_t first = source->position, count = source->label_count;
    *names = (rt_row_names){source->name, 0, count, source->label_names};
    if (count == 0)
        return RETINO_OK;
    retino_status status;
    rt_table table = {0};
    for (rt_block block = {.rows = 1}; block.rows > 0; table.rows += block.rows) {
        RT_TRY(rt_progress(context, "reading", rt_source_fraction(source)));
        RT_TRY(rt_source_next(context, source, rt_block_rows(rt_source_row_bytes(source)), &block));
        if (block.rows > 0)
            RT_TRY(rt_table_keep_labels(context, source, &table));
    }
    names->rows = table.rows;
    names->labels =
        (const char *const *)rt_copy_texts(context, arena, table.labels.data, table.rows * count);
    RT_TRY(arena->status);
    status = rt_source_seek(context, source, first);
cleanup:
    rt_table_free(&table);
    return status;
}

/* One label of a table. */
typedef struct label {
    const char *header, **texts;
    rt_name_index index;
} label;

static retino_status take_label(retino_context *context, rt_arena *arena, const rt_row_names *names,
                                int64_t which, label *own) {
    if (own->texts)
        return RETINO_OK;
    own->header = names->headers[which];
    own->texts = RT_NEW(context, arena, const char *, names->rows);
    RT_CHECK(arena->status);
    for (int64_t row = 0; row < names->rows; row++)
        own->texts[row] = names->labels[row * names->count + which];
    return rt_index_names(context, arena, own->texts, names->rows, &own->index);
}

typedef struct matcher {
    rt_row_names wanted, given;
    int32_t *order;
    bool is_settled, is_in_order;
    const char *stranger; /* a header under which both have distinct names, and share none */
    const char *shuffled; /* one under which both have the same repeated names, in another order */
} matcher;

/* Names that repeat pair no rows, but can show that position does not either. */
static void compare_repeats(matcher *self, const label *wanted, const label *given) {
    bool is_same_set = self->wanted.rows == self->given.rows, is_same_order = is_same_set;
    for (int64_t row = 0; is_same_set && row < self->wanted.rows; row++) {
        is_same_set = strcmp(wanted->index.sorted[row].name, given->index.sorted[row].name) == 0;
        is_same_order &= strcmp(wanted->texts[row], given->texts[row]) == 0;
    }
    if (is_same_set && !is_same_order)
        self->shuffled = given->header;
}

static retino_status try_pair(retino_context *context, matcher *self, const label *wanted,
                              const label *given, bool shares_header) {
    if (given->index.repeated) {
        if (shares_header)
            compare_repeats(self, wanted, given);
        return RETINO_OK;
    }
    rt_name_list absent = {0};
    int64_t rows = self->wanted.rows;
    self->is_in_order = rows == self->given.rows;
    for (int64_t row = 0; row < rows; row++) {
        self->order[row] = rt_find_name(&given->index, wanted->texts[row]);
        self->is_in_order &= self->order[row] == row;
        if (self->order[row] < 0)
            rt_name_list_add(&absent, wanted->texts[row]);
    }
    /* A label of a few classes may well be found among the numbers of the other's rows. */
    if (wanted->index.repeated && !shares_header)
        return RETINO_OK;
    self->is_settled = absent.count == 0;
    /* Pictures are labelled by their paths, which differ from one channel's folder to the next. */
    if (absent.count == rows && shares_header && strcmp(given->header, "file") != 0)
        self->stranger = given->header;
    if (self->is_settled || absent.count == rows || (!shares_header && 2 * absent.count > rows))
        return RETINO_OK;
    return RT_FAIL(context, RETINO_BAD_INPUT,
                   "%s lacks %" PRId64 " of the %" PRId64 " rows that %s names: %s; correct the "
                   "names, or leave them out of one table to pair the rows by position",
                   self->given.owner, absent.count, rows, self->wanted.owner,
                   rt_name_list_text(&absent));
}

static bool is_number(const char *text) {
    return !text[strspn(text, "0123456789")];
}

/* Labels under one header are the likeliest to name the same things. Bare numbers are the least
 * likely, as they may only count the rows of each file. */
enum {
    SAME_HEADER,
    WORDS,
    NUMBERS,
    RANKS
};

static int rank_pair(const matcher *self, int64_t a, int64_t b) {
    const char *header = self->wanted.headers[a];
    if (*header && strncmp(header, "Unnamed", 7) != 0 &&
        strcasecmp(header, self->given.headers[b]) == 0)
        return SAME_HEADER;
    return is_number(self->wanted.labels[a]) ? NUMBERS : WORDS;
}

static retino_status try_pairs(retino_context *context, rt_arena *scratch, matcher *self) {
    label *wanted = RT_NEW(context, scratch, label, self->wanted.count),
          *given = RT_NEW(context, scratch, label, self->given.count);
    RT_CHECK(scratch->status);
    for (int rank = 0; rank < RANKS; rank++) {
        for (int64_t pair = 0; pair < self->wanted.count * self->given.count; pair++) {
            int64_t a = pair / self->given.count, b = pair % self->given.count;
            if (self->is_settled || rank_pair(self, a, b) != rank ||
                (rank == NUMBERS && (self->stranger || self->shuffled)))
                continue;
            RT_CHECK(take_label(context, scratch, &self->wanted, a, &wanted[a]));
            RT_CHECK(take_label(context, scratch, &self->given, b, &given[b]));
            RT_CHECK(try_pair(context, self, &wanted[a], &given[b], rank == SAME_HEADER));
        }
    }
    return RETINO_OK;
}

retino_status rt_match_rows(retino_context *context, rt_arena *arena, rt_row_names wanted,
                            rt_row_names given, int32_t **order) {
    *order = NULL;
    if (wanted.rows * wanted.count == 0 || given.rows * given.count == 0)
        return RETINO_OK;
    rt_arena scratch = {0};
    matcher self = {wanted, given, RT_NEW(context, arena, int32_t, wanted.rows)};
    RT_CHECK(arena->status);
    retino_status status = try_pairs(context, &scratch, &self);
    rt_arena_free(&scratch);
    RT_CHECK(status);

    if (!self.is_settled && (self.stranger || self.shuffled))
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "the rows of %s cannot be paired with those of %s: under '%.60s' they %s; "
                       "give each row a name of its own, or leave that label out of one table to "
                       "pair the rows by position",
                       given.owner, wanted.owner, self.stranger ? self.stranger : self.shuffled,
                       self.stranger ? "share no name" : "have repeated names in another order");
    if (self.is_settled && !self.is_in_order) {
        rt_note(context, RETINO_NOTE, "%s: its rows were matched by name with those of %s",
                given.owner, wanted.owner);
        *order = self.order;
    }
    return RETINO_OK;
}

static retino_status reorder(retino_context *context, const int32_t *order, int64_t rows,
                             size_t row_bytes, rt_buffer *buffer) {
    rt_buffer ordered = {0};
    RT_CHECK(rt_buffer_reserve(context, &ordered, rows, 1, row_bytes));
    for (int64_t row = 0; row < rows; row++)
        memcpy((char *)ordered.data + row * row_bytes,
               (char *)buffer->data + order[row] * row_bytes, row_bytes);
    rt_buffer_free(buffer);
    *buffer = ordered;
    return RETINO_OK;
}

retino_status rt_align_table(retino_context *context, rt_row_names wanted,
                             const retino_source *source, rt_table *table) {
    int32_t *order;
    RT_CHECK(
        rt_match_rows(context, &table->arena, wanted, rt_names_in_table(source, table), &order));
    if (!order)
        return RETINO_OK;
    table->rows = wanted.rows;
    RT_CHECK(reorder(context, order, wanted.rows, rt_source_row_bytes(source), &table->values));
    return reorder(context, order, wanted.rows, sizeof(char *) * (size_t)source->label_count,
                   &table->labels);
}

typedef struct aligned_source {
    retino_source base;
    rt_table table;
} aligned_source;

static retino_status read_rows(retino_context *context, retino_source *source, int64_t rows,
                               rt_block *block) {
    (void)context;
    const char *values = ((aligned_source *)source)->table.values.data;
    *block = (rt_block){values + source->position * rt_source_row_bytes(source), rows};
    return RETINO_OK;
}

static void close_table(retino_source *source) {
    rt_table_free(&((aligned_source *)source)->table);
}

retino_status rt_align_rows(retino_context *context, rt_row_names wanted, retino_source *source,
                            retino_source **aligned) {
    static const rt_source_kind kind = {.read = read_rows, .close = close_table};
    aligned_source *self = rt_source_new(context, &kind, sizeof *self, source->name);
    if (!self)
        return rt_source_deliver(RETINO_NO_MEMORY, NULL, aligned);
    retino_status status;
    RT_TRY(rt_table_read(context, source, &self->table));
    RT_TRY(rt_align_table(context, wanted, source, &self->table));
    self->base.column_names = source->column_names;
    self->base.label_count = source->label_count;
    self->base.label_names = source->label_names;
    self->base.labels = self->table.labels.data;
    self->base.can_seek = self->base.rereads_fast = true;
    status = rt_source_describe(context, &self->base, source->type, self->table.rows,
                                &source->row_shape);
cleanup:
    return rt_source_deliver(status, &self->base, aligned);
}

retino_status retino_source_align(retino_context *context, retino_source *reference,
                                  retino_source *source, retino_source **aligned) {
    retino_status status = RETINO_OK;
    rt_arena arena = {0};
    rt_row_names wanted = {0};
    *aligned = NULL;
    if (source->label_count > 0)
        RT_TRY(rt_read_row_names(context, &arena, reference, &wanted));
    status = rt_align_rows(context, wanted, source, aligned);
cleanup:
    rt_arena_free(&arena);
    return status;
}
