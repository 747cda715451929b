/* Runs a method on each piece of a neighbour graph that falls apart. */
#ifndef RT_MANIFOLD_METHODS_BY_PIECE_H
#define RT_MANIFOLD_METHODS_BY_PIECE_H

#include "manifold/methods/method.h"

retino_status rt_run_by_piece(retino_context *context, rt_embed_job *job, const rt_method *method);

#endif
