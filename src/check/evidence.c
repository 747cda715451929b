#include "check/evidence.h"

#include "check/fresh_fit.h"
#include "check/tuning.h"
#include "layout/views/shortlist.h"

typedef struct witness {
    rt_view view;
    rt_site_costs costs;
    double match;
} witness;

typedef struct hearing {
    const rt_check *check;
    const rt_recording *recording;
    const int32_t *given;
    bool *is_usable; /* per column of the table */
    int count;
    witness witnesses[VIEWS_HEARD + 1];
} hearing;

/* Replaces the evidence's view. */
static retino_status see(retino_context *context, const hearing *self, rt_view view,
                         rt_evidence *evidence) {
    const rt_usable *usable = &self->check->usable;
    rt_seen_free(&evidence->seen);
    evidence->view = view;
    evidence->graph = usable->graph;
    evidence->rows = usable->graph.columns.shared_rows;
    if (rt_is_plain(view))
        return RETINO_OK;
    RT_CHECK(rt_see_view(context, self->recording, view, &evidence->seen));
    evidence->rows = evidence->seen.columns.shared_rows;
    RT_CHECK(rt_find_view_partners(context, &evidence->seen, usable->graph.partners.length,
                                   &evidence->graph));
    RT_CHECK(rt_narrow_partner_graph(context, &evidence->seen.arena, evidence->graph,
                                     self->is_usable, &evidence->graph));
    /* The few rows of a band make no working channel noise. */
    evidence->graph.columns.shared_rows = fmax(evidence->rows, usable->graph.columns.shared_rows);
    return RETINO_OK;
}

static retino_status raise_match(retino_context *context, const int32_t *site_of, witness *own) {
    rt_arena arena = {0};
    rt_site_assignment state;
    retino_status status = rt_new_site_assignment(context, &arena, &own->costs, site_of, &state);
    if (status == RETINO_OK)
        own->match = fmax(own->match, 2 * rt_site_score(&state) / state.placed.columns);
    rt_arena_free(&arena);
    return status;
}

static retino_status hear(retino_context *context, hearing *self, rt_view view,
                          rt_evidence *evidence) {
    witness *own = &self->witnesses[self->count++];
    *own = (witness){view};
    RT_CHECK(see(context, self, view, evidence));
    RT_CHECK(rt_find_site_costs(context, self->check->arena, &evidence->graph, &self->check->sites,
                                &own->costs));
    return raise_match(context, self->given, own);
}

static const witness *clearest(const hearing *self) {
    const witness *best = self->witnesses;
    for (const witness *own = best; own < self->witnesses + self->count; own++)
        best = own->match > best->match ? own : best;
    return best;
}

/* A fit in one view tells how clear all of them are. */
static retino_status fit_in(retino_context *context, hearing *self, const witness *own,
                            retino_effort effort, rt_evidence *evidence) {
    RT_CHECK(see(context, self, own->view, evidence));
    RT_CHECK(rt_fit_afresh(
        context,
        &(rt_fresh_problem){&evidence->graph, &own->costs, self->given, self->check->seed, effort},
        evidence->fitted, evidence->confidence));
    for (int i = 0; i < self->count; i++)
        RT_CHECK(raise_match(context, evidence->fitted, &self->witnesses[i]));
    return RETINO_OK;
}

static retino_status hear_views(retino_context *context, hearing *self, rt_evidence *evidence) {
    rt_shortlist shortlist;
    RT_CHECK(rt_shortlist_views(context, self->recording, &self->check->viewed, &shortlist));
    for (int i = 0; i < RT_MIN(shortlist.count, VIEWS_HEARD); i++)
        RT_CHECK(hear(context, self, shortlist.views[i], evidence));
    /* The plain view comes last, as the others are in order of promise. */
    for (int i = 1; i <= self->count && clearest(self)->match < GUIDING_MATCH; i++)
        RT_CHECK(fit_in(context, self, &self->witnesses[i % self->count], RETINO_EFFORT_QUICK,
                        evidence));
    return RETINO_OK;
}

/* A map that fits everywhere has no seam, so a quick search that starts from it will do. */
static retino_status choose_effort(retino_context *context, const hearing *self,
                                   const witness *lead, retino_effort *effort) {
    rt_site_assignment state;
    RT_CHECK(
        rt_new_site_assignment(context, self->check->arena, &lead->costs, self->given, &state));
    *effort = RETINO_EFFORT_QUICK;
    for (int32_t column = 0; column < state.placed.columns; column++)
        if (rt_column_match(&state, column) < LEAST_MATCH)
            *effort = RETINO_EFFORT_AUTO;
    return RETINO_OK;
}

