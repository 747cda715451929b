#include "core/memory.h"

#include <math.h>
#include <stdio.h>

#define MIB 1048576.0
/* The rest is for the system and the program itself. */
#define USABLE_SHARE 0.9
/* Work that is small beside the program's own 20 MiB is not worth refusing under any budget. */
#define LEAST_LIMIT (8 * MIB)

static double process_limit(const rt_limits *limits) {
    return fmin(limits->installed, fmin(limits->container, limits->address_space));
}

double rt_memory_limit(const retino_context *context) {
    double usable = USABLE_SHARE * process_limit(&context->limits);
    double budget = fmax((double)context->memory_budget, LEAST_LIMIT);
    return context->is_budget_set ? fmin(usable, budget) : usable;
}

typedef struct size_text {
    char text[32];
} size_text;

static size_text describe_size(double bytes) {
    size_text size;
    if (bytes < 10240 * MIB)
        snprintf(size.text, sizeof size.text, "%.0f MiB", ceil(bytes / MIB));
    else
        snprintf(size.text, sizeof size.text, "%.1f GiB", bytes / (1024 * MIB));
    return size;
}

retino_status rt_require_memory(retino_context *context, double bytes, const char *work,
                                const char *way_out) {
    if (bytes <= rt_memory_limit(context))
        return RETINO_OK;
    const rt_limits *limits = &context->limits;
    double most = process_limit(limits);
    if (bytes <= USABLE_SHARE * most)
        return RT_FAIL(context, RETINO_NO_MEMORY,
                       "%s needs about %s of memory and --memory allows %s; raise it, or %s", work,
                       describe_size(bytes).text,
                       describe_size((double)context->memory_budget).text, way_out);
    const char *owner = most == limits->installed   ? "this machine has"
                        : most == limits->container ? "this container allows"
                                                    : "ulimit allows";
    return RT_FAIL(context, RETINO_NO_MEMORY, "out of memory: %s needs about %s and %s %s; %s",
                   work, describe_size(bytes).text, owner, describe_size(most).text, way_out);
}
