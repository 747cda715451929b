#include "layout/methods/driver.h"

#include "core/shape.h"
#include "layout/methods/by_prediction.h"
#include "layout/site_search/candidates.h"
#include "layout/site_search/site_search.h"
#include "layout/topology/topology_search.h"

#include <string.h>

enum {
    VIEWS_GROWN = 3, /* Growth is tried in so many views besides the plain one. */
    /* From so many columns on, matching takes seconds, and runs of growth do not agree by chance.
     */
    LARGE_LATTICE = 500,
    /* From so many on, the later stages of growth along bonds take minutes. */
    LARGE_SENSOR = 10000,
    /* From so many unrelated rows on, prediction finds no grid where bonds have found none. */
    MANY_ROWS = 100
};
/* Most tables that do not settle have no geometry at all. So without sites a view is searched only
 * if its reciprocity reaches that of a noisy lattice, and growth only if it beats the plain one's.
 */
#define LEAST_PROMISE 0.7
#define MORE_PROMISE 0.03
/* Growth in a view stops after its quick stages if it then fits so much worse than the plain one.
 */
#define WORSE_FIT 0.15
/* Prediction stops after one round if its core has under a share of the pixels: the first while
 * bonds have not had their turn, and the second where only a whole picture would serve. */
#define NEARLY_WHOLE 0.8
#define LEAST_PART 0.4

typedef struct driver {
    rt_arena *arena;
    const retino_layout_options *options;
    const rt_sites *sites;
    rt_evidence evidence;
    const rt_layout_problem *problem;
    rt_attempt plain, predicted, *best;
    bool is_clip, is_whole; /* the latter of the predicted layout */
    bool may_predict;       /* until that has been tried */
    bool *has_given_up;     /* as in a search's problem */
    int views_grown;
} driver;

static retino_status choose_columns(retino_context *context, const driver *self,
                                    const rt_partner_graph *varying, rt_attempt *own) {
    RT_CHECK(
        rt_find_usable(context, self->arena, varying, self->options->remove_common, &own->usable));
    RT_CHECK(
        rt_find_structure(context, &own->usable.graph, varying->columns.count, &own->structure));
    return self->sites ? rt_set_faint_aside(context, self->arena, &own->usable) : RETINO_OK;
}

static retino_status grow(retino_context *context, const driver *self, rt_attempt *own) {
    const retino_layout_options *options = self->options;
    rt_search_problem problem = {.usable = &own->usable.graph,
                                 .region = {options->shape, rt_choose_lattice(options->hex), NULL},
                                 .cells = own->usable.graph.columns.moments->columns,
                                 .seed = (uint64_t)options->seed,
                                 .effort = (retino_effort)options->effort,
                                 .fit_to_beat =
                                     rt_is_plain(own->view) ? 0 : self->best->found.fit - WORSE_FIT,
                                 .is_in_view = !rt_is_plain(own->view),
                                 .has_given_up = self->has_given_up};
    own->found.region = problem.region = self->sites ? self->sites->region : problem.region;
    if (problem.region.shape.axes == 0)
        own->found.region.shape = rt_near_square(problem.cells);
    if (problem.usable->columns.count == 0)
        return RETINO_OK;
    if (self->sites)
        return rt_search(context, self->arena, &problem, &own->found);
    /* The cells that groups share are too coarse to show any topology. */
    return options->share ? rt_search_sheet(context, self->arena, &problem, &own->found)
                          : rt_search_topology(context, self->arena, &problem, &own->structure,
                                               &own->found, &own->topology);
}

static bool is_sure_grid(const rt_attempt *own) {
    return own->found.is_grid && own->found.agreement >= RT_SURE;
}

/* Only a grid displaces the plain layout. `own` is left with what the loser has seen. */
static void keep_better(rt_attempt *best, rt_attempt *own) {
    if (own->found.is_grid &&
        (!best->found.is_grid || own->found.agreement > best->found.agreement)) {
        rt_seen displaced = best->seen;
        *best = *own;
        own->seen = displaced;
    }
}
static retino_status grow_in_view(retino_context *context, const driver *self, rt_view view) {
    retino_status status;
    rt_attempt own = {view};
    rt_partner_graph graph;
    RT_TRY(rt_graph_view(context, self->evidence.recording, self->evidence.plain, view, &own.seen,
                         &graph));
    RT_TRY(choose_columns(context, self, &graph, &own));
    RT_TRY(grow(context, self, &own));
    keep_better(self->best, &own);
cleanup:
    rt_seen_free(&own.seen);
    return status;
}