/* As in a fit, a view counts by how little it leaves unexplained. */
static retino_status pool_ties(retino_context *context, const hearing *self,
                               rt_site_costs *pooled) {
    int64_t count = 0;
    for (int i = 0; i < self->count; i++)
        count += self->witnesses[i].costs.ties.start[pooled->ties.vertices] / 2;
    rt_edge *edges = RT_NEW(context, self->check->arena, rt_edge, count), *edge = edges;
    RT_CHECK(self->check->arena->status);
    for (const witness *own = self->witnesses; own < self->witnesses + self->count; own++) {
        float say = (float)pow(fmax(1 - own->match, 1 - CLEAN_MATCH), -2);
        for (int32_t column = 0; column < pooled->ties.vertices; column++) {
            RT_EACH_LINK (tie, &own->costs.ties, column) {
                if (tie->to > column)
                    *edge++ = (rt_edge){column, tie->to, say * tie->weight};
            }
        }
    }
    RT_CHECK(rt_graph_build(context, self->check->arena, pooled->ties.vertices, edges, count,
                            RT_ADD_UP, &pooled->ties));
    rt_scale_ties(&pooled->ties);
    return RETINO_OK;
}

retino_status rt_gather_evidence(retino_context *context, const rt_check *check,
                                 const rt_recording *recording, const rt_view *forced,
                                 const int32_t *given, rt_evidence *evidence) {
    const rt_correlations *usable = &check->usable.graph.columns;
    hearing self = {check, recording, given,
                    RT_NEW(context, check->arena, bool, check->moments->columns)};
    evidence->fitted = RT_NEW(context, check->arena, int32_t, usable->count);
    evidence->confidence = RT_NEW(context, check->arena, double, usable->count);
    RT_CHECK(check->arena->status);
    for (int32_t a = 0; a < usable->count; a++)
        self.is_usable[usable->column[a]] = true;
    RT_CHECK(hear(context, &self, forced ? *forced : (rt_view){0}, evidence));
    if (!forced && self.witnesses[0].match < CLEAN_MATCH)
        RT_CHECK(hear_views(context, &self, evidence));
    const witness *lead = clearest(&self);
    retino_effort effort;
    RT_CHECK(choose_effort(context, &self, lead, &effort));
    RT_CHECK(fit_in(context, &self, lead, effort, evidence));
    /* A badly wrong map is a poor guide to the clearest view. */
    if (effort != RETINO_EFFORT_QUICK && clearest(&self) != lead) {
        lead = clearest(&self);
        RT_CHECK(fit_in(context, &self, lead, effort, evidence));
    }
    witness all = {.costs = lead->costs};
    RT_CHECK(pool_ties(context, &self, &all.costs));
    RT_CHECK(raise_match(context, given, &all));
    RT_CHECK(raise_match(context, evidence->fitted, &all));
    evidence->costs = all.costs;
    evidence->match = all.match;
    return RETINO_OK;
}

/* A channel outside the tissue correlates with all its partners alike, so which are its strongest
 * is chance. Fisher's z has a standard error of 1 / sqrt(rows - 3). */
static bool has_clear_partners(const rt_evidence *evidence, int32_t column) {
    const rt_partners *partners = &evidence->graph.partners;
    const rt_ranked *list = rt_partners_of(partners, column);
    int weakest = RT_MIN(partners->length, RT_NEAR_SITES) - 1;
    double contrast =
        atanh(fmin(-list[0].cost, 1 - 1e-9)) - atanh(fmin(-list[weakest].cost, 1 - 1e-9));
    return contrast * sqrt(fmax(evidence->rows - 3, 1)) >= CLEAR_CONTRAST;
}

static double share_far(const rt_site_assignment *state, int32_t column) {
    const int32_t *site_of = state->placed.site_of;
    double far = 0, all = 1e-30;
    RT_EACH_LINK (tie, &state->costs->ties, column) {
        all += tie->weight * tie->weight;
        if (rt_graph_weight(&state->costs->closeness, site_of[column], site_of[tie->to]) == 0)
            far += tie->weight * tie->weight;
    }
    return far / all;
}

bool rt_is_on_seam(const rt_evidence *evidence, const rt_site_assignment *state, int32_t column) {
    return has_clear_partners(evidence, column) && share_far(state, column) > FAR_TIES;
}
