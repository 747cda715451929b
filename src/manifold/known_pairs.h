/* A sparse graph of distances or affinities, whose absent entries are not known. */
#ifndef RT_MANIFOLD_KNOWN_PAIRS_H
#define RT_MANIFOLD_KNOWN_PAIRS_H

#include "manifold/points.h"

/* rt_load_points() for the rest of a sparse source, by the rules of rt_make_symmetric(). */
retino_status rt_load_known_pairs(retino_context *context, rt_arena *arena, retino_source *source,
                                  rt_points *points);

/* Borrows the points. */
rt_space rt_known_pair_space(const rt_points *points);

#endif
