/* The probes that a layout's sites came from, wired as the layout has them. */
#ifndef RT_IO_PLACES_REWIRING_H
#define RT_IO_PLACES_REWIRING_H

#include "io/text/json.h"
#include "layout/model/layout.h"

/* Each probe's contacts come in the order of their channels, with the unwired last. NULL when
 * memory runs out. */
json_t *rt_rewire_probes(retino_context *context, const rt_layout *layout);

#endif
