/* Weighs a change of places against the recording, whatever its size. */
#ifndef RT_CHECK_PLACES_CHANGE_H
#define RT_CHECK_PLACES_CHANGE_H

#include "layout/site_search/site_assignment.h"

typedef struct rt_change_weight {
    /* What the change gains in the sum of squares between ties and closeness, over what it would
     * gain if it were right. So it is about 1 for a right change, -1 for one that spoils a right
     * map, and 0 between two wrong maps. */
    double support;
    double deviations; /* by which that lies above -1, for the recording's noise */
    double fit; /* of the moved columns in their new places, as a share of the array's match */
    int32_t moved;
    double gain; /* in that sum of squares */
} rt_change_weight;

/* A map and a changed copy of it, with scratch space. */
typedef struct rt_change {
    double match; /* of the best layout that is known */
    rt_site_assignment before, after;
    int32_t count, *moved; /* may list columns that are back in place */
    bool *is_listed;
    float *closer; /* per column; all 0 between calls */
} rt_change;

retino_status rt_new_change(retino_context *context, rt_arena *arena, const rt_judge *judge,
                            double match, const int32_t *site_of, rt_change *change);

/* Moves a column in the copy, as rt_move_column() does. */
void rt_propose_move(rt_change *change, int32_t column, int32_t site);

rt_change_weight rt_weigh_change(const rt_change *change);

/* Whether the change stands out from the noise. */
bool rt_stands_out(const rt_change *change, rt_change_weight weight);

/* Whether it also has that much support, and leaves the moved columns fitting like the others. */
bool rt_is_supported(const rt_change *change, rt_change_weight weight, double least_support);

/* Makes the map like the copy if `is_kept`, and otherwise the copy like the map. */
void rt_end_change(rt_change *change, bool is_kept);

#endif
