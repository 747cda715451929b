#include "layout/prediction/seams.h"

enum {
    SPAN = 4 /* cells along the seam, from one before the given one */
};

/* From a cell beside the seam and the one beyond it. */
static void extrapolate(const rt_piece *piece, int32_t cell, int32_t away, float *restrict out) {
    int32_t own = piece->pixel_at[cell], beyond = piece->pixel_at[cell + away];
    const float *near = rt_values_of(piece->frames, own);
    const float *far = rt_values_of(piece->frames, beyond >= 0 ? beyond : own);
    for (int i = 0, length = piece->frames->length; i < length; i++)
        out[i] = near[i] + (near[i] - far[i]) / 2;
}

static void subtract(float *restrict from, const float *restrict other, int length) {
    for (int i = 0; i < length; i++)
        from[i] -= other[i];
}

static void measure_slips(rt_piece *piece, int32_t cell, int axis, float *gains) {
    const rt_frames *frames = piece->frames;
    int64_t length = frames->length;
    int32_t across = axis ? 1 : piece->side, along = axis ? piece->side : 1;
    float *own = piece->scratch, *other = own + 2 * length, costs[3] = {0};
    bool is_whole = piece->pixel_at[cell] >= 0 && piece->pixel_at[cell + along] >= 0;
    for (int i = 0; i < SPAN; i++)
        is_whole &= piece->pixel_at[cell + across + (i - 1) * along] >= 0;
    gains[0] = gains[1] = INFINITY;
    if (!is_whole)
        return;
    for (int i = 0; i < 2; i++)
        extrapolate(piece, cell + i * along, -across, own + i * length);
    for (int i = 0; i < SPAN; i++)
        extrapolate(piece, cell + across + (i - 1) * along, across, other + i * length);
    /* The values must meet, and so must their steps along the seam. */
    for (int order = 0; order < 2; order++) {
        for (int i = 0; i < 3; i++)
            costs[i] +=
                frames->kernels->surprise(own, other + i * length, frames->ones, (int)length);
        subtract(own, own + length, (int)length);
        for (int i = 0; order == 0 && i < 3; i++)
            subtract(other + i * length, other + (i + 1) * length, (int)length);
    }
    gains[0] = (costs[1] - costs[0]) / (float)frames->count;
    gains[1] = (costs[1] - costs[2]) / (float)frames->count;
}

bool rt_add_slip_gains(rt_piece *piece, int32_t cell, int axis, float *gains) {
    float *known = piece->slip_gains[cell][axis];
    if (isnan(known[0]))
        measure_slips(piece, cell, axis, known);
    if (isinf(known[0]))
        return false;
    gains[0] += known[0];
    gains[1] += known[1];
    return true;
}
