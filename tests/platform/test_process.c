/* The program starts itself, and with an argument it plays the child. */
#include "support.h"

#include "platform/process.h"

#include <errno.h>
#include <unistd.h>
#include <uv.h>

#define AWKWARD "a \"quoted\" word\\ & %PATH% $HOME;\\"

static char own_path[4096];

/* Counts the bytes of its input, and fails if there are none. */
static int play_child(const char *argument) {
    int count = 0;
    while (getchar() != EOF)
        count++;
    printf("%d", count);
    fputs(argument, stderr);
    return count == 0;
}

static void assert_says(FILE *file, const char *expected) {
    char line[128] = "";
    assert_non_null(fgets(line, sizeof line, file));
    assert_string_equal(line, expected);
}

CASE(a_child_gets_its_arguments_and_input_and_gives_its_status) {
    char *bytes = memset(NEW(char, 300000), 'x', 300000);
    for (int size = 0; size <= 300000; size += 300000) {
        rt_process process;
        assert_int_equal(rt_start_process((const char *[]){own_path, AWKWARD, NULL}, &process), 0);
        assert_true(rt_feed_process(&process, bytes, (size_t)size));
        assert_int_equal(rt_finish_process(&process), size > 0);
        assert_says(process.output, size ? "300000" : "0");
        assert_int_equal(fseek(process.log, 0, SEEK_SET), 0);
        assert_says(process.log, AWKWARD);
        rt_stop_process(&process);
    }
}

CASE(a_missing_program_is_told_apart_and_a_waiting_one_is_stopped) {
    rt_process process;
    assert_int_equal(rt_start_process((const char *[]){"no-such-program", NULL}, &process), ENOENT);
    rt_stop_process(&process);
    assert_int_equal(rt_start_process((const char *[]){own_path, "wait", NULL}, &process), 0);
    rt_stop_process(&process);
    assert_null(process.child);
}

int main(int count, char **arguments) {
    if (count > 1)
        return play_child(arguments[1]);
    if (uv_exepath(own_path, &(size_t){sizeof own_path}) != 0)
        return EXIT_FAILURE;
    const struct CMUnitTest tests[] = {
        TEST(a_child_gets_its_arguments_and_input_and_gives_its_status),
        TEST(a_missing_program_is_told_apart_and_a_waiting_one_is_stopped)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
