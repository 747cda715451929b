/* A wide table's partner search in parts. The lists count columns as rt_varying_columns() orders
 * them. */
#include <string.h>

#include "stats/partners/affinity.h"
#include "stats/partners/all_pairs.h"
#include "stats/partners/partners.h"
#include "stats/sketch.h"

size_t retino_partners_size(const retino_moments *moments) {
    return moments->products ? 0
                             : sizeof(rt_ranked) * RT_SHARED_CANDIDATES * (size_t)moments->columns;
}

retino_status retino_partners_search(retino_context *context, const retino_moments *moments,
                                     int64_t part, int64_t parts, void *lists) {
    if (retino_partners_size(moments) == 0 || part < 0 || part >= parts)
        return RT_FAIL(
            context, RETINO_BAD_OPTION,
            "a search needs the moments of a wide table, and a part under the number of parts");
    retino_status status;
    rt_arena arena = {0};
    rt_correlations correlations;
    int32_t count, *columns = RT_NEW(context, &arena, int32_t, moments->columns);
    RT_TRY(arena.status);
    RT_TRY(rt_varying_columns(context, moments, columns, &count));
    rt_shortlist_clear(lists, moments->columns * RT_SHARED_CANDIDATES);
    RT_TRY(rt_correlate(context, &arena, moments, columns, count, &correlations));
    status = rt_screen_all_pairs(context, &correlations, part, parts, RT_SHARED_CANDIDATES, lists);
cleanup:
    rt_arena_free(&arena);
    return status;
}

void retino_partners_merge(void *lists, const void *other, size_t size) {
    for (size_t i = 0; i < size / sizeof(rt_ranked); i++)
        rt_shortlist_offer((rt_ranked *)lists + (i - i % RT_SHARED_CANDIDATES),
                           RT_SHARED_CANDIDATES, ((const rt_ranked *)other)[i]);
}

retino_status retino_moments_set_partners(retino_context *context, retino_moments *moments,
                                          const void *lists, size_t size) {
    if (size == 0 || size != retino_partners_size(moments))
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "the lists of partners are not those of these moments");
    int32_t count, *columns = RT_NEW(context, &moments->arena, int32_t, moments->columns);
    int32_t *candidates =
        RT_NEW_2D(context, &moments->arena, int32_t, moments->columns, RT_SHARED_CANDIDATES);
    RT_CHECK(moments->arena.status);
    RT_CHECK(rt_varying_columns(context, moments, columns, &count));
    memset(candidates, -1, sizeof(int32_t) * RT_SHARED_CANDIDATES * (size_t)moments->columns);
    for (int64_t i = 0; i < (int64_t)count * RT_SHARED_CANDIDATES; i++) {
        int32_t index = ((const rt_ranked *)lists)[i].index;
        int64_t column = columns[i / RT_SHARED_CANDIDATES];
        if (index >= 0 && index < count)
            candidates[column * RT_SHARED_CANDIDATES + i % RT_SHARED_CANDIDATES] = columns[index];
    }
    moments->candidates = candidates;
    moments->candidate_rows = moments->rows;
    return RETINO_OK;
}

retino_status retino_partners_worth_sharing(retino_context *context, const retino_moments *moments,
                                            bool *is_worth) {
    *is_worth = retino_partners_size(moments) > 0;
    if (!rt_is_worth_sketching(moments, (int32_t)moments->columns))
        return RETINO_OK;
    retino_status status;
    rt_arena arena = {0};
    rt_correlations varying;
    bool is_found;
    int32_t *found = RT_NEW_2D(context, &arena, int32_t, moments->columns, RT_SHARED_CANDIDATES);
    RT_TRY(arena.status);
    RT_TRY(rt_correlate_varying(context, &arena, moments, &varying));
    RT_TRY(rt_search_partners_quickly(context, &varying, RT_MOST_PARTNERS, RT_SHARED_CANDIDATES,
                                      found, &is_found));
    *is_worth = !is_found;
cleanup:
    rt_arena_free(&arena);
    return status;
}
