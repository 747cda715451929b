#include "kernels/kernels.h"

#include <retino/moments.h>

#include <stdlib.h>
#include <string.h>

retino_status rt_choose_kernels(retino_context *context, const rt_kernels **kernels) {
    const rt_kernels *usable[3] = {&rt_portable_kernels};
    int count = 1;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        usable[count++] = &rt_avx2_kernels;
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vnni"))
        usable[count++] = &rt_avx512_kernels;
#endif
    *kernels = usable[count - 1];
    const char *forced = getenv("RETINO_KERNEL");
    if (!forced || !*forced)
        return RETINO_OK;
    for (int i = 0; i < count; i++) {
        if (!strcmp(forced, usable[i]->name)) {
            *kernels = usable[i];
            return RETINO_OK;
        }
    }
    return RT_FAIL(context, RETINO_UNSUPPORTED,
                   "RETINO_KERNEL is '%s', but this processor runs only: portable%s%s", forced,
                   count > 1 ? ", avx2" : "", count > 2 ? ", avx512" : "");
}

retino_status retino_kernel_name(retino_context *context, const char **name) {
    const rt_kernels *kernels;
    RT_CHECK(rt_choose_kernels(context, &kernels));
    *name = kernels->name;
    return RETINO_OK;
}
