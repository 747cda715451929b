/* Exact recovery: a cell of its own for each column. */
#include "core/shape.h"
#include "layout/arrange.h"
#include "layout/geometry.h"
#include "layout/options.h"
#include "layout/site_search.h"
#include "layout/structure.h"
#include "layout/symmetries.h"

#include <stdio.h>
#include <string.h>

#define SURE_AGREEMENT 0.95
#define FEW_ROWS 500

typedef struct grid_fit {
    rt_fit *fit;
    rt_live live;
    rt_sites sites; /* when they are given */
    rt_search_result found;
} grid_fit;

static retino_status search_sites(retino_context *context, grid_fit *self) {
    rt_fit *fit = self->fit;
    const retino_layout_options *options = fit->options;
    RT_CHECK(rt_prepare_sites(context, &fit->arena, options->sites, options->hex, &self->sites));
    if (self->sites.count < fit->moments->columns)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s needs %" PRId64 " sites, more than the %d sites that have a place in %s",
                       fit->moments->name, fit->moments->columns, self->sites.count,
                       options->sites->name);
    rt_site_problem problem = {options, &self->live, &self->sites};
    RT_CHECK(rt_anchor_sites(context, fit, &problem));
    self->found.form = self->sites.form;
    if (self->live.columns.count > 0)
        RT_CHECK(rt_search_sites(context, &fit->arena, &problem, &self->found));
    rt_add_symmetries(context, fit->model,
                      rt_count_symmetries(&self->sites, problem.known_site, problem.known_count),
                      "of the sites");
    return RETINO_OK;
}

static retino_status search_lattice(retino_context *context, grid_fit *self) {
    rt_fit *fit = self->fit;
    rt_search_problem problem = {.correlations = &self->live.columns,
                                 .partners = &self->live.partners,
                                 .form = {fit->options->shape, fit->options->hex, NULL},
                                 .cells = fit->moments->columns,
                                 .seed = (uint64_t)fit->options->seed,
                                 .effort = (retino_effort)fit->options->effort};
    self->found.form = problem.form;
    if (problem.form.shape.axes == 0)
        self->found.form.shape = rt_near_square(problem.cells);
    return self->live.columns.count > 0 ? rt_search(context, &fit->arena, &problem, &self->found)
                                        : RETINO_OK;
}

static int count_long_axes(const retino_shape *shape) {
    int axes = 0;
    for (int axis = 0; axis < shape->axes; axis++)
        axes += shape->extent[axis] > 1;
    return axes;
}

static retino_status turn_to_anchors(retino_context *context, grid_fit *self,
                                     const rt_correlations *placed, int32_t *site_of) {
    rt_fit *fit = self->fit;
    rt_form *form = &self->found.form;
    rt_anchors anchors;
    rt_motion turns[RT_MOST_TURNS];
    rt_form long_axes = {{.axes = count_long_axes(&form->shape)}, form->is_hex, NULL};
    rt_turning turning = {rt_list_turns(&long_axes, turns), 0};
    RT_CHECK(rt_list_anchors(context, fit, placed, &anchors));
    RT_CHECK(
        rt_place_anchors(context, fit->options->anchors, form, (int)form->shape.axes, &anchors));
    if (anchors.count > 0) {
        RT_CHECK(rt_turn_to_anchors(context, &anchors, form, fit->options->shape.axes > 0, site_of,
                                    placed->count, &turning));
        /* A mirror along an axis of one cell changes nothing. */
        turning.ways = RT_MAX(turning.ways >> (form->shape.axes - long_axes.shape.axes), 1);
    }
    if (turning.missed > 0)
        rt_note(context, RETINO_WARNING,
                "%s: no mirror or turn puts %d of the %d anchors on their cells, which count from "
                "0; the nearest was taken",
                fit->options->anchors->name, turning.missed, anchors.count);
    rt_add_symmetries(context, fit->model, turning.ways, "of the lattice");
    return RETINO_OK;
}

/* A dead sensor leaves a hole, so the cells with most columns around them come first. */
static retino_status list_free_sites(retino_context *context, rt_arena *arena, const rt_form *form,
                                     const int32_t *site_of, int32_t count,
                                     const rt_ranked **list) {
    rt_geometry frame;
    RT_CHECK(rt_lattice(context, arena, form, &frame));
    bool *is_taken = RT_NEW(context, arena, bool, frame.sites);
    rt_ranked *free_sites = RT_NEW(context, arena, rt_ranked, frame.sites - count);
    RT_CHECK(arena->status);
    for (int32_t i = 0; i < count; i++)
        is_taken[site_of[i]] = true;
    int32_t free_count = 0;
    for (int32_t site = 0; site < frame.sites; site++) {
        if (is_taken[site] || (form->is_open && !form->is_open[site]))
            continue;
        free_sites[free_count].index = site;
        for (int i = 0; i < frame.ring; i++)
            free_sites[free_count].cost -= rt_neighbours(&frame, site)[i] != RT_NO_SITE &&
                                           is_taken[rt_neighbours(&frame, site)[i]];
        free_count++;
    }
    rt_rank(free_sites, free_count);
    *list = free_sites;
    return RETINO_OK;
}

