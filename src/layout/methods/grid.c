/* Exact recovery: a cell of its own for each column. */
#include "core/shape.h"
#include "layout/columns/usable.h"
#include "layout/geometry/geometry.h"
#include "layout/geometry/symmetries.h"
#include "layout/lattice_search/arrange.h"
#include "layout/methods/methods.h"
#include "layout/site_search/site_search.h"
#include "layout/topology/topology_search.h"

#include <stdio.h>

/* Under these, the summary gives advice. */
#define SURE_AGREEMENT 0.95
#define FEW_ROWS 500

/* Runs on a table with no geometry agree on one cluster at most. */
#define PART_AGREEMENT 0.25
#define LEAST_PART 100 /* columns */

#define MATCHED 0.5 /* the mean confidence from which columns count as matched with their sites */

typedef struct grid_fit {
    rt_arena *arena;
    const retino_layout_options *options;
    const retino_moments *moments;
    rt_usable usable;
    rt_sites sites; /* when they are given */
    rt_search_result found;
    rt_structure structure;
    rt_topology topology;
    const char *symmetries;
} grid_fit;

static retino_status search_sites(retino_context *context, grid_fit *self) {
    const retino_layout_options *options = self->options;
    rt_anchors anchors;
    RT_CHECK(rt_prepare_sites(context, self->arena, options->sites, rt_choose_lattice(options->hex),
                              &self->sites));
    if (self->sites.count < self->moments->columns)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s needs %" PRId64 " sites, more than the %d sites that have a place in %s",
                       self->moments->name, self->moments->columns, self->sites.count,
                       options->sites->name);
    RT_CHECK(rt_set_faint_aside(context, self->arena, &self->usable));
    RT_CHECK(rt_list_anchors(context, self->arena, options->anchors, &self->usable.graph.columns,
                             &anchors));
    RT_CHECK(rt_site_anchors(context, &self->sites, &anchors));
    rt_site_problem problem = {.usable = &self->usable.graph,
                               .sites = &self->sites,
                               .known_count = anchors.count,
                               .known_column = anchors.column,
                               .known_site = anchors.site,
                               .ignores_opposites = options->remove_common,
                               .seed = (uint64_t)options->seed,
                               .effort = (retino_effort)options->effort};
    self->found.region = self->sites.region;
    if (self->usable.graph.columns.count > 0)
        RT_CHECK(rt_search_sites(context, self->arena, &problem, &self->found));
    int ways = 1;
    if (!self->found.parts)
        RT_CHECK(rt_count_symmetries(context, &self->sites, anchors.site, anchors.count, &ways));
    self->symmetries = self->found.open_parts
                           ? "the mirrors, turns and exchanges of parts without enough anchors"
                           : rt_describe_symmetries(context, self->arena, ways, "of the sites");
    return self->arena->status;
}

static retino_status search_lattice(retino_context *context, grid_fit *self) {
    const retino_layout_options *options = self->options;
    rt_search_problem problem = {.usable = &self->usable.graph,
                                 .region = {options->shape, rt_choose_lattice(options->hex), NULL},
                                 .cells = self->moments->columns,
                                 .seed = (uint64_t)options->seed,
                                 .effort = (retino_effort)options->effort};
    self->found.region = problem.region;
    if (problem.region.shape.axes == 0)
        self->found.region.shape = rt_near_square(problem.cells);
    if (self->usable.graph.columns.count == 0)
        return RETINO_OK;
    /* The cells that groups share are too coarse to show any topology. */
    return options->share ? rt_search_sheet(context, self->arena, &problem, &self->found)
                          : rt_search_topology(context, self->arena, &problem, &self->structure,
                                               &self->found, &self->topology);
}

static int count_long_axes(const retino_shape *shape) {
    int axes = 0;
    for (int axis = 0; axis < shape->axes; axis++)
        axes += shape->extent[axis] > 1;
    return axes;
}

