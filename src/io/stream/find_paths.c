#include "io/stream/find_paths.h"

#include "platform/text.h"

#include <stdlib.h>

typedef struct search {
    const char *pattern;
    rt_entry_visitor *visit;
    void *user;
} search;

/* With the pattern up to its next slash. */
static bool matches(const char *name, const char *pattern) {
    for (; *pattern && *pattern != '/'; pattern++, name++) {
        if (*pattern == '*')
            return matches(name, pattern + 1) || (*name && matches(name + 1, pattern));
        if (*pattern != *name)
            return false;
    }
    return !*name;
}

static bool try_entry(void *user, const char *path, const char *name) {
    const search *self = user;
    const char *slash = strchr(self->pattern, '/');
    if (*name == '.' || !matches(name, self->pattern))
        return true;
    if (!slash)
        return self->visit(self->user, path, name);
    rt_visit_matches(path, slash + 1, self->visit, self->user);
    return true;
}

void rt_visit_matches(const char *folder, const char *pattern, rt_entry_visitor *visit,
                      void *user) {
    rt_list_folder(folder, try_entry, &(search){pattern, visit, user});
}

bool rt_keep_path(void *user, const char *path, const char *name) {
    (void)name;
    rt_path_list *list = user;
    const char *copy = rt_copy_text(list->context, list->arena, path);
    if (copy)
        list->arena->status =
            rt_buffer_reserve(list->context, list->paths, list->count + 1, 1, sizeof copy);
    if (list->arena->status == RETINO_OK)
        ((const char **)list->paths->data)[list->count++] = copy;
    return list->arena->status == RETINO_OK;
}

static int compare_paths(const void *a, const void *b) {
    return rt_compare_naturally(*(const char *const *)a, *(const char *const *)b);
}

retino_status rt_sort_paths(rt_path_list *list, int64_t first) {
    if (list->count > first)
        qsort((void *)((const char **)list->paths->data + first), (size_t)(list->count - first),
              sizeof(char *), compare_paths);
    return list->arena->status;
}