/* Without a geometry, the noise columns take part in the arrangement too. */
static retino_status arrange_all(retino_context *context, grid_fit *self, int32_t **site_of) {
    rt_fit *fit = self->fit;
    const rt_correlations *all = &fit->correlations;
    const rt_ranked *free_site;
    RT_CHECK(list_free_sites(context, &fit->arena, &self->found.form, self->found.site_of,
                             self->live.columns.count, &free_site));
    *site_of = RT_NEW(context, &fit->arena, int32_t, all->count);
    RT_CHECK(fit->arena.status);
    for (int32_t i = 0, searched = 0; i < all->count; i++)
        (*site_of)[i] = self->live.status[all->column[i]] == RETINO_COLUMN_NOISE
                            ? free_site++->index
                            : self->found.site_of[searched++];
    return rt_arrange(context, all, &self->live.all_partners, &self->found.form,
                      (uint64_t)fit->options->seed, *site_of);
}

/* The columns that were not placed get the cells left over. */
static retino_status store_cells(retino_context *context, grid_fit *self,
                                 const rt_correlations *placed, const int32_t *site_of) {
    rt_fit *fit = self->fit;
    rt_layout *layout = &fit->layout;
    const rt_form *form = &self->found.form;
    const rt_ranked *free_site = NULL;
    RT_CHECK(rt_begin_layout(context, fit, &form->shape));
    memcpy(layout->status, self->live.status, (size_t)layout->columns);
    for (int32_t i = 0; i < self->live.columns.count; i++)
        layout->confidence[self->live.columns.column[i]] = self->found.confidence[i];
    for (int32_t i = 0; i < placed->count; i++)
        rt_store_cell(layout, form, placed->column[i], site_of[i],
                      layout->status[placed->column[i]] != RETINO_COLUMN_NOISE);
    if (placed->count == layout->columns)
        return RETINO_OK;
    RT_CHECK(list_free_sites(context, &fit->arena, form, site_of, placed->count, &free_site));
    /* Noise goes in the order of its values, which the table's order does not change. */
    for (int64_t i = 0; i < fit->correlations.count + layout->columns; i++) {
        int64_t column =
            i < fit->correlations.count ? fit->correlations.column[i] : i - fit->correlations.count;
        if (layout->cells[column * layout->axes] < 0)
            rt_store_cell(layout, form, column, free_site++->index, false);
    }
    return RETINO_OK;
}

static void add_advice(retino_context *context, const grid_fit *self) {
    const rt_correlations *all = &self->fit->correlations;
    const retino_layout_options *options = self->fit->options;
    char advice[256] = "";
    if (2 * self->live.columns.count < all->count && all->count > 1)
        snprintf(advice, sizeof advice,
                 "most columns show no correlation beyond chance, which reaches %.2f in %" PRId64
                 " rows; more rows would show any weaker ones",
                 rt_chance_level(all), all->rows);
    else if (self->found.agreement < SURE_AGREEMENT && all->rows < FEW_ROWS)
        snprintf(advice, sizeof advice,
                 "correlations from %" PRId64 " rows are rough; more rows would help", all->rows);
    else if (self->found.agreement < SURE_AGREEMENT && self->found.is_grid &&
             options->effort != RETINO_EFFORT_THOROUGH)
        snprintf(advice, sizeof advice,
                 "some columns are in doubt; --effort thorough may settle them");
    else if (!options->sites && !options->hex &&
             rt_model_text_is(self->fit->model, "structure", "manifold"))
        snprintf(advice, sizeof advice,
                 "for other geometries, try --hex, a --shape of 1 or 3 axes, or --shape free");
    if (*advice)
        rt_model_add_text(context, self->fit->model, "advice", advice);
}

static retino_status add_verdict(retino_context *context, const grid_fit *self) {
    rt_fit *fit = self->fit;
    rt_embedding embedding;
    RT_CHECK(rt_column_spectrum(context, &fit->arena, &self->live.columns, &self->live.partners,
                                &embedding));
    rt_add_structure(context, fit, &embedding,
                     self->found.is_grid ? count_long_axes(&self->found.form.shape) : 0);
    rt_model_add_text(context, fit->model, "effort", rt_effort_names[fit->options->effort]);
    rt_model_add_real(context, fit->model, "agreement", self->found.agreement);
    if (self->found.form.is_hex)
        rt_model_add_text(context, fit->model, "lattice", "hexagonal");
    add_advice(context, self);
    return RETINO_OK;
}

retino_status rt_fit_grid(retino_context *context, rt_fit *fit) {
    grid_fit self = {.fit = fit};
    bool has_sites = fit->options->sites != NULL;
    RT_CHECK(rt_find_live(context, fit, &self.live));
    if (fit->own_moments && !has_sites)
        rt_moments_drop_products(fit->own_moments);
    RT_CHECK((has_sites ? search_sites : search_lattice)(context, &self));
    RT_CHECK(add_verdict(context, &self));
    const rt_correlations *placed = &self.live.columns;
    int32_t *site_of = self.found.site_of;
    if (!has_sites && placed->count > 0 && self.found.agreement < RT_GRID_AGREEMENT &&
        rt_model_text_is(fit->model, "structure", "none")) {
        placed = &fit->correlations;
        RT_CHECK(arrange_all(context, &self, &site_of));
    }
    if (!has_sites)
        RT_CHECK(turn_to_anchors(context, &self, placed, site_of));
    RT_CHECK(store_cells(context, &self, placed, site_of));
    if (has_sites)
        rt_store_sites(context, fit, &self.sites);
    return RETINO_OK;
}
