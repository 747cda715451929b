/* Where a layout's columns truly lie, from a file in the form of --positions. */
#ifndef RT_IO_PLACES_TRUTH_H
#define RT_IO_PLACES_TRUTH_H

#include "core/model.h"

/* Gives columns x axes, with NaN for what the file does not say. The axes are the layout's, or more
 * where the truth extends along more. */
retino_status rt_read_truth(retino_context *context, rt_arena *arena, const char *path,
                            const retino_model *model, const double **truth, int *axes);

#endif
