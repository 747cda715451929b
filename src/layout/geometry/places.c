#include "layout/geometry/places.h"

#include "core/names.h"
#include "core/shape.h"

#include <math.h>
#include <string.h>

retino_places *rt_places_new(retino_context *context, const char *name, const char *line_word) {
    rt_arena arena = {0};
    retino_places *places = RT_NEW(context, &arena, retino_places, 1);
    name = rt_copy_text(context, &arena, name);
    if (arena.status != RETINO_OK) {
        rt_arena_free(&arena);
        return NULL;
    }
    *places = (retino_places){.arena = arena, .name = name, .line_word = line_word, .x_stretch = 1};
    return places;
}

void retino_places_free(retino_places *places) {
    if (!places)
        return;
    rt_buffer_free(&places->list);
    rt_arena_free(&places->arena);
}

retino_status retino_places_rename(retino_context *context, retino_places *places,
                                   const char *name) {
    const char *copy = rt_copy_text(context, &places->arena, name);
    places->name = copy ? copy : places->name;
    return places->arena.status;
}

retino_status rt_places_deliver(retino_status status, retino_places *places, retino_places **out) {
    if (status != RETINO_OK)
        retino_places_free(places);
    *out = status == RETINO_OK ? places : NULL;
    return status;
}

retino_status rt_places_add(retino_context *context, retino_places *places, int64_t line,
                            rt_place_record **entry) {
    if (places->count == RETINO_MAX_COLUMNS)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s lists more than the %d places that it may",
                       places->name, places->count);
    RT_CHECK(
        rt_buffer_reserve(context, &places->list, places->count + 1, 1, sizeof(rt_place_record)));
    *entry = rt_record_at(places, places->count++);
    **entry = (rt_place_record){line, NAN, .at = {{NAN, NAN, NAN}, {NAN, NAN, NAN}}};
    return RETINO_OK;
}

static retino_status add_place(retino_context *context, retino_places *places, const double *place,
                               const int64_t *column) {
    rt_place_record *entry;
    RT_CHECK(rt_places_add(context, places, places->count, &entry));
    entry->number = column ? (double)*column : NAN;
    for (int axis = 0, axes = places->axes[RT_POINTS]; axis < axes; axis++) {
        double value = place[axes - 1 - axis];
        if (fabs(value) > RT_LARGEST_COORDINATE)
            return RT_FAIL_AT(context, places, entry, "%g is not a number of at most 1e9", value);
        entry->at[RT_CELLS][axis] = entry->at[RT_POINTS][axis] = value;
        if (fabs(value - round(value)) > 0)
            places->axes[RT_CELLS] = 0;
    }
    return RETINO_OK;
}

retino_status retino_places_new(retino_context *context, const double *coordinates, int64_t count,
                                int64_t axes, const int64_t *columns, retino_places **out) {
    *out = NULL;
    if (count < 1 || axes < 1 || axes > RT_PLACE_AXES)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "give at least one place, with 1 to 3 coordinates, not %" PRId64
                       " with %" PRId64,
                       count, axes);
    retino_places *places = rt_places_new(context, "the list of places", "entry");
    if (!places)
        return RETINO_NO_MEMORY;
    places->axes[RT_CELLS] = places->axes[RT_POINTS] = (int)axes;
    places->has_numbers = columns != NULL;
    places->counts_from_zero = true;
    retino_status status = RETINO_OK;
    for (int64_t i = 0; status == RETINO_OK && i < count; i++)
        status = add_place(context, places, coordinates + i * axes, columns ? columns + i : NULL);
    return rt_places_deliver(status, places, out);
}

bool rt_record_place(const rt_place_record *entry, int kind, int axes, double *place) {
    bool is_known = true;
    for (int axis = 0; axis < axes; axis++) {
        place[axes - 1 - axis] = axis < RT_PLACE_AXES ? entry->at[kind][axis] : NAN;
        is_known = is_known && !isnan(place[axes - 1 - axis]);
    }
    return is_known;
}

/* Recordings pad and recase their labels, as "Fc5." for FC5. */
static char *loosen(char *name) {
    char *end = name;
    for (char *letter = name; letter && *letter; letter++) {
        if (*letter >= 'A' && *letter <= 'Z')
            *letter += 'a' - 'A';
        if (*letter != '.' && *letter != ' ')
            end = letter + 1;
    }
    if (end)
        *end = 0;
    return name;
}

typedef struct finder {
    const retino_places *places;
    rt_column_list columns;
    rt_name_index exact, loose; /* empty without names */
    int first;                  /* the number of the first column */
} finder;

static retino_status index_columns(retino_context *context, rt_arena *arena, finder *self) {
    int64_t count = self->columns.count;
    char **loose = rt_copy_texts(context, arena, self->columns.names, count);
    RT_CHECK(arena->status);
    for (int64_t column = 0; column < count; column++)
        loosen(loose[column]);
    RT_CHECK(rt_index_names(context, arena, self->columns.names, count, &self->exact));
    return rt_index_names(context, arena, (const char *const *)loose, count, &self->loose);
}

static bool goes_by_name(const finder *self, const rt_place_record *entry) {
    return entry->name && (isnan(entry->number) || (self->exact.count && !self->exact.repeated));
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

static retino_status identify(retino_context *context, rt_arena *arena, const finder *self,
                              const rt_place_record *entry, int32_t *column) {
    *column = -1;
    if (goes_by_name(self, entry)) {
        char *loose = loosen(rt_copy_text(context, arena, entry->name));
        RT_CHECK(arena->status);
        if (self->exact.count && (*column = rt_find_name(&self->exact, entry->name)) == -1)
            *column = rt_find_name(&self->loose, loose);
        if (*column < 0)
            return RT_FAIL_AT(context, self->places, entry,
                              "name '%.60s' is not that of exactly one of %s's columns%s",
                              entry->name, self->columns.owner,
                              self->exact.count ? "" : ", which have no names");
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
        RT_CHECK(index_columns(context, arena, &self));
    if (columns.may_count_from_one && !places->counts_from_zero)
        RT_CHECK(find_first_number(context, &self));
    for (int32_t i = 0; i < places->count; i++) {
        const rt_place_record *entry = rt_record_at(places, i);
        int32_t column;
        RT_CHECK(identify(context, arena, &self, entry, &column));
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
