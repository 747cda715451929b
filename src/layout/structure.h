/* The verdict on a table as a whole: a grid, some other manifold, or no geometry. */
#ifndef RT_LAYOUT_STRUCTURE_H
#define RT_LAYOUT_STRUCTURE_H

#include "layout/methods.h"
#include "manifold/scaling.h"
#include "stats/partners.h"

#define RT_SPECTRUM_NEIGHBOURS 6

/* Isomap's eigenvalues for the largest piece of the columns' neighbour graph, from the paths among
 * a sample of them. Only the spectrum of `embedding` is of use. */
retino_status rt_column_spectrum(retino_context *context, rt_arena *arena,
                                 const rt_correlations *correlations, const rt_partners *partners,
                                 rt_embedding *embedding);

/* Adds the facts "structure" and "dimension", and the spectrum. `grid_axes` is 0 unless a grid was
 * recovered. */
void rt_add_structure(retino_context *context, rt_fit *fit, const rt_embedding *embedding,
                      int grid_axes);

#endif
