/* Finding columns by name. */
#ifndef RT_CORE_NAMES_H
#define RT_CORE_NAMES_H

#include "core/source.h"

typedef struct rt_named {
    const char *name;
    int32_t column;
} rt_named;

typedef struct rt_name_index {
    int64_t count;
    rt_named *sorted;
    const char *repeated; /* a name that occurs twice, or NULL */
} rt_name_index;

retino_status rt_index_names(retino_context *context, rt_arena *arena, const char *const *names,
                             int64_t count, rt_name_index *index);

/* -1 when the name is absent, -2 when it occurs twice. */
int32_t rt_find_name(const rt_name_index *index, const char *name);

/* Finds in `source` the `count` columns that `owner`, such as "the model", has: by name when both
 * sides have names, else by place. `order` gets NULL when the source has just those, in order. */
retino_status rt_match_columns(retino_context *context, rt_arena *arena,
                               const retino_source *source, const char *const *names, int64_t count,
                               const char *owner, int32_t **order);

/* The number of the source's label with that name, which `option` gave. */
retino_status rt_find_label(retino_context *context, const retino_source *source,
                            const char *option, const char *name, int64_t *label);

/* Builds text such as "'a', 'b', 'c' and 4 more". */
typedef struct rt_name_list {
    int64_t count;
    char text[480];
} rt_name_list;

void rt_name_list_add(rt_name_list *list, const char *name);

/* Call once, when the list is complete. */
const char *rt_name_list_text(rt_name_list *list);

#endif
