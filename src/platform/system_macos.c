#include "platform/files.h"
#include "platform/limits.h"
#include "platform/system.h"

const bool rt_paths_ignore_case = true;

void rt_prefer_huge_pages(void *pages, size_t bytes) {
    (void)pages, (void)bytes;
}

void rt_apply_container(rt_limits *limits) {
    (void)limits;
}

/* All of Apple's processors have it. */
bool rt_has_arm_dot_product(void) {
    return true;
}
