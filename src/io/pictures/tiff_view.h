/* From a TIFF page's samples as they are stored to the picture as a viewer shows it. */
#ifndef RT_IO_PICTURES_TIFF_VIEW_H
#define RT_IO_PICTURES_TIFF_VIEW_H

#include "io/pictures/frame.h"

typedef struct rt_tiff_view {
    uint16_t orientation;       /* TIFF's tag, from 1 to 8 */
    const uint16_t *palette[3]; /* red, green and blue for each stored byte; or NULL */
} rt_tiff_view;

static inline bool rt_changes_nothing(const rt_tiff_view *view) {
    return view->orientation == 1 && !view->palette[0];
}

rt_frame_form rt_shown_form(const rt_tiff_view *view, rt_frame_form stored);
void rt_show_pixels(const rt_tiff_view *view, rt_frame_form stored, const void *from, void *to);

#endif
