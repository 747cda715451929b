#include "layout/geometry/chosen_places.h"

#include "layout/geometry/channel_names.h"

#include <math.h>

/* As a corrected map does, which shows that it counts from 0 even where column 0 is not chosen. */
static bool lists_just_the_chosen(const retino_places *places, const int32_t *rank, int64_t columns,
                                  int64_t count) {
    for (int32_t i = 0; i < places->count; i++) {
        double number = rt_record_at(places, i)->number;
        if (!(number >= 0 && number < (double)columns) || !rank[(int64_t)number])
            return false;
    }
    return places->count == count;
}

static retino_places *copy_places(retino_context *context, rt_arena *arena,
                                  const retino_places *given) {
    retino_places *copy = RT_NEW(context, arena, retino_places, 1);
    rt_place_record *records = RT_NEW(context, arena, rt_place_record, given->count);
    if (arena->status != RETINO_OK)
        return NULL;
    for (int32_t i = 0; i < given->count; i++)
        records[i] = *rt_record_at(given, i);
    *copy = *given;
    copy->list.data = records;
    return copy;
}

static void take_place_away(rt_place_record *entry) {
    for (int axis = 0; axis < RT_PLACE_AXES; axis++)
        entry->at[RT_CELLS][axis] = entry->at[RT_POINTS][axis] = NAN;
}

static retino_status pass_over_unrecorded(retino_context *context, rt_column_list input,
                                          const int32_t *column_of, retino_places *map) {
    rt_name_list unrecorded = {0}, recorded = {0};
    int64_t found = 0;
    for (int32_t i = 0; i < map->count; i++) {
        found += column_of[i] >= 0;
        if (column_of[i] == RT_NOT_RECORDED) {
            rt_name_list_add(&unrecorded, rt_record_at(map, i)->name);
            take_place_away(rt_record_at(map, i));
        }
    }
    if (unrecorded.count == 0)
        return RETINO_OK;
    if (found >= 2) {
        rt_note(context, RETINO_NOTE, "%s: passed over names that were not recorded: %s", map->name,
                rt_name_list_text(&unrecorded));
        return RETINO_OK;
    }
    for (int64_t column = 0; column < input.count; column++)
        rt_name_list_add(&recorded, input.names[column]);
    return RT_FAIL(context, RETINO_BAD_INPUT, "%s names %s, but the recording's columns are %s",
                   map->name, rt_name_list_text(&unrecorded), rt_name_list_text(&recorded));
}

retino_status rt_renumber_places(retino_context *context, rt_arena *arena, rt_column_choice choice,
                                 int64_t count, bool is_map, const retino_places **places) {
    const retino_places *given = *places;
    if (!given || (!choice.numbers && !is_map))
        return RETINO_OK;
    retino_places *copy = copy_places(context, arena, given);
    int32_t *rank = RT_NEW(context, arena, int32_t, choice.input_columns); /* from 1 */
    RT_CHECK(arena->status);
    for (int32_t i = 0; i < count; i++)
        rank[choice.numbers ? choice.numbers[i] : i] = i + 1;
    rt_column_list input = {
        choice.input_columns, choice.input_names, is_map ? "the recording" : "the input",
        is_map && !lists_just_the_chosen(given, rank, choice.input_columns, count), is_map};
    int32_t *column_of;
    RT_CHECK(rt_identify_columns(context, arena, given, input, &column_of));
    RT_CHECK(pass_over_unrecorded(context, input, column_of, copy));
    int64_t numbered = 0, highest = 0, passed = 0;
    for (int32_t i = 0; i < given->count; i++) {
        rt_place_record *entry = rt_record_at(copy, i);
        int32_t column = column_of[i];
        numbered += column >= 0 && !(entry->name && choice.input_names);
        highest = RT_MAX(highest, column);
        passed += column >= 0 && !rank[column];
        entry->name = NULL;
        entry->channel = column >= 0 ? column : entry->channel;
        entry->number = column >= 0 && rank[column] ? (double)rank[column] - 1 : NAN;
    }
    bool may_count_the_chosen = passed > 0 && numbered == count && highest == count - 1;
    /* Channels that were left out after all the others leave the numbers the same either way. */
    bool is_in_doubt = may_count_the_chosen && choice.numbers &&
                       (choice.is_listed || choice.numbers[count - 1] != count - 1);
    if (is_in_doubt)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s may count among the %" PRId64 " columns that %s, or among all of the "
                       "input's; if among all, also leave out the columns that it does not list, "
                       "and otherwise convert that part first",
                       given->name, count, choice.is_listed ? "--columns chose" : "are left");
    if (passed > 0)
        rt_note(context, RETINO_NOTE, "%s: passed over %" PRId64 " column%s that %s", given->name,
                passed, rt_plural(passed),
                choice.is_listed ? "--columns leaves out" : "the table leaves out");
    copy->has_numbers = copy->counts_from_zero = true;
    copy->has_names = false;
    *places = copy;
    return RETINO_OK;
}

retino_status rt_keep_recorded_sites(retino_context *context, rt_arena *arena,
                                     const char *const *names, int64_t count,
                                     const retino_places **sites) {
    if (!*sites || !(*sites)->is_template || !names || (*sites)->count <= count)
        return RETINO_OK;
    rt_channel_names index;
    retino_places *copy = copy_places(context, arena, *sites);
    RT_CHECK(rt_index_channels(context, arena, names, count, &index));
    int64_t found = 0;
    for (int32_t i = 0; i < copy->count; i++) {
        rt_place_record *entry = rt_record_at(copy, i);
        if (entry->name && rt_find_channel(&index, entry->name) >= 0)
            found++;
        else
            take_place_away(entry);
    }
    if (found == count) {
        rt_note(context, RETINO_NOTE, "%s: only the %" PRId64 " sites that were recorded are used",
                copy->name, count);
        *sites = copy;
    }
    return RETINO_OK;
}
