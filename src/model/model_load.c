/* Reads a model file, trusting nothing in it. */
#include "core/shape.h"
#include "core/types.h"
#include "io/arrays/npy.h"
#include "layout/model/layout_model.h"
#include "manifold/embedding/embedding_model.h"
#include "model/model_json.h"
#include "platform/files.h"
#include "som/map.h"

#include <retino/files.h>

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <zip.h>

#define CHUNK ((int64_t)1 << 20)
#define LARGEST_MEMBER (INT64_C(16) << 30)

/* The buffer grows with what really comes, not with what the directory claims. Reading to the end
 * makes libzip verify the checksum. */
static retino_status read_member(retino_context *context, zip_t *archive, const char *name,
                                 rt_buffer *bytes, size_t *size) {
    zip_file_t *file = zip_fopen(archive, name, 0);
    if (!file)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "not a whole retino model: cannot open its %s: %s", name,
                       zip_strerror(archive));
    retino_status status = RETINO_OK;
    *size = 0;
    for (zip_int64_t got = 1; got > 0; *size += (size_t)got) {
        RT_TRY(rt_poll(context));
        RT_TRY(rt_buffer_reserve(context, bytes, (int64_t)*size + CHUNK, 1, 1));
        got = zip_fread(file, (char *)bytes->data + *size, CHUNK);
        if (got < 0 || *size > LARGEST_MEMBER)
            RT_TRY(RT_FAIL(context, RETINO_BAD_INPUT, "the model is damaged: %s: %s", name,
                           got < 0 ? zip_file_strerror(file) : "over the limit of 16 GiB"));
    }
cleanup:
    zip_fclose(file);
    return status;
}

static retino_status read_array(retino_context *context, zip_t *archive, const char *name,
                                rt_buffer *bytes, retino_model *model) {
    char member[128];
    size_t size, header;
    rt_array_form form;
    snprintf(member, sizeof member, "%s.npy", name ? name : "");
    RT_CHECK(read_member(context, archive, member, bytes, &size));
    RT_CHECK(rt_npy_parse_header(context, member, bytes->data, size, &form, &header));
    int64_t count = rt_shape_size(&form.shape);
    size_t element = retino_type_size(form.type);
    if (!name || form.fortran || count < 0 || (size - header) / element != (size_t)count)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "the model is damaged: %s does not hold what its header says", member);
    void *data = rt_model_add(context, model, name, RT_ENTRY_ARRAY, form.type, form.shape);
    RT_CHECK(model->arena.status);
    memcpy(data, (char *)bytes->data + header, (size_t)count * element);
    if (form.swapped)
        rt_swap_bytes(data, count, element);
    return RETINO_OK;
}

static retino_status check_kind(retino_context *context, const retino_model *model) {
    const char *kind = retino_model_text(model, "kind");
    if (rt_model_text_is(model, "kind", "layout"))
        return rt_layout_open(context, model, &(rt_layout){0});
    if (rt_model_text_is(model, "kind", "som"))
        return rt_map_open(context, model, &(rt_map){0});
    if (rt_model_text_is(model, "kind", "embedding"))
        return rt_open_embedding(context, model, &(rt_embedding_model){0});
    return RT_FAIL(context, RETINO_UNSUPPORTED,
                   "the model is of the kind '%.40s', which retino " RETINO_VERSION
                   " does not know; use a newer retino",
                   kind ? kind : "");
}

static retino_status read_model(retino_context *context, zip_t *archive, retino_model *model) {
    retino_status status;
    rt_buffer bytes = {0};
    json_t *document = NULL;
    size_t size;
    RT_TRY(read_member(context, archive, "model.json", &bytes, &size));
    json_error_t error;
    document = json_loadb(bytes.data, size, 0, &error);
    if (!document)
        RT_TRY(RT_FAIL(context, RETINO_BAD_INPUT, "the model is damaged: model.json, line %d: %s",
                       error.line, error.text));
    const json_t *arrays;
    RT_TRY(rt_model_from_json(context, document, model, &arrays));
    for (size_t i = 0; i < json_array_size(arrays); i++)
        RT_TRY(read_array(context, archive, json_string_value(json_array_get(arrays, i)), &bytes,
                          model));
    status = check_kind(context, model);
cleanup:
    json_decref(document);
    rt_buffer_free(&bytes);
    return status;
}

/* Owns `bytes`, which may be NULL. */
static retino_status open_model(retino_context *context, zip_source_t *bytes, const char *name,
                                retino_model **out) {
    *out = NULL;
    zip_t *archive = bytes ? zip_open_from_source(bytes, ZIP_RDONLY, NULL) : NULL;
    if (!archive) {
        zip_source_free(bytes);
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s is not a retino model, or is cut off", name);
    }
    retino_model *model = rt_model_new(context);
    retino_status status = model ? read_model(context, archive, model) : RETINO_NO_MEMORY;
    zip_discard(archive);
    if (status != RETINO_OK)
        rt_prefix_message(context, "%s", name);
    return rt_model_deliver(status, model, out);
}

retino_status retino_model_load(retino_context *context, const char *path, retino_model **model) {
    *model = NULL;
    FILE *handle = rt_open_path(path, RT_TO_READ);
    if (!handle)
        return RT_FAIL(context, RETINO_IO_ERROR, "cannot read %s: %s", path, strerror(errno));
    zip_source_t *file = zip_source_filep_create(handle, 0, -1, NULL);
    if (!file)
        fclose(handle);
    return open_model(context, file, path, model);
}

retino_status retino_model_unpack(retino_context *context, const void *bytes, size_t size,
                                  retino_model **model) {
    return open_model(context, zip_source_buffer_create(bytes, size, 0, NULL), "the packed model",
                      model);
}
