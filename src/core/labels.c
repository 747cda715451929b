#include "core/labels.h"

#include "core/shape.h"
#include "platform/text.h"

#include <string.h>

void rt_model_add_texts(retino_context *context, retino_model *model, const char *name,
                        const char *const *texts, int64_t count) {
    int64_t size = 0;
    for (int64_t i = 0; i < count; i++)
        size += (int64_t)strlen(texts[i]) + 1;
    char *next =
        rt_model_add(context, model, name, RT_ENTRY_ARRAY, RETINO_UINT8, rt_shape_1d(size));
    for (int64_t i = 0; next && i < count; i++)
        next = rt_put_text(next, texts[i]) + 1;
}

void rt_model_add_labels(retino_context *context, retino_model *model, const char *const *names,
                         int64_t count, const char *const *labels, int64_t rows) {
    rt_model_add_texts(context, model, "label_names", names, count);
    rt_model_add_texts(context, model, "labels", labels, count * rows);
}

const char *const *rt_model_texts(retino_context *context, rt_arena *arena,
                                  const retino_model *model, const char *name, int64_t *count) {
    retino_shape shape = rt_shape_1d(0);
    const char *next = retino_model_array(model, name, NULL, &shape);
    *count = 0;
    for (int64_t i = 0; i < rt_shape_size(&shape); i++)
        *count += next[i] == 0;
    const char **texts = RT_NEW(context, arena, const char *, *count);
    for (int64_t i = 0; texts && i < *count; i++, next += strlen(next) + 1)
        texts[i] = next;
    return texts;
}

retino_status rt_model_labels(retino_context *context, const retino_model *model,
                              retino_source *source, const char *const **labels) {
    int64_t count;
    source->label_names =
        rt_model_texts(context, &source->arena, model, "label_names", &source->label_count);
    *labels = rt_model_texts(context, &source->arena, model, "labels", &count);
    RT_CHECK(source->arena.status);
    if (count == 0)
        *labels = NULL;
    return count == source->rows * source->label_count ? RETINO_OK : rt_refuse_model(context);
}
