/* Rows to images and back, as a source that works on another. */
#ifndef RT_LAYOUT_RENDER_RENDER_H
#define RT_LAYOUT_RENDER_RENDER_H

#include "core/model.h"

#include <retino/apply.h>

retino_status rt_render(retino_context *context, const retino_model *model, retino_source *input,
                        const retino_apply_options *options, retino_source **output);

#endif
