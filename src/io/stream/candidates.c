#include "io/stream/candidates.h"

#include "core/shape.h"

#include <stdio.h>
#include <string.h>

#define MOST_EXPANSION 10000
#define ALWAYS_ALLOWED 0x1p28

bool rt_offer_candidate(rt_candidates *candidates, const char *name, const retino_shape *shape) {
    const char *key = candidates->key;
    int64_t size = rt_shape_size(shape);
    bool is_table = size != 0 && size != 1;
    bool is_choice = key ? strcmp(key + (*key == '/'), name) == 0 : is_table;
    if (is_choice) {
        candidates->is_found = true;
        candidates->is_line = false;
        for (int64_t axis = 0; axis < shape->axes; axis++)
            candidates->is_line |= shape->extent[axis] == size;
        snprintf(candidates->chosen, sizeof candidates->chosen, "%s", name);
    }
    candidates->count += is_table;
    size_t used = strlen(candidates->list), room = sizeof candidates->list - used;
    rt_shape_text extents = rt_shape_format(shape);
    if (is_table && strlen(name) + strlen(extents.text) + 8 < room) {
        snprintf(candidates->list + used, room, "%s'%s' (%s)", used ? ", " : "", name,
                 extents.text);
        candidates->shown++;
    }
    return is_choice;
}

void rt_skip_candidate(rt_candidates *candidates, const char *name, const char *reason) {
    size_t used = strlen(candidates->skipped), room = sizeof candidates->skipped - used;
    const char *key = candidates->key;
    if ((!key || strcmp(key + (*key == '/'), name) == 0) && 70 + strlen(reason) < room)
        snprintf(candidates->skipped + used, room, "%s'%.60s' %s", used ? "; " : "", name, reason);
}

retino_status rt_settle_candidates(retino_context *context, const rt_candidates *candidates) {
    if (candidates->is_found && candidates->key)
        return RETINO_OK;
    /* A lone list beside what cannot be read is seldom the data, but its times or its labels. */
    if (*candidates->skipped && (candidates->key || candidates->count == 0 ||
                                 (candidates->count == 1 && candidates->is_line)))
        return RT_FAIL(context, RETINO_BAD_INPUT, "cannot read the data in %s: %s%s%s",
                       candidates->file, candidates->skipped,
                       candidates->count ? "; --key takes: " : "", candidates->list);
    bool is_settled = candidates->is_found && candidates->count == 1;
    if (*candidates->skipped)
        rt_note(context, RETINO_WARNING, "%s: %s%s%spassed over what cannot be read: %s",
                candidates->file, is_settled ? "read " : "", is_settled ? candidates->list : "",
                is_settled ? ", and " : "", candidates->skipped);
    if (is_settled)
        return RETINO_OK;
    if (candidates->count == 0)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s holds no table of real numbers",
                       candidates->file);
    char more[48] = "";
    if (candidates->shown < candidates->count)
        snprintf(more, sizeof more, " and %" PRId64 " more", candidates->count - candidates->shown);
    if (candidates->key)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s has no table of real numbers named '%.80s'; --key takes: %s%s",
                       candidates->file, candidates->key, candidates->list, more);
    return RT_FAIL(context, RETINO_BAD_INPUT, "%s holds several tables; name one with --key: %s%s",
                   candidates->file, candidates->list, more);
}

retino_status rt_check_claim(retino_context *context, const char *name, const retino_shape *shape,
                             size_t element_size, int64_t file_size) {
    double bytes = (double)element_size;
    for (int64_t axis = 0; axis < shape->axes; axis++)
        bytes *= (double)shape->extent[axis];
    if (bytes <= RT_MAX(ALWAYS_ALLOWED, MOST_EXPANSION * (double)file_size))
        return RETINO_OK;
    return RT_FAIL(context, RETINO_BAD_INPUT,
                   "%s claims %s values (%.3g bytes), more than a file of %" PRId64
                   " bytes holds; it is damaged, or was never filled",
                   name, rt_shape_format(shape).text, bytes, file_size);
}
