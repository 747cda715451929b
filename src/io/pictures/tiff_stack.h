/* How the pages of a TIFF file make up frames, by what ImageJ, OME, ScanImage or tifffile wrote. */
#ifndef RT_IO_PICTURES_TIFF_STACK_H
#define RT_IO_PICTURES_TIFF_STACK_H

#include "io/pictures/frame.h"

/* What the first page says. */
typedef struct rt_tiff_notes {
    const char *description, *software;
    int separate_samples; /* how many lie in planes of their own; otherwise 0 */
} rt_tiff_notes;

/* Works on the frames from `first` on, which are the file's pages. It keeps those of one image,
 * puts the slices and channels of each row side by side, and sets their `planes` and `slices`. */
retino_status rt_arrange_stack(retino_context *context, const rt_tiff_notes *notes, const char *key,
                               rt_buffer *frames, int64_t first, int64_t *count);

#endif
