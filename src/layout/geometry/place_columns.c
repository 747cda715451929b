#include "layout/geometry/place_columns.h"

#include "layout/geometry/channel_names.h"

#include <math.h>

typedef struct finder {
    const retino_places *places;
    rt_column_list columns;
    rt_channel_names names; /* empty without names */
    int first;              /* the number of the first column */
} finder;

static bool goes_by_name(const finder *self, const rt_place_record *entry) {
    return entry->name &&
           (isnan(entry->number) || (self->names.exact.count && !self->names.exact.repeated));
}

/* Only a 0, or a number as high as the count, shows where the numbers begin. */
static retino_status find_first_number(retino_context *context, finder *self) {
    const retino_places *places = self->places;
    double low = INFINITY, high = -INFINITY;
    bool is_used = false;
    for (int32_t i = 0; i < places->count; i++) {
        const rt_place_record *entry = rt_record_at(places, i);
        low = fmin(low, entry->number);
        high = fmax(high, entry->number);
        is_used = is_used || (!goes_by_name(self, entry) && !isnan(entry->number));
    }
    if (!is_used || low <= 0)
        return RETINO_OK;
    if (high < (double)self->columns.count)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s numbers its columns from %.0f to %.0f, and %s has %" PRId64
                       ", so they could count from 0 or from 1; list every column, with an empty "
                       "place where it has none",
                       places->name, low, high, self->columns.owner, self->columns.count);
    self->first = 1;
    return RETINO_OK;
}

static retino_status identify(retino_context *context, const finder *self,
                              const rt_place_record *entry, int32_t *column) {
    *column = -1;
    if (goes_by_name(self, entry)) {
        *column = rt_find_channel(&self->names, entry->name);
        if (*column == -1 && self->names.exact.count && self->columns.may_lack_names)
            *column = RT_NOT_RECORDED;
        else if (*column < 0)
            return RT_FAIL_AT(context, self->places, entry,
                              "name '%.60s' is not that of exactly one of %s's columns%s",
                              entry->name, self->columns.owner,
                              self->names.exact.count ? "" : ", which have no names");
    } else if (!isnan(entry->number)) {
        double number = entry->number - self->first;
        if (number < 0 || number >= (double)self->columns.count || number != floor(number))
            return RT_FAIL_AT(context, self->places, entry,
                              "column '%.15g' is not one of %s's %" PRId64 ", which count from %d",
                              entry->number, self->columns.owner, self->columns.count, self->first);
        *column = (int32_t)number;
    }
    return RETINO_OK;
}

retino_status rt_identify_columns(retino_context *context, rt_arena *arena,
                                  const retino_places *places, rt_column_list columns,
                                  int32_t **column_of) {
    if (!places->has_numbers && !places->has_names)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s does not say which column lies where: it needs a header with 'column' "
                       "or 'name', or a probe's device_channel_indices",
                       places->name);
    finder self = {places, columns};
    bool *is_seen = RT_NEW(context, arena, bool, columns.count);
    *column_of = RT_NEW(context, arena, int32_t, places->count);
    RT_CHECK(arena->status);
    if (columns.names && places->has_names)
        RT_CHECK(rt_index_channels(context, arena, columns.names, columns.count, &self.names));
    if (columns.may_count_from_one && !places->counts_from_zero)
        RT_CHECK(find_first_number(context, &self));
    for (int32_t i = 0; i < places->count; i++) {
        const rt_place_record *entry = rt_record_at(places, i);
        int32_t column;
        RT_CHECK(identify(context, &self, entry, &column));
        (*column_of)[i] = column;
        if (column >= 0 && is_seen[column])
            return goes_by_name(&self, entry)
                       ? RT_FAIL_AT(context, places, entry, "name '%.60s' comes twice", entry->name)
                       : RT_FAIL_AT(context, places, entry, "column '%.0f' comes twice",
                                    entry->number);
        if (column >= 0)
            is_seen[column] = true;
    }
    if (self.first)
        rt_note(context, RETINO_NOTE,
                "%s numbers its columns from 1, and was read so; results count from 0",
                places->name);
    return RETINO_OK;
}
