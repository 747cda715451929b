/* An epoch of batch training: each unit becomes the mean of the rows, weighted by how near their
 * winners are to it on the map. A last pass, after the epochs, measures the map. */
#include "core/blas.h"
#include "core/pool.h"
#include "core/shape.h"
#include "som/training.h"
#include "som/winners.h"

#include <string.h>

#define STRIP 128 /* columns per task */
#define BAND 64   /* units per task */
#define TILE 128
#define TOUCHING 2.01 /* a squared distance that takes in diagonal neighbours */

/* The parts of the caller's array. */
typedef struct sums_view {
    double *values, *gaps; /* units x columns: working values, and how many were missing */
    double *hits, *distance, *twists;
} sums_view;

static sums_view view_sums(const rt_map *map, double *sums) {
    int64_t cells = map->units * map->columns;
    double *hits = sums + 2 * cells;
    return (sums_view){sums, sums + cells, hits, hits + map->units, hits + map->units + 1};
}

typedef struct adder {
    rt_matcher matcher;
    sums_view sums;
} adder;

static void add_strip(void *argument, int64_t strip, int worker) {
    (void)worker;
    const adder *self = argument;
    const rt_winner *winners = self->matcher.winners.data;
    int64_t columns = self->matcher.map.columns, first = strip * STRIP;
    int64_t width = RT_MIN(STRIP, columns - first);
    for (int64_t row = 0; row < self->matcher.block.rows; row++) {
        const float *values = (const float *)self->matcher.values.data + row * columns + first;
        int64_t at = winners[row].unit * columns + first;
        for (int64_t i = 0; !winners[row].has_gaps && i < width; i++)
            self->sums.values[at + i] += values[i];
        for (int64_t i = 0; winners[row].has_gaps && winners[row].unit >= 0 && i < width; i++) {
            self->sums.values[at + i] += isnan(values[i]) ? 0 : values[i];
            self->sums.gaps[at + i] += isnan(values[i]) != 0;
        }
    }
}

static void count_winners(const adder *self) {
    const rt_winner *winners = self->matcher.winners.data;
    for (const rt_winner *each = winners; each < winners + self->matcher.block.rows; each++) {
        if (each->unit < 0)
            continue;
        self->sums.hits[each->unit]++;
        *self->sums.distance += each->distance;
        *self->sums.twists += each->second >= 0 &&
                              rt_unit_gap(&self->matcher.map, each->unit, each->second) > TOUCHING;
    }
}

retino_status retino_som_add(retino_context *context, const retino_model *model,
                             retino_source *source, double *sums) {
    retino_status status;
    rt_arena arena = {0};
    adder self;
    const rt_map *map = &self.matcher.map;
    RT_TRY(rt_matcher_open(context, &arena, model, source, &self.matcher));
    self.sums = view_sums(map, sums);
    self.matcher.is_exact = map->epoch == map->epochs;
    do {
        double done = (double)map->epoch + fmax(rt_source_fraction(source), 0);
        RT_TRY(rt_progress(context, "training", done / (double)(map->epochs + 1)));
        RT_TRY(rt_match_block(context, &self.matcher, INT64_MAX));
        count_winners(&self);
        if (!self.matcher.is_exact)
            RT_TRY(rt_parallel(context, rt_ceil_div(map->columns, STRIP), add_strip, &self));
    } while (self.matcher.block.rows > 0);
cleanup:
    rt_matcher_close(&self.matcher);
    rt_arena_free(&arena);
    return status;
}

typedef struct smoother {
    const rt_map *map;
    double radius;
    int64_t winners, width; /* a winner's row has its sums, then one count or one per column */
    int32_t *units;
    double *rows, *totals, *tiles;
} smoother;

