/* The files are described in the kernel's cgroup-v2.rst, cgroup-v1/memory.rst and sched-bwc.rst,
 * and in proc(5). One that is absent or cannot be read sets no limit. */
#include "core/limits.h"

#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#define LONGEST_PATH 4096

static FILE *open_in(const char *folder, const char *name) {
    char path[LONGEST_PATH];
    int length = snprintf(path, sizeof path, "%s/%s", folder, name);
    return length < LONGEST_PATH ? fopen(path, "re") : NULL;
}

/* The file's first or second number. "max" and -1 both stand for no limit, and give NaN. */
static double read_number(const char *folder, const char *name, bool is_second) {
    char line[64] = "", *rest;
    FILE *file = open_in(folder, name);
    if (!file)
        return NAN;
    bool has_line = fgets(line, sizeof line, file) != NULL;
    fclose(file);
    long long number = strtoll(line, &rest, 10);
    if (is_second)
        number = strtoll(rest, NULL, 10);
    return has_line && number > 0 ? (double)number : NAN;
}

/* fmin() passes over NaN. */
static void apply_group(const char *folder, bool is_unified, rt_limits *limits) {
    double bytes = read_number(folder, is_unified ? "memory.max" : "memory.limit_in_bytes", false);
    double quota = read_number(folder, is_unified ? "cpu.max" : "cpu.cfs_quota_us", false);
    double period = read_number(folder, is_unified ? "cpu.max" : "cpu.cfs_period_us", is_unified);
    limits->container = fmin(limits->container, bytes);
    limits->cores = (int)fmin(limits->cores, ceil(quota / period));
}

static bool lists(const char *list, const char *word) {
    size_t length = strlen(word);
    for (const char *at = list; (at = strstr(at, word)); at += length)
        if ((at == list || at[-1] == ',') && (at[length] == ',' || !at[length]))
            return true;
    return false;
}

/* A mounted hierarchy. It shows the group `top`, which in a container is the container's own. */
typedef struct mount {
    char top[LONGEST_PATH], point[LONGEST_PATH], type[16], controllers[256];
} mount;

static bool parse_mount(const char *line, mount *found) {
    const char *tail = strstr(line, " - cgroup");
    return tail && sscanf(line, "%*s %*s %*s %4095s %4095s", found->top, found->point) == 2 &&
           sscanf(tail, " - %15s %*s %255s", found->type, found->controllers) == 2;
}

static void apply_ancestors(const char *root, const mount *mounted, const char *group,
                            bool is_unified, rt_limits *limits) {
    size_t hidden = strcmp(mounted->top, "/") == 0 ? 0 : strlen(mounted->top);
    if (strncmp(group, mounted->top, hidden) != 0 || (group[hidden] && group[hidden] != '/'))
        return;
    char folder[LONGEST_PATH];
    if (snprintf(folder, sizeof folder, "%s%s%s", root, mounted->point, group + hidden) >=
        LONGEST_PATH)
        return;
    char *below = folder + strlen(root) + strlen(mounted->point);
    for (char *end = below + strlen(below); end; end = strrchr(below, '/')) {
        *end = 0;
        apply_group(folder, is_unified, limits);
    }
}

/* The process's lines read "number:controllers:group", with no controllers in version 2. */
static void apply_mount(const char *root, const mount *mounted, rt_limits *limits) {
    bool is_unified = strcmp(mounted->type, "cgroup2") == 0;
    const char *controller = lists(mounted->controllers, "memory") ? "memory" : "cpu";
    if (!is_unified && !lists(mounted->controllers, controller))
        return;
    FILE *file = open_in(root, "proc/self/cgroup");
    if (!file)
        return;
    for (char line[LONGEST_PATH]; fgets(line, sizeof line, file);) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
        if (group && (is_unified ? !*controllers : lists(controllers, controller)))
            apply_ancestors(root, mounted, group, is_unified, limits);
    }
    fclose(file);
}

void rt_apply_cgroups(const char *root, rt_limits *limits) {
    FILE *file = open_in(root, "proc/self/mountinfo");
    if (!file)
        return;
    mount mounted;
    for (char line[LONGEST_PATH]; fgets(line, sizeof line, file);)
        if (parse_mount(line, &mounted))
            apply_mount(root, &mounted, limits);
    fclose(file);
}

static double soft_limit(int resource) {
    struct rlimit limit;
    bool is_set = getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    return is_set ? (double)limit.rlim_cur : INFINITY;
}

rt_limits rt_find_limits(void) {
    cpu_set_t cores;
    rt_limits limits = {
        .installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE),
        .container = INFINITY,
        .address_space = fmin(soft_limit(RLIMIT_AS), soft_limit(RLIMIT_DATA)),
        .cores = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1};
    rt_apply_cgroups("", &limits);
    return limits;
}

bool rt_can_map(size_t bytes) {
    void *room = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return room != MAP_FAILED && munmap(room, bytes) == 0;
}
