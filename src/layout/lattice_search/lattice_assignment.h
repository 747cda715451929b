/* Columns on the sites of a geometry, and their score: the sum over bonds of
 * weight x K(distance), with K(1) = 1 and otherwise 0.5 - 0.25 ln(distance). */
#ifndef RT_LAYOUT_LATTICE_SEARCH_LATTICE_ASSIGNMENT_H
#define RT_LAYOUT_LATTICE_SEARCH_LATTICE_ASSIGNMENT_H

#include "core/random.h"
#include "layout/geometry/geometry.h"
#include "layout/search/assignment.h"
#include "numeric/graphs/graph.h"

#define RT_KERNEL_REACH 4096 /* the squared distance from which K stays level */

typedef struct rt_opening {
    float priority;
    int32_t site, column;
} rt_opening;

typedef struct rt_lattice_assignment {
    const rt_geometry *geometry;
    const rt_graph *bonds;
    rt_assignment placed;
    double score;
    float kernel[RT_KERNEL_REACH + 1];
    rt_random random;
    int64_t work; /* placements so far */

    /* Columns lifted since the last rt_keep_move(), and where each stood. */
    int32_t lifted_count, *lifted, *lifted_from;

    /* Growth's scratch: a heap of empty sites, each with its place in the heap, and a list of the
     * empty sites that it has come upon. */
    int32_t opening_count, *opening_of;
    rt_opening *openings;
    int32_t vacancy_count, *vacancies;

    /* Equal to `stamp` for what the current pass has visited. */
    uint64_t stamp, *column_stamp, *site_stamp;
    int32_t *queue;
} rt_lattice_assignment;

#define RT_ASSIGNMENT_BYTES_PER_SITE (4 * sizeof(int32_t) + sizeof(rt_opening) + sizeof(uint64_t))

retino_status rt_new_lattice_assignment(retino_context *context, rt_arena *arena,
                                        const rt_geometry *geometry, int32_t columns,
                                        rt_lattice_assignment *state);

/* Columns with RT_NO_SITE, or all when `site_of` is NULL, count as lifted. */
void rt_load_columns(rt_lattice_assignment *state, const rt_graph *bonds, const int32_t *site_of);

/* The same for an empty assignment, where all the columns that claim one site are lifted. The score
 * starts from 0. */
void rt_load_claims(rt_lattice_assignment *state, const rt_graph *bonds, const int32_t *site_of);

/* Starts afresh with all of these columns lifted, of which there may be fewer than it was made for.
 */
void rt_resize_assignment(rt_lattice_assignment *state, const rt_graph *bonds);

static inline int32_t rt_reach(const rt_lattice_assignment *state, int32_t a, int32_t b) {
    float squared = rt_squared_distance(state->geometry, a, b) + 0.5F;
    return (int32_t)RT_MIN(squared, (float)RT_KERNEL_REACH);
}

/* RT_NO_COLUMN where there is none, or no site. */
static inline int32_t rt_column_beside(const rt_lattice_assignment *state, int32_t site, int step) {
    int32_t next = rt_neighbour(state->geometry, site, step);
    return next == RT_NO_SITE ? RT_NO_COLUMN : state->placed.column_at[next];
}

/* What a column's bonds to the placed columns are worth from `site`. */
static inline float rt_worth_at(const rt_lattice_assignment *state, int32_t column, int32_t site) {
    float worth = 0;
    RT_EACH_LINK (bond, state->bonds, column) {
        int32_t other = state->placed.site_of[bond->to];
        if (other != RT_NO_SITE)
            worth += bond->weight * state->kernel[rt_reach(state, site, other)];
    }
    return worth;
}

/* The share of a placed column's bond weight that goes to its side neighbours. */
float rt_column_fit(const rt_lattice_assignment *state, int32_t column);

void rt_put_column(rt_lattice_assignment *state, int32_t column, int32_t site);
void rt_lift_column(rt_lattice_assignment *state, int32_t column);

/* These end a move, once every lifted column is placed again. */
void rt_keep_move(rt_lattice_assignment *state);
void rt_undo_move(rt_lattice_assignment *state, double score_before);

#endif
