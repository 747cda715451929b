/* Exact recovery: a cell of its own for each column. */
#include "core/shape.h"
#include "layout/geometry/geometry.h"
#include "layout/geometry/symmetries.h"
#include "layout/lattice_search/arrange.h"
#include "layout/methods/driver.h"

#include <stdio.h>

/* Under these, the summary gives advice. */
#define SURE_AGREEMENT 0.95
#define FEW_ROWS 500
/* A column is still if its deviation is under this share of that among the columns' means. */
#define STILL 0.5
#define MOVE_THE_CAMERA "move the camera so that every pixel sees change"

/* Runs on a table with no geometry agree on one cluster at most. */
#define PART_AGREEMENT 0.25
#define LEAST_PART 100 /* columns */

#define MATCHED 0.5 /* the mean confidence from which columns count as matched with their sites */

typedef struct grid_fit {
    rt_arena *arena;
    const retino_layout_options *options;
    const retino_moments *moments;
    rt_sites sites; /* when they are given */
    rt_attempt best;
    const char *symmetries;
} grid_fit;

static retino_status read_sites(retino_context *context, grid_fit *self) {
    const retino_layout_options *options = self->options;
    RT_CHECK(rt_prepare_sites(context, self->arena, options->sites, rt_choose_lattice(options->hex),
                              &self->sites));
    if (self->sites.count < self->moments->columns)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s needs %" PRId64 " sites, more than the %d sites that have a place in %s",
                       self->moments->name, self->moments->columns, self->sites.count,
                       options->sites->name);
    return RETINO_OK;
}

static int count_long_axes(const retino_shape *shape) {
    int axes = 0;
    for (int axis = 0; axis < shape->axes; axis++)
        axes += shape->extent[axis] > 1;
    return axes;
}

static retino_status turn_to_anchors(retino_context *context, grid_fit *self,
                                     const rt_correlations *placed, int32_t *site_of) {
    rt_lattice_region *region = &self->best.found.region;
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
    const rt_correlations *all = &self->best.usable.varying.columns;
    const rt_ranked *free_site;
    RT_CHECK(list_free_sites(context, self->arena, &self->best.found.region,
                             self->best.found.site_of, self->best.usable.graph.columns.count,
                             &free_site));
    *site_of = RT_NEW(context, self->arena, int32_t, all->count);
    RT_CHECK(self->arena->status);
    for (int32_t i = 0, searched = 0; i < all->count; i++)
        (*site_of)[i] = self->best.usable.status[all->column[i]] == RETINO_COLUMN_NOISE
                            ? free_site++->index
                            : self->best.found.site_of[searched++];
    return rt_arrange(context, &self->best.usable.varying, &self->best.found.region,
                      (uint64_t)self->options->seed, *site_of);
}

