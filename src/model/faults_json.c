#include <retino/check.h>
#include <retino/files.h>

#include "core/arena.h"

#include <jansson.h>
#include <math.h>

/* Jansson's setters take NULL for a value and fail, so one test covers a whole tree. */
static json_t *describe(const retino_model *model, const retino_fault *fault, int *failed) {
    json_t *object =
        json_pack("{sss[]ss}", "kind", fault->kind, "columns", "evidence", fault->evidence);
    if (fault->pattern)
        *failed |= json_object_set_new(object, "pattern", json_string(fault->pattern));
    if (fault->description)
        *failed |= json_object_set_new(object, "description", json_string(fault->description));
    if (fault->from_row > 0)
        *failed |= json_object_set_new(object, "from_row", json_integer(fault->from_row));
    if (fault->until_row > 0)
        *failed |= json_object_set_new(object, "until_row", json_integer(fault->until_row));
    if (retino_model_column_name(model, 0))
        *failed |= json_object_set_new(object, "names", json_array());
    for (int64_t i = 0; i < fault->count; i++) {
        const char *name = retino_model_column_name(model, fault->columns[i]);
        *failed |= json_array_append_new(
            json_object_get(object, "columns"),
            json_integer(retino_layout_input_column(model, fault->columns[i])));
        if (name)
            *failed |= json_array_append_new(json_object_get(object, "names"), json_string(name));
    }
    return object;
}

/* A stored check may have none of these. */
static void add_verdict(const retino_model *model, json_t *document, int *failed) {
    static const char *const texts[] = {"verdict", "doubt", "view"}, *const numbers[] = {
                                                                         "map_agreement",
                                                                         "corrected_agreement"};
    for (int i = 0; i < RT_COUNT_OF(texts); i++)
        if (retino_model_text(model, texts[i]))
            *failed |= json_object_set_new(document, texts[i],
                                           json_string(retino_model_text(model, texts[i])));
    for (int i = 0; i < RT_COUNT_OF(numbers); i++)
        if (!isnan(retino_model_number(model, numbers[i])))
            *failed |= json_object_set_new(document, numbers[i],
                                           json_real(retino_model_number(model, numbers[i])));
    if (!retino_model_text(model, "verdict"))
        return;
    *failed |= json_object_set_new(document, "untested", json_array());
    for (int64_t column = 0; (double)column < retino_model_number(model, "columns"); column++)
        if (retino_check_is_untested(model, column))
            *failed |=
                json_array_append_new(json_object_get(document, "untested"),
                                      json_integer(retino_layout_input_column(model, column)));
}

static json_t *describe_channel(const retino_model *model, int64_t column) {
    const char *reason, *verdict = retino_check_channel(model, column, &reason);
    return json_pack("{sIss*ssss*}", "column",
                     (json_int_t)retino_layout_input_column(model, column), "name",
                     retino_model_column_name(model, column), "verdict", verdict, "reason", reason);
}

static retino_status add_channels(retino_context *context, const retino_model *model,
                                  json_t *document, int *failed) {
    retino_status status;
    rt_arena arena = {0};
    const char *reason;
    int64_t columns = 0;
    while (retino_check_channel(model, columns, &reason))
        columns++;
    if (columns == 0)
        return RETINO_OK;
    int32_t *order = RT_NEW(context, &arena, int32_t, columns);
    int8_t *signs = RT_NEW(context, &arena, int8_t, columns);
    RT_TRY(arena.status);
    RT_TRY(retino_check_mending(context, model, columns, order, signs));
    *failed |=
        json_object_update_new(document, json_pack("{s[]s[]s[]}", "channels", "order", "signs"));
    for (int64_t column = 0; column < columns; column++) {
        *failed |= json_array_append_new(json_object_get(document, "channels"),
                                         describe_channel(model, column));
        *failed |=
            json_array_append_new(json_object_get(document, "order"),
                                  json_integer(retino_layout_input_column(model, order[column])));
        *failed |=
            json_array_append_new(json_object_get(document, "signs"), json_integer(signs[column]));
    }
cleanup:
    rt_arena_free(&arena);
    return status;
}

retino_status retino_faults_json(retino_context *context, const retino_model *model, char **json) {
    json_t *document = json_pack("{s[]}", "faults");
    retino_fault fault;
    int failed = 0;
    add_verdict(model, document, &failed);
    retino_status status = add_channels(context, model, document, &failed);
    for (int64_t i = 0; retino_fault_at(model, i, &fault, sizeof fault); i++) {
        json_t *object = describe(model, &fault, &failed);
        failed |= json_array_append_new(json_object_get(document, "faults"), object);
    }
    *json = failed || status != RETINO_OK ? NULL : json_dumps(document, 0);
    json_decref(document);
    RT_CHECK(status);
    if (!*json)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "cannot list the faults: a text is not UTF-8, or memory ran out");
    return RETINO_OK;
}
