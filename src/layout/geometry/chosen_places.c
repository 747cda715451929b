#include "layout/geometry/chosen_places.h"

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

retino_status rt_renumber_places(retino_context *context, rt_arena *arena,
                                 const rt_column_choice *choice, int64_t count,
                                 bool may_count_from_one, const retino_places **places) {
    const retino_places *given = *places;
    if (!given || !choice->numbers)
        return RETINO_OK;
    retino_places *copy = RT_NEW(context, arena, retino_places, 1);
    rt_place_record *records = RT_NEW(context, arena, rt_place_record, given->count);
    int32_t *rank = RT_NEW(context, arena, int32_t, choice->input_columns); /* from 1 */
    RT_CHECK(arena->status);
    for (int32_t i = 0; i < count; i++)
        rank[choice->numbers[i]] = i + 1;
    rt_column_list input = {choice->input_columns, choice->input_names, "the input",
                            may_count_from_one &&
                                !lists_just_the_chosen(given, rank, choice->input_columns, count)};
    int32_t *column_of;
    RT_CHECK(rt_identify_columns(context, arena, given, input, &column_of));
    int64_t numbered = 0, highest = 0, passed = 0;
    for (int32_t i = 0; i < given->count; i++) {
        int32_t column = column_of[i];
        records[i] = *rt_record_at(given, i);
        numbered += column >= 0 && !(records[i].name && choice->input_names);
        highest = RT_MAX(highest, column);
        passed += column >= 0 && !rank[column];
        records[i].name = NULL;
        records[i].number = column >= 0 && rank[column] ? (double)rank[column] - 1 : NAN;
    }
    if (passed > 0 && numbered == count && highest == count - 1)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s seems to count among the %" PRId64 " columns that --columns chose; give "
                       "them the numbers that they have in the input, or convert that part first",
                       given->name, count);
    if (passed > 0)
        rt_note(context, RETINO_NOTE,
                "%s: passed over %" PRId64 " column%s that --columns leaves out", given->name,
                passed, rt_plural(passed));
    *copy = *given;
    copy->list.data = records;
    copy->has_numbers = copy->counts_from_zero = true;
    copy->has_names = false;
    *places = copy;
    return RETINO_OK;
}
