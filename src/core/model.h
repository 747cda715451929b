/* A model is a list of named entries, so that saving, loading and bindings serve every kind. */
#ifndef RT_CORE_MODEL_H
#define RT_CORE_MODEL_H

#include "core/arena.h"

#include <retino/model.h>

#define RT_MODEL_CAPACITY 96

typedef enum rt_entry_form {
    RT_ENTRY_TEXT,
    RT_ENTRY_FACT, /* an int64 or float64, or a short list of them; saved as JSON */
    RT_ENTRY_ARRAY /* saved as .npy */
} rt_entry_form;

typedef struct rt_entry {
    const char *name;
    rt_entry_form form;
    retino_type type;
    retino_shape shape;
    void *data;
} rt_entry;

/* The rt_model_add functions report failure through `arena.status`. */
struct retino_model {
    rt_arena arena;
    int64_t count;
    rt_entry entries[RT_MODEL_CAPACITY];
    int64_t name_count;
    const char *const *column_names;
};

/* NULL when memory runs out. */
retino_model *rt_model_new(retino_context *context);

/* Ends a constructor: gives the caller the model, or frees it after a failure. */
retino_status rt_model_deliver(retino_status status, retino_model *model, retino_model **out);

/* Returns the zeroed entry to fill, or NULL. */
void *rt_model_add(retino_context *context, retino_model *model, const char *name,
                   rt_entry_form form, retino_type type, retino_shape shape);
void rt_model_add_copy(retino_context *context, retino_model *model, const char *name,
                       rt_entry_form form, retino_type type, retino_shape shape,
                       const void *values);
void rt_model_add_text(retino_context *context, retino_model *model, const char *name,
                       const char *text);
void rt_model_add_integer(retino_context *context, retino_model *model, const char *name,
                          int64_t value);
void rt_model_add_real(retino_context *context, retino_model *model, const char *name,
                       double value);
void rt_model_add_list(retino_context *context, retino_model *model, const char *name,
                       retino_type type, const void *values, int64_t count);
void rt_model_add_names(retino_context *context, retino_model *model, const char *const *names,
                        int64_t count);

/* A copy without the entries named, whose list ends with NULL. NULL when memory runs out. */
retino_model *rt_model_copy_without(retino_context *context, const retino_model *model,
                                    const char *const *names);

/* Raises the model's format version, where a reader of a lower one would misread it. */
void rt_model_need_version(retino_context *context, retino_model *model, int64_t version);

/* NULL unless the model has the array with just that type and shape. */
void *rt_model_find(const retino_model *model, const char *name, retino_type type,
                    retino_shape shape);

/* False unless the fact is a list of extents within the limits. */
bool rt_model_shape(const retino_model *model, const char *name, retino_shape *shape);

static inline retino_status rt_refuse_model(retino_context *context) {
    return RT_FAIL(context, RETINO_BAD_INPUT,
                   "the model is damaged: an entry is missing or has the wrong form");
}

bool rt_model_has(const retino_model *model, const char *name);
bool rt_model_text_is(const retino_model *model, const char *name, const char *text);

/* The index of a text among `choices`, which end with NULL or are NULL. Any other text is refused
 * by name, because a newer retino may mean by it what this one would misread. */
retino_status rt_model_choice(retino_context *context, const retino_model *model, const char *name,
                              const char *const *choices, int *choice);

#endif
