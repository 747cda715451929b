#include "layout/site_search/twists.h"

#include "layout/site_search/tuning.h"

retino_status rt_find_strip(retino_context *context, rt_arena *arena, const rt_sites *sites,
                            const rt_embedding *outline, rt_strip *strip) {
    *strip = (rt_strip){0};
    if (sites->axes != 2)
        return RETINO_OK;
    rt_ranked *order = RT_NEW(context, arena, rt_ranked, sites->count);
    strip->sites = rt_allocate(context, arena, sites->count, 2, sizeof(int32_t));
    RT_CHECK(arena->status);
    for (int32_t site = 0; site < sites->count; site++)
        order[site] = (rt_ranked){outline->points[2 * (int64_t)site], site};
    rt_rank(order, sites->count);
    for (const rt_ranked *own = order; own < order + sites->count; own++) {
        const double *point = outline->points + 2 * (int64_t)own->index;
        double tolerance = MIRROR_TOLERANCE * rt_near_sites(sites, own->index)->cost;
        for (int i = 0; point[1] > 0 && i < sites->near_count; i++) {
            int32_t other = rt_near_sites(sites, own->index)[i].index;
            const double *image = outline->points + 2 * (int64_t)other;
            if (hypot(image[0] - point[0], image[1] + point[1]) < tolerance) {
                strip->sites[strip->pairs][0] = own->index;
                strip->sites[strip->pairs++][1] = other;
                break;
            }
        }
    }
    /* A middle column of three stays where it is. */
    if (4 * strip->pairs < sites->count)
        strip->pairs = 0;
    return RETINO_OK;
}

static double exchange(rt_site_assignment *state, const int32_t *pair) {
    return rt_exchange_sites(state, pair[0], pair[1]);
}

/* Mirrors the strip pair by pair from one end, and goes back to where the score was best. */
static bool mirror_one_end(const rt_strip *strip, rt_site_assignment *state, bool from_last) {
    double gain = 0, most = LEAST_GAIN;
    int32_t kept = 0;
    for (int32_t i = 0; i < strip->pairs; i++) {
        gain += exchange(state, strip->sites[from_last ? strip->pairs - 1 - i : i]);
        kept = gain > most ? i + 1 : kept;
        most = fmax(most, gain);
    }
    for (int32_t i = strip->pairs - 1; i >= kept; i--)
        exchange(state, strip->sites[from_last ? strip->pairs - 1 - i : i]);
    return kept > 0;
}

void rt_untwist(const rt_strip *strip, rt_site_assignment *state) {
    for (int twist = 0; twist < MOST_TWISTS; twist++)
        if (!mirror_one_end(strip, state, false) && !mirror_one_end(strip, state, true))
            return;
}
