/* --columns LIST: names, numbers and ranges, in the order of the list. */
#include "io/adapters/adapters.h"

#include "core/names.h"
#include "core/shape.h"
#include "core/types.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct chosen_source {
    retino_source base;
    int32_t *kept; /* among the columns that the input hands out */
} chosen_source;

/* The list counts all the input's channels, of which some may have been left out already. */
typedef struct chooser {
    const char *file;
    rt_column_choice all;
    rt_name_index names; /* empty without names */
    int32_t *rank;       /* of each channel among those that are left, from 1 */
    bool *is_chosen;
    int32_t *numbers;
    int64_t count;
} chooser;

typedef struct column_range {
    int64_t first, last, step;
} column_range;

/* Passes over the digits at `text`. Where there are none, it gives `absent`. */
static int64_t take_number(char **text, int64_t absent) {
    if (!isdigit((unsigned char)**text))
        return absent;
    long long number = strtoll(*text, text, 10);
    return RT_MIN(number, INT32_MAX);
}

/* N, FIRST-LAST or START:STOP[:STEP]. */
static bool parse_range(char *text, int64_t columns, column_range *range) {
    int64_t first = take_number(&text, -1);
    *range = (column_range){RT_MAX(first, 0), first, 1};
    if (*text == ':') {
        text++;
        range->last = take_number(&text, columns) - 1;
        if (*text == ':') {
            text++;
            range->step = take_number(&text, 1);
        }
        return !*text && range->step > 0;
    }
    if (*text == '-') {
        text++;
        range->last = take_number(&text, columns - 1);
    }
    return !*text && first >= 0;
}

static int32_t find_name(const chooser *self, const char *name) {
    return self->names.count ? rt_find_name(&self->names, name) : -1;
}

/* As for --drop, a name goes before a number that is spelt alike. */
static retino_status choose(retino_context *context, chooser *self, char *item) {
    int64_t columns = self->all.input_columns;
    int32_t named = find_name(self, item);
    column_range range = {named, named, 1};
    if (named == -2)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s has several columns '%.60s', which --columns names; give their numbers",
                       self->file, item);
    if (named < 0 && !parse_range(item, columns, &range))
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s has no column of numbers '%.60s', which --columns names", self->file,
                       item);
    if (RT_MAX(range.first, range.last) >= columns)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "--columns names '%.60s', but the columns of %s go from 0 to %" PRId64, item,
                       self->file, columns - 1);
    if (range.first > range.last)
        return RT_FAIL(context, RETINO_BAD_OPTION, "--columns: the range '%.60s' is empty", item);
    if (range.first == range.last && !self->rank[range.first])
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "--columns names %s of %s, which was dropped or set aside; see --keep",
                       rt_describe_column(self->all.input_names, range.first).text, self->file);
    for (int64_t column = range.first; column <= range.last; column += range.step) {
        if (!self->rank[column])
            continue;
        if (self->is_chosen[column])
            return RT_FAIL(context, RETINO_BAD_OPTION, "--columns names %s twice",
                           rt_describe_column(self->all.input_names, column).text);
        self->is_chosen[column] = true;
        self->numbers[self->count++] = (int32_t)column;
    }
    return RETINO_OK;
}

static retino_status describe(retino_context *context, chosen_source *chosen, const char *list) {
    retino_source *source = &chosen->base;
    const retino_source *input = source->owned;
    rt_arena *arena = &source->arena;
    rt_column_choice all = rt_all_channels(input);
    chooser self = {input->name, all, .rank = RT_NEW(context, arena, int32_t, all.input_columns),
                    .is_chosen = RT_NEW(context, arena, bool, all.input_columns),
                    .numbers = RT_NEW(context, arena, int32_t, input->columns)};
    chosen->kept = RT_NEW(context, arena, int32_t, input->columns);
    char *items = rt_copy_text(context, arena, list);
    RT_CHECK(arena->status);
    for (int32_t column = 0; column < input->columns; column++)
        self.rank[all.numbers ? all.numbers[column] : column] = column + 1;
    if (all.input_names)
        RT_CHECK(rt_index_names(context, arena, all.input_names, all.input_columns, &self.names));
    /* One name may itself hold a comma. */
    const char *separators = find_name(&self, list) == -1 ? "," : "";
    while (items)
        RT_CHECK(choose(context, &self, strsep(&items, separators)));

    const char **names =
        input->column_names ? RT_NEW(context, arena, const char *, self.count) : NULL;
    RT_CHECK(arena->status);
    for (int64_t i = 0; i < self.count; i++) {
        chosen->kept[i] = self.rank[self.numbers[i]] - 1;
        if (names)
            names[i] = input->column_names[chosen->kept[i]];
    }
    source->column_names = names;
    source->choice = (rt_column_choice){all.input_columns, all.input_names, self.numbers, true};
    source->can_seek = input->can_seek;
    retino_shape row_shape = rt_shape_1d(self.count);
    return rt_source_follow(context, source, input, input->type, &row_shape);
}

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    size_t input_bytes = rt_source_row_bytes(source->owned),
           row_bytes = rt_source_row_bytes(source);
    RT_CHECK(rt_source_next(context, source->owned, RT_MIN(most_rows, rt_block_rows(input_bytes)),
                            block));
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, block->rows, 1, row_bytes));
    for (int64_t row = 0; row < block->rows; row++)
        rt_gather((const char *)block->data + row * input_bytes, ((chosen_source *)source)->kept,
                  source->columns, retino_type_size(source->type), NULL,
                  (char *)source->buffer.data + row * row_bytes);
    block->data = source->buffer.data;
    return RETINO_OK;
}

retino_status rt_choose_columns(retino_context *context, retino_source *table, const char *list,
                                retino_source **source) {
    static const rt_source_kind kind = {read_rows, rt_rewind_owned, .seek = rt_seek_owned};
    chosen_source *self = rt_source_new(context, &kind, sizeof *self, table->name);
    if (!self)
        return rt_source_deliver(RETINO_NO_MEMORY, table, source);
    self->base.owned = table;
    return rt_source_deliver(describe(context, self, list), &self->base, source);
}
