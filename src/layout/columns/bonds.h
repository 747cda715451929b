/* Bonds say how much two columns want to be side by side. */
#ifndef RT_LAYOUT_COLUMNS_BONDS_H
#define RT_LAYOUT_COLUMNS_BONDS_H

#include "stats/partners/affinity.h"
#include "stats/partners/partner_graph.h"

/* Regression coefficients: `per_column` edges from each column in turn. */
typedef struct rt_affinity {
    int32_t columns, per_column;
    rt_edge *edges;
} rt_affinity;

/* From the columns' own correlations. */
retino_status rt_value_affinity(retino_context *context, rt_arena *arena,
                                const rt_partner_graph *columns, rt_affinity *affinity);

/* On smooth data a regression needs only some of a hexagon's six neighbours, which lets whole rows
 * slip. This binds each column to its few strongest partners in any case. A column at the rim has
 * fewer neighbours, so a partner must also stand out from the first that no side is left for. */
void rt_favour_closest(const rt_affinity *affinity, const rt_partners *partners, int sides);

/* From the correlations of signs; see stats/partners/signs.h. */
retino_status rt_sign_affinity(retino_context *context, rt_arena *arena,
                               const rt_correlations *correlations, rt_affinity *affinity);

/* From the motion between near rows; see stats/partners/motion.h. Its whole weight is set by that
 * of `peer`. It has no edges where the rows show no motion. */
retino_status rt_motion_affinity(retino_context *context, rt_arena *arena,
                                 const rt_correlations *columns, const rt_affinity *peer,
                                 rt_affinity *affinity);

/* The affinity from the columns' own correlations, as the mean of both directions. */
retino_status rt_affinity_graph(retino_context *context, rt_arena *arena,
                                const rt_partner_graph *columns, rt_graph *graph);

/* Makes the weights of a column add up to 1 on average. */
void rt_normalise_bonds(const rt_graph *bonds);

/* Real grids are bonded far more strongly one way than the other; a small power evens that out. */
#define RT_BOND_EXPONENT 0.3F

/* In proportion to the affinity that a weight came from. */
static inline double rt_bond_strength(float weight) {
    return powf(weight, 1 / RT_BOND_EXPONENT);
}

/* Averages `count` affinities, and keeps each column's strongest bonds: about twice as many as a
 * site has `sides`. The weights of a column add up to 1 on average. */
retino_status rt_make_bonds(retino_context *context, rt_arena *arena, const rt_affinity *affinities,
                            int count, int sides, rt_graph *bonds);

#endif
