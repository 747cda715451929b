#include "platform/files.h"
#include "platform/limits.h"
#include "platform/system.h"

#include <sys/auxv.h>
#include <sys/mman.h>

const bool rt_paths_ignore_case = false;

void rt_prefer_huge_pages(void *pages, size_t bytes) {
    madvise(pages, bytes, MADV_HUGEPAGE);
}

void rt_apply_container(rt_limits *limits) {
    rt_apply_cgroups("", limits);
}

#ifdef __aarch64__
bool rt_has_arm_dot_product(void) {
    return getauxval(AT_HWCAP) & HWCAP_ASIMDDP;
}
#endif
