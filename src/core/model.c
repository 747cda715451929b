#include "core/model.h"

#include "core/shape.h"
#include "core/types.h"

#include <math.h>
#include <string.h>

retino_model *rt_model_new(retino_context *context) {
    rt_arena arena = {0};
    retino_model *model = RT_NEW(context, &arena, retino_model, 1);
    if (model)
        model->arena = arena;
    return model;
}

void retino_model_free(retino_model *model) {
    if (model)
        rt_arena_free(&model->arena);
}

retino_status rt_model_deliver(retino_status status, retino_model *model, retino_model **out) {
    if (status == RETINO_OK)
        status = model->arena.status;
    if (status != RETINO_OK)
        retino_model_free(model);
    *out = status == RETINO_OK ? model : NULL;
    return status;
}

void *rt_model_add(retino_context *context, retino_model *model, const char *name,
                   rt_entry_form form, retino_type type, retino_shape shape) {
    rt_arena *arena = &model->arena;
    if (model->count == RT_MODEL_CAPACITY)
        arena->status = RT_FAIL(context, RETINO_BAD_INPUT, "the model has too many entries");
    rt_entry entry = {rt_copy_text(context, arena, name), form, type, shape, NULL};
    entry.data = rt_allocate(context, arena, rt_shape_size(&shape), 1, retino_type_size(type));
    if (entry.data)
        model->entries[model->count++] = entry;
    return entry.data;
}

void rt_model_add_copy(retino_context *context, retino_model *model, const char *name,
                       rt_entry_form form, retino_type type, retino_shape shape,
                       const void *values) {
    void *data = rt_model_add(context, model, name, form, type, shape);
    if (data && rt_shape_size(&shape) > 0)
        memcpy(data, values, (size_t)rt_shape_size(&shape) * retino_type_size(type));
}

void rt_model_add_text(retino_context *context, retino_model *model, const char *name,
                       const char *text) {
    rt_model_add_copy(context, model, name, RT_ENTRY_TEXT, RETINO_UINT8,
                      rt_shape_1d((int64_t)strlen(text) + 1), text);
}

void rt_model_add_integer(retino_context *context, retino_model *model, const char *name,
                          int64_t value) {
    rt_model_add_copy(context, model, name, RT_ENTRY_FACT, RETINO_INT64, (retino_shape){0}, &value);
}

void rt_model_add_real(retino_context *context, retino_model *model, const char *name,
                       double value) {
    rt_model_add_copy(context, model, name, RT_ENTRY_FACT, RETINO_FLOAT64, (retino_shape){0},
                      &value);
}

void rt_model_add_list(retino_context *context, retino_model *model, const char *name,
                       retino_type type, const void *values, int64_t count) {
    rt_model_add_copy(context, model, name, RT_ENTRY_FACT, type, rt_shape_1d(count), values);
}

void rt_model_add_names(retino_context *context, retino_model *model, const char *const *names,
                        int64_t count) {
    model->column_names = (const char *const *)rt_copy_texts(context, &model->arena, names, count);
    model->name_count = model->column_names ? count : 0;
}

retino_model *rt_model_copy_without(retino_context *context, const retino_model *model,
                                    const char *const *names) {
    retino_model *copy = rt_model_new(context);
    for (int64_t i = 0; copy && i < model->count; i++) {
        const rt_entry *entry = &model->entries[i];
        const char *const *name = names;
        while (*name && strcmp(entry->name, *name) != 0)
            name++;
        if (!*name)
            rt_model_add_copy(context, copy, entry->name, entry->form, entry->type, entry->shape,
                              entry->data);
    }
    if (copy)
        rt_model_add_names(context, copy, model->column_names, model->name_count);
    return copy;
}

