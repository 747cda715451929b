/* What a search gives, on a lattice or on known sites. */
#ifndef RT_LAYOUT_SEARCH_RESULT_H
#define RT_LAYOUT_SEARCH_RESULT_H

#include "layout/geometry/lattice.h"

/* Independent runs agree on far fewer columns than this where there is no grid. */
#define RT_GRID_AGREEMENT 0.5

#define RT_SURE 0.9 /* the confidence from which a column counts as sure */

typedef struct rt_search_result {
    rt_lattice_region region;
    int32_t *site_of; /* each column's cell, in C order over the region's shape */
    double *confidence;

    bool is_grid;
    double agreement; /* the share of the columns on which the closest other run agrees */
    double fit;       /* the share of the bonds' weight that joins side neighbours */
    int32_t outside;  /* columns that grew beyond a given shape, and were put back inside it */

    /* Of known sites: the parts that were laid out one by one, and those left in doubt as a whole.
     */
    int32_t parts, open_parts;
} rt_search_result;

#endif
