/* Exact recovery: a cell of its own for each column. */
#include "core/shape.h"
#include "layout/arrange.h"
#include "layout/options.h"
#include "layout/search.h"
#include "layout/structure.h"

#include <stdio.h>
#include <string.h>

#define DUPLICATE (1 - 1e-9)
#define SURE_AGREEMENT 0.95
#define FEW_ROWS 500

typedef struct grid_fit {
    rt_fit *fit;
    rt_correlations searched; /* the columns that are neither constant nor noise */
    rt_partners partners, all_partners;
    rt_search_result found;
} grid_fit;

static retino_column_status classify(const rt_correlations *correlations, double strongest) {
    if (strongest <= rt_chance_level(correlations))
        return RETINO_COLUMN_NOISE;
    return strongest >= DUPLICATE ? RETINO_COLUMN_DUPLICATE : RETINO_COLUMN_OK;
}

static retino_status set_aside_noise(retino_context *context, grid_fit *self) {
    rt_fit *fit = self->fit;
    const rt_correlations *all = &fit->correlations;
    int32_t count = 0, *columns = RT_NEW(context, &fit->arena, int32_t, all->count);
    RT_CHECK(rt_find_partners(context, &fit->arena, all, RT_MOST_PARTNERS, &self->partners));
    for (int32_t i = 0; i < all->count; i++) {
        double strongest = all->count > 1 ? -rt_partners_of(&self->partners, i)->cost : 0;
        fit->layout.status[all->column[i]] = (uint8_t)classify(all, strongest);
        if (fit->layout.status[all->column[i]] != RETINO_COLUMN_NOISE)
            columns[count++] = all->column[i];
    }
    self->searched = *all;
    self->all_partners = self->partners;
    if (count == all->count)
        return RETINO_OK;
    RT_CHECK(rt_correlate(context, &fit->arena, fit->moments, columns, count, &self->searched));
    return rt_find_partners(context, &fit->arena, &self->searched, RT_MOST_PARTNERS,
                            &self->partners);
}

static void store_cell(rt_layout *layout, int64_t column, int64_t site, bool has_position) {
    int64_t first = column * layout->axes;
    rt_shape_cell(&layout->shape, site, layout->cells + first);
    for (int64_t i = first; i < first + layout->axes; i++) {
        layout->places[i] = layout->cells[i];
        layout->positions[i] = has_position ? (double)layout->cells[i] : NAN;
    }
}

static int32_t take_free_site(bool *is_taken, int32_t *next) {
    while (is_taken[*next])
        ++*next;
    return (*next)++;
}

/* Noise and constant columns get the cells left over. */
static retino_status store_cells(retino_context *context, grid_fit *self) {
    rt_fit *fit = self->fit;
    rt_layout *layout = &fit->layout;
    const rt_correlations *all = &fit->correlations;
    int64_t cells = rt_shape_size(&layout->shape);
    bool *is_taken = RT_NEW(context, &fit->arena, bool, cells);
    int32_t *site_of = RT_NEW(context, &fit->arena, int32_t, all->count), next = 0;
    RT_CHECK(fit->arena.status);
    for (int32_t i = 0; i < self->searched.count; i++) {
        is_taken[self->found.site_of[i]] = true;
        layout->confidence[self->searched.column[i]] = self->found.confidence[i];
    }
    for (int32_t i = 0, searched = 0; i < all->count; i++)
        site_of[i] = layout->status[all->column[i]] == RETINO_COLUMN_NOISE
                         ? take_free_site(is_taken, &next)
                         : self->found.site_of[searched++];
    if (self->searched.count > 0 && self->found.agreement < RT_GRID_AGREEMENT &&
        rt_model_text_is(fit->model, "structure", "none"))
        RT_CHECK(rt_arrange(context, all, &self->all_partners, &layout->shape,
                            (uint64_t)fit->options->seed, site_of));

    memset(is_taken, 0, (size_t)cells);
    next = 0;
    for (int32_t i = 0; i < all->count; i++) {
        is_taken[site_of[i]] = true;
        store_cell(layout, all->column[i], site_of[i],
                   layout->status[all->column[i]] != RETINO_COLUMN_NOISE);
    }
    for (int64_t column = 0; column < layout->columns; column++)
        if (layout->status[column] == RETINO_COLUMN_CONSTANT)
            store_cell(layout, column, take_free_site(is_taken, &next), false);
    return RETINO_OK;
}

static void add_advice(retino_context *context, const grid_fit *self) {
    const rt_correlations *all = &self->fit->correlations;
    char advice[256] = "";
    if (2 * self->searched.count < all->count && all->count > 1)
        snprintf(advice, sizeof advice,
                 "most columns show no correlation beyond chance, which reaches %.2f in %" PRId64
                 " rows; more rows would show any weaker ones",
                 rt_chance_level(all), all->rows);
    else if (self->found.agreement < SURE_AGREEMENT && all->rows < FEW_ROWS)
        snprintf(advice, sizeof advice,
                 "correlations from %" PRId64 " rows are rough; more rows would help", all->rows);
    else if (self->found.agreement < SURE_AGREEMENT && self->found.is_grid &&
             self->fit->options->effort != RETINO_EFFORT_THOROUGH)
        snprintf(advice, sizeof advice,
                 "some columns are in doubt; --effort thorough may settle them");
    if (*advice)
        rt_model_add_text(context, self->fit->model, "advice", advice);
}

static retino_status add_verdict(retino_context *context, const grid_fit *self) {
    rt_fit *fit = self->fit;
    rt_embedding embedding;
    RT_CHECK(
        rt_column_spectrum(context, &fit->arena, &self->searched, &self->partners, &embedding));
    int axes = 0;
    for (int axis = 0; axis < fit->layout.axes; axis++)
        axes += fit->layout.shape.extent[axis] > 1;
    rt_add_structure(context, fit, &embedding, self->found.is_grid ? axes : 0);
    rt_model_add_text(context, fit->model, "effort", rt_effort_names[fit->options->effort]);
    rt_model_add_real(context, fit->model, "agreement", self->found.agreement);
    add_advice(context, self);
    return RETINO_OK;
}

retino_status rt_fit_grid(retino_context *context, rt_fit *fit) {
    grid_fit self = {.fit = fit};
    RT_CHECK(set_aside_noise(context, &self));
    if (fit->own_moments)
        rt_moments_drop_products(fit->own_moments);
    rt_search_problem problem = {.correlations = &self.searched,
                                 .partners = &self.partners,
                                 .shape = fit->options->shape,
                                 .cells = fit->layout.columns,
                                 .seed = (uint64_t)fit->options->seed,
                                 .effort = (retino_effort)fit->options->effort};
    self.found.shape = problem.shape.axes ? problem.shape : rt_near_square(problem.cells);
    if (self.searched.count > 0)
        RT_CHECK(rt_search(context, &fit->arena, &problem, &self.found));
    fit->layout.shape = self.found.shape;
    RT_CHECK(add_verdict(context, &self));
    return store_cells(context, &self);
}
