/* The view that a user's options ask for. */
#ifndef RT_LAYOUT_VIEWS_FORCED_H
#define RT_LAYOUT_VIEWS_FORCED_H

#include "layout/views/view.h"

#include <retino/layout.h>

/* The plain view where they ask for none. `rate` is in rows per second, or 0. */
retino_status rt_read_forced_view(retino_context *context, const retino_layout_options *options,
                                  double rate, rt_view *view);

/* Refuses a view that the recording or the memory does not allow. */
retino_status rt_check_forced_view(retino_context *context, const rt_recording *recording,
                                   rt_view view);

#endif
