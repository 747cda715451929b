/* Lists frames, and decodes each block of them on all threads. No file stays open. */
#include "io/pictures/pictures.h"

#include "core/names.h"
#include "core/pool.h"
#include "core/shape.h"
#include "core/types.h"
#include "io/adapters/adapters.h"
#include "io/pictures/frame.h"
#include "io/stream/find_paths.h"
#include "io/stream/guard.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct pictures {
    retino_source base;
    rt_buffer frames;
    rt_buffer decoded; /* a block of them, before the planes of each row are interleaved */
    const char *key;   /* only while the frames are listed */
    int64_t count, planes, slices;
    rt_frame_form form;
    atomic_bool failed;
} pictures;

/* Only a plain file is looked into, as a look would use up a pipe's bytes. */
static rt_frame_reader *find_reader(const char *path) {
    rt_file_facts facts;
    char head[4] = "";
    FILE *file =
        rt_facts_of_path(path, &facts) && facts.is_file ? rt_open_path(path, RT_TO_READ) : NULL;
    bool is_read = file && fread(head, sizeof head, 1, file) == 1;
    if (file)
        fclose(file);
    if (is_read && memcmp(head, "\x89PNG", 4) == 0)
        return rt_read_png;
    if (is_read && memcmp(head, "\xff\xd8\xff", 3) == 0)
        return rt_read_jpeg;
    static const char tiffs[][4] = {"II*", "II+", {'M', 'M', 0, '*'}, {'M', 'M', 0, '+'}};
    for (int i = 0; is_read && i < RT_COUNT_OF(tiffs); i++)
        if (memcmp(head, tiffs[i], 4) == 0)
            return rt_read_tiff;
    return NULL;
}

bool rt_holds_pictures(const char *path) {
    return rt_is_folder(path) || find_reader(path);
}

static retino_status decode(retino_context *context, pictures *self, int64_t index) {
    const rt_frame *frames = self->frames.data,
                   *frame = frames + self->base.position * self->slices * self->planes + index;
    char *block = self->planes > 1 ? self->decoded.data : self->base.buffer.data;
    return frame->read(
        context, frame, &self->form,
        block + index * (rt_source_row_bytes(&self->base) / (self->slices * self->planes)));
}

static void decode_frame(void *argument, int64_t index, int worker) {
    (void)worker;
    pictures *self = argument;
    retino_context quiet = {0};
    if (!self->failed && decode(&quiet, self, index) != RETINO_OK)
        self->failed = true;
}

static retino_status read_rows(retino_context *context, retino_source *source, int64_t rows,
                               rt_block *block) {
    pictures *self = (pictures *)source;
    RT_CHECK(rt_buffer_reserve(context, &source->buffer, rows, 1, rt_source_row_bytes(source)));
    size_t row_bytes = rt_source_row_bytes(source), size = retino_type_size(source->type);
    RT_CHECK(rt_buffer_reserve(context, &self->decoded, self->planes > 1 ? rows : 0, 1, row_bytes));
    self->failed = false;
    int64_t count = rows * self->slices, pixels = source->columns / (self->slices * self->planes);
    size_t bytes = row_bytes / self->slices;
    RT_CHECK(rt_parallel(context, count * self->planes, decode_frame, self));
    for (int64_t index = 0; self->failed && index < count * self->planes; index++)
        RT_CHECK(decode(context, self, index));
    for (int64_t picture = 0; self->planes > 1 && picture < count; picture++)
        rt_copy_strided((char *)self->decoded.data + picture * bytes, pixels, self->planes,
                        (int64_t)size, pixels * (int64_t)size, size,
                        (char *)source->buffer.data + picture * bytes);
    *block = (rt_block){.data = source->buffer.data, .rows = rows};
    return RETINO_OK;
}

static void close_pictures(retino_source *source) {
    rt_buffer_free(&((pictures *)source)->frames);
    rt_buffer_free(&((pictures *)source)->decoded);
}

static retino_status add_file(retino_context *context, pictures *self, const char *path) {
    rt_frame_reader *reader = find_reader(path);
    if (!reader)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s cannot be read as a PNG, JPEG or TIFF picture", path);
    rt_file_facts facts;
    if (rt_facts_of_path(path, &facts))
        RT_CHECK(rt_guard_input(context, path, &facts));
    path = rt_copy_text(context, &self->base.arena, path);
    RT_CHECK(self->base.arena.status);
    RT_CHECK(rt_poll(context));
    if (reader == rt_read_tiff)
        return rt_list_tiff_pages(context, path, self->key, &self->frames, &self->count);
    RT_CHECK(rt_buffer_reserve(context, &self->frames, self->count + 1, 1, sizeof(rt_frame)));
    ((rt_frame *)self->frames.data)[self->count++] = (rt_frame){reader, path, 0};
    return RETINO_OK;
}

