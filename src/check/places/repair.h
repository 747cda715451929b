/* Makes the changes to a map that the recording supports. The map has the benefit of the doubt. */
#ifndef RT_CHECK_PLACES_REPAIR_H
#define RT_CHECK_PLACES_REPAIR_H

#include "check/places/change.h"
#include "check/places/fresh_fit.h"

typedef struct rt_map_repair {
    rt_site_assignment given, repaired;
    int32_t rival_columns; /* that the fresh fit moves with some support, but not enough */
    bool *has_rival;       /* per column: it is among those */
    bool is_patterned;     /* whole blocks explain every move */
} rt_map_repair;

retino_status rt_repair_map(retino_context *context, const rt_check *check,
                            const rt_fresh_fit *fresh, const int32_t *given, rt_map_repair *repair);

#endif
