/* The files are described in the kernel's cgroup-v2.rst, cgroup-v1/memory.rst and sched-bwc.rst,
 * and in proc(5). One that is absent or cannot be read sets no limit. */
#include "platform/files.h"
#include "platform/limits.h"
#include "platform/text.h"

#include <math.h>
#include <stdlib.h>

static FILE *open_in(const char *folder, const char *name) {
    char path[RT_PATH_SIZE];
    int length = snprintf(path, sizeof path, "%s/%s", folder, name);
    return length < RT_PATH_SIZE ? rt_open_path(path, RT_TO_READ) : NULL;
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
    char top[RT_PATH_SIZE], point[RT_PATH_SIZE], type[16], controllers[256];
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
    char folder[RT_PATH_SIZE];
    if (snprintf(folder, sizeof folder, "%s%s%s", root, mounted->point, group + hidden) >=
        RT_PATH_SIZE)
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
    for (char line[RT_PATH_SIZE]; fgets(line, sizeof line, file);) {
        char *rest = line;
        rt_split_off(&rest, ":");
        const char *controllers = rt_split_off(&rest, ":"), *group = rt_split_off(&rest, "\n");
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
    for (char line[RT_PATH_SIZE]; fgets(line, sizeof line, file);)
        if (parse_mount(line, &mounted))
            apply_mount(root, &mounted, limits);
    fclose(file);
}
