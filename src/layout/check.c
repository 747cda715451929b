#include "layout/check.h"

#include "core/names.h"
#include "core/options.h"
#include "layout/options.h"
#include "layout/structure.h"

#include <retino/check.h>

#include <string.h>

#define FIELD(name) offsetof(retino_check_options, name)

static const retino_option check_options[] = {
    {"hex", RETINO_OPTION_FLAG, FIELD(hex),
     .help = "the map's rows and columns are of hexagons, with odd rows to the right"},
    RT_RECORDING_OPTIONS(FIELD),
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

retino_status retino_check(retino_context *context, retino_source *source, const retino_places *map,
                           const retino_check_options *given, retino_model **model) {
    retino_check_options own;
    retino_layout_options options;
    *model = NULL;
    RT_CHECK(rt_options_adopt(context, &check_option_set, given, &own));
    if (!map)
        return RT_FAIL(context, RETINO_BAD_OPTION, "a check needs a map");
    retino_layout_options_init(&options, sizeof options);
    options.hex = own.hex;
    options.remove_common = own.remove_common;
    options.remove_drift = own.remove_drift;
    options.drift_rows = own.drift_rows;
    options.min_shared = own.min_shared;
    options.seed = own.seed;
    return rt_fit_source(context, source, &options, map, model);
}

static retino_status read_map(retino_context *context, rt_check *self) {
    rt_fit *fit = self->fit;
    const retino_moments *moments = fit->moments;
    int32_t *column_of;
    RT_CHECK(rt_identify_columns(
        context, &fit->arena, fit->map,
        (rt_column_list){moments->columns, moments->column_names, "the recording", true},
        &column_of));
    RT_CHECK(rt_prepare_sites(context, &fit->arena, fit->map, fit->options->hex, &self->sites));
    self->site_of = RT_NEW(context, &fit->arena, int32_t, moments->columns);
    RT_CHECK(fit->arena.status);
    memset(self->site_of, RT_NO_SITE, sizeof(int32_t) * (size_t)moments->columns);
    int64_t absent = moments->columns;
    for (int32_t site = 0; site < self->sites.count; site++) {
        if (column_of[self->sites.listed[site]] >= 0) {
            self->site_of[column_of[self->sites.listed[site]]] = site;
            absent--;
        }
    }
    if (absent > 0)
        rt_note(context, RETINO_NOTE,
                "%s gives no place to %" PRId64 " of the %" PRId64
                " columns, which were not checked",
                fit->map->name, absent, moments->columns);
    return RETINO_OK;
}

static retino_status store_map(retino_context *context, const rt_check *self) {
    rt_fit *fit = self->fit;
    rt_layout *layout = &fit->layout;
    rt_embedding spectrum;
    RT_CHECK(rt_begin_layout(context, fit, &self->sites.form.shape));
    memcpy(layout->status, self->live.status, (size_t)layout->columns);
    for (int64_t column = 0; column < layout->columns; column++)
        if (self->site_of[column] != RT_NO_SITE)
            rt_store_cell(layout, &self->sites.form, column,
                          self->sites.cell_of[self->site_of[column]], true);
    rt_store_sites(context, fit, &self->sites);
    rt_store_faults(context, &self->faults, fit->model);
    RT_CHECK(rt_column_spectrum(context, &fit->arena, &self->live.columns, &self->live.partners,
                                &spectrum));
    rt_add_structure(context, fit, &spectrum, 0);
    return RETINO_OK;
}

retino_status rt_check_map(retino_context *context, rt_fit *fit) {
    rt_check self = {fit};
    RT_CHECK(read_map(context, &self));
    RT_CHECK(rt_new_faults(context, &fit->arena, fit->moments->columns, &self.faults));
    RT_CHECK(rt_find_live(context, fit, &self.live));
    RT_CHECK(rt_find_dead(context, &self));
    RT_CHECK(rt_find_bridged(context, &self));
    RT_CHECK(rt_find_misplaced(context, &self));
    return store_map(context, &self);
}
