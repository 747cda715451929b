#include "layout/prediction/kriging.h"

#include "core/random.h"
#include "layout/prediction/tuning.h"

#include <math.h>
#include <string.h>

enum {
    CENTRE = RT_WINDOW
};
typedef double square[RT_WINDOW + 1][RT_WINDOW + 1];

const int8_t rt_window_steps[RT_WINDOW + 1][2] = {
    {0, -1}, {0, 1},  {-1, 0},  {1, 0},   {-1, -1}, {1, 1},  {-1, 1}, {1, -1},  {0, -2},
    {0, 2},  {-2, 0}, {2, 0},   {-1, -2}, {1, 2},   {-1, 2}, {1, -2}, {-2, -1}, {2, 1},
    {-2, 1}, {2, -1}, {-2, -2}, {2, 2},   {-2, 2},  {2, -2}, {0, 0}};

static double squared_distance(int i, int j) {
    int down = rt_window_steps[i][0] - rt_window_steps[j][0];
    int across = rt_window_steps[i][1] - rt_window_steps[j][1];
    return down * down + across * across;
}

void rt_reset_kriging(rt_kriging *kriging) {
    for (int i = 0; i <= CENTRE; i++)
        for (int j = 0; j <= CENTRE; j++)
            kriging->variogram[i][j] = pow(squared_distance(i, j), VARIOGRAM_POWER / 2);
    for (int slot = 0; slot < RT_CACHED_PREDICTORS; slot++)
        kriging->cache[slot].cells = 0;
}

/* Replaces a covariance by the inverse of its Cholesky factor, whose rows give innovations of
 * variance 1. LAPACK would cost more in the call than these few cells do. */
static void whiten(square matrix, int size) {
    for (int i = 0; i < size; i++) {
        double factor[RT_WINDOW], rest = matrix[i][i];
        for (int j = 0; j < i; j++) {
            factor[j] = 0;
            for (int k = 0; k <= j; k++)
                factor[j] += matrix[j][k] * matrix[i][k];
            rest -= factor[j] * factor[j];
        }
        matrix[i][i] = 1 / sqrt(fmax(rest, 1e-9));
        for (int k = 0; k < i; k++) {
            double sum = 0;
            for (int j = k; j < i; j++)
                sum += factor[j] * matrix[j][k];
            matrix[i][k] = -sum * matrix[i][i];
        }
    }
}

/* Of two cells' differences from a third. */
static double covariance(const rt_kriging *kriging, int i, int j, int origin) {
    return (kriging->variogram[i][origin] + kriging->variogram[j][origin] -
            kriging->variogram[i][j]) /
           2;
}

static void work_out(const rt_kriging *kriging, uint32_t cells, rt_predictor *predictor) {
    int cell[RT_CONTEXT + 1] = {0}, others = -1;
    square inverse;
    for (int i = 0; i < RT_WINDOW; i++)
        if (cells >> i & 1)
            cell[++others] = i;
    cell[others + 1] = CENTRE;
    for (int i = 0; i <= others; i++)
        for (int j = 0; j <= i; j++)
            inverse[i][j] = covariance(kriging, cell[i + 1], cell[j + 1], cell[0]);
    whiten(inverse, others + 1);
    const double *target = inverse[others];
    double scale = SCALE_SHARE / (target[others] * target[others]), share[RT_ROUGH_CELLS],
           total = 0;
    *predictor = (rt_predictor){.least_scale = (float)(scale * LEAST_ROUGHNESS)};
    for (int i = 0; i < others; i++)
        predictor->mean[i] = (float)(-target[i] / target[others]);
    int rough = RT_MIN(others, RT_ROUGH_CELLS);
    for (int i = 0; i < rough; i++)
        total += share[i] = pow(squared_distance(cell[i + 1], CENTRE), -ROUGHNESS_DECAY);
    for (int i = 0; i < rough; i++)
        for (int j = 0; j <= i; j++)
            predictor->innovation[i][j] = (float)(inverse[i][j] * sqrt(scale * share[i] / total));
}

const rt_predictor *rt_predictor_for(rt_kriging *kriging, uint32_t cells) {
    struct rt_cached_predictor *slot = &kriging->cache[rt_scramble(cells) % RT_CACHED_PREDICTORS];
    if (slot->cells != cells)
        work_out(kriging, cells, &slot->weights);
    slot->cells = cells;
    return &slot->weights;
}

/* A step of Tyler's estimate of scatter, in which a rough window counts no more than a smooth one.
 */
static void rescatter(square scatter, const float *samples, int count) {
    square inverse;
    memcpy(inverse, scatter, sizeof inverse);
    whiten(inverse, RT_WINDOW);
    memset(scatter, 0, sizeof inverse);
    float by_column[RT_WINDOW][RT_WINDOW] = {{0}}, sums[RT_WINDOW][RT_WINDOW] = {{0}};
    for (int i = 0; i < RT_WINDOW; i++)
        for (int j = 0; j <= i; j++)
            by_column[j][i] = (float)inverse[i][j];
    for (int sample = 0; sample < count; sample++) {
        const float *y = samples + (int64_t)sample * RT_WINDOW;
        float innovation[RT_WINDOW] = {0}, size = 0;
        for (int j = 0; j < RT_WINDOW; j++)
            for (int i = 0; i < RT_WINDOW; i++)
                innovation[i] += by_column[j][i] * y[j];
        for (int i = 0; i < RT_WINDOW; i++)
            size += innovation[i] * innovation[i];
        float weight = 1 / (size / RT_WINDOW + (float)LEAST_ROUGHNESS);
        for (int j = 0; j < RT_WINDOW; j++)
            for (int i = 0; i < RT_WINDOW; i++)
                sums[j][i] += weight * y[j] * y[i];
    }
    double sides = 1e-9;
    for (int i = 0; i < RT_SIDES; i++)
        sides += sums[i][i] / RT_SIDES;
    for (int i = 0; i < RT_WINDOW; i++)
        for (int j = 0; j < RT_WINDOW; j++)
            scatter[i][j] = sums[i][j] / sides + (i == j ? 1e-4 : 0);
}

static int mirrored(int cell, int mirror) {
    int image = 0;
    while (rt_window_steps[image][0] != (mirror & 1 ? -1 : 1) * rt_window_steps[cell][0] ||
           rt_window_steps[image][1] != (mirror & 2 ? -1 : 1) * rt_window_steps[cell][1])
        image++;
    return image;
}

/* Averaging over the mirrors keeps a sheared piece from teaching that shear is normal. */
void rt_learn_kriging(rt_kriging *kriging, const float *samples, int count) {
    square scatter;
    rt_reset_kriging(kriging);
    for (int i = 0; i <= CENTRE; i++)
        for (int j = 0; j <= CENTRE; j++)
            scatter[i][j] = covariance(kriging, i, j, CENTRE);
    for (int round = 0; round < LEARNING_ROUNDS; round++)
        rescatter(scatter, samples, count);
    for (int i = 0; i <= CENTRE; i++)
        for (int j = 0; j <= CENTRE; j++) {
            double learnt = 0;
            for (int mirror = 0; mirror < 4; mirror++) {
                int a = mirrored(i, mirror), b = mirrored(j, mirror);
                learnt += (scatter[a][a] + scatter[b][b] - 2 * scatter[a][b]) / 4;
            }
            kriging->variogram[i][j] += (1 - PRIOR_SHARE) * (learnt - kriging->variogram[i][j]);
        }
}
