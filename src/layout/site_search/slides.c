#include "layout/site_search/slides.h"

#include "layout/site_search/tuning.h"

#include <string.h>

retino_status rt_find_lanes(retino_context *context, rt_arena *arena, const rt_sites *sites,
                            const rt_embedding *outline, rt_lanes *lanes) {
    double squares[2] = {0};
    *lanes = (rt_lanes){0};
    for (int64_t i = 0; sites->axes == 2 && i < 2 * (int64_t)sites->count; i++)
        squares[i % 2] += outline->points[i] * outline->points[i];
    if (squares[0] <= NARROW * NARROW * squares[1])
        return RETINO_OK;
    lanes->next = rt_allocate(context, arena, sites->count, 2, sizeof(int32_t));
    RT_CHECK(arena->status);
    memset(lanes->next, RT_NO_SITE, sizeof *lanes->next * (size_t)sites->count);
    for (int32_t site = 0; site < sites->count; site++) {
        const double *point = outline->points + 2 * (int64_t)site;
        double tolerance = MIRROR_TOLERANCE * rt_near_sites(sites, site)->cost;
        for (int i = 0; i < sites->near_count && lanes->next[site][0] == RT_NO_SITE; i++) {
            int32_t other = rt_near_sites(sites, site)[i].index;
            const double *ahead = outline->points + 2 * (int64_t)other;
            if (ahead[0] > point[0] + tolerance && fabs(ahead[1] - point[1]) < tolerance &&
                lanes->next[other][1] == RT_NO_SITE) {
                lanes->next[site][0] = other;
                lanes->next[other][1] = site;
            }
        }
    }
    return RETINO_OK;
}

/* What is carried: the contents of one site, or of two side by side. */
typedef struct load {
    int count;
    int32_t site[2];
} load;

/* Steps over anchors. Returns false, and changes nothing, at the end of a lane. */
static bool step(const rt_lanes *lanes, rt_site_assignment *state, int way, load *carried,
                 double *gain) {
    load next = *carried;
    for (int i = 0; i < next.count; i++) {
        do
            next.site[i] = lanes->next[next.site[i]][way];
        while (next.site[i] != RT_NO_SITE && rt_is_pinned_at(state, next.site[i]));
        if (next.site[i] == RT_NO_SITE)
            return false;
    }
    for (int i = 0; i < next.count; i++)
        *gain += rt_exchange_sites(state, carried->site[i], next.site[i]);
    *carried = next;
    return true;
}

/* Goes to the end of the lanes, and back to where the score was best. */
static bool carry(const rt_lanes *lanes, rt_site_assignment *state, int way, load carried) {
    double gain = 0, most = LEAST_GAIN;
    int32_t steps = 0, kept = 0;
    while (steps < LONGEST_SLIDE && step(lanes, state, way, &carried, &gain)) {
        steps++;
        kept = gain > most ? steps : kept;
        most = fmax(most, gain);
    }
    for (; steps > kept; steps--)
        step(lanes, state, !way, &carried, &gain);
    return kept > 0;
}

static double match_at(const rt_site_assignment *state, int32_t site) {
    int32_t column = state->placed.column_at[site];
    return column == RT_NO_COLUMN         ? 0
           : rt_is_pinned_at(state, site) ? INFINITY
                                          : rt_column_match(state, column);
}

static bool share_lane(const rt_lanes *lanes, int32_t a, int32_t b) {
    for (int way = 0; way < 2; way++)
        for (int32_t site = a; site != RT_NO_SITE; site = lanes->next[site][way])
            if (site == b)
                return true;
    return false;
}

/* With the worst matched of its near sites in other lanes, if there is one. */
static load pair_up(const rt_lanes *lanes, const rt_site_assignment *state, int32_t site) {
    const rt_sites *sites = state->costs->sites;
    load pair = {1, {site}};
    double least = INFINITY;
    for (int i = 0; i < RT_MIN(SWAP_REACH, sites->near_count); i++) {
        int32_t other = rt_near_sites(sites, site)[i].index;
        double match = share_lane(lanes, site, other) ? INFINITY : match_at(state, other);
        pair = match < least ? (load){2, {site, other}} : pair;
        least = fmin(least, match);
    }
    return pair;
}

void rt_slide_strays(const rt_lanes *lanes, rt_site_assignment *state) {
    if (!lanes->next)
        return;
    rt_ranked worst[STRAYS_CARRIED];
    rt_shortlist_clear(worst, STRAYS_CARRIED);
    /* Chance gives every doubtful site its turn, in one call or another. */
    for (int32_t site = 0; site < state->placed.sites; site++)
        rt_shortlist_offer(
            worst, STRAYS_CARRIED,
            (rt_ranked){match_at(state, site) + rt_random_between(&state->random, 0, STRAY_JITTER),
                        site});
    for (const rt_ranked *own = worst; own < worst + STRAYS_CARRIED && isfinite(own->cost); own++) {
        load loads[] = {{1, {own->index}}, pair_up(lanes, state, own->index)};
        for (int i = 0; i < 2 * loads[1].count; i++)
            if (carry(lanes, state, i % 2, loads[i / 2]))
                break;
    }
}
