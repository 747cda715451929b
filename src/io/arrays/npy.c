#include "io/arrays/npy.h"

#include "core/shape.h"
#include "core/types.h"
#include "io/stream/output.h"
#include "platform/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define MAGIC "\x93NUMPY"
#define MAGIC_BYTES 6
#define LONGEST_PREFIX 12
#define LONGEST_HEADER 4096

bool rt_is_npy(const rt_stream *stream) {
    return stream->peek_size >= MAGIC_BYTES && memcmp(stream->peek, MAGIC, MAGIC_BYTES) == 0;
}

/* Returns the length of the whole header; `bytes` has at least LONGEST_PREFIX. */
static size_t measure_header(const unsigned char *bytes, size_t *prefix) {
    size_t length = bytes[8] | (size_t)bytes[9] << 8;
    *prefix = bytes[6] == 1 ? 10 : LONGEST_PREFIX;
    if (*prefix == LONGEST_PREFIX)
        length |= (size_t)bytes[10] << 16 | (size_t)bytes[11] << 24;
    return *prefix + length;
}

/* The header is a Python dict. Returns the text of one key's value, or "". */
static const char *value_of(const char *dict, const char *key) {
    const char *at = strstr(dict, key);
    at = at ? strchr(at, ':') : NULL;
    return at ? at + 1 + strspn(at + 1, " ") : "";
}

static bool parse_shape(const char *text, retino_shape *shape) {
    *shape = (retino_shape){0};
    if (*text++ != '(')
        return false;
    for (;;) {
        text += strspn(text, " ,L");
        if (!isdigit((unsigned char)*text) || shape->axes == RETINO_MAX_AXES)
            return *text == ')';
        char *end;
        shape->extent[shape->axes++] = strtoll(text, &end, 10);
        text = end;
    }
}

static retino_status parse_type(retino_context *context, const char *name, const char *text,
                                rt_array_form *form) {
    bool plain = strlen(text) > 3 && strchr("'\"", text[0]) && strchr("<>|=", text[1]);
    form->kind = plain ? text[2] : '\0';
    if (plain && rt_type_find(text[2], strtoul(text + 3, NULL, 10), &form->type)) {
        form->swapped = text[1] == (RT_BIG_ENDIAN ? '<' : '>');
        return RETINO_OK;
    }
    const char *content = "records, text or objects; save it as a plain numeric array";
    if (form->kind == 'c')
        content = "complex numbers; save their magnitudes or real parts";
    return RT_FAIL(context, RETINO_BAD_INPUT, "%s holds %s", name, content);
}

retino_status rt_npy_parse_header(retino_context *context, const char *name, const char *bytes,
                                  size_t size, rt_array_form *form, size_t *used) {
    char dict[LONGEST_HEADER] = "";
    size_t prefix;
    if (size >= LONGEST_PREFIX && memcmp(bytes, MAGIC, MAGIC_BYTES) == 0) {
        if (bytes[6] < 1 || bytes[6] > 3)
            return RT_FAIL(context, RETINO_UNSUPPORTED,
                           "%s is in version %d of the .npy format; retino reads 1 to 3", name,
                           bytes[6]);
        *used = measure_header((const unsigned char *)bytes, &prefix);
        if (*used <= RT_MIN(size, LONGEST_HEADER))
            memcpy(dict, bytes + prefix, *used - prefix);
    }
    const char *order = value_of(dict, "fortran_order");
    form->fortran = strncmp(order, "True", 4) == 0;
    if ((!form->fortran && strncmp(order, "False", 5) != 0) ||
        !parse_shape(value_of(dict, "shape"), &form->shape))
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s: the .npy header is damaged, or not that of a numeric array with at "
                       "most %d axes",
                       name, RETINO_MAX_AXES);
    return parse_type(context, name, value_of(dict, "descr"), form);
}

retino_status rt_npy_read_header(retino_context *context, rt_stream *stream, rt_array_form *form) {
    char header[LONGEST_HEADER];
    size_t prefix, size = measure_header(stream->peek, &prefix);
    size = RT_MAX(RT_MIN(size, sizeof header), LONGEST_PREFIX);
    RT_CHECK(rt_stream_need(context, stream, header, size));
    return rt_npy_parse_header(context, stream->name, header, size, form, &size);
}

