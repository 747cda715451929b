#include "layout/live.h"

#include "stats/affinity.h"

#include <string.h>

#define DUPLICATE (1 - 1e-9)

static retino_column_status classify(const rt_correlations *correlations, double strongest) {
    if (strongest <= rt_chance_level(correlations))
        return RETINO_COLUMN_NOISE;
    return strongest >= DUPLICATE ? RETINO_COLUMN_DUPLICATE : RETINO_COLUMN_OK;
}

/* Without their common signal, the far ends of an array run against each other. That does not make
 * them partners. */
static void demote_opposites(const rt_correlations *correlations, const rt_partners *partners) {
    for (int32_t column = 0; column < correlations->count; column++) {
        rt_ranked *list = rt_partners_of(partners, column);
        for (int i = 0; i < partners->length; i++)
            list[i].cost =
                rt_correlation(correlations, column, list[i].index) < 0 ? 0 : list[i].cost;
        rt_rank(list, partners->length);
    }
}

static retino_status find_partners(retino_context *context, rt_fit *fit, rt_live *live) {
    RT_CHECK(
        rt_find_partners(context, &fit->arena, &live->columns, RT_MOST_PARTNERS, &live->partners));
    if (fit->options->remove_common)
        demote_opposites(&live->columns, &live->partners);
    return RETINO_OK;
}

retino_status rt_narrow_live(retino_context *context, rt_fit *fit, const bool *is_kept,
                             rt_live *live) {
    int32_t count = 0, *columns = RT_NEW(context, &fit->arena, int32_t, live->columns.count);
    RT_CHECK(fit->arena.status);
    for (int32_t i = 0; i < live->columns.count; i++)
        if (is_kept[live->columns.column[i]])
            columns[count++] = live->columns.column[i];
    if (count == live->columns.count)
        return RETINO_OK;
    RT_CHECK(rt_correlate(context, &fit->arena, fit->moments, columns, count, &live->columns));
    return find_partners(context, fit, live);
}

retino_status rt_find_live(retino_context *context, rt_fit *fit, rt_live *live) {
    const rt_correlations *all = &fit->correlations;
    int64_t columns = fit->moments->columns;
    *live = (rt_live){*all, .status = RT_NEW(context, &fit->arena, uint8_t, columns)};
    bool *is_kept = RT_NEW(context, &fit->arena, bool, columns);
    RT_CHECK(fit->arena.status);
    RT_CHECK(find_partners(context, fit, live));
    live->all_partners = live->partners;
    memset(live->status, RETINO_COLUMN_CONSTANT, (size_t)columns);
    for (int32_t i = 0; i < all->count; i++) {
        double strongest = all->count > 1 ? -rt_partners_of(&live->partners, i)->cost : 0;
        live->status[all->column[i]] = (uint8_t)classify(all, strongest);
        is_kept[all->column[i]] = live->status[all->column[i]] != RETINO_COLUMN_NOISE;
    }
    return rt_narrow_live(context, fit, is_kept, live);
}

int32_t *rt_index_among(retino_context *context, rt_fit *fit, const rt_correlations *some) {
    int32_t *index = RT_NEW(context, &fit->arena, int32_t, fit->moments->columns);
    if (!index)
        return NULL;
    memset(index, -1, sizeof *index * (size_t)fit->moments->columns);
    for (int32_t i = 0; i < some->count; i++)
        index[some->column[i]] = i;
    return index;
}
