#include "platform/system.h"

#include "platform/limits.h"

#include <math.h>
#include <uv.h>

double rt_seconds(void) {
    return 1e-9 * (double)uv_hrtime();
}

int rt_process_id(void) {
    return uv_os_getpid();
}

rt_limits rt_find_limits(void) {
    rt_limits limits = {.installed = (double)uv_get_total_memory(),
                        .container = INFINITY,
                        .address_space = rt_address_space_limit(),
                        .cores = (int)uv_available_parallelism()};
    rt_apply_container(&limits);
    return limits;
}
