/* What rendering does to a column's values, (value - offset) x factor, and which of the results a
 * picture shows as black and as white. */
#include "core/shape.h"
#include "layout/methods.h"

#define DEVIATIONS_SHOWN 3

static void learn_scale(const rt_fit *fit, double *offset, double *factor) {
    const retino_moments *moments = fit->moments;
    const rt_correlations *varying = &fit->correlations;
    int64_t scale = fit->options->scale;
    for (int64_t column = 0; column < moments->columns; column++) {
        bool is_empty = moments->minimum[column] > moments->maximum[column];
        offset[column] = scale == RETINO_SCALE_NONE || is_empty ? 0 : moments->minimum[column];
        factor[column] = 1;
    }
    for (int32_t i = 0; i < varying->count; i++) {
        int32_t column = varying->column[i];
        double low = moments->minimum[column], high = moments->maximum[column];
        double spread = scale == RETINO_SCALE_STANDARD ? varying->deviation[i] : high - low;
        if (scale != RETINO_SCALE_NONE && spread > 1e-300)
            factor[column] = 1 / spread;
        /* A flipped column is mirrored within its own range. */
        if (scale == RETINO_SCALE_STANDARD)
            offset[column] = varying->mean[i];
        else if (fit->is_flipped[i])
            offset[column] = scale == RETINO_SCALE_NONE ? low + high : high;
        if (fit->is_flipped[i])
            factor[column] = -factor[column];
    }
}

/* The usual ranges of pictures are kept, so that a PNG shows the values as they are. */
static void find_picture_range(const rt_fit *fit, double *black, double *white) {
    *black = INFINITY;
    *white = -INFINITY;
    for (int64_t column = 0; column < fit->moments->columns; column++) {
        *black = fmin(*black, fit->moments->minimum[column]);
        *white = fmax(*white, fit->moments->maximum[column]);
    }
    if (fit->options->scale == RETINO_SCALE_STANDARD) {
        *black = -DEVIATIONS_SHOWN;
        *white = DEVIATIONS_SHOWN;
    } else if (fit->options->scale == RETINO_SCALE_MINMAX ||
               (*black >= 0 && *white > 0.5 && *white <= 1)) {
        *black = 0;
        *white = 1;
    } else if (*black >= 0 && *white >= 128 && *white <= 255) {
        *black = 0;
        *white = 255;
    }
}

void rt_add_value_scale(retino_context *context, const rt_fit *fit) {
    double black, white;
    find_picture_range(fit, &black, &white);
    rt_model_add_real(context, fit->model, "black", black);
    rt_model_add_real(context, fit->model, "white", white);
    if (fit->options->scale == RETINO_SCALE_NONE && !fit->options->flip)
        return;
    retino_shape list = rt_shape_1d(fit->moments->columns);
    double *offset =
        rt_model_add(context, fit->model, "offset", RT_ENTRY_ARRAY, RETINO_FLOAT64, list);
    double *factor =
        rt_model_add(context, fit->model, "factor", RT_ENTRY_ARRAY, RETINO_FLOAT64, list);
    if (offset && factor)
        learn_scale(fit, offset, factor);
}
