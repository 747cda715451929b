/* --columns LIST: names, numbers and ranges, in the order of the list. */
#include "io/adapters/adapters.h"

#include "core/names.h"
#include "core/sources/picked_columns.h"
#include "platform/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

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

static retino_status pick(retino_context *context, rt_arena *arena, retino_source *input,
                          const char *list, retino_source **source) {
    rt_column_choice all = rt_all_channels(input);
    chooser self = {input->name, all, .rank = RT_NEW(context, arena, int32_t, all.input_columns),
                    .is_chosen = RT_NEW(context, arena, bool, all.input_columns),
                    .numbers = RT_NEW(context, arena, int32_t, input->columns)};
    int32_t *kept = RT_NEW(context, arena, int32_t, input->columns);
    char *items = rt_copy_text(context, arena, list);
    RT_CHECK(arena->status);
    for (int32_t column = 0; column < input->columns; column++)
        self.rank[all.numbers ? all.numbers[column] : column] = column + 1;
    if (all.input_names)
        RT_CHECK(rt_index_names(context, arena, all.input_names, all.input_columns, &self.names));
    /* One name may itself hold a comma. */
    const char *separators = find_name(&self, list) == -1 ? "," : "";
    while (items)
        RT_CHECK(choose(context, &self, rt_split_off(&items, separators)));

    for (int64_t i = 0; i < self.count; i++)
        kept[i] = self.rank[self.numbers[i]] - 1;
    RT_CHECK(rt_pick_columns(context, input, kept, self.count, source));
    (*source)->choice = (rt_column_choice){all.input_columns, all.input_names, self.numbers, true};
    (*source)->owned = input;
    rt_arena_adopt(&(*source)->arena, arena);
    return RETINO_OK;
}

retino_status rt_choose_columns(retino_context *context, retino_source *table, const char *list,
                                retino_source **source) {
    rt_arena arena = {0};
    retino_status status = pick(context, &arena, table, list, source);
    rt_arena_free(&arena);
    return status == RETINO_OK ? status : rt_source_deliver(status, table, source);
}
