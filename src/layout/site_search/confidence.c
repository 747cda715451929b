#include "layout/site_search/confidence.h"

#include "layout/geometry/alignment.h"
#include "layout/site_search/tuning.h"

/* From 0 at `low` to 1 at `high`. */
static double ramp(double value, double low, double high) {
    return fmax(fmin((value - low) / (high - low), 1), 0);
}

/* Even odds where the change has no support either way. Ends the change. */
static double odds_against(rt_change *change, double sure) {
    rt_change_weight weight = rt_weigh_change(change);
    rt_end_change(change, false);
    return weight.moved == 0 ? 1 : 0.5 + 0.5 * ramp(-weight.support, 0, sure);
}

retino_status rt_judge_swaps(retino_context *context, rt_change *layout, double *confidence) {
    const rt_sites *sites = layout->before.costs->sites;
    double whole = ramp(layout->match, POOR_QUALITY, SOUND_QUALITY);
    for (int32_t column = 0; column < layout->before.placed.columns; column++) {
        int32_t own = layout->before.placed.site_of[column];
        double least = ramp(rt_column_match(&layout->before, column), POOR_MATCH, SOUND_MATCH);
        RT_CHECK(rt_poll(context));
        for (int i = 0; i < RT_MIN(SWAP_REACH, sites->near_count); i++) {
            int32_t site = rt_near_sites(sites, own)[i].index;
            if (rt_share_place(sites, own, site))
                continue;
            rt_propose_move(layout, column, site);
            least = fmin(least, odds_against(layout, SURE_OF_SWAP));
        }
        confidence[column] = whole * least;
    }
    return RETINO_OK;
}

void rt_judge_anchor(rt_change *layout, int32_t anchor, double *confidence) {
    const rt_sites *sites = layout->before.costs->sites;
    const rt_ranked *near = rt_near_sites(sites, layout->before.placed.site_of[anchor]);
    bool is_contradicted = false;
    for (int i = 0; i < RT_MIN(SWAP_REACH, sites->near_count); i++) {
        rt_propose_move(layout, anchor, near[i].index);
        is_contradicted |=
            !rt_share_place(sites, layout->before.placed.site_of[anchor], near[i].index) &&
            rt_weigh_change(layout).support > CONTRADICTING;
        rt_end_change(layout, false);
    }
    for (int32_t column = 0; is_contradicted && column < layout->before.placed.columns; column++)
        confidence[column] = fmin(confidence[column], BESIDE_CONTRADICTION);
}

void rt_judge_islands(int32_t columns, double *confidence) {
    double likely = 0;
    for (int32_t column = 0; column < columns; column++)
        likely += confidence[column] >= LIKELY;
    double most = ADRIFT + (1 - ADRIFT) * ramp(likely / columns, FEW_LIKELY, ENOUGH_LIKELY);
    for (int32_t column = 0; column < columns; column++)
        confidence[column] = fmin(confidence[column], most);
}

retino_status rt_compare_layouts(retino_context *context, const rt_sites *sites,
                                 const int32_t *site_of, const int32_t *other, int32_t columns,
                                 bool *agrees, int32_t *agreeing) {
    rt_arena arena = {0};
    int64_t axes = sites->axes;
    double *points = RT_NEW_2D(context, &arena, double, 2 * (int64_t)columns, axes);
    RT_CHECK(arena.status);
    for (int64_t i = 0; i < columns * axes; i++) {
        points[i] = rt_site_point(sites, other[i / axes])[i % axes];
        points[columns * axes + i] = rt_site_point(sites, site_of[i / axes])[i % axes];
    }
    retino_status status = rt_align_points(context, points, points + columns * axes, columns,
                                           sites->axes, agreeing, agrees);
    rt_arena_free(&arena);
    return status;
}

retino_status rt_judge_rival(retino_context *context, rt_change *layout, const int32_t *rival,
                             double *confidence) {
    retino_status status;
    rt_arena arena = {0};
    int32_t columns = layout->before.placed.columns, agreeing;
    bool *agrees = RT_NEW(context, &arena, bool, columns);
    RT_TRY(arena.status);
    RT_TRY(rt_compare_layouts(context, layout->before.costs->sites, layout->before.placed.site_of,
                              rival, columns, agrees, &agreeing));
    for (int32_t column = 0; column < columns; column++)
        if (layout->after.placed.site_of[column] != rival[column])
            rt_propose_move(layout, column, rival[column]);
    double most = odds_against(layout, SURE_OF_RIVAL);
    for (int32_t column = 0; column < columns; column++)
        if (!agrees[column] && rival[column] != layout->before.placed.site_of[column])
            confidence[column] = fmin(confidence[column], most);
cleanup:
    rt_arena_free(&arena);
    return status;
}