static void note_lost_order(retino_context *context, const rt_evidence *evidence) {
    if (evidence->count > 0 && !evidence->recording->stretches->row_bytes)
        rt_note(
            context, RETINO_NOTE,
            "moments do not keep the order of their rows, so no bands of frequencies were tried; "
            "a fit that reads the rows itself would try them");
}

static double plain_promise(const driver *self) {
    return rt_measure_reciprocity(&self->evidence.plain->partners,
                                  self->evidence.plain->columns.count);
}

/* Goes on through the most promising views, up to the `last`. */
static retino_status grow_in_next_views(retino_context *context, driver *self, int last) {
    const rt_evidence *evidence = &self->evidence;
    RT_CHECK(rt_gather_evidence(context, &self->evidence));
    double bar = fmax(plain_promise(self) + MORE_PROMISE, LEAST_PROMISE);
    while (self->views_grown < RT_MIN(evidence->count, last) && !is_sure_grid(self->best) &&
           evidence->views[self->views_grown].reciprocity >= bar)
        RT_CHECK(grow_in_view(context, self, evidence->views[self->views_grown++].view));
    return RETINO_OK;
}

static retino_status predict(retino_context *context, driver *self, double least_share) {
    self->may_predict = false;
    self->predicted = self->plain;
    return rt_attempt_prediction(context, self->arena, self->problem, least_share, &self->predicted,
                                 &self->is_whole);
}

static bool is_large(const driver *self) {
    return self->plain.usable.varying.columns.count >= LARGE_SENSOR;
}

static bool suits_prediction(const driver *self) {
    return self->may_predict && (self->is_clip || self->problem->frames->rows <= MANY_ROWS);
}

/* Bonds are quick to settle most tables. Where they are not, prediction and the best view get their
 * turns before the long stages. */
static retino_status grow_plainly(retino_context *context, driver *self) {
    bool has_given_up = false;
    self->has_given_up = suits_prediction(self) ? &has_given_up : NULL;
    retino_status status = grow(context, self, self->best);
    self->has_given_up = NULL;
    if (status != RETINO_OK || !has_given_up)
        return status;
    /* Bonds may yet place all of a small clip of which prediction would place a part. */
    bool can_wait = self->is_clip && !is_large(self);
    RT_CHECK(predict(context, self, can_wait ? NEARLY_WHOLE : self->is_clip ? 0 : LEAST_PART));
    self->may_predict = can_wait && !self->predicted.is_predicted;
    bool stands = self->is_whole || (self->predicted.is_predicted && is_large(self));
    if (stands) {
        *self->best = self->predicted;
        return RETINO_OK;
    }
    RT_CHECK(grow_in_next_views(context, self, 1));
    if (is_sure_grid(self->best) && self->best->topology.kind == RT_FLAT)
        return RETINO_OK;
    rt_attempt in_view = *self->best;
    *self->best = self->plain;
    status = grow(context, self, self->best);
    if (self->best->topology.kind == RT_FLAT && !rt_is_plain(in_view.view))
        keep_better(self->best, &in_view);
    rt_seen_free(&in_view.seen);
    return status;
}

static retino_status grow_in_views(retino_context *context, driver *self) {
    RT_CHECK(grow_plainly(context, self));
    /* No view makes a cylinder flat, or joins two sensors, but it may hide what they are. */
    if (is_sure_grid(self->best) || self->best->is_predicted ||
        self->best->topology.kind != RT_FLAT)
        return RETINO_OK;
    return grow_in_next_views(context, self, VIEWS_GROWN);
}

/* The site of each of the columns in a grown layout, or RT_NO_SITE. NULL when the arena fails. */
static int32_t *list_sites(retino_context *context, rt_arena *arena, const rt_sites *sites,
                           const rt_attempt *grown, const rt_correlations *columns) {
    const int32_t *index = rt_index_columns(context, arena, &grown->usable.graph.columns);
    int32_t *site_of = RT_NEW(context, arena, int32_t, columns->count);
    for (int32_t a = 0; index && site_of && a < columns->count; a++) {
        int32_t own = index[columns->column[a]];
        site_of[a] = own < 0 ? RT_NO_SITE : sites->site_in[grown->found.site_of[own]];
    }
    return site_of;
}

static double count_likely_right(const rt_attempt *own) {
    double sum = 0;
    for (int32_t a = 0; own->found.confidence && a < own->usable.graph.columns.count; a++)
        sum += own->found.confidence[a];
    return sum;
}

/* Waves may show no partner in the plain values, and then the most promising view chooses the
 * columns. */
