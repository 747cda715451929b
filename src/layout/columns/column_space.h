/* Columns as points: reading |correlation| as a Gaussian kernel gives D = sqrt(-ln |rho|). */
#ifndef RT_LAYOUT_COLUMNS_COLUMN_SPACE_H
#define RT_LAYOUT_COLUMNS_COLUMN_SPACE_H

#include "manifold/space.h"
#include "stats/partners/partner_graph.h"

/* Borrows the graph, which has as many partners as the space is asked for. */
rt_space rt_column_space(const rt_partner_graph *graph);

double rt_correlation_distance(double correlation);

#endif
