#include "blas_threads.h"

#include <sched.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

/* OpenBLAS's fork handler calls the second function too; no header has it. */
void openblas_set_num_threads(int count);
int blas_thread_shutdown_(void) __attribute__((weak));

static cpu_set_t all_cores;
static bool is_pinned;

/* OpenBLAS counts the cores that the process may run on, so it is shown one while it loads.
 * OPENBLAS_NUM_THREADS cannot be set this early, as the C library has no environment yet. */
static void pin_to_one_core(void) {
    unsigned core;
    /* sched_getcpu() crashes this early on glibc 2.28, which has not yet found the vDSO. */
    if (syscall(SYS_getcpu, &core, NULL, NULL) != 0 ||
        sched_getaffinity(0, sizeof all_cores, &all_cores) != 0)
        return;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(core, &one);
    is_pinned = sched_setaffinity(0, sizeof one, &one) == 0;
}

/* The loader runs this section before any library's constructor. */
__attribute__((used,
               section(".preinit_array"))) static void (*before_libraries)(void) = pin_to_one_core;

void stop_blas_threads(void) {
    if (is_pinned) {
        sched_setaffinity(0, sizeof all_cores, &all_cores);
        return;
    }
    openblas_set_num_threads(1);
    if (blas_thread_shutdown_)
        blas_thread_shutdown_();
}