static retino_status choose_matched_columns(retino_context *context, driver *self,
                                            rt_attempt *own) {
    const rt_evidence *evidence = &self->evidence;
    rt_partner_graph graph;
    if (2 * own->usable.graph.columns.count >= own->usable.varying.columns.count)
        return RETINO_OK;
    RT_CHECK(rt_gather_evidence(context, &self->evidence));
    if (evidence->count == 0 || evidence->views->reciprocity < LEAST_PROMISE)
        return RETINO_OK;
    own->view = evidence->views->view;
    RT_CHECK(rt_graph_view(context, evidence->recording, evidence->plain, own->view, &own->seen,
                           &graph));
    return choose_columns(context, self, &graph, own);
}

/* A large, full lattice that growth has settled only needs turning to its anchors. */
static retino_status turn_grown(retino_context *context, const driver *self,
                                const rt_anchors *anchors, int32_t *site_of, bool *is_done) {
    const rt_sites *sites = self->sites;
    rt_search_result *grown = &self->best->found;
    rt_symmetries symmetries;
    *is_done = is_sure_grid(self->best) && sites->count >= LARGE_LATTICE &&
               self->best->usable.graph.columns.count == sites->count &&
               self->plain.usable.graph.columns.count == sites->count;
    if (!*is_done)
        return RETINO_OK;
    int32_t *known = RT_NEW(context, self->arena, int32_t, sites->count);
    RT_CHECK(rt_find_symmetries(context, self->arena, sites, &symmetries));
    memset(known, RT_NO_SITE, sizeof *known * (size_t)sites->count);
    for (int32_t i = 0; i < anchors->count; i++)
        known[anchors->column[i]] = anchors->site[i];
    *is_done = rt_turn_like(sites, &symmetries, known, sites->count, site_of) == anchors->count;
    for (int32_t a = 0; *is_done && a < sites->count; a++)
        grown->site_of[a] = sites->cell_of[site_of[a]];
    return RETINO_OK;
}

/* Leaves `own` without a layout where the grown one stands. */
static retino_status match(retino_context *context, driver *self, const rt_sites *sites,
                           rt_attempt *own) {
    const retino_layout_options *options = self->options;
    const rt_correlations *columns = &own->usable.graph.columns;
    rt_anchors anchors = {0};
    bool is_done = false;
    RT_CHECK(choose_matched_columns(context, self, own));
    int32_t *start = self->best->found.is_grid
                         ? list_sites(context, self->arena, sites, self->best, columns)
                         : NULL;
    rt_judge *judge = RT_NEW(context, self->arena, rt_judge, 1);
    RT_CHECK(self->arena->status);
    if (self->sites) {
        RT_CHECK(rt_list_anchors(context, self->arena, options->anchors, columns, &anchors));
        RT_CHECK(rt_site_anchors(context, sites, &anchors));
        RT_CHECK(rt_count_symmetries(context, sites, anchors.site, anchors.count, &own->ways));
        self->best->ways = own->ways;
        RT_CHECK(turn_grown(context, self, &anchors, start, &is_done));
    }
    if (is_done || columns->count == 0)
        return RETINO_OK;
    rt_site_problem problem = {judge,
                               &self->evidence,
                               (uint64_t)options->seed,
                               (retino_effort)options->effort,
                               anchors.count,
                               anchors.column,
                               anchors.site,
                               start,
                               start ? self->best->found.agreement : 0,
                               .ignores_opposites = options->remove_common};
    RT_CHECK(rt_new_judge(context, self->arena, &own->usable.graph, sites, judge));
    RT_CHECK(rt_search_sites(context, self->arena, &problem, &own->found));
    for (int32_t a = 0; a < columns->count; a++)
        own->found.site_of[a] = sites->cell_of[own->found.site_of[a]];
    note_lost_order(context, &self->evidence);
    rt_view leading = rt_clearest_view(judge, &self->evidence);
    own->view = rt_is_plain(leading) ? own->view : leading;
    own->found.region = sites->region;
    own->found.is_grid = sites->is_lattice && 2 * count_likely_right(own) > columns->count;
    return RETINO_OK;
}

/* Growth closes up over a missing sensor, in every run alike. On a plane, it finds whole empty
 * lines itself. The shape has under LARGE_LATTICE cells. */
