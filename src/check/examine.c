#include "check/examine.h"

#include "check/places/pairs.h"
#include "check/places/patterns.h"
#include "check/places/verdict.h"
#include "check/signals/signals.h"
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
    memset(self->site_of, RT_NO_SITE, sizeof(int32_t) * (size_t)moments->columns);
    int64_t absent = moments->columns;
    for (int32_t site = 0; site < self->sites.count; site++) {
        int32_t column = column_of[self->sites.record_of[site]];
        if (column < 0)
            continue;
        self->site_of[column] = site;
        self->is_sound[column] = self->is_viewed[column] = true;
        self->faults.given_site[column] = self->sites.record_of[site];
        self->faults.findings[column] = RT_UNDECIDED;
        absent--;
    }
    if (absent > 0)
        rt_note(context, RETINO_NOTE,
                "%s gives no place to %" PRId64 " of the %" PRId64
                " columns, which were not checked",
                map->name, absent, moments->columns);
    return RETINO_OK;
}

static retino_status begin(retino_context *context, rt_arena *arena, const rt_table_summary *table,
                           const retino_layout_options *options, rt_check *self) {
    rt_partner_graph varying;
    int64_t columns = table->varying.moments->columns;
    *self = (rt_check){arena,
                       table->varying.moments,
                       table->choice,
                       (uint64_t)options->seed,
                       .site_of = RT_NEW(context, arena, int32_t, columns),
                       .is_sound = RT_NEW(context, arena, bool, columns),
                       .is_viewed = RT_NEW(context, arena, bool, columns)};
    RT_CHECK(rt_new_faults(context, arena, columns, &self->faults));
    RT_CHECK(rt_build_partner_graph(context, arena, &table->varying, RT_MOST_PARTNERS, &varying));
    return rt_find_usable(context, arena, &varying, options->remove_common, &self->usable);
}

static retino_status keep_sound(retino_context *context, rt_check *self) {
    rt_partner_graph *usable = &self->usable.graph;
    RT_CHECK(
        rt_narrow_partner_graph(context, self->arena, *usable, self->is_viewed, &self->viewed));
    return rt_narrow_partner_graph(context, self->arena, *usable, self->is_sound, usable);
}

retino_status rt_begin_check(retino_context *context, rt_arena *arena,
                             const rt_table_summary *table, const retino_places *map,
                             const retino_layout_options *options, rt_check *self) {
    rt_timeline timeline = rt_order_sample(table);
    RT_CHECK(begin(context, arena, table, options, self));
    RT_CHECK(read_map(context, map, rt_choose_lattice(options->hex), self));
    RT_CHECK(rt_test_channel_count(context, &timeline, self));
    return *self->faults.doubt ? RETINO_OK : rt_find_stuck(context, &timeline, self);
}

retino_status rt_begin_period(retino_context *context, const rt_table_summary *table,
                              const rt_check *whole, const retino_layout_options *options,
                              rt_check *self) {
    int64_t columns = whole->moments->columns;
    RT_CHECK(begin(context, whole->arena, table, options, self));
    self->sites = whole->sites;
    memcpy(self->is_sound, whole->is_sound, (size_t)columns);
    memcpy(self->is_viewed, whole->is_viewed, (size_t)columns);
    memcpy(self->site_of, whole->site_of, sizeof *self->site_of * (size_t)columns);
    for (int64_t column = 0; column < columns; column++)
        self->faults.findings[column] = whole->faults.findings[column];
    return RETINO_OK;
}

/* A quick search is enough where it leaves nothing to explain. */
static retino_status search_and_repair(retino_context *context, rt_check *self,
                                       const int32_t *given, bool is_hasty, rt_fresh_fit *fresh,
                                       rt_map_repair *repair) {
    RT_CHECK(rt_fit_afresh(context, self, given, RETINO_EFFORT_QUICK, fresh));
    RT_CHECK(rt_repair_map(context, self, fresh, given, repair));
    if (is_hasty || rt_is_settled(fresh, repair))
        return RETINO_OK;
    RT_CHECK(rt_fit_afresh(context, self, given, RETINO_EFFORT_AUTO, fresh));
    return rt_repair_map(context, self, fresh, given, repair);
}

static retino_status examine_places(retino_context *context, const rt_table_summary *table,
                                    const retino_layout_options *options, bool is_hasty,
                                    rt_check *self) {
    const rt_correlations *usable = &self->usable.graph.columns;
    if (usable->count < 2)
        rt_leave_undecided(&self->faults, "the recording cannot test the map: too few of its "
                                          "channels have a signal of their own");
    if (*self->faults.doubt)
        return RETINO_OK;
    retino_status status;
    double rate = options->rate > 0 ? options->rate : table->rate;
    /* Whitening would carry a bridge between far channels over to their neighbours. Without
     * a bridge between near ones, it ties their neighbours across the gap. */
    rt_recording recording = {&self->viewed.columns, &table->stretches, rate,
                              rt_may_have_inversions(self)};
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
    RT_TRY(rt_prepare_fresh_fit(context, self, &recording, is_forced ? &forced : NULL, &fresh));
    RT_TRY(search_and_repair(context, self, given, is_hasty, &fresh, &repair));
    self->clearest = fresh.view;
    self->view = rt_copy_text(context, self->arena, rt_describe_view(fresh.view, rate).text);
    RT_TRY(rt_reach_verdict(context, &fresh, &repair, self));
    RT_TRY(rt_sample_pairs(context, &fresh, &repair, self));
    status = rt_name_moves(context, &fresh, &repair, self);
cleanup:
    rt_seen_free(&fresh.seen);
    return status;
}

retino_status rt_examine(retino_context *context, const rt_table_summary *table,
                         const retino_layout_options *options, bool is_hasty, rt_check *self) {
    RT_CHECK(rt_find_dead(context, self));
    RT_CHECK(keep_sound(context, self));
    if (*self->faults.doubt)
        return RETINO_OK;
    RT_CHECK(rt_find_bridged(context, self));
    RT_CHECK(keep_sound(context, self));
    RT_CHECK(examine_places(context, table, options, is_hasty, self));
    rt_timeline timeline = rt_order_sample(table);
    return *self->faults.doubt ? rt_find_all_alike(context, self)
                               : rt_find_inverted(context, &timeline, self);
}
