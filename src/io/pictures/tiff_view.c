#include "io/pictures/tiff_view.h"

#include "platform/text.h"

#include <string.h>

/* From orientation 5 on, the stored rows are the picture's columns. */
static bool is_transposed(const rt_tiff_view *view) {
    return view->orientation >= 5;
}

rt_frame_form rt_shown_form(const rt_tiff_view *view, rt_frame_form stored) {
    rt_frame_form shown = stored;
    shown.height = is_transposed(view) ? stored.width : stored.height;
    shown.width = is_transposed(view) ? stored.height : stored.width;
    shown.channels = view->palette[0] ? 3 : stored.channels;
    shown.has_nodata &= !view->palette[0];
    return shown;
}

void rt_show_pixels(const rt_tiff_view *view, rt_frame_form stored, const void *from, void *to) {
    /* By orientation: whether the stored rows are read from the last, and each row from its end. */
    static const bool reverses_rows[9] = {[3] = true, [4] = true, [6] = true, [7] = true};
    static const bool reverses_columns[9] = {[2] = true, [3] = true, [7] = true, [8] = true};
    rt_frame_form shown = rt_shown_form(view, stored);
    size_t size = (size_t)stored.channels * retino_type_size(stored.type);
    unsigned char *next = to;
    for (int64_t y = 0; y < shown.height; y++) {
        for (int64_t x = 0; x < shown.width; x++) {
            int64_t row = is_transposed(view) ? x : y, column = is_transposed(view) ? y : x;
            row = reverses_rows[view->orientation] ? stored.height - 1 - row : row;
            column = reverses_columns[view->orientation] ? stored.width - 1 - column : column;
            const unsigned char *pixel =
                (const unsigned char *)from + (row * stored.width + column) * size;
            if (!view->palette[0])
                next = rt_put_bytes(next, pixel, size);
            for (int colour = 0; view->palette[0] && colour < 3; colour++)
                *next++ = (unsigned char)(view->palette[colour][*pixel] >> 8);
        }
    }
}
