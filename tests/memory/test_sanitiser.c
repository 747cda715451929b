/* AddressSanitizer sees through arenas and buffers. Each fault is made in a child process. */
#include "support.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

/* Around the granule of the sanitiser, a cache line, and the size from which blocks are mapped. */
static const int64_t sizes[] = {1, 7, 8, 63, 64, 100, 3 << 20};

static bool is_reported(void (*act)(int64_t size, int64_t at), int64_t size, int64_t at) {
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
        act(size, at);
        _exit(EXIT_SUCCESS);
    }
    int outcome;
    assert_int_equal(waitpid(child, &outcome, 0), child);
    return outcome != 0;
}

static void touch_block(int64_t size, int64_t at) {
    NEW(volatile char, size)[at] = 1;
}

static void touch_grown_buffer(int64_t size, int64_t at) {
    rt_buffer buffer = {0};
    assert_ok(rt_buffer_reserve(context, &buffer, size - 1, 1, 1));
    assert_ok(rt_buffer_reserve(context, &buffer, size, 1, 1));
    ((volatile char *)buffer.data)[at] = 1;
}

static void touch_shrunk_buffer(int64_t size, int64_t at) {
    rt_buffer buffer = {0};
    assert_ok(rt_buffer_reserve(context, &buffer, size + 3, 1, 1));
    assert_ok(rt_buffer_reserve(context, &buffer, size, 1, 1));
    ((volatile char *)buffer.data)[at] = 1;
}

/* Several, because a stale pointer on the stack can hide the last. */
static void drop_arenas(int64_t size, int64_t frees) {
    for (int i = 0; i < 4; i++) {
        rt_arena own = {0};
        RT_NEW(context, &own, char, size);
        if (frees)
            rt_arena_free(&own);
    }
    exit(EXIT_SUCCESS); /* which looks for leaks */
}

static void assert_bounds_are_exact(void (*touch)(int64_t size, int64_t at)) {
    for (int i = 0; i < RT_COUNT_OF(sizes); i++) {
        assert_false(is_reported(touch, sizes[i], 0));
        assert_false(is_reported(touch, sizes[i], sizes[i] - 1));
        assert_true(is_reported(touch, sizes[i], sizes[i]));
        assert_true(is_reported(touch, sizes[i], -1));
    }
}

CASE(one_byte_outside_a_block_is_seen) {
    assert_bounds_are_exact(touch_block);
}

CASE(one_byte_outside_a_buffer_is_seen) {
    assert_bounds_are_exact(touch_grown_buffer);
    assert_bounds_are_exact(touch_shrunk_buffer);
}

CASE(a_leak_of_any_size_is_seen) {
    assert_false(is_reported(drop_arenas, 3 << 20, true));
    assert_true(is_reported(drop_arenas, 3 << 20, false));
    assert_true(is_reported(drop_arenas, 1, false));
}

/* Nobody reads the children's reports, and naming their frames is slow. */
__attribute__((visibility("default"))) const char *__asan_default_options(void); // NOLINT
const char *__asan_default_options(void) {                                       // NOLINT
    return "symbolize=0";
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(one_byte_outside_a_block_is_seen),
                                       TEST(one_byte_outside_a_buffer_is_seen),
                                       TEST(a_leak_of_any_size_is_seen)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
