#include "layout/render/value_scale.h"

#define DEVIATIONS_SHOWN 3 /* holds all but 0.3% of normal values */

static void learn_scale(const rt_column_values *own, int64_t scale, double *offset,
                        double *factor) {
    *offset = scale == RETINO_SCALE_NONE || own->minimum > own->maximum ? 0 : own->minimum;
    *factor = 1;
    if (!(own->minimum < own->maximum))
        return;
    double spread = scale == RETINO_SCALE_STANDARD ? own->deviation : own->maximum - own->minimum;
    if (scale != RETINO_SCALE_NONE && spread > 1e-300)
        *factor = 1 / spread;
    /* A flipped column is mirrored within its own range. */
    if (scale == RETINO_SCALE_STANDARD)
        *offset = own->mean;
    else if (own->is_flipped)
        *offset = scale == RETINO_SCALE_NONE ? own->minimum + own->maximum : own->maximum;
    if (own->is_flipped)
        *factor = -*factor;
}

/* The usual ranges of pictures are kept, so that a PNG shows the values as they are. */
static void set_picture_range(const rt_column_values *columns, int64_t scale, rt_layout *layout) {
    double black = INFINITY, white = -INFINITY;
    for (int64_t column = 0; column < layout->columns; column++) {
        black = fmin(black, columns[column].minimum);
        white = fmax(white, columns[column].maximum);
    }
    if (scale == RETINO_SCALE_STANDARD) {
        black = -DEVIATIONS_SHOWN;
        white = DEVIATIONS_SHOWN;
    } else if (scale == RETINO_SCALE_MINMAX || (black >= 0 && white > 0.5 && white <= 1)) {
        black = 0;
        white = 1;
    } else if (black >= 0 && white >= 128 && white <= 255) {
        black = 0;
        white = 255;
    }
    layout->black = black;
    layout->white = white;
}

retino_status rt_set_value_scale(retino_context *context, rt_arena *arena,
                                 const retino_layout_options *options,
                                 const rt_column_values *columns, rt_layout *layout) {
    layout->mean = RT_NEW(context, arena, double, layout->columns);
    if (options->scale != RETINO_SCALE_NONE || options->flip) {
        layout->offset = RT_NEW(context, arena, double, layout->columns);
        layout->factor = RT_NEW(context, arena, double, layout->columns);
    }
    RT_CHECK(arena->status);
    for (int64_t column = 0; column < layout->columns; column++) {
        layout->mean[column] = columns[column].mean;
        if (layout->factor)
            learn_scale(&columns[column], options->scale, &layout->offset[column],
                        &layout->factor[column]);
    }
    set_picture_range(columns, options->scale, layout);
    return RETINO_OK;
}
