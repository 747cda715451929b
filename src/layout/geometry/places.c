#include "layout/geometry/places.h"

#include "core/names.h"
#include "core/shape.h"
#include "numeric/ranking.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include <math.h>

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

retino_status retino_places_set_units(retino_context *context, retino_places *places,
                                      const char *units) {
    places->units = rt_copy_text(context, &places->arena, units);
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
    **entry = (rt_place_record){line, NAN, NAN, .at = {{NAN, NAN, NAN}, {NAN, NAN, NAN}}};
    return RETINO_OK;
}

retino_places *rt_new_probe(retino_context *context, const char *name, const char *line_word) {
    retino_places *probe = rt_places_new(context, name, line_word);
    if (probe) {
        probe->axes[RT_POINTS] = 2;
        probe->units = "um";
        probe->has_numbers = probe->counts_from_zero = true;
    }
    return probe;
}

retino_status rt_add_probe_contact(retino_context *context, retino_places *probe, int64_t line,
                                   double channel, double shank, double x, double y) {
    rt_place_record *entry;
    RT_CHECK(rt_places_add(context, probe, line, &entry));
    if (!(fabs(x) <= RT_LARGEST_COORDINATE && fabs(y) <= RT_LARGEST_COORDINATE &&
          fabs(shank) <= RT_LARGEST_COORDINATE))
        return RT_FAIL_AT(context, probe, entry, "its x, y or shank is no number of at most 1e9");
    entry->number = entry->channel = channel;
    entry->shank = (int32_t)shank;
    entry->at[RT_POINTS][0] = x;
    entry->at[RT_POINTS][1] = y;
    probe->has_shanks |= entry->shank != 0;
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

bool rt_varies_along(const retino_places *places, int kind, int axis) {
    double low = INFINITY, high = -INFINITY;
    for (int32_t i = 0; i < places->count; i++) {
        low = fmin(low, rt_record_at(places, i)->at[kind][axis]);
        high = fmax(high, rt_record_at(places, i)->at[kind][axis]);
    }
    return low < high;
}

int64_t retino_places_axes(const retino_places *places) {
    int kind = places->axes[RT_CELLS] > places->axes[RT_POINTS] ? RT_CELLS : RT_POINTS;
    bool is_flat = false;
    for (int axis = 0; places->axes[kind] == 3 && axis < 3; axis++)
        is_flat |= !rt_varies_along(places, kind, axis);
    return places->axes[kind] - is_flat;
}

/* -1 unless the name ends in a number of a few digits. */
static int32_t number_at_end(const char *name) {
    const char *end = strchr(name, 0), *digits = end;
    while (digits > name && isdigit((unsigned char)digits[-1]))
        digits--;
    return digits < end && end - digits < 7 ? (int32_t)strtol(digits, NULL, 10) : -1;
}

retino_status rt_number_shanks(retino_context *context, const char *const *names, int64_t count,
                               int32_t *shanks) {
    retino_status status;
    rt_arena arena = {0};
    rt_name_index index;
    int32_t distinct = 0;
    const char **unique = RT_NEW(context, &arena, const char *, count);
    rt_keyed *numbers = RT_NEW(context, &arena, rt_keyed, count);
    RT_TRY(rt_index_names(context, &arena, names, count, &index));
    for (int64_t i = 0; i < count; i++)
        if (i == 0 || strcmp(index.sorted[i].name, index.sorted[i - 1].name) != 0)
            unique[distinct++] = index.sorted[i].name;
    for (int32_t i = 0; i < distinct; i++)
        numbers[i].key = (uint64_t)number_at_end(unique[i]) + 1;
    rt_sort_keyed(numbers, distinct);
    bool are_numbered = distinct > 0 && numbers[0].key > 0;
    for (int32_t i = 1; i < distinct; i++)
        are_numbered &= numbers[i].key != numbers[i - 1].key;
    RT_TRY(rt_index_names(context, &arena, unique, distinct, &index));
    for (int64_t i = 0; i < count; i++)
        shanks[i] = are_numbered ? number_at_end(names[i]) : rt_find_name(&index, names[i]);
cleanup:
    rt_arena_free(&arena);
    return status;
}

void rt_give_places(retino_source *source, retino_places *places) {
    source->places = places;
    source->free_places = retino_places_free;
}

bool rt_are_same_places(const retino_places *a, const retino_places *b) {
    for (int32_t i = 0; i < RT_MIN(a->count, b->count); i++)
        for (int axis = 0; axis < RT_PLACE_AXES; axis++)
            if (islessgreater(rt_record_at(a, i)->at[RT_POINTS][axis],
                              rt_record_at(b, i)->at[RT_POINTS][axis]))
                return false;
    return a->count == b->count;
}
