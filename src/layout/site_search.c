#include "layout/site_search.h"

#include <stdlib.h>
#include <string.h>

#define SURE_AGREEMENT 0.9
#define BESIDE_A_SITE 0.5 /* of the way to the next */

static retino_status site_by_name(retino_context *context, const retino_places *anchors,
                                  const rt_listed *entry, const rt_sites *sites, int32_t *found) {
    char *end;
    long long number = strtoll(entry->site, &end, 10);
    *found = RT_NO_SITE;
    for (int32_t site = 0; site < sites->count; site++) {
        const rt_listed *own = rt_listed_at(sites->places, sites->listed[site]);
        const char *label = own->site ? own->site : own->name;
        if (label ? strcasecmp(label, entry->site) == 0 : !*end && number == sites->listed[site])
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
                                   const rt_listed *entry, const rt_sites *sites, int32_t *found) {
    double place[RT_PLACE_AXES], own[RT_PLACE_AXES], least = INFINITY;
    if (!rt_listed_place(entry, rt_places_kind(anchors, sites->kind, sites->axes), sites->axes,
                         place))
        return RT_FAIL_AT(context, anchors, entry, "an anchor needs a 'site', or %d coordinate%s",
                          sites->axes, rt_plural(sites->axes));
    *found = 0;
    for (int32_t site = 0; site < sites->count; site++) {
        double squares = 0;
        rt_listed_place(rt_listed_at(sites->places, sites->listed[site]), sites->kind, sites->axes,
                        own);
        for (int axis = 0; axis < sites->axes; axis++)
            squares += pow(own[axis] - place[axis], 2);
        *found = squares < least ? site : *found;
        least = fmin(least, squares);
    }
    if (sqrt(least) > BESIDE_A_SITE * rt_near_sites(sites, *found)->cost)
        return RT_FAIL_AT(context, anchors, entry, "no site of %s lies there", sites->places->name);
    return RETINO_OK;
}

retino_status rt_anchor_sites(retino_context *context, rt_fit *fit, rt_site_problem *problem) {
    const retino_places *places = fit->options->anchors;
    const rt_sites *sites = problem->sites;
    rt_anchors anchors;
    RT_CHECK(rt_list_anchors(context, fit, &problem->live->columns, &anchors));
    int32_t *site_of = RT_NEW(context, &fit->arena, int32_t, anchors.count);
    bool *is_taken = RT_NEW(context, &fit->arena, bool, sites->count);
    RT_CHECK(fit->arena.status);
    for (int32_t i = 0; i < anchors.count; i++) {
        const rt_listed *entry = anchors.entry[i];
        bool has_place = !isnan(entry->at[RT_POINTS][0]) || !isnan(entry->at[RT_CELLS][0]);
        RT_CHECK(rt_poll(context));
        RT_CHECK((entry->site && !has_place ? site_by_name : site_by_place)(context, places, entry,
                                                                            sites, &site_of[i]));
        if (is_taken[site_of[i]])
            return RT_FAIL_AT(context, places, entry, "another anchor has that site");
        is_taken[site_of[i]] = true;
    }
    problem->known_count = anchors.count;
    problem->known_column = anchors.column;
    problem->known_site = site_of;
    return RETINO_OK;
}

static retino_status turn_to_known(retino_context *context, rt_arena *arena,
                                   const rt_site_problem *problem, int32_t *cell_of,
                                   int32_t *missed) {
    const rt_sites *sites = problem->sites;
    rt_form form = sites->form;
    rt_anchors anchors;
    rt_turning turning;
    RT_CHECK(rt_new_anchors(context, arena, problem->known_count, &anchors));
    for (int32_t i = 0; i < problem->known_count; i++, anchors.count++) {
        anchors.column[i] = problem->known_column[i];
        anchors.node[i] = rt_node_of(&form, sites->cell_of[problem->known_site[i]]);
        rt_node_place(&form, anchors.node[i], anchors.place + (int64_t)i * sites->axes);
    }
    RT_CHECK(rt_turn_to_anchors(context, &anchors, &form, true, cell_of,
                                problem->live->columns.count, &turning));
    *missed = problem->is_hearsay ? 0 : turning.missed;
    return RETINO_OK;
}

retino_status rt_search_sites(retino_context *context, rt_arena *arena,
                              const rt_site_problem *problem, rt_search_result *result) {
    const rt_sites *sites = problem->sites;
    const rt_live *live = problem->live;
    if (sites->is_lattice) {
        rt_search_problem on_lattice = {.correlations = &live->columns,
                                        .partners = &live->partners,
                                        .form = sites->form,
                                        .cells = sites->count,
                                        .seed = (uint64_t)problem->options->seed,
                                        .effort = (retino_effort)problem->options->effort};
        int32_t missed = 0;
        RT_CHECK(rt_search(context, arena, &on_lattice, result));
        if (problem->known_count > 0)
            RT_CHECK(turn_to_known(context, arena, problem, result->site_of, &missed));
        if (result->agreement >= SURE_AGREEMENT && missed == 0)
            return RETINO_OK;
        if (result->agreement >= SURE_AGREEMENT && result->is_grid)
            rt_note(context, RETINO_WARNING,
                    "the recording puts %d of the %d anchors elsewhere; check them, as the "
                    "layout was bent to meet them",
                    missed, problem->known_count);
    } else {
        *result =
            (rt_search_result){.form = sites->form,
                               .site_of = RT_NEW(context, arena, int32_t, live->columns.count),
                               .confidence = RT_NEW(context, arena, double, live->columns.count)};
        RT_CHECK(arena->status);
    }
    return rt_anneal_sites(context, problem, result);
}
