/* Columns as points: reading |correlation| as a Gaussian kernel gives D = sqrt(-ln |rho|). */
#ifndef RT_LAYOUT_COLUMN_SPACE_H
#define RT_LAYOUT_COLUMN_SPACE_H

#include "manifold/space.h"
#include "stats/correlations.h"

/* Borrows the correlations. */
rt_space rt_column_space(const rt_correlations *correlations);

double rt_correlation_distance(double correlation);

#endif
