/* The state of a test of a map, which its steps share. */
#ifndef RT_CHECK_CHECK_H
#define RT_CHECK_CHECK_H

#include "check/faults.h"
#include "core/source.h"
#include "layout/columns/usable.h"
#include "layout/geometry/sites.h"

typedef struct rt_check {
    rt_arena *arena;
    const retino_moments *moments;
    rt_column_choice choice;
    uint64_t seed;
    rt_usable usable; /* in the end, the columns on the map that are neither dead nor bridged */
    rt_partner_graph viewed; /* those, and the bridged ones that still sound like one place */
    rt_sites sites;
    int32_t *site_of; /* per column of the table, or RT_NO_SITE; corrected in the end */
    rt_faults faults;
    const char *view; /* that showed the array best; NULL if the places were not compared */
} rt_check;

/* The faults that a channel's signal shows wherever it lies. Where too few channels correlate to
 * tell, the first names none, and leaves the verdict undecided. */
retino_status rt_find_dead(retino_context *context, rt_check *self);
retino_status rt_find_bridged(retino_context *context, rt_check *self);

#endif
