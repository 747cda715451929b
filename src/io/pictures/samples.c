#include "io/pictures/samples.h"

#include "core/shape.h"
#include "core/types.h"

#include <math.h>

/* A new batch from the same source leaves the fit's range with a few values, never with this share.
 */
#define MOST_CLIPPED 0.01

retino_status rt_plan_samples(retino_context *context, const retino_source *source,
                              const char *format, rt_samples *samples) {
    const retino_shape *shape = &source->row_shape;
    bool is_colour = shape->axes == 3 && shape->extent[2] == 3;
    if (shape->axes > 2 && !is_colour)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "a %s cannot hold rows of shape %s; write a .npy file", format,
                       rt_shape_format(shape).text);
    int64_t width = shape->extent[shape->axes - 1 - is_colour], channels = is_colour ? 3 : 1;
    *samples = (rt_samples){source,   format,
                            width,    source->columns / width / channels,
                            channels, source->type == RETINO_UINT16 ? 16 : 8};
    return RETINO_OK;
}

void rt_row_to_samples(rt_samples *samples, const rt_block *block, int64_t row, double *values,
                       uint8_t *bytes) {
    const retino_source *source = samples->source;
    rt_to_doubles(source->type,
                  (const char *)block->data + (size_t)row * rt_source_row_bytes(source),
                  source->columns, values);
    double black = source->black, white = source->white, top = samples->depth == 16 ? 65535 : 255;
    if (source->type == RETINO_UINT8 || source->type == RETINO_UINT16) {
        black = 0;
        white = top;
    } else if (black == white) {
        black = INFINITY;
        white = -INFINITY;
        for (int64_t i = 0; i < source->columns; i++) {
            black = fmin(black, values[i]);
            white = fmax(white, values[i]);
        }
    }
    int64_t clipped = 0;
    for (int64_t i = 0; i < source->columns; i++) {
        double exact = (values[i] - black) / (white - black) * top;
        long level = lrint(fmin(fmax(exact, 0), top));
        clipped += (exact < -1 || exact > top + 1) && values[i] != source->empty;
        if (samples->depth == 16)
            *bytes++ = (uint8_t)(level >> 8);
        *bytes++ = (uint8_t)level;
    }
    samples->clipped += clipped;
}

retino_status rt_judge_clipping(retino_context *context, const rt_samples *samples, int64_t rows) {
    const retino_source *source = samples->source;
    double share = (double)samples->clipped / fmax((double)rows * (double)source->columns, 1);
    if (share > MOST_CLIPPED && !source->may_clip)
        return RT_FAIL(
            context, RETINO_BAD_INPUT,
            "%s: %.2g%% of the values lie beyond the fit's range of %g to %g, which is all "
            "that a %s spans; write an array, fit on such rows too, or give --clip",
            source->name, 100 * share, source->black, source->white, samples->format);
    if (share > 0)
        rt_note(context, RETINO_WARNING,
                "%s: %.2g%% of the values lie beyond the fit's range of %g to %g, and were clipped "
                "to black or white",
                source->name, 100 * share, source->black, source->white);
    return RETINO_OK;
}
