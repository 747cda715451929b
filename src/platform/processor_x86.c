/* The bits are those of Intel's manual, volume 1, chapters 14 and 15. */
#include "platform/system.h"

#include <cpuid.h>
#include <stdatomic.h>

enum {
    SAVES_AVX = 0x06,
    SAVES_AVX512 = 0xe6,
    IS_KNOWN = 1,
    HAS_AVX2 = 2,
    HAS_AVX512_VNNI = 4
};

static int ask_processor(void) {
    unsigned a, b, c, d, saved;
    if (!__get_cpuid(1, &a, &b, &c, &d) || !(c & bit_OSXSAVE) ||
        !__get_cpuid_count(7, 0, &a, &b, &c, &d))
        return IS_KNOWN;
    __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
    bool has_avx2 = (saved & SAVES_AVX) == SAVES_AVX && b & bit_AVX2;
    bool has_vnni =
        (saved & SAVES_AVX512) == SAVES_AVX512 && b & bit_AVX512BW && c & bit_AVX512VNNI;
    return IS_KNOWN | (has_avx2 ? HAS_AVX2 : 0) | (has_vnni ? HAS_AVX512_VNNI : 0);
}

/* In a virtual machine each question costs microseconds, so the answer is kept. */
static int features(void) {
    static atomic_int known;
    if (!known)
        known = ask_processor();
    return known;
}

bool rt_has_avx2(void) {
    return features() & HAS_AVX2;
}

bool rt_has_avx512_vnni(void) {
    return features() & HAS_AVX512_VNNI;
}
