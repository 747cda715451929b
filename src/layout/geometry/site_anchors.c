/* Anchors among known sites. */
#include "layout/geometry/anchors.h"

#include "manifold/space.h"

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

/* A place from a file, in the terms of the sites' own file or, on the globe, of their points. */
static bool read_place(const rt_sites *sites, const rt_place_record *entry, int kind,
                       double *place) {
    int axes = (int)sites->region.shape.axes;
    bool is_known = rt_record_place(entry, kind, axes, place);
    if (axes < sites->axes)
        rt_lift_to_globe(place, place);
    else if (sites->kind == RT_POINTS && sites->places->is_in_degrees)
        place[axes - 1] = rt_unwrap_longitude(&sites->places->extent, place[axes - 1]);
    return is_known;
}

/* Of the sites at one place, it takes the first that is free, on its own shank if it names one. */
static retino_status site_by_place(retino_context *context, const retino_places *anchors,
                                   const rt_place_record *entry, const rt_sites *sites,
                                   const bool *is_taken, int32_t *found) {
    double place[RT_PLACE_AXES], own[RT_PLACE_AXES], least = INFINITY;
    int axes = (int)sites->region.shape.axes, least_flaws = 0;
    if (!read_place(sites, entry, rt_places_kind(anchors, sites->kind, axes), place))
        return RT_FAIL_AT(context, anchors, entry, "an anchor needs a 'site', or %d coordinate%s",
                          axes, rt_plural(axes));
    *found = 0;
    for (int32_t site = 0; site < sites->count; site++) {
        read_place(sites, rt_site_record(sites, site), sites->kind, own);
        double squares = rt_squared_gap(own, place, sites->axes);
        int flaws = is_taken[site] +
                    2 * (anchors->has_shanks && entry->shank != rt_site_record(sites, site)->shank);
        if (squares < least || (squares == least && flaws < least_flaws)) {
            *found = site;
            least = squares;
            least_flaws = flaws;
        }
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
        if (entry->site && !has_place)
            RT_TRY(site_by_name(context, anchors->given, entry, sites, &anchors->site[i]));
        else
            RT_TRY(
                site_by_place(context, anchors->given, entry, sites, is_taken, &anchors->site[i]));
        if (is_taken[anchors->site[i]])
            RT_TRY(RT_FAIL_AT(context, anchors->given, entry, "another anchor has that site"));
        is_taken[anchors->site[i]] = true;
    }
cleanup:
    rt_arena_free(&arena);
    return status;
}
