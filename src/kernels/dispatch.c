#include "kernels/kernels.h"

#include <retino/moments.h>

#include <stdlib.h>
#include <string.h>

retino_status rt_choose_kernels(retino_context *context, const rt_kernels **kernels) {
    const rt_kernels *usable[3] = {&rt_portable_kernels};
    int count = 1;
#ifdef __x86_64__
    if (rt_has_avx2())
        usable[count++] = &rt_avx2_kernels;
    if (rt_has_avx512_vnni())
        usable[count++] = &rt_avx512_kernels;
#elif defined(__aarch64__)
    usable[count++] = &rt_neon_kernels;
    if (rt_has_arm_dot_product())
        usable[count++] = &rt_dotprod_kernels;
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
                   "RETINO_KERNEL is '%s', but this processor runs only: portable%s%s%s%s", forced,
                   count > 1 ? ", " : "", count > 1 ? usable[1]->name : "", count > 2 ? ", " : "",
                   count > 2 ? usable[2]->name : "");
}

retino_status retino_kernel_name(retino_context *context, const char **name) {
    const rt_kernels *kernels;
    RT_CHECK(rt_choose_kernels(context, &kernels));
    *name = kernels->name;
    return RETINO_OK;
}
