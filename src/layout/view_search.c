#include "layout/view_search.h"

#include "core/held_notes.h"
#include "core/shape.h"
#include "layout/columns/usable.h"
#include "layout/site_search/confidence.h"
#include "layout/views/shortlist.h"

/* These were chosen on bench/instruments.py. */
enum {
    VIEWS_ON_LATTICE = 3, /* that get a search */
    VIEWS_ON_SITES = 5,
    MOST_ATTEMPTS = VIEWS_ON_SITES + 2,
    MANY_SITES = 1000 /* so many that searches do not agree by chance, and more are dear */
};
#define SURE_AGREEMENT 0.9
#define FOUND_AGAIN                                                                                \
    0.75 /* of a layout; the arrays that are solved have over 0.9, and the rest 0.6 */
#define SAME_MERIT 1e-6  /* but for rounding */
#define CLEAN_MATCH 0.95 /* of a layout with its sites; real instruments stay under it */
/* Without sites, most tables that do not settle have no geometry at all. So a view must promise
 * more than the plain one, and about as much as a noisy lattice does. */
#define MORE_PROMISE 0.03
#define LEAST_PROMISE 0.7

typedef struct attempt {
    rt_view view;
    rt_layout layout;
    rt_held_notes notes;
    /* With sites: the score in this view, and the table's column for each of its vertices. */
    rt_site_costs costs;
    int32_t *column;
} attempt;

typedef struct view_search {
    const rt_view_problem *problem;
    rt_arena *arena;
    rt_sites sites;
    bool has_sites;
    int count;
    attempt attempts[MOST_ATTEMPTS];
} view_search;

static retino_status find_costs(retino_context *context, const view_search *self,
                                const rt_partner_graph *varying, attempt *own) {
    rt_usable usable;
    RT_CHECK(rt_find_usable(context, self->arena, varying,
                            self->problem->plain.options->remove_common, &usable));
    const rt_correlations *columns = &usable.graph.columns;
    own->column = RT_NEW(context, self->arena, int32_t, columns->count);
    RT_CHECK(self->arena->status);
    for (int32_t a = 0; a < columns->count; a++)
        own->column[a] = columns->column[a];
    return rt_find_site_costs(context, self->arena, &usable.graph, &self->sites, &own->costs);
}

static retino_status narrow_flips(retino_context *context, const rt_partner_graph *plain,
                                  rt_seen *seen, rt_layout_problem *problem) {
    const rt_correlations *kept = &problem->varying.columns;
    const int32_t *index = rt_index_columns(context, &seen->arena, &plain->columns);
    bool *is_flipped = RT_NEW(context, &seen->arena, bool, kept->count);
    RT_CHECK(seen->arena.status);
    for (int32_t a = 0; a < kept->count; a++)
        is_flipped[a] = problem->is_flipped[index[kept->column[a]]];
    problem->is_flipped = is_flipped;
    return RETINO_OK;
}

/* A method takes a column that is not in its graph for a constant one. */
static void mark_noise(const rt_correlations *plain, rt_layout *layout) {
    for (int32_t a = 0; a < plain->count; a++)
        if (layout->status[plain->column[a]] == RETINO_COLUMN_CONSTANT)
            layout->status[plain->column[a]] = RETINO_COLUMN_NOISE;
}

static retino_status lay_out(retino_context *context, const view_search *self, retino_effort effort,
                             attempt *own) {
    retino_status status = RETINO_OK;
    const rt_partner_graph *plain = &self->problem->plain.varying;
    rt_layout_problem problem = self->problem->plain;
    retino_layout_options options = *problem.options;
    rt_seen seen = {0};
    options.effort = effort;
    problem.options = &options;
    if (!rt_is_plain(own->view)) {
        RT_TRY(rt_see_view(context, &self->problem->recording, own->view, &seen));
        RT_TRY(rt_graph_view(context, plain, &seen, plain->partners.length, &problem.varying));
        RT_TRY(narrow_flips(context, plain, &seen, &problem));
    }
    RT_TRY(self->problem->method(context, self->arena, &problem, &own->layout));
    if (!rt_is_plain(own->view)) {
        mark_noise(&plain->columns, &own->layout);
        own->layout.view = rt_copy_text(context, self->arena,
                                        rt_describe_view(own->view, self->problem->rate).text);
    }
    if (self->has_sites)
        status = find_costs(context, self, &problem.varying, own);
cleanup:
    rt_seen_free(&seen);
    return status == RETINO_OK ? self->arena->status : status;
}

static retino_status add_attempt(retino_context *context, view_search *self, rt_view view,
                                 retino_effort effort) {
    attempt *own = &self->attempts[self->count++];
    own->view = view;
    rt_hold_notes(context, self->arena, &own->notes);
    retino_status status = lay_out(context, self, effort, own);
    rt_stop_holding(&own->notes);
    return status;
}