static bool is_named_as_picture(const char *name) {
    static const char *const extensions[] = {".png", ".jpg", ".jpeg", ".tif", ".tiff"};
    const char *dot = strrchr(name, '.');
    for (int i = 0; dot && i < RT_COUNT_OF(extensions); i++)
        if (strcasecmp(dot, extensions[i]) == 0)
            return true;
    return false;
}

static retino_status add_folder(retino_context *context, pictures *self, const char *folder) {
    rt_arena arena = {0};
    rt_buffer paths = {0};
    rt_path_list entries = {context, &arena, &paths};
    retino_status status =
        rt_list_folder(folder, rt_keep_path, &entries)
            ? rt_sort_paths(&entries, 0)
            : RT_FAIL(context, RETINO_IO_ERROR, "cannot read %s: %s", folder, strerror(errno));
    rt_name_list others = {0};
    int64_t before = self->count;
    for (int64_t i = 0; status == RETINO_OK && i < entries.count; i++) {
        const char *path = ((const char **)paths.data)[i], *name = rt_file_name(path);
        if (*name != '.' && is_named_as_picture(name))
            status = add_file(context, self, path);
        else if (*name != '.')
            rt_name_list_add(&others, name);
    }
    rt_buffer_free(&paths);
    rt_arena_free(&arena);
    RT_CHECK(status);
    if (self->count == before)
        return RT_FAIL(
            context, RETINO_BAD_INPUT,
            "the folder %s holds no PNG, JPEG or TIFF files; name other files one by one", folder);
    if (others.count > 0)
        rt_note(context, RETINO_NOTE, "%s: passed over %s", folder, rt_name_list_text(&others));
    return RETINO_OK;
}

static retino_status describe(retino_context *context, pictures *self) {
    static const char *const label_names[] = {"file"};
    const rt_frame *frames = self->frames.data;
    const rt_frame_form *form = &self->form;
    self->planes = RT_MAX(frames->planes, 1);
    self->slices = RT_MAX(frames->slices, 1);
    int64_t rows = self->count / (self->slices * self->planes);
    const char **labels = RT_NEW(context, &self->base.arena, const char *, rows);
    RT_CHECK(self->base.arena.status);
    for (int64_t i = 0; i < self->count; i++)
        if (frames[i].planes != frames->planes || frames[i].slices != frames->slices)
            return rt_bad_picture(context, &frames[i],
                                  "its channels or slices are not those of the first");
    for (int64_t row = 0; row < rows; row++)
        labels[row] = frames[row * self->slices * self->planes].path;
    self->base.label_count = 1;
    self->base.label_names = label_names;
    self->base.labels = labels;
    RT_CHECK(frames->read(context, frames, &self->form, NULL));
    if (self->planes > 1 && form->channels > 1)
        return rt_bad_picture(context, frames, "each of its channels is itself in colour");
    int64_t channels = form->channels * self->planes;
    retino_shape shape = {channels > 1 ? 3 : 2, {form->height, form->width, channels}};
    if (self->slices > 1)
        shape = (retino_shape){shape.axes + 1, {self->slices, form->height, form->width, channels}};
    return rt_source_describe(context, &self->base, form->type, rows, &shape);
}

retino_status rt_open_pictures(retino_context *context, const char *const *paths, int64_t count,
                               const char *key, retino_source **source) {
    static const rt_source_kind kind = {.read = read_rows, .close = close_pictures};
    pictures *self =
        rt_source_new(context, &kind, sizeof *self, count == 1 ? paths[0] : "the pictures");
    if (!self)
        return RETINO_NO_MEMORY;
    self->key = key;
    retino_status status = RETINO_OK;
    for (int64_t i = 0; i < count; i++)
        RT_TRY((rt_is_folder(paths[i]) ? add_folder : add_file)(context, self, paths[i]));
    RT_TRY(describe(context, self));
    rt_value_code code = {1, .fill_count = self->form.has_nodata, {self->form.nodata}};
    return rt_decode_values(context, &self->base, &code, source);
cleanup:
    return rt_source_deliver(status, &self->base, source);
}
