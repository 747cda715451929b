#include "core/names.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAMES_SHOWN 6

static int compare_named(const void *a, const void *b) {
    return strcmp(((const rt_named *)a)->name, ((const rt_named *)b)->name);
}

/* Not every qsort() keeps equal names in their order. */
static int compare_in_order(const void *a, const void *b) {
    int order = compare_named(a, b);
    return order ? order : ((const rt_named *)a)->column - ((const rt_named *)b)->column;
}

retino_status rt_index_names(retino_context *context, rt_arena *arena, const char *const *names,
                             int64_t count, rt_name_index *index) {
    *index = (rt_name_index){count, RT_NEW(context, arena, rt_named, count), NULL};
    RT_CHECK(arena->status);
    for (int32_t column = 0; column < count; column++)
        index->sorted[column] = (rt_named){names[column], column};
    qsort(index->sorted, (size_t)count, sizeof(rt_named), compare_in_order);
    for (int64_t i = 1; i < count; i++) {
        if (compare_named(&index->sorted[i - 1], &index->sorted[i]) == 0) {
            index->repeated = index->sorted[i].name;
            index->sorted[i - 1].column = index->sorted[i].column = -2;
        }
    }
    return RETINO_OK;
}

int32_t rt_find_name(const rt_name_index *index, const char *name) {
    const rt_named *found = bsearch(&(rt_named){.name = name}, index->sorted, (size_t)index->count,
                                    sizeof(rt_named), compare_named);
    return found ? found->column : -1;
}

void rt_name_list_add(rt_name_list *list, const char *name) {
    size_t used = strlen(list->text);
    if (list->count++ < NAMES_SHOWN)
        snprintf(list->text + used, sizeof list->text - used, "%s'%.60s'", used ? ", " : "", name);
}

const char *rt_name_list_text(rt_name_list *list) {
    size_t used = strlen(list->text);
    if (list->count > NAMES_SHOWN)
        snprintf(list->text + used, sizeof list->text - used, " and %" PRId64 " more",
                 list->count - NAMES_SHOWN);
    return list->text;
}

static bool same_names(const retino_source *source, const char *const *names, int64_t count) {
    for (int64_t i = 0; i < RT_MIN(count, source->columns); i++)
        if (strcmp(source->column_names[i], names[i]) != 0)
            return false;
    return source->columns == count;
}

static retino_status match_names(retino_context *context, rt_arena *arena,
                                 const retino_source *source, const char *const *names,
                                 int64_t count, const char *owner, int32_t *order) {
    rt_name_index given, wanted;
    rt_name_list missing = {0};
    RT_CHECK(rt_index_names(context, arena, source->column_names, source->columns, &given));
    RT_CHECK(rt_index_names(context, arena, names, count, &wanted));
    for (int64_t i = 0; i < count; i++) {
        order[i] = rt_find_name(&given, names[i]);
        if (order[i] == -1)
            rt_name_list_add(&missing, names[i]);
        if (order[i] == -2 || wanted.repeated)
            return RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s: the name '%s' stands for several columns, so they cannot be "
                           "matched with those of %s; rename them, or keep the same columns in "
                           "the same order",
                           source->name, wanted.repeated ? wanted.repeated : names[i], owner);
    }
    if (missing.count > 0)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s lacks %" PRId64 " of the %" PRId64 " columns that %s has: %s%s",
                       source->name, missing.count, count, owner, rt_name_list_text(&missing),
                       strcmp(owner, "the model") == 0 && missing.count < count
                           ? "; --fill stands in for them"
                           : "");
    if (source->columns > count)
        rt_note(context, RETINO_NOTE, "%s: left out %" PRId64 " column%s that %s does not have",
                source->name, source->columns - count, rt_plural(source->columns - count), owner);
    return RETINO_OK;
}

retino_status rt_match_columns(retino_context *context, rt_arena *arena,
                               const retino_source *source, const char *const *names, int64_t count,
                               const char *owner, int32_t **order) {
    *order = NULL;
    if (names && source->column_names && !same_names(source, names, count)) {
        *order = RT_NEW(context, arena, int32_t, count);
        RT_CHECK(arena->status);
        return match_names(context, arena, source, names, count, owner, *order);
    }
    if (source->columns != count)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s has %" PRId64 " columns, but %s has %" PRId64 "%s", source->name,
                       source->columns, owner, count,
                       source->rows == count ? "; its rows match, so try --transpose" : "");
    return RETINO_OK;
}

retino_status rt_find_label(retino_context *context, const retino_source *source,
                            const char *option, const char *name, int64_t *label) {
    rt_name_list known = {0};
    for (*label = 0; *label < source->label_count; ++*label) {
        if (strcmp(source->label_names[*label], name) == 0)
            return RETINO_OK;
        rt_name_list_add(&known, source->label_names[*label]);
    }
    return RT_FAIL(context, RETINO_BAD_OPTION,
                   "--%s: %s has no label column '%.60s'%s%s; --label makes one of a column of "
                   "numbers",
                   option, source->name, name, known.count ? ", only " : "",
                   rt_name_list_text(&known));
}
