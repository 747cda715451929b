#include "support.h"

#include "platform/files.h"
#include "platform/text.h"

#include <errno.h>

#define FOLDER "данные 数据 😀"
#define FIRST FOLDER "/é 1.txt"
#define SECOND FOLDER "/ü 2.txt"
#define BYTES                                                                                      \
    "a\r\nb\n\x1a"                                                                                 \
    "c" /* text mode would change the ends of lines, and stop at ^Z */

static void write_at(const char *path, int64_t offset) {
    FILE *file = rt_open_path(path, RT_TO_CREATE);
    assert_non_null(file);
    assert_int_equal(fseeko(file, offset, SEEK_SET), 0);
    fputs(BYTES, file);
    assert_int_equal(fclose(file), 0);
}

static void assert_holds(const char *path, int64_t offset) {
    char bytes[sizeof BYTES] = "";
    rt_file_facts facts;
    assert_true(rt_facts_of_path(path, &facts) && facts.is_file);
    assert_int_equal(facts.size, offset + strlen(BYTES));
    FILE *file = rt_open_path(path, RT_TO_READ);
    assert_true(rt_read_at(fileno(file), bytes, strlen(BYTES), offset));
    assert_string_equal(bytes, BYTES);
    assert_false(rt_read_at(fileno(file), bytes, sizeof BYTES, offset));
    assert_int_equal(fgetc(file), offset ? 0 : *BYTES);
    fclose(file);
}

static bool keep_path(void *kept, const char *path, const char *name) {
    assert_string_equal(rt_file_name(path), name);
    rt_put_text(strchr(kept, 0), path);
    return true;
}

CASE(files_in_any_script_and_beyond_4_gb_are_written_renamed_listed_and_removed) {
    const int64_t far_in = INT64_C(5) << 30;
    char listed[256] = "";
    rt_remove(FOLDER);
    assert_true(rt_make_folder(FOLDER) && rt_is_folder(FOLDER));
    write_at(FIRST, far_in);
    write_at(SECOND, 0);
    assert_holds(FIRST, far_in);
    assert_true(!rt_open_path(FIRST, RT_TO_CREATE) && errno == EEXIST);
    assert_true(rt_rename(SECOND, FIRST));
    assert_holds(FIRST, 0);
    assert_true(!rt_exists(SECOND) && errno == ENOENT);
    assert_true(rt_list_folder(FOLDER "/", keep_path, listed));
    assert_string_equal(listed, FIRST);
    assert_true(rt_remove(FOLDER) && !rt_exists(FOLDER));
}

CASE(names_are_ordered_as_people_number_them) {
    const char *names[] = {"0.05", "0.1",  "0.5",   "2",  "10",  "a",   "a001", "a002", "a010",
                           "a1",   "a1b2", "a1b10", "a9", "a10", "a19", "a100", "ab",   "é"};
    for (int i = 0; i < RT_COUNT_OF(names); i++)
        for (int j = 0; j < RT_COUNT_OF(names); j++) {
            int order = rt_compare_naturally(names[i], names[j]);
            assert_int_equal((order > 0) - (order < 0), (i > j) - (i < j));
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(files_in_any_script_and_beyond_4_gb_are_written_renamed_listed_and_removed),
        TEST(names_are_ordered_as_people_number_them)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
