/* How much memory a piece of work may take. */
#ifndef RT_CORE_MEMORY_H
#define RT_CORE_MEMORY_H

#include "core/context.h"

/* Refuses work that cannot fit in this machine, before any of it is done. */
retino_status rt_require_memory(retino_context *context, double bytes, const char *work,
                                const char *way_out);

#endif
