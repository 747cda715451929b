/* Each pixel of a real sensor has a gain and an offset of its own. Once the layout is known, they
 * show as a lasting difference from its neighbours. Light that falls off smoothly does not. */
#ifndef RT_LAYOUT_RENDER_FLAT_FIELD_H
#define RT_LAYOUT_RENDER_FLAT_FIELD_H

#include "layout/model/layout.h"
#include "stats/moments.h"

/* Sets the offsets and factors, which come as 0 and 1, of the columns that were placed. */
retino_status rt_learn_flat_field(retino_context *context, const retino_moments *moments,
                                  rt_layout *layout);

#endif
