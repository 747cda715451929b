/* The names of an embedding's choices, as the options take them and the model records them. */
#ifndef RT_MANIFOLD_EMBED_OPTIONS_H
#define RT_MANIFOLD_EMBED_OPTIONS_H

#include "core/options.h"

#include <retino/embed.h>

extern const char *const rt_embed_method_names[],
    *const rt_metric_names[], *const rt_variant_names[], *const rt_stress_names[];

/* Fails on an option that the chosen method would ignore. */
retino_status rt_check_embed_options(retino_context *context, const retino_embed_options *options);

#endif
