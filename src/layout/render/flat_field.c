#include "layout/render/flat_field.h"

#include "core/pool.h"
#include "core/types.h"
#include "layout/geometry/geometry.h"

enum {
    FRAMES = 256,
    /* Each round evens out a wider surround, by the root of their number. More would begin to take
     * the scene's own lasting shades for the sensor's. */
    ROUNDS = 24
};
/* No frame counts more than one whose neighbours differ by this share of the values' range. */
#define LEAST_ROUGHNESS 0.005

typedef struct field {
    rt_layout *layout;
    rt_geometry geometry;
    int64_t frames;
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

/* Matches the mean and the deviation of the neighbours' mean. Frames count by how smooth they are
 * there, as an edge says nothing of the sensor. */
static void compare_with_neighbours(void *argument, int64_t column, int worker) {
    (void)worker;
    const field *self = argument;
    const float *own = self->values + column * self->frames, *neighbours[RT_MOST_STEPS];
    int count = list_neighbours(self, column, neighbours);
    double total = 0, mean[2] = {0}, square[2] = {0}, variance[2];
    for (int64_t frame = 0; count > 1 && frame < self->frames; frame++) {
        double sum = 0, squares = 0;
        for (int i = 0; i < count; i++) {
            sum += neighbours[i][frame];
            squares += (double)neighbours[i][frame] * neighbours[i][frame];
        }
        double pair[2] = {own[frame], sum / count};
        double weight = 1 / (LEAST_ROUGHNESS * LEAST_ROUGHNESS + squares / count -
                             pair[1] * pair[1] + (pair[0] - pair[1]) * (pair[0] - pair[1]));
        if (isnan(weight))
            continue;
        total += weight;
        for (int i = 0; i < 2; i++) {
            mean[i] += weight * pair[i];
            square[i] += weight * pair[i] * pair[i];
        }
    }
    for (int i = 0; i < 2; i++) {
        mean[i] /= fmax(total, 1e-9);
        variance[i] =
            square[i] / fmax(total, 1e-9) - mean[i] * mean[i] + LEAST_ROUGHNESS * LEAST_ROUGHNESS;
    }
    /* Half a step, as the neighbours move too. */
    self->step[column][0] = pow(variance[1] / variance[0], 0.25);
    self->step[column][1] = (mean[0] + mean[1]) / 2 - self->step[column][0] * mean[0];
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
