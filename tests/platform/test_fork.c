#include "support.h"

#include "core/pool.h"

#include <sys/wait.h>
#include <unistd.h>

static void count_task(void *done, int64_t index, int worker) {
    (void)index, (void)worker;
    ++*(atomic_int *)done;
}

static bool runs_all_tasks(void) {
    atomic_int done = 0;
    return rt_parallel(context, 1000, count_task, &done) == RETINO_OK && done == 1000;
}

CASE(the_pool_works_in_a_forked_child) {
    retino_context_set_threads(context, 3);
    assert_true(runs_all_tasks());
    pid_t child = fork();
    if (child == 0)
        _exit(runs_all_tasks() ? 0 : 1);
    int outcome;
    waitpid(child, &outcome, 0);
    assert_int_equal(outcome, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(the_pool_works_in_a_forked_child)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
