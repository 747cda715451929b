/* An epoch of batch training: each unit becomes the mean of the rows, weighted by how near their
 * winners are to it on the map. A last pass, after the epochs, measures the map. */
#include "core/blas.h"
#include "core/matching/model_input.h"
#include "core/pool.h"
#include "core/shape.h"
#include "som/clusters.h"
#include "som/training.h"
#include "som/winners.h"

#include <string.h>

#define STRIP 128 /* columns per task */
#define BAND 64   /* units per task */
#define TILE 128
#define SETTLING_ROWS 3 /* for each unit, after which an update has the final radius */
#define MEMORY 0.25     /* the share of their weight that earlier rows keep in an update */
#define TOUCHING 2.01   /* a squared distance that takes in diagonal neighbours */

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

static retino_status add_rows(retino_context *context, const retino_model *model,
                              retino_source *source, bool always_trains, double *sums) {
    retino_status status;
    rt_arena arena = {0};
    adder self;
    const rt_map *map = &self.matcher.map;
    retino_source *as_fitted;
    RT_CHECK(rt_read_as_fitted(context, model, source, &as_fitted));
    RT_TRY(rt_matcher_open(context, &arena, model, as_fitted ? as_fitted : source, &self.matcher));
    self.sums = view_sums(map, sums);
    self.matcher.is_exact = map->epoch == map->epochs;
    do {
        double done = (double)map->epoch + fmax(rt_source_fraction(source), 0);
        RT_TRY(rt_progress(context, "training", done / (double)(map->epochs + 1)));
        RT_TRY(rt_match_block(context, &self.matcher, INT64_MAX));
        count_winners(&self);
        if (always_trains || !self.matcher.is_exact || rt_model_has(model, "clusters"))
            RT_TRY(rt_parallel(context, rt_ceil_div(map->columns, STRIP), add_strip, &self));
    } while (self.matcher.block.rows > 0);
cleanup:
    rt_matcher_close(&self.matcher);
    retino_source_free(as_fitted);
    rt_arena_free(&arena);
    return status;
}

retino_status retino_som_add(retino_context *context, const retino_model *model,
                             retino_source *source, double *sums) {
    return add_rows(context, model, source, false, sums);
}

typedef struct smoother {
    const rt_map *map;
    double radius;
    const double *past;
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
        double past = self->past ? self->past[top + i] : 0;
        for (int64_t column = 0; column < map->columns; column++) {
            double weight = totals[RT_MIN(map->columns + column, width - 1)];
            double *value = &map->codebook[(top + i) * map->columns + column];
            if (weight > 0)
                *value =
                    rt_own_value(map, column,
                                 (totals[column] + past * rt_working_value(map, column, *value)) /
                                     (weight + past));
        }
    }
}

