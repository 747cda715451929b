
#include "check/implied_map.h"
#include "check/periods.h"
#include "layout/geometry/chosen_places.h"
#include "layout/options.h"
#include "layout/table.h"
#include "layout/views/forced.h"

#include <retino/check.h>

#define FIELD(name) offsetof(retino_check_options, name)

static const retino_option check_options[] = {
    {"shape", RETINO_OPTION_SHAPE, FIELD(shape), "HxW",
     .help = "in place of a map: the columns fill this line, grid or volume in raster order"},
    {"hex", RETINO_OPTION_FLAG, FIELD(hex),
     .help = "the map's rows and columns are of hexagons, with odd rows to the right"},
    RT_RECORDING_OPTIONS(FIELD),
    RT_VIEW_OPTIONS(FIELD),
    {"seed", RETINO_OPTION_INTEGER, FIELD(seed), "N", "for the random choices",
     .maximum = RT_OPTION_LIMIT, .parameter = "random_state"},
};

static const retino_option_set check_option_set = {sizeof(retino_check_options), check_options,
                                                   RT_COUNT_OF(check_options)};

const retino_option_set *retino_check_option_set(void) {
    return &check_option_set;
}

void retino_check_options_init(retino_check_options *options, size_t size) {
    rt_options_init(&check_option_set, options, size);
}

static retino_status lay_out_map(retino_context *context, const rt_check *self, rt_layout *layout) {
    const rt_sites *sites = &self->sites;
    RT_CHECK(
        rt_new_layout(context, self->arena, self->moments->columns, &sites->region.shape, layout));
    layout->is_checked_map = true;
    layout->view = self->view;
    layout->lattice = sites->region.lattice;
    layout->cell_use = RT_OWN_CELLS;
    layout->status = self->usable.status;
    for (int64_t column = 0; column < layout->columns; column++)
        if (self->site_of[column] != RT_NO_SITE)
            rt_set_cell(layout, &sites->region, column, sites->cell_of[self->site_of[column]],
                        true);
    RT_CHECK(rt_set_sites(context, self->arena, sites, layout));
    return rt_find_structure(context, &self->usable.graph, self->usable.varying.columns.count,
                             &layout->structure);
}

static retino_status check_table(retino_context *context, rt_arena *arena,
                                 const rt_table_summary *table, const retino_places *map,
                                 const retino_layout_options *options, retino_model *model) {
    rt_check self;
    rt_layout layout;
    RT_CHECK(rt_begin_check(context, arena, table, map, options, &self));
    if (!*self.faults.doubt)
        RT_CHECK(rt_examine_periods(context, table, options, &self));
    if (*self.faults.doubt)
        rt_note(context, RETINO_WARNING, "the check is undecided, as %s", self.faults.doubt);
    RT_CHECK(lay_out_map(context, &self, &layout));
    RT_CHECK(rt_finish_layout(context, arena, table, options, layout, model));
    rt_store_faults(context, &self.faults, self.moments->columns, model);
    return RETINO_OK;
}

/* A check reads a recording as a fit does. */
static retino_status adopt_options(retino_context *context, const retino_check_options *given,
                                   retino_layout_options *options, retino_shape *shape) {
    retino_check_options own;
    RT_CHECK(rt_options_adopt(context, &check_option_set, given, &own));
    retino_layout_options_init(options, sizeof *options);
    *shape = own.shape;
    options->hex = own.hex;
    options->remove_common = own.remove_common;
    options->remove_drift = own.remove_drift;
    options->drift_rows = own.drift_rows;
    options->min_shared = own.min_shared;
    options->seed = own.seed;
    options->views = own.views;
    options->band_low = own.band_low;
    options->band_high = own.band_high;
    options->log_values = own.log_values;
    options->whiten = own.whiten;
    options->rate = own.rate;
    options->all_rows = own.all_rows;
    return RETINO_OK;
}

retino_status retino_check(retino_context *context, retino_source *source, const retino_places *map,
                           const retino_check_options *given, retino_model **out) {
    retino_status status;
    retino_layout_options options;
    rt_table_summary table = {0};
    retino_shape shape;
    retino_places *implied = NULL;
    rt_arena arena = {0};
    retino_model *model = rt_model_new(context);
    RT_TRY(model ? RETINO_OK : RETINO_NO_MEMORY);
    RT_TRY(adopt_options(context, given, &options, &shape));
    if (map && shape.axes > 0)
        RT_TRY(RT_FAIL(context, RETINO_BAD_OPTION, "give --map or --shape, and not both"));
    map = map || shape.axes > 0 ? map : source->places;
    RT_TRY(map ? rt_renumber_places(context, &arena, rt_all_channels(source), source->columns, true,
                                    &map)
               : rt_imply_map(context, source, &shape, &implied));
    map = map ? map : implied;
    RT_TRY(rt_summarise_source(context, source, &options, &table));
    status = check_table(context, &arena, &table, map, &options, model);
cleanup:
    retino_places_free(implied);
    rt_arena_free(&arena);
    rt_table_summary_free(&table);
    return rt_model_deliver(status, model, out);
}