/* A layout's site for each vertex of an attempt's view. NULL if memory runs out. */
static int32_t *list_sites(retino_context *context, rt_arena *arena, const view_search *self,
                           const rt_layout *layout, const attempt *in) {
    int32_t count = in->costs.ties.vertices, *site_of = RT_NEW(context, arena, int32_t, count);
    for (int32_t a = 0; site_of && a < count; a++)
        site_of[a] = self->sites.site_in[rt_shape_index(
            &layout->shape, layout->cells + (int64_t)in->column[a] * layout->axes)];
    return site_of;
}

/* How well one attempt's layout matches the sites in another's view: 1 at best. */
static retino_status measure_match(retino_context *context, const view_search *self,
                                   const rt_layout *layout, const attempt *in, double *match) {
    retino_status status;
    rt_arena arena = {0};
    const int32_t *site_of = list_sites(context, &arena, self, layout, in);
    rt_site_assignment state;
    RT_TRY(arena.status);
    RT_TRY(rt_new_site_assignment(context, &arena, &in->costs, site_of, &state));
    *match = 2 * rt_site_score(&state) / RT_MAX(in->costs.ties.vertices, 1);
cleanup:
    rt_arena_free(&arena);
    return status;
}

/* A layout that no second search arrives at may have slipped anywhere, however well its parts fit.
 * Only the columns that every view leaves in place, such as anchors, are exempt. */
static retino_status doubt_unless_found_twice(retino_context *context, const view_search *self,
                                              const attempt *chosen, const int32_t *site_of,
                                              double *confidence) {
    int32_t count = chosen->costs.ties.vertices, agreeing;
    bool *agrees = RT_NEW(context, self->arena, bool, count);
    bool *has_moved = RT_NEW(context, self->arena, bool, count);
    double found_again = chosen->layout.agreement;
    for (const attempt *other = self->attempts; other < self->attempts + self->count; other++) {
        const int32_t *rival = list_sites(context, self->arena, self, &other->layout, chosen);
        RT_CHECK(self->arena->status);
        RT_CHECK(
            rt_compare_layouts(context, &self->sites, site_of, rival, count, agrees, &agreeing));
        found_again = other == chosen ? found_again : fmax(found_again, (double)agreeing / count);
        for (int32_t a = 0; a < count; a++)
            has_moved[a] |= rival[a] != site_of[a];
    }
    for (int32_t a = 0; found_again < FOUND_AGAIN && a < count; a++)
        confidence[a] *= has_moved[a] ? found_again : 1;
    return RETINO_OK;
}

/* The layouts of the other views are rivals that the chosen one's own search may not have met. */
static retino_status judge_by_other_views(retino_context *context, const view_search *self,
                                          const attempt *chosen) {
    int32_t count = chosen->costs.ties.vertices;
    double match, *confidence = RT_NEW(context, self->arena, double, count);
    const int32_t *site_of = list_sites(context, self->arena, self, &chosen->layout, chosen);
    rt_change layout;
    RT_CHECK(self->arena->status);
    RT_CHECK(measure_match(context, self, &chosen->layout, chosen, &match));
    RT_CHECK(rt_new_change(context, self->arena, &chosen->costs, match, site_of, &layout));
    for (int32_t a = 0; a < count; a++)
        confidence[a] = chosen->layout.confidence[chosen->column[a]];
    for (const attempt *other = self->attempts; other < self->attempts + self->count; other++) {
        const int32_t *rival = list_sites(context, self->arena, self, &other->layout, chosen);
        RT_CHECK(self->arena->status);
        RT_CHECK(rt_judge_rival(context, &layout, rival, confidence));
    }
    RT_CHECK(doubt_unless_found_twice(context, self, chosen, site_of, confidence));
    for (int32_t a = 0; a < count; a++)
        chosen->layout.confidence[chosen->column[a]] = confidence[a];
    return RETINO_OK;
}

static bool is_sure_grid(const rt_layout *layout) {
    return layout->structure.kind == RT_GRID && layout->agreement >= SURE_AGREEMENT;
}

/* Each layout is judged in every view, since a view is bound to favour its own. A view counts by
 * how little its best layout leaves unexplained. */
static retino_status choose_on_sites(retino_context *context, const view_search *self,
                                     int *chosen) {
    double merit[MOST_ATTEMPTS] = {0}, own[MOST_ATTEMPTS] = {0};
    for (const attempt *in = self->attempts; in < self->attempts + self->count; in++) {
        double match[MOST_ATTEMPTS] = {0}, best = 0;
        for (int i = 0; i < self->count; i++) {
            RT_CHECK(measure_match(context, self, &self->attempts[i].layout, in, &match[i]));
            best = fmax(best, match[i]);
        }
        for (int i = 0; i < self->count; i++)
            merit[i] += match[i] / pow(fmax(1 - best, 1 - CLEAN_MATCH), 2);
        own[in - self->attempts] = match[in - self->attempts];
    }
    /* The score can mislead where a signal spreads unevenly, and the lattice's search does not. */
    bool needs_grid = is_sure_grid(&self->attempts[0].layout);
    *chosen = 0;
    for (int i = 1; i < self->count; i++) {
        /* Where several views give one layout, the clearest names it. */
        double lead = merit[i] - merit[*chosen];
        bool is_better =
            fabs(lead) > SAME_MERIT * fabs(merit[i]) ? lead > 0 : own[i] >= own[*chosen];
        if (is_better && (!needs_grid || is_sure_grid(&self->attempts[i].layout)))
            *chosen = i;
    }
    return RETINO_OK;
}

