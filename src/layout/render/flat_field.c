#include "layout/render/flat_field.h"

#include "core/pool.h"
#include "core/types.h"
#include "layout/geometry/geometry.h"

enum {
    FRAMES = 256,
    /* Each round evens out a wider surround, by the root of their number. More would begin to take
     * the scene's own lasting shades for the sensor's. */
    ROUNDS = 16
};
/* A frame counts half where two neighbours differ by the tolerance, as a share of the values'
 * range. It falls from the first to the last as the pixels come to agree. */
#define FIRST_TOLERANCE 0.1
#define LAST_TOLERANCE 0.01
/* Times the mean of a pixel's half steps. At 2, a chessboard pattern would swing for ever. */
#define STRIDE 1.5

typedef struct field {
    rt_layout *layout;
    rt_geometry geometry;
    int64_t frames;
    double tolerance;
    int32_t *column_at; /* by cell and channel, from 1; 0 for none that was placed */
    float *values;      /* columns x frames, as corrected so far and in units of the range */
    double (*step)[2];  /* the scale and the shift that would make a column like its neighbours */
} field;

static int list_neighbours(const field *self, int64_t column, const float **neighbours) {
    int64_t pixel = rt_pixel_of(self->layout, column), channels = self->layout->channels;
    int count = 0;
    for (int side = 0; pixel >= 0 && self->column_at[pixel] && side < self->geometry.sides;
         side++) {
        int64_t site = rt_neighbour(&self->geometry, (int32_t)(pixel / channels), side);
        int64_t other =
            site == RT_NO_SITE ? 0 : self->column_at[site * channels + pixel % channels];
        if (other > 0)
            neighbours[count++] = self->values + (other - 1) * self->frames;
    }
    return count;
}

/* Adds the logarithm of the scale, and the shift, that take one column halfway to another. Frames
 * count by how close the two are, as an edge says nothing of the sensor. Both ends of a pair come
 * to opposite steps, so the picture as a whole keeps its brightness and contrast. */
static void add_half_step(const field *self, const float *own, const float *other, double *step) {
    double total = 1e-9, mean[2] = {0}, square[2] = {0}, variance[2];
    double least = self->tolerance * self->tolerance;
    for (int64_t frame = 0; frame < self->frames; frame++) {
        double pair[2] = {own[frame], other[frame]};
        double weight = 1 / (least + (pair[0] - pair[1]) * (pair[0] - pair[1]));
        if (isnan(weight))
            continue;
        total += weight;
        for (int i = 0; i < 2; i++) {
            mean[i] += weight * pair[i];
            square[i] += weight * pair[i] * pair[i];
        }
    }
    for (int i = 0; i < 2; i++) {
        mean[i] /= total;
        variance[i] = square[i] / total - mean[i] * mean[i] + LAST_TOLERANCE * LAST_TOLERANCE;
    }
    double log_scale = log(variance[1] / variance[0]) / 4;
    step[0] += log_scale;
    step[1] += (mean[1] - mean[0]) / 2 - log_scale * (mean[0] + mean[1]) / 2;
}

static void compare_with_neighbours(void *argument, int64_t column, int worker) {
    (void)worker;
    const field *self = argument;
    const float *neighbours[RT_MOST_STEPS];
    double sum[2] = {0};
    for (int i = list_neighbours(self, column, neighbours) - 1; i >= 0; i--)
        add_half_step(self, self->values + column * self->frames, neighbours[i], sum);
    self->step[column][0] = exp(STRIDE * sum[0] / self->geometry.sides);
    self->step[column][1] = STRIDE * sum[1] / self->geometry.sides;
}

static void take_step(void *argument, int64_t column, int worker) {
    (void)worker;
    const field *self = argument;
    const double *step = self->step[column];
    float *own = self->values + column * self->frames;
    for (int64_t frame = 0; frame < self->frames; frame++)
        own[frame] = (float)(step[0] * own[frame] + step[1]);
    self->layout->factor[column] *= step[0];
    self->layout->offset[column] = step[0] * self->layout->offset[column] + step[1];
}

retino_status rt_learn_flat_field(retino_context *context, const retino_moments *moments,
                                  rt_layout *layout) {
    retino_status status;
    rt_arena arena = {0};
    int64_t columns = layout->columns;
    double black = layout->black, range = layout->white - black;
    field self = {layout, .frames = RT_MIN(moments->sample.count, FRAMES)};
    RT_TRY(rt_new_geometry(context, &arena, &(rt_lattice_region){layout->shape, layout->lattice},
                           &self.geometry));
    const void **rows = rt_row_sample_rows(context, &arena, &moments->sample);
    double *line = RT_NEW(context, &arena, double, columns);
    self.column_at = RT_NEW_2D(context, &arena, int32_t, self.geometry.sites, layout->channels);
    self.values = RT_NEW_2D(context, &arena, float, columns, self.frames);
    self.step = rt_allocate(context, &arena, columns, 2, sizeof(double));
    RT_TRY(arena.status);
    for (int64_t column = 0; column < columns; column++)
        if (!isnan(layout->positions[column * layout->axes]))
            self.column_at[rt_pixel_of(layout, column)] = (int32_t)column + 1;
    for (int64_t frame = 0; frame < self.frames; frame++) {
        rt_to_doubles(moments->type, rows[frame], columns, line);
        for (int64_t column = 0; column < columns; column++)
            self.values[column * self.frames + frame] = (float)((line[column] - black) / range);
    }
    for (int round = 0; round < ROUNDS; round++) {
        self.tolerance =
            FIRST_TOLERANCE * pow(LAST_TOLERANCE / FIRST_TOLERANCE, round / (ROUNDS - 1.0));
        RT_TRY(rt_parallel(context, columns, compare_with_neighbours, &self));
        RT_TRY(rt_parallel(context, columns, take_step, &self));
    }
    /* So far a value x, in units of the range, has become factor x + offset. */
    for (int64_t column = 0; column < columns; column++)
        layout->offset[column] =
            black - (black + range * layout->offset[column]) / layout->factor[column];
cleanup:
    rt_arena_free(&arena);
    return status;
}