retino_status rt_open_npy(retino_context *context, rt_stream *stream, retino_source **source) {
    rt_array_form form = {0};
    retino_status status = rt_npy_read_header(context, stream, &form);
    if (status == RETINO_OK)
        return rt_open_array(context, stream, &form, source);
    rt_stream_close(stream);
    return status;
}

void rt_npy_format_header(retino_type type, const retino_shape *shape, char *header) {
    size_t size = retino_type_size(type);
    const char *order = RT_BIG_ENDIAN ? ">" : "<";
    char *next = rt_put_bytes(header, MAGIC "\1\0", MAGIC_BYTES + 2),
         *end = header + RT_NPY_HEADER_BYTES;
    *next++ = (char)(RT_NPY_HEADER_BYTES - 10);
    *next++ = 0;
    next += snprintf(next, (size_t)(end - next),
                     "{'descr': '%s%c%zu', 'fortran_order': False, 'shape': (",
                     size == 1 ? "|" : order, rt_type_kind(type), size);
    for (int64_t axis = 0; axis < shape->axes; axis++)
        next += snprintf(next, (size_t)(end - next), "%" PRId64 ", ", shape->extent[axis]);
    next = rt_put_text(next, ")}");
    memset(next, ' ', (size_t)(end - next));
    end[-1] = '\n';
}

static void put_header(rt_output *output, const retino_source *source, int64_t rows) {
    retino_shape shape = rt_shape_2d(rows, source->columns);
    if (source->rows_shape.axes == 2 && rt_shape_size(&source->rows_shape) == rows) {
        shape = (retino_shape){
            3, {source->rows_shape.extent[0], source->rows_shape.extent[1], source->columns}};
    } else if (source->row_shape.axes < RETINO_MAX_AXES) {
        shape.axes = source->row_shape.axes + 1;
        memcpy(shape.extent + 1, source->row_shape.extent,
               sizeof(int64_t) * (size_t)source->row_shape.axes);
    }
    char header[RT_NPY_HEADER_BYTES];
    rt_npy_format_header(source->type, &shape, header);
    rt_output_write(output, header, sizeof header);
}

static retino_status put_rows(retino_context *context, retino_source *source, rt_output *output) {
    size_t row_bytes = rt_source_row_bytes(source);
    for (rt_block block = {.rows = 1}; block.rows > 0 && !output->error;) {
        RT_CHECK(rt_progress(context, "writing", rt_source_fraction(source)));
        RT_CHECK(rt_source_next(context, source, rt_block_rows(row_bytes), &block));
        rt_output_write(output, block.data, (size_t)block.rows * row_bytes);
    }
    return RETINO_OK;
}

/* The header counts the rows, and a pipe cannot be wound back to it. */
static retino_status put_through_spool(retino_context *context, retino_source *source,
                                       rt_output *output) {
    retino_status status;
    int64_t first = source->position;
    char bytes[BUFSIZ];
    rt_output spool = {.name = "a temporary file", .file = tmpfile()};
    if (!spool.file)
        return rt_cannot_write(context, spool.name, errno);
    RT_TRY(put_rows(context, source, &spool));
    rt_output_rewind(&spool);
    if (spool.error)
        goto cleanup;
    put_header(output, source, source->position - first);
    while (!output->error && !feof(spool.file) && !ferror(spool.file))
        rt_output_write(output, bytes, fread(bytes, 1, sizeof bytes, spool.file));
    spool.error = ferror(spool.file) ? EIO : 0;
cleanup:
    return rt_output_close(context, &spool, status);
}

retino_status rt_write_npy(retino_context *context, retino_source *source, const char *path) {
    retino_status status;
    rt_output output;
    int64_t first = source->position;
    RT_TRY(rt_output_open(context, path, RT_NPY_FILE, &output));
    if (source->rows < 0 && !*output.temporary)
        return rt_output_close(context, &output, put_through_spool(context, source, &output));
    put_header(&output, source, RT_MAX(source->rows - first, 0));
    RT_TRY(put_rows(context, source, &output));
    if (source->rows < 0) {
        rt_output_rewind(&output);
        put_header(&output, source, source->position - first);
    }
cleanup:
    return rt_output_close(context, &output, status);
}
