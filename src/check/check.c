#include "check/check.h"

#include "check/pairs.h"
#include "check/patterns.h"
#include "check/verdict.h"
#include "layout/geometry/chosen_places.h"
#include "layout/options.h"
#include "layout/table.h"
#include "layout/views/forced.h"
#include "stats/affinity.h"

#include <retino/check.h>

#include <string.h>

#define FIELD(name) offsetof(retino_check_options, name)

static const retino_option check_options[] = {
    {"hex", RETINO_OPTION_FLAG, FIELD(hex),
     .help = "the map's rows and columns are of hexagons, with odd rows to the right"},
    RT_RECORDING_OPTIONS(FIELD),
    RT_VIEW_OPTIONS(FIELD),
    {"seed", RETINO_OPTION_INTEGER, FIELD(seed), "N", "for the random choices",
     .maximum = RT_OPTION_LIMIT},
};

static const retino_option_set check_option_set = {sizeof(retino_check_options), check_options,
                                                   RT_COUNT_OF(check_options)};

const retino_option_set *retino_check_option_set(void) {
    return &check_option_set;
}

void retino_check_options_init(retino_check_options *options, size_t size) {
    rt_options_init(&check_option_set, options, size);
}

static retino_status read_map(retino_context *context, const retino_places *map,
                              const rt_lattice *lattice, rt_check *self) {
    const retino_moments *moments = self->moments;
    int32_t *column_of;
    RT_CHECK(rt_identify_columns(
        context, self->arena, map,
        (rt_column_list){moments->columns, moments->column_names, "the recording", true},
        &column_of));
    RT_CHECK(rt_prepare_sites(context, self->arena, map, lattice, &self->sites));
    self->site_of = RT_NEW(context, self->arena, int32_t, moments->columns);
    RT_CHECK(self->arena->status);
    memset(self->site_of, RT_NO_SITE, sizeof(int32_t) * (size_t)moments->columns);
    int64_t absent = moments->columns;
    for (int32_t site = 0; site < self->sites.count; site++) {
        if (column_of[self->sites.record_of[site]] >= 0) {
            self->site_of[column_of[self->sites.record_of[site]]] = site;
            self->faults.given_site[column_of[self->sites.record_of[site]]] =
                self->sites.record_of[site];
            absent--;
        }
    }
    if (absent > 0)
        rt_note(context, RETINO_NOTE,
                "%s gives no place to %" PRId64 " of the %" PRId64
                " columns, which were not checked",
                map->name, absent, moments->columns);
    return RETINO_OK;
}

static retino_status lay_out_map(retino_context *context, const rt_check *self, rt_layout *layout) {
    const rt_sites *sites = &self->sites;
    RT_CHECK(
        rt_new_layout(context, self->arena, self->moments->columns, &sites->region.shape, layout));
    layout->is_checked_map = true;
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

static retino_status check_places(retino_context *context, rt_check *self,
                                  const rt_table_summary *table,
                                  const retino_layout_options *options, const char **view) {
    retino_status status;
    const rt_correlations *usable = &self->usable.graph.columns;
    double rate = options->rate > 0 ? options->rate : table->rate;
    rt_recording recording = {&table->varying, &table->stretches};
    rt_view forced;
    rt_evidence evidence = {0};
    rt_map_repair repair;
    int32_t *given = RT_NEW(context, self->arena, int32_t, usable->count);
    RT_TRY(self->arena->status);
    for (int32_t a = 0; a < usable->count; a++)
        given[a] = self->site_of[usable->column[a]];
    RT_TRY(rt_read_forced_view(context, options, rate, &forced));
    RT_TRY(rt_check_forced_view(context, &recording, forced));
    bool is_forced = !rt_is_plain(forced) || options->views == RETINO_VIEWS_OFF;
    RT_TRY(rt_gather_evidence(context, self, &recording, is_forced ? &forced : NULL, given,
                              &evidence));
    *view = rt_copy_text(context, self->arena, rt_describe_view(evidence.view, rate).text);
    RT_TRY(rt_repair_map(context, self->arena, &evidence, given, &repair));
    RT_TRY(rt_reach_verdict(context, &evidence, &repair, self));
    RT_TRY(rt_sample_pairs(context, &evidence, &repair, self));
    status = rt_name_moves(context, &evidence, &repair, self);
cleanup:
    rt_seen_free(&evidence.seen);
    return status;
}

static retino_status check_table(retino_context *context, rt_arena *arena,
                                 const rt_table_summary *table, const retino_places *map,
                                 const retino_layout_options *options, retino_model *model) {
    rt_check self = {arena, table->varying.moments, table->choice, (uint64_t)options->seed};
    rt_partner_graph varying;
    rt_layout layout;
    const char *view = NULL;
    RT_CHECK(rt_new_faults(context, arena, self.moments->columns, &self.faults));
    RT_CHECK(read_map(context, map, rt_choose_lattice(options->hex), &self));
    RT_CHECK(rt_build_partner_graph(context, arena, &table->varying, RT_MOST_PARTNERS, &varying));
    RT_CHECK(rt_find_usable(context, arena, &varying, options->remove_common, &self.usable));
    RT_CHECK(rt_find_dead(context, &self));
    if (!*self.faults.doubt)
        RT_CHECK(rt_find_bridged(context, &self));
    if (self.usable.graph.columns.count < 2)
        rt_leave_undecided(&self.faults,
                           "the recording cannot test the map: too few of its channels work");
    if (!*self.faults.doubt)
        RT_CHECK(check_places(context, &self, table, options, &view));
    if (*self.faults.doubt)
        rt_note(context, RETINO_WARNING, "the check is undecided, as %s", self.faults.doubt);
    RT_CHECK(lay_out_map(context, &self, &layout));
    layout.view = view;
    RT_CHECK(rt_finish_layout(context, arena, table, options, layout, model));
    rt_store_faults(context, &self.faults, self.moments->columns, model);
    return RETINO_OK;
}

/* A check reads a recording as a fit does. */
static retino_status adopt_options(retino_context *context, const retino_check_options *given,
                                   retino_layout_options *options) {
    retino_check_options own;
    RT_CHECK(rt_options_adopt(context, &check_option_set, given, &own));
    retino_layout_options_init(options, sizeof *options);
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
    rt_arena arena = {0};
    retino_model *model = rt_model_new(context);
    RT_TRY(model ? RETINO_OK : RETINO_NO_MEMORY);
    RT_TRY(adopt_options(context, given, &options));
    if (!map)
        RT_TRY(RT_FAIL(context, RETINO_BAD_OPTION, "a check needs a map"));
    RT_TRY(rt_renumber_places(context, &arena, &source->choice, source->columns, true, &map));
    RT_TRY(rt_summarise_source(context, source, &options, &table));
    status = check_table(context, &arena, &table, map, &options, model);
cleanup:
    rt_arena_free(&arena);
    rt_table_summary_free(&table);
    return rt_model_deliver(status, model, out);
}
