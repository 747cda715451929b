#include "platform/files.h"
#include "platform/limits.h"
#include "platform/system.h"
#include "platform/text.h"
#include "platform/threads.h"

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>

#define STACK_BYTES (8 << 20) /* as on Linux; a thread would else get its program's 1 or 2 MiB */

const char rt_path_separators[] = "/\\";
const bool rt_paths_ignore_case = true;

int rt_errno_of(int libuv_error) {
#define AS_ERRNO(name)                                                                             \
    case UV_##name:                                                                                \
        return name
    switch (libuv_error) {
        AS_ERRNO(EACCES);
        AS_ERRNO(EBUSY);
        AS_ERRNO(EEXIST);
        AS_ERRNO(EINVAL);
        AS_ERRNO(EISDIR);
        AS_ERRNO(EMFILE);
        AS_ERRNO(ENAMETOOLONG);
        AS_ERRNO(ENOENT);
        AS_ERRNO(ENOMEM);
        AS_ERRNO(ENOSPC);
        AS_ERRNO(ENOTDIR);
        AS_ERRNO(ENOTEMPTY);
        AS_ERRNO(EROFS);
    case UV_EPERM: /* which libuv makes of "access denied" */
        return EACCES;
    default:
        return EIO;
    }
}

void rt_yield(void) {
    SwitchToThread();
}

bool rt_start_thread(uv_thread_t *thread, uv_thread_cb run, void *argument) {
    uv_thread_options_t options = {UV_THREAD_HAS_STACK_SIZE, STACK_BYTES};
    return uv_thread_create_ex(thread, &options, run, argument) == 0;
}

void rt_around_fork(void (*before)(void), void (*after)(void)) {
    (void)before, (void)after;
}

void *rt_map_pages(size_t bytes) {
    return VirtualAlloc(NULL, bytes, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
}

void rt_unmap_pages(void *pages, size_t bytes) {
    (void)bytes;
    VirtualFree(pages, 0, MEM_RELEASE);
}

/* They need a privilege that users lack. */
void rt_prefer_huge_pages(void *pages, size_t bytes) {
    (void)pages, (void)bytes;
}

bool rt_can_map(size_t bytes) {
    void *room = rt_map_pages(bytes);
    return room && VirtualFree(room, 0, MEM_RELEASE);
}

double rt_address_space_limit(void) {
    return INFINITY;
}

void rt_apply_container(rt_limits *limits) {
    (void)limits;
}

bool rt_read_plain_number(const char *text, double *value) {
    _locale_t plain = _create_locale(LC_ALL, "C");
    if (!plain)
        return false;
    char *end;
    *value = _strtod_l(text, &end, plain);
    _free_locale(plain);
    return end != text && !*end;
}