static bool has_vacancies(const driver *self) {
    const rt_search_result *grown = &self->best->found;
    if (rt_without_flat_axes(&grown->region).axes != 2)
        return self->plain.usable.graph.columns.count < rt_shape_size(&grown->region.shape);
    bool is_used[RT_LATTICE_AXES][LARGE_LATTICE] = {0};
    int32_t cell[RT_LATTICE_AXES], lines[RT_LATTICE_AXES] = {0}, crossings = 1;
    for (int32_t a = 0; grown->site_of && a < self->best->usable.graph.columns.count; a++) {
        rt_shape_cell(&grown->region.shape, grown->site_of[a], cell);
        for (int axis = 0; axis < grown->region.shape.axes; axis++) {
            lines[axis] += !is_used[axis][cell[axis]];
            is_used[axis][cell[axis]] = true;
        }
    }
    for (int axis = 0; axis < grown->region.shape.axes; axis++)
        crossings *= lines[axis];
    return self->plain.usable.graph.columns.count < crossings;
}

/* A shape is a set of sites too. It is matched where growth leaves doubt, if the columns nearly
 * fill it and some view shows promise. */
static retino_status wants_matching(retino_context *context, driver *self, bool *wants) {
    const retino_shape *shape = &self->options->shape;
    const rt_attempt *grown = self->best;
    int64_t cells = rt_shape_size(shape);
    *wants = !grown->is_predicted && shape->axes > 0 && shape->axes <= RT_PLACE_AXES &&
             cells < LARGE_LATTICE && cells < 2 * (int64_t)self->evidence.plain->columns.count &&
             self->evidence.recording && (!is_sure_grid(grown) || has_vacancies(self)) &&
             grown->topology.kind != RT_OTHER_SHAPE &&
             (grown->topology.kind == RT_FLAT || grown->topology.kind == RT_FOLDED ||
              !grown->found.is_grid);
    if (!*wants || plain_promise(self) >= LEAST_PROMISE)
        return RETINO_OK;
    RT_CHECK(rt_gather_evidence(context, &self->evidence));
    *wants = self->evidence.count > 0 && self->evidence.views->reciprocity >= LEAST_PROMISE;
    return RETINO_OK;
}

static retino_status match_sites(retino_context *context, driver *self) {
    const rt_sites *sites = self->sites;
    rt_attempt own = self->plain, *best = self->best;
    rt_sites *cells = RT_NEW(context, self->arena, rt_sites, 1);
    RT_CHECK(self->arena->status);
    if (!sites)
        RT_CHECK(rt_sites_of_region(context, self->arena, &best->found.region, cells));
    retino_status status = match(context, self, sites ? sites : cells, &own);
    /* The judge knows the clearest view better than any promise did. */
    if (status == RETINO_OK && !sites && !rt_is_plain(own.view))
        status = grow_in_view(context, self, own.view);
    if (status == RETINO_OK && own.found.site_of &&
        (sites || has_vacancies(self) || count_likely_right(&own) > count_likely_right(best))) {
        rt_seen displaced = best->seen;
        *best = own;
        own.seen = displaced;
    }
    rt_seen_free(&own.seen);
    return status;
}

/* A grid that bonds have found yields only to a whole picture. */
static retino_status weigh_prediction(retino_context *context, driver *self) {
    rt_attempt *best = self->best;
    bool needs_whole = best->found.is_grid;
    if (is_sure_grid(best) && rt_is_recovered(&best->topology))
        return RETINO_OK;
    if (suits_prediction(self))
        RT_CHECK(predict(context, self, needs_whole || !self->is_clip ? LEAST_PART : 0));
    if (self->predicted.is_predicted && (!needs_whole || self->is_whole) &&
        count_likely_right(&self->predicted) > count_likely_right(best)) {
        rt_seen_free(&best->seen);
        *best = self->predicted;
    }
    return RETINO_OK;
}

retino_status rt_find_layout(retino_context *context, rt_arena *arena,
                             const rt_layout_problem *problem, const rt_sites *sites,
                             rt_attempt *best) {
    driver self = {arena,
                   problem->options,
                   sites,
                   {arena, &problem->varying, problem->recording},
                   problem,
                   .best = best,
                   .may_predict = rt_may_predict(problem)};
    bool is_matched = sites != NULL;
    RT_CHECK(choose_columns(context, &self, &problem->varying, &self.plain));
    *best = self.plain;
    if (self.may_predict)
        RT_CHECK(rt_is_clip(context, &problem->varying.columns, &self.is_clip));
    if (sites)
        best->found.region = sites->region;
    if (!sites || sites->is_lattice)
        RT_CHECK(grow_in_views(context, &self));
    if (!sites)
        RT_CHECK(wants_matching(context, &self, &is_matched));
    if (is_matched)
        RT_CHECK(match_sites(context, &self));
    return weigh_prediction(context, &self);
}
