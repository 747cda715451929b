/* Exact recovery: a cell of its own for each column. */
#include "core/shape.h"
#include "layout/methods.h"
#include "layout/search.h"

#define DUPLICATE (1 - 1e-9)

typedef struct grid_fit {
    rt_fit *fit;
    rt_correlations searched; /* the columns that are neither constant nor noise */
    rt_partners partners;
    rt_search_result found;
} grid_fit;

/* Fisher's z of the strongest of N chance correlations is about sqrt(2 ln N). */
static retino_column_status classify(const rt_correlations *correlations, double strongest) {
    double z = atanh(fmin(strongest, DUPLICATE)) * sqrt(fmax((double)correlations->rows - 3, 0));
    if (z <= sqrt(2 * log(correlations->count)) + 1)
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

/* Noise and constant columns get the cells left over. */
static retino_status store_cells(retino_context *context, grid_fit *self) {
    rt_fit *fit = self->fit;
    rt_layout *layout = &fit->layout;
    bool *is_taken = RT_NEW(context, &fit->arena, bool, rt_shape_size(&layout->shape));
    RT_CHECK(fit->arena.status);
    for (int32_t i = 0; i < self->searched.count; i++) {
        store_cell(layout, self->searched.column[i], self->found.site_of[i], true);
        layout->confidence[self->searched.column[i]] = self->found.support[i];
        is_taken[self->found.site_of[i]] = true;
    }
    int64_t site = 0, varying = fit->correlations.count;
    for (int64_t i = 0; i < varying + layout->columns; i++) {
        int64_t column = i < varying ? fit->correlations.column[i] : i - varying;
        if (layout->cells[column * layout->axes] >= 0)
            continue;
        while (is_taken[site])
            site++;
        store_cell(layout, column, site++, false);
    }
    return RETINO_OK;
}

retino_status rt_fit_grid(retino_context *context, rt_fit *fit) {
    grid_fit self = {.fit = fit};
    RT_CHECK(set_aside_noise(context, &self));
    rt_search_problem problem = {&self.searched, &self.partners, fit->options->shape,
                                 fit->layout.columns, (uint64_t)fit->options->seed};
    self.found.shape = problem.shape.axes ? problem.shape : rt_near_square(problem.cells);
    if (self.searched.count > 0)
        RT_CHECK(rt_search(context, &fit->arena, &problem, &self.found));
    fit->layout.shape = self.found.shape;
    rt_model_add_real(context, fit->model, "agreement", self.found.agreement);
    return store_cells(context, &self);
}
