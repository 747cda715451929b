#include "io/tables/fields.h"

#include <string.h>

#include "core/names.h"

retino_status rt_find_expected(retino_context *context, rt_arena *arena,
                               const retino_read_options *options, const rt_table_plan *plan,
                               bool **is_expected) {
    rt_name_index index;
    *is_expected = NULL;
    if (!options->names || !plan->names || options->transpose)
        return RETINO_OK;
    *is_expected = RT_NEW(context, arena, bool, plan->fields);
    RT_CHECK(rt_index_names(context, arena, options->names, options->name_count, &index));
    for (int64_t field = 0; field < plan->fields; field++)
        (*is_expected)[field] =
            *plan->names[field] && rt_find_name(&index, plan->names[field]) != -1;
    return RETINO_OK;
}

retino_status rt_number_channels(retino_context *context, const rt_table_plan *plan,
                                 retino_source *source) {
    if (!memchr(plan->roles, RT_FIELD_DROPPED, (size_t)plan->fields))
        return RETINO_OK;
    int32_t *numbers = RT_NEW(context, &source->arena, int32_t, plan->fields), channels = 0;
    const char **names = RT_NEW(context, &source->arena, const char *, plan->fields);
    RT_CHECK(source->arena.status);
    for (int64_t field = 0, column = 0; field < plan->fields; field++) {
        if (plan->roles[field] == RT_FIELD_NUMBER)
            numbers[column++] = channels;
        if (plan->roles[field] == RT_FIELD_NUMBER || plan->roles[field] == RT_FIELD_DROPPED)
            names[channels++] = plan->names ? plan->names[field] : "";
    }
    source->choice = (rt_column_choice){channels, plan->names ? names : NULL, numbers};
    return RETINO_OK;
}
