/* The names of a layout's choices, as the options take them and the model records them. */
#ifndef RT_LAYOUT_OPTIONS_H
#define RT_LAYOUT_OPTIONS_H

#include "core/options.h"

#include <retino/layout.h>

extern const char *const rt_layout_method_names[], *const rt_effort_names[];

#endif