retino_status retino_model_annotate(retino_context *context, const retino_model *model,
                                    const char *name, const void *bytes, size_t size,
                                    const char *const *column_names, retino_model **out) {
    retino_model *copy = rt_model_copy_without(context, model, (const char *[]){name, NULL});
    if (!copy)
        return rt_model_deliver(RETINO_NO_MEMORY, copy, out);
    if (name)
        rt_model_add_copy(context, copy, name, RT_ENTRY_ARRAY, RETINO_UINT8,
                          rt_shape_1d((int64_t)size), bytes);
    double columns = retino_model_number(model, "columns");
    if (column_names && !model->column_names && columns > 0)
        rt_model_add_names(context, copy, column_names, (int64_t)columns);
    return rt_model_deliver(RETINO_OK, copy, out);
}

void rt_model_need_version(retino_context *context, retino_model *model, int64_t version) {
    int64_t *own = rt_model_find(model, "format_version", RETINO_INT64, (retino_shape){0});
    if (own)
        *own = RT_MAX(*own, version);
    else
        rt_model_add_integer(context, model, "format_version", version);
}

static const rt_entry *find(const retino_model *model, const char *name) {
    for (int64_t i = 0; i < model->count; i++)
        if (!strcmp(model->entries[i].name, name))
            return &model->entries[i];
    return NULL;
}

const char *retino_model_text(const retino_model *model, const char *name) {
    const rt_entry *entry = find(model, name);
    return entry && entry->form == RT_ENTRY_TEXT ? entry->data : NULL;
}

double retino_model_number(const retino_model *model, const char *name) {
    const rt_entry *entry = find(model, name);
    double value = NAN;
    if (entry && entry->shape.axes == 0)
        rt_to_doubles(entry->type, entry->data, 1, &value);
    return value;
}

const void *retino_model_array(const retino_model *model, const char *name, retino_type *type,
                               retino_shape *shape) {
    const rt_entry *entry = find(model, name);
    if (!entry || entry->form == RT_ENTRY_TEXT)
        return NULL;
    if (type)
        *type = entry->type;
    if (shape)
        *shape = entry->shape;
    return entry->data;
}

const char *retino_model_column_name(const retino_model *model, int64_t column) {
    return column >= 0 && column < model->name_count ? model->column_names[column] : NULL;
}

void *rt_model_find(const retino_model *model, const char *name, retino_type type,
                    retino_shape shape) {
    const rt_entry *entry = find(model, name);
    bool fits = entry && entry->form != RT_ENTRY_TEXT && entry->type == type &&
                rt_shape_equal(&entry->shape, &shape);
    return fits ? entry->data : NULL;
}

bool rt_model_shape(const retino_model *model, const char *name, retino_shape *shape) {
    const rt_entry *entry = find(model, name);
    if (!entry || entry->type != RETINO_INT64 || entry->shape.axes != 1 ||
        entry->shape.extent[0] < 1 || entry->shape.extent[0] > RETINO_MAX_AXES)
        return false;
    *shape = (retino_shape){.axes = entry->shape.extent[0]};
    memcpy(shape->extent, entry->data, (size_t)shape->axes * sizeof(int64_t));
    return rt_shape_size(shape) >= 1 && rt_shape_size(shape) <= RT_MAX_CELLS;
}

bool rt_model_has(const retino_model *model, const char *name) {
    return find(model, name) != NULL;
}

bool rt_model_text_is(const retino_model *model, const char *name, const char *text) {
    const char *found = retino_model_text(model, name);
    return found && !strcmp(found, text);
}

retino_status rt_model_choice(retino_context *context, const retino_model *model, const char *name,
                              const char *const *choices, int *choice) {
    const char *text = retino_model_text(model, name);
    if (!text)
        return RT_FAIL(context, RETINO_BAD_INPUT, "the model is damaged: it does not give its %s",
                       name);
    for (*choice = 0; choices && choices[*choice]; ++*choice)
        if (strcmp(text, choices[*choice]) == 0)
            return RETINO_OK;
    return RT_FAIL(context, RETINO_UNSUPPORTED,
                   "the model has the %s '%.40s', which retino " RETINO_VERSION
                   " does not know; use a newer retino",
                   name, text);
}
