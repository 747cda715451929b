#include "console.h"

#include <signal.h>
#include <stddef.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

static volatile sig_atomic_t caught_signal;

void console_prepare(void) {}

bool console_is_live(void) {
    return isatty(STDERR_FILENO);
}

static void catch_signal(int number) {
    caught_signal = number;
}

void console_catch_interrupts(void) {
    /* Without SA_RESTART a read that waits on a pipe ends too. */
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction action = {.sa_handler = catch_signal, .sa_flags = (int)SA_RESETHAND}, before;
    for (size_t i = 0; i < sizeof signals / sizeof *signals; i++)
        if (sigaction(signals[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN)
            sigaction(signals[i], &action, NULL);
    /* A file over the size limit then fails like a full disk, and is cleaned up. */
    signal(SIGXFSZ, SIG_IGN);
}

bool console_was_interrupted(void) {
    return caught_signal;
}

void console_pass_on_interrupt(void) {
    if (caught_signal)
        raise(caught_signal);
}

void return_freed_memory(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
#endif
}