static retino_status turn_to_anchors(retino_context *context, grid_fit *self,
                                     const rt_correlations *placed, int32_t *site_of) {
    rt_lattice_region *region = &self->found.region;
    rt_anchors anchors;
    rt_motion turns[RT_MOST_TURNS];
    rt_lattice_region long_axes = {
        {.axes = count_long_axes(&region->shape)}, region->lattice, NULL};
    rt_turning turning = {rt_list_turns(&long_axes, turns), 0};
    RT_CHECK(rt_list_anchors(context, self->arena, self->options->anchors, placed, &anchors));
    RT_CHECK(rt_place_anchors(context, region, (int)region->shape.axes, &anchors));
    if (anchors.count > 0) {
        RT_CHECK(rt_turn_to_anchors(context, &anchors, region, self->options->shape.axes > 0,
                                    site_of, placed->count, &turning));
        /* A mirror along an axis of one cell changes nothing. */
        turning.ways = RT_MAX(turning.ways >> (region->shape.axes - long_axes.shape.axes), 1);
    }
    if (turning.missed > 0)
        rt_note(context, RETINO_WARNING,
                "%s: no mirror or turn puts %d of the %d anchors on their cells, which count from "
                "0; the nearest was taken",
                self->options->anchors->name, turning.missed, anchors.count);
    self->symmetries = rt_describe_symmetries(context, self->arena, turning.ways, "of the lattice");
    return self->arena->status;
}

/* A dead sensor leaves a hole, so the cells with most columns around them come first. */
static retino_status list_free_sites(retino_context *context, rt_arena *arena,
                                     const rt_lattice_region *region, const int32_t *site_of,
                                     int32_t count, const rt_ranked **list) {
    rt_geometry frame;
    RT_CHECK(rt_new_geometry(context, arena, region, &frame));
    bool *is_taken = RT_NEW(context, arena, bool, frame.sites);
    rt_ranked *free_sites = RT_NEW(context, arena, rt_ranked, frame.sites - count);
    RT_CHECK(arena->status);
    for (int32_t i = 0; i < count; i++)
        is_taken[site_of[i]] = true;
    int32_t free_count = 0;
    for (int32_t site = 0; site < frame.sites; site++) {
        if (is_taken[site] || (region->is_open && !region->is_open[site]))
            continue;
        free_sites[free_count].index = site;
        for (int i = 0; i < frame.ring; i++)
            free_sites[free_count].cost -= rt_neighbour(&frame, site, i) != RT_NO_SITE &&
                                           is_taken[rt_neighbour(&frame, site, i)];
        free_count++;
    }
    rt_rank(free_sites, free_count);
    *list = free_sites;
    return RETINO_OK;
}

/* Without a geometry, the noise columns take part in the arrangement too. */
static retino_status arrange_all(retino_context *context, grid_fit *self, int32_t **site_of) {
    const rt_correlations *all = &self->usable.varying.columns;
    const rt_ranked *free_site;
    RT_CHECK(list_free_sites(context, self->arena, &self->found.region, self->found.site_of,
                             self->usable.graph.columns.count, &free_site));
    *site_of = RT_NEW(context, self->arena, int32_t, all->count);
    RT_CHECK(self->arena->status);
    for (int32_t i = 0, searched = 0; i < all->count; i++)
        (*site_of)[i] = self->usable.status[all->column[i]] == RETINO_COLUMN_NOISE
                            ? free_site++->index
                            : self->found.site_of[searched++];
    return rt_arrange(context, &self->usable.varying, &self->found.region,
                      (uint64_t)self->options->seed, *site_of);
}

/* The columns that were not placed get the cells left over. */
static retino_status set_cells(retino_context *context, const grid_fit *self,
                               const rt_correlations *placed, const int32_t *site_of,
                               rt_layout *layout) {
    const rt_correlations *all = &self->usable.varying.columns;
    const rt_lattice_region *region = &self->found.region;
    const rt_ranked *free_site = NULL;

    for (int32_t i = 0; i < self->usable.graph.columns.count; i++)
        layout->confidence[self->usable.graph.columns.column[i]] = self->found.confidence[i];
    for (int32_t i = 0; i < placed->count; i++)
        rt_set_cell(layout, region, placed->column[i], site_of[i],
                    layout->status[placed->column[i]] != RETINO_COLUMN_NOISE);
    if (placed->count == layout->columns)
        return RETINO_OK;
    RT_CHECK(list_free_sites(context, self->arena, region, site_of, placed->count, &free_site));
    /* Noise goes in the order of its values, which the table's order does not change. */
    for (int64_t i = 0; i < all->count + layout->columns; i++) {
        int64_t column = i < all->count ? all->column[i] : i - all->count;
        if (layout->cells[column * layout->axes] < 0)
            rt_set_cell(layout, region, column, free_site++->index, false);
    }
    return RETINO_OK;
}

