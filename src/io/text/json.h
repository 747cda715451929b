/* JSON as Python writes it, through Jansson. */
#ifndef RT_IO_TEXT_JSON_H
#define RT_IO_TEXT_JSON_H

#include "io/stream/stream.h"

#include <jansson.h>

/* NaN and Infinity, which JSON lacks, become null. Release the document with json_decref(). */
retino_status rt_read_json(retino_context *context, rt_stream *stream, json_t **document);

/* "" for a member that is absent or no text. */
static inline const char *rt_json_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

#endif
