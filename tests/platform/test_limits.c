/* Control groups are read from files that each case writes into a folder of its own. */
#include "support.h"

#include "platform/files.h"

#define MIB 1048576.0
#define UNIFIED "30 25 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"

static void write_file(const char *root, const char *name, const char *text) {
    char path[512];
    snprintf(path, sizeof path, "%s/%s", root, name);
    for (char *slash = path + strlen(root); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        rt_make_folder(path);
        *slash = '/';
    }
    FILE *file = rt_open_path(path, RT_TO_WRITE);
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

/* `files` are pairs of a path and its text, then NULL. The machine has 64 cores. */
static void assert_limits(const char *const *files, double container, int cores) {
    char root[32];
    snprintf(root, sizeof root, "cgroups-%d", rt_process_id());
    for (; *files; files += 2)
        write_file(root, files[0], files[1]);
    rt_limits limits = {.container = INFINITY, .cores = 64};
    rt_apply_cgroups(root, &limits);
    rt_remove(root);
    assert_true(limits.container == container);
    assert_int_equal(limits.cores, cores);
}

// clang-format off
CASE(a_container_of_version_2_sets_both_limits) {
    assert_limits((const char *[]){
        "proc/self/mountinfo", ("22 1 8:1 / / rw - ext4 /dev/sda1 rw\n" UNIFIED),
        "proc/self/cgroup", "0::/\n",
        "sys/fs/cgroup/memory.max", "536870912\n",
        "sys/fs/cgroup/cpu.max", "150000 100000\n", NULL}, 512 * MIB, 2);
}

CASE(the_tightest_ancestor_counts) {
    assert_limits((const char *[]){
        "proc/self/mountinfo", UNIFIED,
        "proc/self/cgroup", "0::/jobs/7/step\n",
        "sys/fs/cgroup/jobs/7/step/memory.max", "max\n",
        "sys/fs/cgroup/jobs/7/step/cpu.max", "max 100000\n",
        "sys/fs/cgroup/jobs/7/memory.max", "1073741824\n",
        "sys/fs/cgroup/jobs/8/memory.max", "1048576\n",
        "sys/fs/cgroup/jobs/memory.max", "2147483648\n",
        "sys/fs/cgroup/jobs/cpu.max", "10000 100000\n", NULL}, 1024 * MIB, 1);
}

CASE(a_container_of_version_1_sees_its_group_at_the_mount_point) {
    assert_limits((const char *[]){
        "proc/self/mountinfo",
        ("31 25 0:27 /docker/a /cg/cpuset ro - cgroup cgroup rw,cpuset\n"
         "32 25 0:28 /docker/a /cg/cpu,cpuacct ro master:9 - cgroup cgroup rw,cpu,cpuacct\n"
         "33 25 0:29 /docker/a /cg/memory ro - cgroup cgroup rw,memory\n"),
        "proc/self/cgroup",
        "5:cpuset:/docker/a/other\n4:memory:/docker/a/job\n3:cpu,cpuacct:/docker/a\n",
        "cg/memory/memory.limit_in_bytes", "9223372036854771712\n",
        "cg/memory/job/memory.limit_in_bytes", "268435456\n",
        "cg/cpu,cpuacct/other/cpu.cfs_quota_us", "1000\n",
        "cg/cpu,cpuacct/other/cpu.cfs_period_us", "50000\n",
        "cg/cpu,cpuacct/cpu.cfs_quota_us", "200000\n",
        "cg/cpu,cpuacct/cpu.cfs_period_us", "50000\n", NULL}, 256 * MIB, 4);
}

CASE(files_that_are_absent_or_say_nothing_set_no_limit) {
    assert_limits((const char *[]){NULL}, INFINITY, 64);
    assert_limits((const char *[]){
        "proc/self/mountinfo", ("- cgroup\n32 25 0:28 / /cpu rw - cgroup cgroup rw,cpu\n" UNIFIED),
        "proc/self/cgroup", "nonsense\n1:cpu:/\n0::/\n",
        "cpu/cpu.cfs_quota_us", "-1\n",
        "cpu/cpu.cfs_period_us", "100000\n",
        "sys/fs/cgroup/memory.max", "",
        "sys/fs/cgroup/cpu.max", "100 0\n", NULL}, INFINITY, 64);
}
// clang-format on

static void adopt_limits(rt_limits limits) {
    context->limits = limits;
    retino_context_set_threads(context, 0);
    retino_context_set_memory(context, 0);
}

CASE(the_defaults_follow_the_limits) {
    adopt_limits((rt_limits){65536 * MIB, INFINITY, INFINITY, 64});
    assert_true(context->threads == 64 && context->memory_budget == 2048 * MIB);
    adopt_limits((rt_limits){65536 * MIB, 512 * MIB, INFINITY, 3});
    assert_int_equal(context->threads, 3);
    assert_in_range(context->memory_budget, 256 * MIB, 400 * MIB);
    adopt_limits((rt_limits){65536 * MIB, INFINITY, 2100 * MIB, 64});
    assert_int_equal(context->threads, 4);
    assert_in_range(context->memory_budget, 800 * MIB, 1400 * MIB);
}

static void assert_refused(double mebibytes, const char *message) {
    assert_fails(rt_require_memory(context, mebibytes * MIB, "it", "do less"), RETINO_NO_MEMORY,
                 message);
}

CASE(a_refusal_names_the_limit_and_the_default_budget_is_none) {
    adopt_limits((rt_limits){8192 * MIB, INFINITY, INFINITY, 1});
    assert_ok(rt_require_memory(context, 7000 * MIB, "it", "do less"));
    assert_refused(9000, "needs about 9000 MiB and this machine has 8192 MiB; do less");
    retino_context_set_memory(context, 64 << 20);
    assert_refused(100, "100 MiB of memory and --memory allows 64 MiB; raise it, or do less");
    adopt_limits((rt_limits){8192 * MIB, 512 * MIB, 1024 * MIB, 1});
    assert_refused(600, "this container allows 512 MiB");
    adopt_limits((rt_limits){8192 * MIB, INFINITY, 1024 * MIB, 1});
    assert_refused(1100, "ulimit allows 1024 MiB");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_container_of_version_2_sets_both_limits),
        TEST(the_tightest_ancestor_counts),
        TEST(a_container_of_version_1_sees_its_group_at_the_mount_point),
        TEST(files_that_are_absent_or_say_nothing_set_no_limit),
        TEST(the_defaults_follow_the_limits),
        TEST(a_refusal_names_the_limit_and_the_default_budget_is_none)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
