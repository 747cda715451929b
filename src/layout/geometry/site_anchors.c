/* Anchors among known sites. */
#include "layout/geometry/anchors.h"

#include <stdlib.h>
#include <strings.h>

#define BESIDE_A_SITE 0.5 /* of the way to the next */

static retino_status site_by_name(retino_context *context, const retino_places *anchors,
                                  const rt_place_record *entry, const rt_sites *sites,
                                  int32_t *found) {
    char *end;
    long long number = strtoll(entry->site, &end, 10);
    *found = RT_NO_SITE;
    for (int32_t site = 0; site < sites->count; site++) {
        const rt_place_record *own = rt_record_at(sites->places, sites->record_of[site]);
        const char *label = own->site ? own->site : own->name;
        if (label ? strcasecmp(label, entry->site) == 0 : !*end && number == sites->record_of[site])
            *found = site;
    }
    if (*found == RT_NO_SITE)
        return RT_FAIL_AT(context, anchors, entry,
                          "site '%.60s' is not in %s; give a site's label or, where they have "
                          "none, its number from 0",
                          entry->site, sites->places->name);
    return RETINO_OK;
}

static retino_status site_by_place(retino_context *context, const retino_places *anchors,
                                   const rt_place_record *entry, const rt_sites *sites,
                                   int32_t *found) {
    double place[RT_PLACE_AXES], own[RT_PLACE_AXES], least = INFINITY;
    if (!rt_record_place(entry, rt_places_kind(anchors, sites->kind, sites->axes), sites->axes,
                         place))
        return RT_FAIL_AT(context, anchors, entry, "an anchor needs a 'site', or %d coordinate%s",
                          sites->axes, rt_plural(sites->axes));
    *found = 0;
    for (int32_t site = 0; site < sites->count; site++) {
        double squares = 0;
        rt_record_place(rt_record_at(sites->places, sites->record_of[site]), sites->kind,
                        sites->axes, own);
        for (int axis = 0; axis < sites->axes; axis++)
            squares += pow(own[axis] - place[axis], 2);
        *found = squares < least ? site : *found;
        least = fmin(least, squares);
    }
    if (sqrt(least) > BESIDE_A_SITE * rt_near_sites(sites, *found)->cost)
        return RT_FAIL_AT(context, anchors, entry, "no site of %s lies there", sites->places->name);
    return RETINO_OK;
}

retino_status rt_site_anchors(retino_context *context, const rt_sites *sites, rt_anchors *anchors) {
    retino_status status;
    rt_arena arena = {0};
    bool *is_taken = RT_NEW(context, &arena, bool, sites->count);
    RT_TRY(arena.status);
    for (int32_t i = 0; i < anchors->count; i++) {
        const rt_place_record *entry = anchors->entry[i];
        bool has_place = !isnan(entry->at[RT_POINTS][0]) || !isnan(entry->at[RT_CELLS][0]);
        RT_TRY(rt_poll(context));
        RT_TRY((entry->site && !has_place ? site_by_name : site_by_place)(
            context, anchors->given, entry, sites, &anchors->site[i]));
        if (is_taken[anchors->site[i]])
            RT_TRY(RT_FAIL_AT(context, anchors->given, entry, "another anchor has that site"));
        is_taken[anchors->site[i]] = true;
    }
cleanup:
    rt_arena_free(&arena);
    return status;
}
