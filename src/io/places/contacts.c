#include "io/places/contacts.h"

#include <math.h>
#include <string.h>

#include "core/random.h"
#include "numeric/ranking.h"

static double micrometres_in(const char *unit) {
    static const struct {
        const char *name;
        double micrometres;
    } units[] = {{"mm", 1e3}, {"cm", 1e4}, {"m", 1e6}};
    for (int i = 0; unit && i < RT_COUNT_OF(units); i++)
        if (strcmp(unit, units[i].name) == 0)
            return units[i].micrometres;
    return 1;
}

static void add_contact(rt_contacts *contacts, rt_contact contact, const double *position) {
    for (int axis = 0; axis < contacts->axes; axis++)
        contact.at[axis] = contacts->micrometres * position[contacts->axes - 1 - axis];
    if (!isnan(*position) && contact.channel >= 0 && contact.channel < contacts->channels)
        contacts->list[contacts->count++] = contact;
}

static void drop_flat_axis(rt_contacts *contacts) {
    for (int axis = 2; contacts->axes == 3 && axis >= 0; axis--) {
        bool varies = false;
        for (int64_t i = 1; i < contacts->count; i++)
            varies |= contacts->list[i].at[axis] != contacts->list[0].at[axis];
        for (int64_t i = 0; !varies && i < contacts->count; i++)
            memmove(contacts->list[i].at + axis, contacts->list[i].at + axis + 1,
                    sizeof(double) * (size_t)(2 - axis));
        contacts->axes -= !varies;
    }
}

static void find_shared_places(rt_contacts *contacts, rt_keyed *prints) {
    for (int64_t i = 0; i < contacts->count; i++) {
        prints[i].index = i;
        for (int axis = 0; axis < contacts->axes; axis++)
            prints[i].key = rt_hash_real(prints[i].key, contacts->list[i].at[axis]);
    }
    rt_sort_keyed(prints, contacts->count);
    for (int64_t i = 1; i < contacts->count; i++) {
        rt_contact *own = &contacts->list[prints[i].index];
        for (int64_t j = i - 1; j >= 0 && prints[j].key == prints[i].key && own->layer == 0; j--) {
            const rt_contact *other = &contacts->list[prints[j].index];
            own->layer = other->shank == own->shank ? other->layer + 1 : 0;
            contacts->are_shanks_overlaid |= other->shank != own->shank;
        }
    }
}

retino_status rt_list_contacts(retino_context *context, rt_arena *arena, const rt_layout *layout,
                               bool flattens, rt_contacts *contacts) {
    int64_t most = layout->columns + layout->idle_count;
    *contacts = (rt_contacts){0, RT_MAX(layout->columns, layout->input_columns),
                              RT_NEW(context, arena, rt_contact, most), layout->axes,
                              micrometres_in(layout->frame.units)};
    rt_keyed *prints = RT_NEW(context, arena, rt_keyed, most);
    RT_CHECK(arena->status);
    for (int64_t column = 0; column < layout->columns; column++) {
        uint8_t status = layout->status[column];
        add_contact(
            contacts,
            (rt_contact){(int32_t)rt_column_number(layout, column),
                         layout->site ? layout->site[column] : -1,
                         layout->shank ? layout->shank[column] : 0,
                         .works = status == RETINO_COLUMN_OK || status == RETINO_COLUMN_DUPLICATE},
            layout->positions + column * layout->axes);
    }
    for (int64_t i = 0; i < layout->idle_count; i++) {
        const double *idle = layout->idle_contacts + i * (RT_IDLE_FIELDS + layout->axes);
        add_contact(contacts, (rt_contact){(int32_t)idle[0], (int32_t)idle[1], (int32_t)idle[2]},
                    idle + RT_IDLE_FIELDS);
    }
    if (flattens)
        drop_flat_axis(contacts);
    find_shared_places(contacts, prints);
    return RETINO_OK;
}
