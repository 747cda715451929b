#include "layout/columns/usable.h"

#include "layout/columns/rare_events.h"

#include <string.h>

#define DUPLICATE (1 - 1e-9) /* a correlation of 1 but for rounding */
#define FAINT 0.25           /* an unused channel of a Neuropixels probe has 0.18 */

static retino_column_status classify(const rt_correlations *correlations, double strongest) {
    if (strongest <= rt_chance_level(correlations))
        return RETINO_COLUMN_NOISE;
    return strongest >= DUPLICATE ? RETINO_COLUMN_DUPLICATE : RETINO_COLUMN_OK;
}

retino_status rt_demote_opposites(retino_context *context, rt_arena *arena,
                                  rt_partner_graph *graph) {
    const rt_partners before = graph->partners;
    graph->partners.lists =
        RT_NEW_2D(context, arena, rt_ranked, graph->columns.count, before.length);
    RT_CHECK(arena->status);
    for (int32_t column = 0; column < graph->columns.count; column++) {
        rt_ranked *list = rt_partners_of(&graph->partners, column);
        for (int i = 0; i < before.length; i++) {
            list[i] = rt_partners_of(&before, column)[i];
            if (rt_correlation(&graph->columns, column, list[i].index) < 0)
                list[i].cost = 0;
        }
        rt_rank(list, before.length);
    }
    return RETINO_OK;
}

retino_status rt_find_usable(retino_context *context, rt_arena *arena,
                             const rt_partner_graph *varying, bool ignores_opposites,
                             rt_usable *usable) {
    const rt_correlations *all = &varying->columns;
    int64_t columns = all->moments->columns;
    *usable = (rt_usable){*varying, .status = RT_NEW(context, arena, uint8_t, columns)};
    bool *is_kept = RT_NEW(context, arena, bool, columns);
    RT_CHECK(arena->status);
    if (ignores_opposites)
        RT_CHECK(rt_demote_opposites(context, arena, &usable->varying));
    memset(usable->status, RETINO_COLUMN_CONSTANT, (size_t)columns);
    for (int32_t i = 0; i < all->count; i++) {
        double strongest = all->count > 1 ? -rt_partners_of(&usable->varying.partners, i)->cost : 0;
        usable->status[all->column[i]] = (uint8_t)classify(all, strongest);
    }
    RT_CHECK(rt_mark_coincidences(context, &usable->varying, usable->status));
    for (int32_t i = 0; i < all->count; i++)
        is_kept[all->column[i]] = usable->status[all->column[i]] != RETINO_COLUMN_NOISE;
    return rt_narrow_partner_graph(context, arena, usable->varying, is_kept, &usable->graph);
}

retino_status rt_set_faint_aside(retino_context *context, rt_arena *arena, rt_usable *usable) {
    const rt_partner_graph *graph = &usable->graph;
    if (graph->columns.count < 2)
        return RETINO_OK;
    bool *is_kept = RT_NEW(context, arena, bool, graph->columns.moments->columns);
    RT_CHECK(arena->status);
    for (int32_t i = 0; i < graph->columns.count; i++) {
        const rt_ranked *own = rt_partners_of(&graph->partners, i);
        int32_t column = graph->columns.column[i];
        is_kept[column] = own->cost <= FAINT * rt_partners_of(&graph->partners, own->index)->cost;
        if (!is_kept[column])
            usable->status[column] = RETINO_COLUMN_NOISE;
    }
    return rt_narrow_partner_graph(context, arena, *graph, is_kept, &usable->graph);
}