/* The columns that were not placed get the cells left over. */
static retino_status set_cells(retino_context *context, const grid_fit *self,
                               const rt_correlations *placed, const int32_t *site_of,
                               rt_layout *layout) {
    const rt_correlations *all = &self->best.usable.varying.columns;
    const rt_lattice_region *region = &self->best.found.region;
    const rt_ranked *free_site = NULL;

    for (int32_t i = 0; i < self->best.usable.graph.columns.count; i++)
        layout->confidence[self->best.usable.graph.columns.column[i]] =
            self->best.found.confidence[i];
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

/* Whether most columns, or most of those that pass for noise, change far less than the means
 * differ, as before a fixed camera. */
static bool are_mostly_still(const rt_correlations *all, const uint8_t *status, bool takes_all) {
    double mean = 0, spread = 0, lead = 0;
    for (int32_t a = 0; a < all->count; a++)
        mean += all->mean[a] / all->count;
    for (int32_t a = 0; a < all->count; a++)
        spread += pow(all->mean[a] - mean, 2) / all->count;
    for (int32_t a = 0; a < all->count; a++)
        if (takes_all || status[all->column[a]] == RETINO_COLUMN_NOISE)
            lead += all->deviation[a] < STILL * sqrt(spread) ? 1 : -1;
    return lead > 0;
}

/* NULL where there is none to give. */
static const char *give_advice(retino_context *context, const grid_fit *self) {
    const rt_correlations *all = &self->best.usable.varying.columns;
    const retino_layout_options *options = self->options;
    char advice[256] = "";
    if (self->best.topology.kind != RT_FLAT)
        return rt_describe_topology(context, self->arena, &self->best.topology);
    int32_t placed = self->best.usable.graph.columns.count;
    bool is_grid = self->best.found.is_grid;
    bool is_still =
        options->shape.axes == 2 && are_mostly_still(all, self->best.usable.status, !is_grid);
    if (is_grid && (self->best.is_predicted || is_still) && placed < SURE_AGREEMENT * all->count)
        snprintf(advice, sizeof advice,
                 "only a part of %d pixels could be put together, and it may lie anywhere in the "
                 "frame; " MOVE_THE_CAMERA ", or record more frames",
                 placed);
    else if (!is_grid && is_still)
        snprintf(
            advice, sizeof advice,
            "most columns hardly change from row to row; if these are frames, " MOVE_THE_CAMERA);
    else if (2 * placed < all->count && all->count > 1)
        snprintf(advice, sizeof advice,
                 "most columns show no correlation beyond chance, which reaches %.2f in %" PRId64
                 " rows; more rows would show any weaker ones",
                 rt_chance_level(all), all->rows);
    else if (self->best.found.agreement < SURE_AGREEMENT && all->rows < FEW_ROWS)
        snprintf(advice, sizeof advice,
                 "correlations from %" PRId64 " rows are rough; more rows would help", all->rows);
    else if (self->best.found.agreement < SURE_AGREEMENT && self->best.found.is_grid &&
             options->effort != RETINO_EFFORT_THOROUGH)
        snprintf(advice, sizeof advice,
                 "some columns are in doubt; --effort thorough may settle them");
    else if (!options->sites && !options->hex && self->best.structure.kind == RT_MANIFOLD)
        snprintf(advice, sizeof advice,
                 "for other geometries, try a --shape of 1 or 3 axes, or --shape free");
    return *advice ? rt_copy_text(context, self->arena, advice) : NULL;
}

/* Among many columns of noise, a few pass for signal and fit some sites by chance. */
static bool is_matched(const grid_fit *self) {
    double sum = 0;
    for (int32_t i = 0; i < self->best.usable.graph.columns.count; i++)
        sum += self->best.found.confidence[i];
    return sum > MATCHED * fmax(self->best.usable.graph.columns.count,
                                self->best.usable.varying.columns.count / 4.0);
}

/* An arrangement would wreck a lattice that is too rough for the verdict. */
static bool is_partly_found(const grid_fit *self) {
    double agreement = self->best.found.agreement;
    return agreement >= RT_GRID_AGREEMENT ||
           (agreement >= PART_AGREEMENT &&
            agreement * self->best.usable.graph.columns.count >= LEAST_PART);
}

static void judge_structure(grid_fit *self) {
    if (self->best.found.is_grid) {
        self->best.structure.kind = RT_GRID;
        self->best.structure.dimension = count_long_axes(&self->best.found.region.shape);
    } else if (self->options->sites && self->best.found.open_parts == 0) {
        self->best.structure.kind = is_matched(self) ? RT_MANIFOLD : RT_NO_STRUCTURE;
    }
}

static retino_status lay_out(retino_context *context, const rt_layout_problem *problem,
                             grid_fit *self, rt_layout *layout) {
    rt_arena *arena = self->arena;
    bool has_sites = self->options->sites != NULL;
    if (has_sites)
        RT_CHECK(read_sites(context, self));
    RT_CHECK(rt_find_layout(context, arena, problem, has_sites ? &self->sites : NULL, &self->best));
    if (has_sites)
        self->symmetries =
            self->best.found.open_parts
                ? "the mirrors, turns and exchanges of parts without enough anchors"
                : rt_describe_symmetries(
                      context, arena, self->best.found.parts ? 1 : self->best.ways, "of the sites");
    judge_structure(self);
    const rt_correlations *placed = &self->best.usable.graph.columns;
    int32_t *site_of = self->best.found.site_of;
    if (!has_sites && placed->count > 0 && !is_partly_found(self) &&
        self->best.structure.kind == RT_NO_STRUCTURE) {
        placed = &self->best.usable.varying.columns;
        RT_CHECK(arrange_all(context, self, &site_of));
    }
    if (!has_sites)
        RT_CHECK(turn_to_anchors(context, self, placed, site_of));

    RT_CHECK(rt_new_layout(context, arena, self->moments->columns, &self->best.found.region.shape,
                           layout));
    layout->lattice = self->best.found.region.lattice;
    layout->cell_use = RT_OWN_CELLS;
    layout->status = self->best.usable.status;
    layout->structure = self->best.structure;
    layout->agreement = self->best.found.agreement;
    layout->symmetries = self->symmetries;
    if (!rt_is_plain(self->best.view))
        layout->view = rt_copy_text(
            context, arena, rt_describe_view(self->best.view, problem->recording->rate).text);
    layout->topology = rt_topology_name(&self->best.topology);
    layout->advice = give_advice(context, self);
    if (layout->advice && !rt_is_recovered(&self->best.topology))
        rt_note(context, RETINO_WARNING, "%s", layout->advice);
    RT_CHECK(set_cells(context, self, placed, site_of, layout));
    return has_sites ? rt_set_sites(context, arena, &self->sites, layout) : arena->status;
}

retino_status rt_lay_out_grid(retino_context *context, rt_arena *arena,
                              const rt_layout_problem *problem, rt_layout *layout) {
    grid_fit own = {arena, problem->options, problem->varying.columns.moments};
    retino_status status = lay_out(context, problem, &own, layout);
    rt_seen_free(&own.best.seen);
    return status;
}
