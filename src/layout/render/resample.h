/* Between a layout's cells and pictures of another size. Both span the same area. */
#ifndef RT_LAYOUT_RENDER_RESAMPLE_H
#define RT_LAYOUT_RENDER_RESAMPLE_H

#include "layout/render/blend.h"

typedef struct rt_picture_size {
    retino_shape shape;
    int64_t channels;
} rt_picture_size;

/* Makes a blend for `from` into one for `to`. A pixel takes the cell under its centre, or where it
 * is the larger, the mean of the cells whose centres it covers. One channel may become several. */
retino_status rt_resize_blend(retino_context *context, rt_arena *arena, const rt_picture_size *from,
                              const rt_picture_size *to, rt_blend *blend);

typedef enum rt_reading {
    RT_CENTRE_PIXEL, /* undoes the above, for a picture that is no smaller than the layout */
    RT_WHOLE_CELL    /* the mean of the cell's pixels; of a coarser picture, linear interpolation */
} rt_reading;

/* A blend that reads each column's value from a picture: from its own channel if the picture has
 * the layout's, and otherwise from all. */
retino_status rt_reading_blend(retino_context *context, rt_arena *arena, const rt_layout *layout,
                               const rt_picture_size *picture, rt_reading reading, rt_blend *blend);

#endif
