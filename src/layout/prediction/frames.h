/* Each pixel's values in a sample of the frames, and the pixels that are most like it. */
#ifndef RT_LAYOUT_PREDICTION_FRAMES_H
#define RT_LAYOUT_PREDICTION_FRAMES_H

#include "kernels/kernels.h"
#include "stats/partners/partner_graph.h"

#define RT_ALIKE 48

/* The pixel that the graph numbers p in its table has the `channels` columns of `moments` from
 * p x channels on. */
typedef struct rt_pixels {
    const rt_partner_graph *graph;
    const retino_moments *moments;
    int channels;
} rt_pixels;

typedef struct rt_frames {
    const rt_kernels *kernels;
    int32_t pixels;
    int count, length; /* a pixel's values, and those with the zeros that fill their last block */
    float *values;     /* pixels x length, in grey levels */
    float *ones;       /* a precision for plain differences */
    int listed;        /* RT_ALIKE, or every other pixel */
    int32_t *alike;    /* pixels x listed, the likest first */
    float *baseline;   /* each pixel's mean surprise at its four likest */
} rt_frames;

typedef enum rt_frame_view {
    RT_PLAIN_FRAMES,
    /* For pixels that each have a gain and an offset of their own: every pixel gets the same mean
     * and deviation, and the differences between like frames are added. */
    RT_LEVELLED_FRAMES
} rt_frame_view;

/* Takes as many of the sampled rows as give each pixel `most_values`. */
retino_status rt_read_frames(retino_context *context, rt_arena *arena, const rt_pixels *pixels,
                             rt_frame_view view, int most_values, rt_frames *frames);

/* Fills in the lists and the baselines, starting from the partners. */
retino_status rt_list_alike(retino_context *context, rt_arena *arena, const rt_partners *partners,
                            rt_frames *frames);

static inline const float *rt_values_of(const rt_frames *frames, int32_t pixel) {
    return frames->values + (int64_t)pixel * frames->length;
}

static inline const int32_t *rt_alike_of(const rt_frames *frames, int32_t pixel) {
    return frames->alike + (int64_t)pixel * frames->listed;
}

#endif