/* Each view gets a quick search, and the best of them a full one. */
static retino_status search_on_sites(retino_context *context, view_search *self, int *chosen) {
    const rt_view_problem *problem = self->problem;
    const attempt *plain = &self->attempts[0];
    retino_effort effort = (retino_effort)problem->plain.options->effort;
    rt_shortlist shortlist;
    double match;
    RT_CHECK(measure_match(context, self, &plain->layout, plain, &match));
    if (match >= CLEAN_MATCH ||
        (is_sure_grid(&plain->layout) && plain->layout.columns >= MANY_SITES))
        return RETINO_OK;
    RT_CHECK(rt_shortlist_views(context, &problem->recording, &problem->plain.varying, &shortlist));
    for (int i = 0; i < RT_MIN(shortlist.count, VIEWS_ON_SITES); i++)
        RT_CHECK(add_attempt(context, self, shortlist.views[i], RETINO_EFFORT_QUICK));
    int clearest = 0;
    for (int i = 1; i < self->count; i++) {
        double own;
        RT_CHECK(measure_match(context, self, &self->attempts[i].layout, &self->attempts[i], &own));
        clearest = own > match ? i : clearest;
        match = fmax(match, own);
    }
    if (clearest > 0 && effort != RETINO_EFFORT_QUICK)
        RT_CHECK(add_attempt(context, self, self->attempts[clearest].view, effort));
    RT_CHECK(choose_on_sites(context, self, chosen));
    const attempt *best = &self->attempts[*chosen];
    return is_sure_grid(&best->layout) || best->costs.ties.vertices == 0
               ? RETINO_OK
               : judge_by_other_views(context, self, best);
}

/* Only a grid displaces the plain layout. */
static retino_status search_on_lattice(retino_context *context, view_search *self, int *chosen) {
    const rt_view_problem *problem = self->problem;
    rt_shortlist shortlist;
    /* No view makes a cylinder flat, or joins two sensors, but it may hide what they are. */
    if (is_sure_grid(&self->attempts[0].layout) || self->attempts[0].layout.topology)
        return RETINO_OK;
    RT_CHECK(rt_shortlist_views(context, &problem->recording, &problem->plain.varying, &shortlist));
    double bar = fmax(shortlist.plain_reciprocity + MORE_PROMISE, LEAST_PROMISE);
    for (int i = 0;
         i < RT_MIN(shortlist.count, VIEWS_ON_LATTICE) && shortlist.reciprocity[i] >= bar; i++) {
        RT_CHECK(add_attempt(context, self, shortlist.views[i],
                             (retino_effort)problem->plain.options->effort));
        const rt_layout *best = &self->attempts[*chosen].layout,
                        *own = &self->attempts[self->count - 1].layout;
        if (own->structure.kind == RT_GRID &&
            (best->structure.kind != RT_GRID || own->agreement > best->agreement))
            *chosen = self->count - 1;
        if (is_sure_grid(own))
            break;
    }
    return RETINO_OK;
}

retino_status rt_search_views(retino_context *context, rt_arena *arena,
                              const rt_view_problem *problem, rt_layout *layout) {
    const retino_layout_options *options = problem->plain.options;
    view_search self = {problem, arena};
    int chosen = 0;
    RT_CHECK(add_attempt(context, &self, (rt_view){0}, (retino_effort)options->effort));
    if (options->sites) {
        self.has_sites = true;
        RT_CHECK(rt_prepare_sites(context, arena, options->sites, rt_choose_lattice(options->hex),
                                  &self.sites));
        RT_CHECK(find_costs(context, &self, &problem->plain.varying, &self.attempts[0]));
    }
    RT_CHECK((options->sites ? search_on_sites : search_on_lattice)(context, &self, &chosen));
    rt_release_notes(&self.attempts[chosen].notes);
    *layout = self.attempts[chosen].layout;
    if (self.count > 1 && !problem->recording.stretches->row_bytes)
        rt_note(
            context, RETINO_NOTE,
            "moments do not keep the order of their rows, so no bands of frequencies were tried; "
            "a fit that reads the rows itself would try them");
    return RETINO_OK;
}

retino_status rt_lay_out_in_view(retino_context *context, rt_arena *arena,
                                 const rt_view_problem *problem, rt_view view, rt_layout *layout) {
    attempt own = {view};
    RT_CHECK(lay_out(context, &(view_search){problem, arena},
                     (retino_effort)problem->plain.options->effort, &own));
    *layout = own.layout;
    return RETINO_OK;
}
