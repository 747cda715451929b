#include "model/model_json.h"

#include "core/shape.h"

#include <retino/files.h>

#include <math.h>
#include <string.h>

static json_t *number_to_json(const rt_entry *entry, int64_t index) {
    if (entry->type == RETINO_INT64)
        return json_integer(((const int64_t *)entry->data)[index]);
    double value = ((const double *)entry->data)[index];
    return isfinite(value) ? json_real(value) : json_null();
}

/* Jansson's setters take NULL for a value and fail, so one test covers a whole tree. */
static int add_entry(json_t *document, json_t *arrays, const rt_entry *entry) {
    if (entry->form == RT_ENTRY_ARRAY)
        return json_array_append_new(arrays, json_string(entry->name));
    if (entry->form == RT_ENTRY_TEXT)
        return json_object_set_new(document, entry->name, json_string(entry->data));
    if (entry->shape.axes == 0)
        return json_object_set_new(document, entry->name, number_to_json(entry, 0));
    json_t *list = json_array();
    int failed = 0;
    for (int64_t i = 0; i < entry->shape.extent[0]; i++)
        failed |= json_array_append_new(list, number_to_json(entry, i));
    return json_object_set_new(document, entry->name, list) | failed;
}

retino_status rt_model_to_json(retino_context *context, const retino_model *model, bool with_names,
                               char **json) {
    json_t *document = json_pack("{sssi}", "format", "retino", "format_version", 1);
    json_t *arrays = json_array(), *names = json_array();
    int failed = 0;
    for (int64_t i = 0; i < model->count; i++)
        failed |= add_entry(document, arrays, &model->entries[i]);
    failed |= json_object_set_new(document, "arrays", arrays);
    for (int64_t i = 0; with_names && i < model->name_count; i++)
        failed |= json_array_append_new(names, json_string(model->column_names[i]));
    if (json_array_size(names) > 0)
        failed |= json_object_set(document, "column_names", names);
    *json = failed ? NULL : json_dumps(document, JSON_INDENT(2));
    json_decref(names);
    json_decref(document);
    if (!*json)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "cannot describe the model: a column name is not UTF-8, or memory ran out");
    return RETINO_OK;
}

retino_status retino_model_json(retino_context *context, const retino_model *model, char **json) {
    return rt_model_to_json(context, model, false, json);
}

static retino_status damaged(retino_context *context, const char *key) {
    return RT_FAIL(context, RETINO_BAD_INPUT, "the model is damaged: its '%.80s' is malformed",
                   key);
}

static retino_status read_numbers(retino_context *context, const char *key, const json_t *value,
                                  retino_model *model) {
    bool is_list = json_is_array(value);
    size_t count = is_list ? json_array_size(value) : 1;
    bool is_whole = count > 0;
    for (size_t i = 0; i < count; i++) {
        const json_t *item = is_list ? json_array_get(value, i) : value;
        if (!json_is_number(item) && !json_is_null(item))
            return damaged(context, key);
        is_whole = is_whole && json_is_integer(item);
    }
    void *data =
        rt_model_add(context, model, key, RT_ENTRY_FACT, is_whole ? RETINO_INT64 : RETINO_FLOAT64,
                     is_list ? rt_shape_1d((int64_t)count) : (retino_shape){0});
    for (size_t i = 0; data && i < count; i++) {
        const json_t *item = is_list ? json_array_get(value, i) : value;
        if (is_whole)
            ((int64_t *)data)[i] = json_integer_value(item);
        else
            ((double *)data)[i] = json_is_null(item) ? NAN : json_number_value(item);
    }
    return model->arena.status;
}

static retino_status read_names(retino_context *context, const json_t *list, retino_model *model) {
    int64_t count = (int64_t)json_array_size(list);
    const char **names = RT_NEW(context, &model->arena, const char *, count);
    RT_CHECK(model->arena.status);
    for (int64_t i = 0; i < count; i++) {
        names[i] = json_string_value(json_array_get(list, (size_t)i));
        if (!names[i])
            return damaged(context, "column_names");
    }
    rt_model_add_names(context, model, names, count);
    return model->arena.status;
}

retino_status rt_model_from_json(retino_context *context, json_t *document, retino_model *model,
                                 const json_t **arrays) {
    const char *format = NULL, *key;
    json_int_t version = 0;
    json_unpack(document, "{sssI}", "format", &format, "format_version", &version);
    if (!format || strcmp(format, "retino") != 0 || version < 1)
        return RT_FAIL(context, RETINO_BAD_INPUT, "not a retino model");
    if (version > RT_FORMAT_VERSION)
        return RT_FAIL(context, RETINO_UNSUPPORTED,
                       "the model has format version %lld, and retino " RETINO_VERSION
                       " reads up to version %d; use a newer retino",
                       version, RT_FORMAT_VERSION);
    json_t *value;
    *arrays = NULL;
    json_object_foreach(document, key, value) {
        if (strcmp(key, "format") == 0 || (strcmp(key, "format_version") == 0 && version == 1))
            continue;
        if (strcmp(key, "arrays") == 0)
            *arrays = value;
        else if (strcmp(key, "column_names") == 0)
            RT_CHECK(read_names(context, value, model));
        else if (json_is_string(value))
            rt_model_add_text(context, model, key, json_string_value(value));
        else
            RT_CHECK(read_numbers(context, key, value, model));
    }
    return json_is_array(*arrays) ? model->arena.status : damaged(context, "arrays");
}
