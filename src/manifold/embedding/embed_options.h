/* The options of an embedding. */
#ifndef RT_MANIFOLD_EMBEDDING_EMBED_OPTIONS_H
#define RT_MANIFOLD_EMBEDDING_EMBED_OPTIONS_H

#include "core/options.h"

#include <retino/embed.h>

/* Fails on an option that the chosen method would ignore. */
retino_status rt_check_embed_options(retino_context *context, const retino_embed_options *options);

#endif
