#include "check/places/fresh_fit.h"

#include "check/places/tuning.h"
#include "layout/lattice_search/search.h"
#include "layout/site_search/site_search.h"

static retino_status see(retino_context *context, const rt_check *check, rt_view view,
                         rt_fresh_fit *fresh) {
    rt_seen_free(&fresh->seen);
    fresh->seen = (rt_seen){0};
    const rt_partner_graph *usable = &check->usable.graph;
    fresh->view = view;
    fresh->graph = *usable;
    fresh->rows = usable->columns.shared_rows;
    if (rt_is_plain(view))
        return RETINO_OK;
    bool *is_usable = RT_NEW(context, &fresh->seen.arena, bool, check->moments->columns);
    RT_CHECK(rt_see_view(context, fresh->recording, view, &fresh->seen));
    RT_CHECK(rt_find_view_partners(context, fresh->recording, &fresh->seen, usable->partners.length,
                                   &fresh->graph));
    for (int32_t a = 0; a < usable->columns.count; a++)
        is_usable[usable->columns.column[a]] = true;
    RT_CHECK(rt_narrow_partner_graph(context, &fresh->seen.arena, fresh->graph, is_usable,
                                     &fresh->graph));
    fresh->rows = fresh->graph.columns.shared_rows;
    /* The few rows of a band make no working channel noise. */
    fresh->graph.columns.shared_rows = fmax(fresh->rows, usable->columns.shared_rows);
    return RETINO_OK;
}

retino_status rt_prepare_fresh_fit(retino_context *context, const rt_check *check,
                                   const rt_recording *recording, const rt_view *forced,
                                   rt_fresh_fit *fresh) {
    fresh->recording = recording;
    fresh->evidence = (rt_evidence){check->arena, &check->viewed, forced ? NULL : recording};
    RT_CHECK(see(context, check, forced ? *forced : (rt_view){0}, fresh));
    return rt_new_judge(context, check->arena, forced ? &fresh->graph : &check->usable.graph,
                        &check->sites, &fresh->judge);
}

/* Leaves NULL where growth finds no grid. */
static retino_status grow(retino_context *context, const rt_check *check, const rt_fresh_fit *fresh,
                          const int32_t **site_of) {
    const rt_sites *sites = &check->sites;
    rt_search_problem problem = {&fresh->graph, sites->region, check->moments->columns, check->seed,
                                 RETINO_EFFORT_QUICK};
    rt_search_result grown;
    RT_CHECK(rt_search(context, check->arena, &problem, &grown));
    for (int32_t a = 0; a < fresh->graph.columns.count; a++)
        grown.site_of[a] = sites->site_in[grown.site_of[a]];
    *site_of = grown.is_grid ? grown.site_of : NULL;
    return RETINO_OK;
}

retino_status rt_fit_afresh(retino_context *context, const rt_check *check, const int32_t *given,
                            retino_effort effort, rt_fresh_fit *fresh) {
    rt_site_problem problem = {&fresh->judge, &fresh->evidence, check->seed,
                               effort,        .start = given,   .is_start_a_map = true};
    if (effort != RETINO_EFFORT_QUICK && check->sites.is_lattice)
        RT_CHECK(grow(context, check, fresh, &problem.grown));
    rt_site_assignment map;
    RT_CHECK(rt_new_site_assignment(context, check->arena, &fresh->judge, given, &map));
    rt_fit_judge(&fresh->judge, given);
    if (effort != RETINO_EFFORT_QUICK || rt_layout_match(&map) < PLAINLY_RIGHT)
        RT_CHECK(rt_add_views(context, &fresh->evidence, &fresh->judge));
    RT_CHECK(rt_search_sites(context, check->arena, &problem, &fresh->found));
    return fresh->evidence.recording
               ? see(context, check, rt_clearest_view(&fresh->judge, &fresh->evidence), fresh)
               : RETINO_OK;
}

/* A channel outside the tissue correlates with all its partners alike, so which are its strongest
 * is chance. Fisher's z has a standard error of 1 / sqrt(rows - 3). */
static bool has_clear_partners(const rt_fresh_fit *fresh, int32_t column) {
    const rt_partners *partners = &fresh->graph.partners;
    const rt_ranked *list = rt_partners_of(partners, column);
    int weakest = RT_MIN(partners->length, RT_NEAR_SITES) - 1;
    double contrast =
        atanh(fmin(-list[0].cost, 1 - 1e-9)) - atanh(fmin(-list[weakest].cost, 1 - 1e-9));
    return contrast * sqrt(fmax(fresh->rows - 3, 1)) >= CLEAR_CONTRAST;
}

static double share_far(const rt_site_assignment *state, int32_t column) {
    const int32_t *site_of = state->placed.site_of;
    double far = 0, all = 1e-30;
    RT_EACH_LINK (tie, &state->judge->ties, column) {
        all += tie->weight * tie->weight;
        if (rt_graph_weight(&state->judge->closeness, site_of[column], site_of[tie->to]) == 0)
            far += tie->weight * tie->weight;
    }
    return far / all;
}

bool rt_is_on_seam(const rt_fresh_fit *fresh, const rt_site_assignment *state, int32_t column) {
    return has_clear_partners(fresh, column) && share_far(state, column) > FAR_TIES;
}

double rt_likeness_to_neighbours(const rt_fresh_fit *fresh, const rt_assignment *placed,
                                 int32_t column) {
    const rt_sites *sites = fresh->judge.sites;
    double sum = 0, count = 0;
    for (int i = 0; i < sites->near_count && count < NEIGHBOURS_HEARD; i++) {
        int32_t other = placed->column_at[rt_near_sites(sites, placed->site_of[column])[i].index];
        if (other == RT_NO_COLUMN)
            continue;
        sum += fabs(rt_correlation(&fresh->graph.columns, column, other));
        count++;
    }
    return sum / fmax(count, 1);
}
