/* What Linux and macOS share. */
#include "platform/files.h"
#include "platform/limits.h"
#include "platform/system.h"
#include "platform/text.h"
#include "platform/threads.h"

#include <locale.h>
#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

const char rt_path_separators[] = "/";

int rt_errno_of(int libuv_error) {
    return -libuv_error;
}

void rt_yield(void) {
    sched_yield();
}

bool rt_start_thread(uv_thread_t *thread, uv_thread_cb run, void *argument) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    bool has_started = uv_thread_create(thread, run, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return has_started;
}

void rt_around_fork(void (*before)(void), void (*after)(void)) {
    pthread_atfork(before, after, after);
}

static void *map(size_t bytes, int flags) {
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON | flags, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void *rt_map_pages(size_t bytes) {
    return map(bytes, 0);
}

void rt_unmap_pages(void *pages, size_t bytes) {
    munmap(pages, bytes);
}

bool rt_can_map(size_t bytes) {
    void *room = map(bytes, MAP_NORESERVE);
    return room && munmap(room, bytes) == 0;
}

static double soft_limit(int resource) {
    struct rlimit limit;
    bool is_set = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return is_set ? (double)limit.rlim_cur : INFINITY;
}

double rt_address_space_limit(void) {
    return fmin(soft_limit(RLIMIT_AS), soft_limit(RLIMIT_DATA));
}

bool rt_read_plain_number(const char *text, double *value) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return false;
    char *end;
    *value = strtod_l(text, &end, plain);
    freelocale(plain);
    return end != text && !*end;
}