static void smooth_band(void *argument, int64_t band, int worker) {
    const smoother *self = argument;
    const rt_map *map = self->map;
    int64_t top = band * BAND, height = RT_MIN(BAND, map->units - top), width = self->width;
    double *tile = self->tiles + (int64_t)worker * BAND * TILE;
    double *totals = self->totals + (int64_t)worker * BAND * width;
    memset(totals, 0, sizeof(double) * BAND * (size_t)width);
    for (int64_t left = 0; left < self->winners; left += TILE) {
        int64_t count = RT_MIN(TILE, self->winners - left);
        double reach = 0;
        for (int64_t i = 0; i < height; i++)
            for (int64_t j = 0; j < count; j++)
                reach += tile[i * TILE + j] = rt_map_influence(
                    map, rt_unit_gap(map, top + i, self->units[left + j]), self->radius);
        if (reach > 0)
            cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)height, (int)width,
                        (int)count, 1, tile, TILE, self->rows + left * width, (int)width, 1, totals,
                        (int)width);
    }
    /* What no row reaches stays as it was. */
    for (int64_t i = 0; i < height; i++, totals += width) {
        for (int64_t column = 0; column < map->columns; column++) {
            double weight = totals[RT_MIN(map->columns + column, width - 1)];
            if (weight > 0)
                map->codebook[(top + i) * map->columns + column] =
                    rt_own_value(map, column, totals[column] / weight);
        }
    }
}

static retino_status move_units(retino_context *context, const rt_map *map, sums_view sums) {
    retino_status status;
    rt_arena arena = {0};
    int64_t columns = map->columns, counts = 1;
    for (int64_t i = 0; i < map->units * columns; i++)
        counts = sums.gaps[i] > 0 ? columns : counts;
    double progress = map->epochs > 1 ? (double)(map->epoch - 1) / (double)(map->epochs - 1) : 1;
    smoother self = {map, rt_map_radius(map, progress), .width = columns + counts};
    self.units = RT_NEW(context, &arena, int32_t, map->units);
    self.rows = RT_NEW_2D(context, &arena, double, map->units, self.width);
    self.totals = RT_NEW_2D(context, &arena, double, context->threads, BAND *self.width);
    self.tiles = RT_NEW_2D(context, &arena, double, context->threads, (int64_t)BAND *TILE);
    RT_TRY(arena.status);
    for (int32_t unit = 0; unit < map->units; unit++) {
        if (sums.hits[unit] == 0)
            continue;
        double *row = self.rows + self.winners * self.width;
        memcpy(row, sums.values + unit * columns, sizeof(double) * (size_t)columns);
        for (int64_t i = 0; i < counts; i++)
            row[columns + i] = sums.hits[unit] - sums.gaps[unit * columns + i];
        self.units[self.winners++] = unit;
    }
    status = rt_parallel(context, rt_ceil_div(map->units, BAND), smooth_band, &self);
cleanup:
    rt_arena_free(&arena);
    return status;
}

static retino_status finish(retino_context *context, const rt_map *map, sums_view sums,
                            retino_model *model) {
    int64_t *hits = rt_model_add(context, model, "hits", RT_ENTRY_ARRAY, RETINO_INT64,
                                 rt_shape_2d(map->height, map->width));
    double rows = 0;
    for (int64_t unit = 0; hits && unit < map->units; unit++) {
        hits[unit] = (int64_t)sums.hits[unit];
        rows += sums.hits[unit];
    }
    rt_model_add_real(context, model, "quantization_error", *sums.distance / fmax(rows, 1));
    rt_model_add_real(context, model, "topographic_error", *sums.twists / fmax(rows, 1));
    return rt_describe_map(context, map, model);
}

retino_status retino_som_step(retino_context *context, const retino_model *model,
                              const double *sums, retino_model **next) {
    rt_map map;
    *next = NULL;
    RT_CHECK(rt_map_open(context, model, &map));
    if (retino_model_array(model, "hits", NULL, NULL))
        return RT_FAIL(context, RETINO_BAD_OPTION, "the map's training is over");
    RT_CHECK(rt_blas_reserve(context));
    bool is_last = map.epoch == map.epochs;
    RT_CHECK(rt_map_advance(context, model, map.epoch + !is_last, next, &map));
    sums_view view = view_sums(&map, (double *)sums);
    return rt_model_deliver(is_last ? finish(context, &map, view, *next)
                                    : move_units(context, &map, view),
                            *next, next);
}
