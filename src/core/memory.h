/* How much memory a piece of work may take. A budget that the caller sets is a limit. The default
 * one only chooses between routes, and the limit is then what the process can get. */
#ifndef RT_CORE_MEMORY_H
#define RT_CORE_MEMORY_H

#include "core/context.h"

/* In bytes. */
double rt_memory_limit(const retino_context *context);

/* Refuses work that needs more than the limit, before any of it is done. */
retino_status rt_require_memory(retino_context *context, double bytes, const char *work,
                                const char *way_out);

#endif
