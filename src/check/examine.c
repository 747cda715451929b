#include "check/examine.h"

#include "check/pairs.h"
#include "check/patterns.h"
#include "check/verdict.h"
#include "layout/geometry/chosen_places.h"
#include "layout/views/forced.h"
#include "stats/partners/affinity.h"

#include <string.h>

static retino_status read_map(retino_context *context, const retino_places *map,
                              const rt_lattice *lattice, rt_check *self) {
    const retino_moments *moments = self->moments;
    int32_t *column_of;
    RT_CHECK(rt_identify_columns(
        context, self->arena, map,
        (rt_column_list){moments->columns, moments->column_names, "the recording"}, &column_of));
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

static retino_status check_places(retino_context *context, rt_check *self,
                                  const rt_table_summary *table,
                                  const retino_layout_options *options) {
    retino_status status;
    const rt_correlations *usable = &self->usable.graph.columns;
    double rate = options->rate > 0 ? options->rate : table->rate;
    /* Whitening would carry a bridge between far channels over to their neighbours. Without
     * a bridge between near ones, it ties their neighbours across the gap. */
    rt_recording recording = {&self->viewed.columns, &table->stretches, rate};
    rt_view forced;
    rt_fresh_fit fresh = {0};
    rt_map_repair repair;
    int32_t *given = RT_NEW(context, self->arena, int32_t, usable->count);
    RT_TRY(self->arena->status);
    for (int32_t a = 0; a < usable->count; a++)
        given[a] = self->site_of[usable->column[a]];
    RT_TRY(rt_read_forced_view(context, options, rate, &forced));
    RT_TRY(rt_check_forced_view(context, &recording, forced));
    bool is_forced = !rt_is_plain(forced) || options->views == RETINO_VIEWS_OFF;
    RT_TRY(rt_fit_afresh(context, self, &recording, is_forced ? &forced : NULL, given, &fresh));
    self->view = rt_copy_text(context, self->arena, rt_describe_view(fresh.view, rate).text);
    RT_TRY(rt_repair_map(context, self->arena, &fresh, given, &repair));
    RT_TRY(rt_reach_verdict(context, &fresh, &repair, self));
    RT_TRY(rt_sample_pairs(context, &fresh, &repair, self));
    status = rt_name_moves(context, &fresh, &repair, self);
cleanup:
    rt_seen_free(&fresh.seen);
    return status;
}

retino_status rt_examine(retino_context *context, rt_arena *arena, const rt_table_summary *table,
                         const retino_places *map, const retino_layout_options *options,
                         rt_check *self) {
    rt_partner_graph varying;
    *self = (rt_check){arena, table->varying.moments, table->choice, (uint64_t)options->seed};
    RT_CHECK(rt_new_faults(context, arena, self->moments->columns, &self->faults));
    RT_CHECK(read_map(context, map, rt_choose_lattice(options->hex), self));
    RT_CHECK(rt_build_partner_graph(context, arena, &table->varying, RT_MOST_PARTNERS, &varying));
    RT_CHECK(rt_find_usable(context, arena, &varying, options->remove_common, &self->usable));
    RT_CHECK(rt_find_dead(context, self));
    if (!*self->faults.doubt)
        RT_CHECK(rt_find_bridged(context, self));
    if (self->usable.graph.columns.count < 2)
        rt_leave_undecided(&self->faults,
                           "the recording cannot test the map: too few of its channels work");
    if (!*self->faults.doubt)
        RT_CHECK(check_places(context, self, table, options));
    return RETINO_OK;
}
