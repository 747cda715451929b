#include "io/text/json.h"

#include "platform/text.h"

typedef struct feed {
    const char *next;
    bool is_quoted, is_escaped;
} feed;

static size_t measure_non_number(const char *at) {
    static const char *const words[] = {"NaN", "Infinity", "-Infinity"};
    for (int i = 0; i < RT_COUNT_OF(words); i++)
        if (*at == *words[i] && strncmp(at, words[i], strlen(words[i])) == 0)
            return strlen(words[i]);
    return 0;
}

static size_t give_bytes(void *bytes, size_t size, void *argument) {
    feed *self = argument;
    char *out = bytes;
    while (*self->next && out + sizeof "null" < (char *)bytes + size) {
        size_t length = self->is_quoted ? 0 : measure_non_number(self->next);
        if (length > 0) {
            out = rt_put_text(out, "null");
            self->next += length;
            continue;
        }
        char letter = *out++ = *self->next++;
        self->is_quoted ^= letter == '"' && !self->is_escaped;
        self->is_escaped = letter == '\\' && !self->is_escaped;
    }
    return (size_t)(out - (char *)bytes);
}

retino_status rt_read_json(retino_context *context, rt_stream *stream, json_t **document) {
    retino_status status;
    rt_buffer text = {0};
    json_error_t error;
    *document = NULL;
    RT_TRY(rt_stream_read_text(context, stream, &text));
    feed input = {(char *)text.data + (rt_stream_begins(stream, "\xef\xbb\xbf") ? 3 : 0)};
    *document = json_load_callback(give_bytes, &input, 0, &error);
    if (!*document)
        status = RT_FAIL(context, RETINO_BAD_INPUT, "%s, line %d: %s", stream->name, error.line,
                         error.text);
cleanup:
    rt_buffer_free(&text);
    return status;
}
