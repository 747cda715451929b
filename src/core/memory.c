#include "core/memory.h"

#include <unistd.h>

#define GIB 1073741824.0

retino_status rt_require_memory(retino_context *context, double bytes, const char *work,
                                const char *way_out) {
    double installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    if (bytes <= 0.9 * installed)
        return RETINO_OK;
    return RT_FAIL(context, RETINO_NO_MEMORY,
                   "%s needs about %.1f GiB of memory and this machine has %.1f; %s", work,
                   bytes / GIB, installed / GIB, way_out);
}