/* `past` has the weight that each unit's present values keep, and may be NULL. */
static retino_status move_units(retino_context *context, const rt_map *map, sums_view sums,
                                double radius, const double *past) {
    retino_status status;
    rt_arena arena = {0};
    int64_t columns = map->columns, counts = 1;
    for (int64_t i = 0; i < map->units * columns; i++)
        counts = sums.gaps[i] > 0 ? columns : counts;
    smoother self = {map, radius, past, .width = columns + counts};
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

/* A unit's neighbours pull it off its rows, above all off a few of a rare kind. So after a pass
 * over all rows, their mean stands for it. */
static retino_status add_clusters(retino_context *context, const rt_map *map, const sums_view *sums,
                                  const int64_t *hits, retino_model *model) {
    if (!rt_model_has(model, "clusters"))
        return RETINO_OK;
    rt_arena arena = {0};
    double *working = RT_NEW_2D(context, &arena, double, map->units, map->columns);
    for (int64_t i = 0; working && i < map->units * map->columns; i++) {
        double count = sums ? sums->hits[i / map->columns] - sums->gaps[i] : 0;
        working[i] = sums && count > 0 ? sums->values[i] / count
                                       : rt_working_value(map, i % map->columns, map->codebook[i]);
    }
    retino_status status =
        working ? rt_cluster_units(context, map, working, hits, model) : arena.status;
    rt_arena_free(&arena);
    return status;
}

static retino_status finish(retino_context *context, const rt_map *map, sums_view sums,
                            const int64_t *earlier_hits, retino_model *model) {
    int64_t *hits = rt_model_add(context, model, "hits", RT_ENTRY_ARRAY, RETINO_INT64,
                                 rt_shape_2d(map->height, map->width));
    double rows = 0;
    for (int64_t unit = 0; hits && unit < map->units; unit++) {
        hits[unit] = (int64_t)sums.hits[unit] + (earlier_hits ? earlier_hits[unit] : 0);
        rows += sums.hits[unit];
    }
    rt_model_add_real(context, model, "quantization_error", *sums.distance / fmax(rows, 1));
    rt_model_add_real(context, model, "topographic_error", *sums.twists / fmax(rows, 1));
    RT_CHECK(rt_describe_map(context, map, model));
    return add_clusters(context, map, earlier_hits ? NULL : &sums, hits, model);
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
    double progress = map.epochs > 1 ? (double)(map.epoch - 1) / (double)(map.epochs - 1) : 1;
    return rt_model_deliver(
        is_last ? finish(context, &map, view, NULL, *next)
                : move_units(context, &map, view, rt_map_radius(&map, progress), NULL),
        *next, next);
}

/* Each unit becomes a running mean in which later rows count for more, as the early ones met a
 * rougher map. While the rows are few, a wider neighbourhood keeps the map in order. */
static retino_status learn_further(retino_context *context, rt_arena *arena, const rt_map *map,
                                   sums_view sums, const int64_t *hits) {
    double *past = RT_NEW(context, arena, double, map->units), seen = 0, more = 0;
    RT_CHECK(arena->status);
    for (int64_t unit = 0; unit < map->units; unit++) {
        seen += fmax((double)hits[unit], 0);
        more += sums.hits[unit];
    }
    double widening = sqrt(SETTLING_ROWS * (double)map->units / fmax(seen + more, 1));
    double radius = fmax(fmin(widening * map->final_radius, map->radius), map->final_radius);
    double reach = 0;
    int64_t middle = map->height / 2 * map->width + map->width / 2;
    for (int64_t unit = 0; unit < map->units; unit++)
        reach += rt_map_influence(map, rt_unit_gap(map, middle, unit), radius);
    for (int64_t unit = 0; unit < map->units; unit++)
        past[unit] = MEMORY * reach * (fmax((double)hits[unit], 0) + seen / (double)map->units) / 2;
    return move_units(context, map, sums, radius, past);
}

retino_status retino_som_update(retino_context *context, const retino_model *model,
                                retino_source *source, retino_model **next) {
    static const char *const outdated[] = {"rows",
                                           "hits",
                                           "quantization_error",
                                           "topographic_error",
                                           "u_matrix",
                                           "colors",
                                           "unit_clusters",
                                           "cluster_count",
                                           "cluster_medians",
                                           "row_units",
                                           "label_names",
                                           "labels",
                                           "targets",
                                           "target_names",
                                           "classes",
                                           NULL};
    rt_map map;
    *next = NULL;
    RT_CHECK(rt_map_open(context, model, &map));
    const int64_t *hits =
        rt_model_find(model, "hits", RETINO_INT64, rt_shape_2d(map.height, map.width));
    if (!hits || !(map.final_radius > 0))
        return RT_FAIL(context, RETINO_BAD_OPTION, "the map's first training is not over");
    if (rt_model_has(model, "targets"))
        rt_note(context, RETINO_WARNING, "the units move, so they lose what they predicted");
    retino_status status;
    rt_arena arena = {0};
    int64_t first = source->position;
    double *sums = RT_NEW(context, &arena, double, retino_som_sums_count(model));
    retino_model *copy = rt_model_copy_without(context, model, outdated);
    RT_TRY(copy ? arena.status : RETINO_NO_MEMORY);
    RT_TRY(add_rows(context, model, source, true, sums));
    rt_model_add_integer(context, copy, "rows",
                         (int64_t)fmin(fmax(retino_model_number(model, "rows"), 0), 1e18) +
                             source->position - first);
    RT_TRY(copy->arena.status);
    RT_TRY(rt_map_open(context, copy, &map));
    RT_TRY(learn_further(context, &arena, &map, view_sums(&map, sums), hits));
    status = finish(context, &map, view_sums(&map, sums), hits, copy);
cleanup:
    rt_arena_free(&arena);
    return rt_model_deliver(status, copy, next);
}