/* NULL where there is none to give. */
static const char *give_advice(retino_context *context, const grid_fit *self) {
    const rt_correlations *all = &self->usable.varying.columns;
    const retino_layout_options *options = self->options;
    char advice[256] = "";
    if (self->topology.kind != RT_FLAT)
        return rt_describe_topology(context, self->arena, &self->topology);
    if (2 * self->usable.graph.columns.count < all->count && all->count > 1)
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
    else if (!options->sites && !options->hex && self->structure.kind == RT_MANIFOLD)
        snprintf(advice, sizeof advice,
                 "for other geometries, try a --shape of 1 or 3 axes, or --shape free");
    return *advice ? rt_copy_text(context, self->arena, advice) : NULL;
}

static bool is_matched(const grid_fit *self) {
    double sum = 0;
    for (int32_t i = 0; i < self->usable.graph.columns.count; i++)
        sum += self->found.confidence[i];
    return sum > MATCHED * self->usable.graph.columns.count;
}

/* An arrangement would wreck a lattice that is too rough for the verdict. */
static bool is_partly_found(const grid_fit *self) {
    double agreement = self->found.agreement;
    return agreement >= RT_GRID_AGREEMENT ||
           (agreement >= PART_AGREEMENT &&
            agreement * self->usable.graph.columns.count >= LEAST_PART);
}

static void judge_structure(grid_fit *self) {
    if (self->found.is_grid) {
        self->structure.kind = RT_GRID;
        self->structure.dimension = count_long_axes(&self->found.region.shape);
    } else if (self->options->sites && self->found.open_parts == 0) {
        self->structure.kind = is_matched(self) ? RT_MANIFOLD : RT_NO_STRUCTURE;
    }
}

retino_status rt_lay_out_grid(retino_context *context, rt_arena *arena,
                              const rt_layout_problem *problem, rt_layout *layout) {
    grid_fit self = {arena, problem->options, problem->varying.columns.moments};
    bool has_sites = self.options->sites != NULL;
    RT_CHECK(rt_find_usable(context, arena, &problem->varying, self.options->remove_common,
                            &self.usable));
    RT_CHECK(rt_find_structure(context, &self.usable.graph, self.usable.varying.columns.count,
                               &self.structure));
    RT_CHECK((has_sites ? search_sites : search_lattice)(context, &self));
    judge_structure(&self);
    const rt_correlations *placed = &self.usable.graph.columns;
    int32_t *site_of = self.found.site_of;
    if (!has_sites && placed->count > 0 && !is_partly_found(&self) &&
        self.structure.kind == RT_NO_STRUCTURE) {
        placed = &self.usable.varying.columns;
        RT_CHECK(arrange_all(context, &self, &site_of));
    }
    if (!has_sites)
        RT_CHECK(turn_to_anchors(context, &self, placed, site_of));

    RT_CHECK(
        rt_new_layout(context, arena, self.moments->columns, &self.found.region.shape, layout));
    layout->lattice = self.found.region.lattice;
    layout->cell_use = RT_OWN_CELLS;
    layout->status = self.usable.status;
    layout->structure = self.structure;
    layout->agreement = self.found.agreement;
    layout->symmetries = self.symmetries;
    layout->topology = rt_topology_name(&self.topology);
    layout->advice = give_advice(context, &self);
    if (layout->advice && !rt_is_recovered(&self.topology))
        rt_note(context, RETINO_WARNING, "%s", layout->advice);
    RT_CHECK(set_cells(context, &self, placed, site_of, layout));
    return has_sites ? rt_set_sites(context, arena, &self.sites, layout) : arena->status;
}
