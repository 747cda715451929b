/* The JSON part of a model file: its facts, column names and list of arrays. */
#ifndef RT_MODEL_MODEL_JSON_H
#define RT_MODEL_MODEL_JSON_H

#include "core/model.h"

#include <jansson.h>

/* The newest. A model says 1 unless it has an entry "format_version", which it gets where a reader
 * of that version would misread it. */
#define RT_FORMAT_VERSION 4

/* Release the text with free(). */
retino_status rt_model_to_json(retino_context *context, const retino_model *model, bool with_names,
                               char **json);

/* Adds the facts and names to the model. `arrays` is borrowed from the document. */
retino_status rt_model_from_json(retino_context *context, json_t *document, retino_model *model,
                                 const json_t **arrays);

#endif
