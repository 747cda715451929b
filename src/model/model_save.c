/* A model as a zip of model.json and one .npy per array. */
#include "core/shape.h"
#include "io/arrays/npy.h"
#include "io/stream/output.h"
#include "model/model_json.h"

#include <retino/files.h>

#include <stdlib.h>
#include <string.h>
#include <zip.h>

/* 1 January 1980 in DOS's notation. A fixed date makes equal models equal files. */
#define FIXED_DATE 0x21

static bool add_member(zip_t *archive, const char *name, const void *bytes, size_t size) {
    zip_source_t *source = zip_source_buffer(archive, bytes, size, 0);
    zip_int64_t index = source ? zip_file_add(archive, name, source, ZIP_FL_ENC_UTF_8) : -1;
    if (index < 0) {
        zip_source_free(source);
        return false;
    }
    return zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_STORE, 0) == 0 &&
           zip_file_set_dostime(archive, (zip_uint64_t)index, 0, FIXED_DATE, 0) == 0;
}

static bool add_array(retino_context *context, rt_arena *arena, zip_t *archive,
                      const rt_entry *entry) {
    size_t size = (size_t)rt_shape_size(&entry->shape) * retino_type_size(entry->type);
    char name[128], *bytes = RT_NEW(context, arena, char, (int64_t)(RT_NPY_HEADER_BYTES + size));
    if (!bytes)
        return false;
    rt_npy_format_header(entry->type, &entry->shape, bytes);
    memcpy(bytes + RT_NPY_HEADER_BYTES, entry->data, size);
    snprintf(name, sizeof name, "%s.npy", entry->name);
    return add_member(archive, name, bytes, RT_NPY_HEADER_BYTES + size);
}

static bool pack(retino_context *context, const retino_model *model, const char *json,
                 zip_source_t *memory) {
    zip_t *archive = zip_open_from_source(memory, ZIP_TRUNCATE, NULL);
    if (!archive)
        return false;
    zip_source_keep(memory);
    rt_arena arena = {0};
    bool done = add_member(archive, "model.json", json, strlen(json));
    for (int64_t i = 0; done && i < model->count; i++)
        if (model->entries[i].form == RT_ENTRY_ARRAY)
            done = add_array(context, &arena, archive, &model->entries[i]);
    done = done && zip_close(archive) == 0;
    if (!done)
        zip_discard(archive);
    rt_arena_free(&arena);
    return done;
}

static bool copy_out(zip_source_t *memory, rt_output *output) {
    if (zip_source_open(memory) != 0)
        return false;
    char chunk[65536];
    zip_int64_t size;
    while ((size = zip_source_read(memory, chunk, sizeof chunk)) > 0)
        rt_output_write(output, chunk, (size_t)size);
    return zip_source_close(memory) == 0 && size == 0;
}

static retino_status write_model(retino_context *context, const retino_model *model,
                                 rt_output *output) {
    retino_status status;
    char *json = NULL;
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, 0, NULL);
    RT_TRY(rt_model_to_json(context, model, true, &json));
    if (!memory || !pack(context, model, json, memory) || !copy_out(memory, output))
        status = RT_FAIL(context, RETINO_NO_MEMORY, "out of memory while saving %s", output->name);
cleanup:
    zip_source_free(memory);
    free(json);
    return status;
}

retino_status retino_model_save(retino_context *context, const retino_model *model,
                                const char *path) {
    rt_output output;
    retino_status status = rt_output_open(context, path, RT_MODEL_FILE, &output);
    if (status == RETINO_OK)
        status = write_model(context, model, &output);
    return rt_output_close(context, &output, status);
}

retino_status retino_model_pack(retino_context *context, const retino_model *model, void **bytes,
                                size_t *size) {
    rt_output output = {.name = "the model"};
    retino_status status = write_model(context, model, &output);
    if (output.error)
        status = RT_FAIL(context, RETINO_NO_MEMORY, "out of memory while packing the model");
    *bytes = status == RETINO_OK ? output.bytes : NULL;
    *size = output.size;
    if (status != RETINO_OK)
        free(output.bytes);
    return status;
}
