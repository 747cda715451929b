/* A long recording is read in stretches from its whole length, until its correlations settle. */
#ifndef RT_LAYOUT_COLUMNS_STRETCHES_H
#define RT_LAYOUT_COLUMNS_STRETCHES_H

#include "core/source.h"

#include <retino/layout.h>

/* Gives NULL where the rest of `input` is to be read whole and in order. Otherwise the source
 * borrows it, and watches `moments`, to which the caller adds the rows as they come. Each stretch
 * has `stretch_rows`, but for the recording's last, which comes last. rt_input_row() tells where a
 * row came from. */
retino_status rt_stretched_source(retino_context *context, retino_source *input,
                                  const retino_layout_options *options,
                                  const retino_moments *moments, retino_source **source);

#endif
