/* Kernels in plain C that each instruction set's file compiles for itself, so the compiler
 * vectorises them as widely as that set allows. The order of operations is the same in all. */
#ifndef RT_KERNELS_GENERIC_H
#define RT_KERNELS_GENERIC_H

#include "kernels/kernels.h"

static void relax(const float *lanes, const rt_link *links, int64_t count, float *out) {
    float best[RT_PATH_LANES];
    for (int lane = 0; lane < RT_PATH_LANES; lane++)
        best[lane] = out[lane];
    for (int64_t i = 0; i < count; i++) {
        const float *from = lanes + (int64_t)links[i].to * RT_PATH_LANES;
        for (int lane = 0; lane < RT_PATH_LANES; lane++)
            best[lane] = RT_MIN(best[lane], from[lane] + links[i].weight);
    }
    for (int lane = 0; lane < RT_PATH_LANES; lane++)
        out[lane] = best[lane];
}

#define RT_GENERIC_KERNELS .relax = relax

#endif
