/* Columns on sites that need not be regular. The score adds up, over the ties between columns,
 * weight x -ln(distance in local spacings + 0.1). */
#ifndef RT_LAYOUT_SEATING_H
#define RT_LAYOUT_SEATING_H

#include "core/random.h"
#include "layout/live.h"
#include "layout/sites.h"
#include "numeric/graph.h"

/* What all the seatings of a problem share. */
typedef struct rt_room {
    const rt_sites *sites;
    rt_graph ties;         /* a column's weights add up to 1 on average */
    float *closeness;      /* sites x sites; NULL where there are many */
    const bool *is_pinned; /* per column; may be NULL */
} rt_room;

typedef struct rt_seating {
    const rt_room *room;
    int32_t *site_of, *column_at;
    rt_random random;
    double score; /* as of the last annealing */
} rt_seating;

float rt_compute_closeness(const rt_sites *sites, int32_t a, int32_t b);

static inline float rt_closeness(const rt_room *room, int32_t a, int32_t b) {
    return room->closeness ? room->closeness[(int64_t)a * room->sites->count + b]
                           : rt_compute_closeness(room->sites, a, b);
}

retino_status rt_furnish_room(retino_context *context, rt_arena *arena, const rt_live *live,
                              const rt_sites *sites, rt_room *room);

retino_status rt_new_seating(retino_context *context, rt_arena *arena, const rt_room *room,
                             const int32_t *site_of, rt_seating *seating);

/* The column moves to the site, and any column there takes its place. */
void rt_reseat(rt_seating *seating, int32_t column, int32_t site);
double rt_reseating_gain(const rt_seating *seating, int32_t column, int32_t site);

double rt_seating_score(const rt_seating *seating);

/* Swaps by Metropolis's rule, at a temperature that falls from `heat` to 0. */
void rt_anneal_seating(retino_context *context, int worker, rt_seating *seating, int sweeps,
                       double heat);

#endif
