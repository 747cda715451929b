#include "som/winners.h"

#include "core/blas.h"
#include "core/names.h"
#include "core/pool.h"
#include "core/types.h"
#include "numeric/ranking.h"

#include <float.h>
#include <string.h>

#define BAND 256
#define MOST_SCORES (1 << 20) /* per band */
#define FARTHEST 1e12         /* working value; its square must fit a float */

typedef struct band_scratch {
    double *given, *row;
    float *scores, *present;
    int32_t *close; /* the units that may be a row's best */
} band_scratch;

static int64_t scratch_doubles(const rt_matcher *self) {
    return self->source->columns + self->map.columns +
           self->band * (self->stride + self->map.columns) / 2 + self->stride;
}

static band_scratch scratch_of(const rt_matcher *self, int worker) {
    band_scratch scratch = {(double *)self->scratch.data + worker * scratch_doubles(self)};
    scratch.row = scratch.given + self->source->columns;
    scratch.scores = (float *)(scratch.row + self->map.columns);
    scratch.present = scratch.scores + self->band * self->stride;
    scratch.close = (int32_t *)(scratch.present + self->band * self->map.columns);
    return scratch;
}

/* In the model's order of columns. */
static const double *load_row(const rt_matcher *self, int64_t row, const band_scratch *scratch) {
    const retino_source *source = self->source;
    rt_to_doubles(source->type, (const char *)self->block.data + row * rt_source_row_bytes(source),
                  source->columns, scratch->given);
    if (!self->order)
        return scratch->given;
    rt_gather(scratch->given, self->order, self->map.columns, sizeof(double), NULL, scratch->row);
    return scratch->row;
}

/* A gap becomes 0. The first loop vectorises, and nearly every row needs no more. */
static rt_winner prepare_row(const rt_matcher *self, const double *row, float *values) {
    const double *centre = self->map.centre, *scale = self->scale;
    int64_t columns = self->map.columns, gaps = 0;
    int is_odd = 0;
    for (int64_t i = 0; i < columns; i++) {
        values[i] = (float)((row[i] - centre[i]) * scale[i]);
        is_odd |= !(fabsf(values[i]) < (float)FARTHEST);
    }
    rt_winner winner = {0, -1};
    for (int64_t i = 0; is_odd && i < columns; i++) {
        gaps += isnan(row[i]) != 0;
        winner.is_refused |= fabs(row[i]) > RT_LARGEST_VALUE;
        values[i] = isnan(row[i]) ? 0 : (float)fmax(-FARTHEST, fmin(values[i], FARTHEST));
    }
    winner.has_gaps = gaps > 0;
    winner.unit = gaps == columns ? -1 : 0;
    return winner;
}

/* 0 for a gap. */
static inline double squared_step(double difference, double factor) {
    double square = (difference * factor) * (difference * factor);
    return square > 0 ? square : 0;
}

static double exact_gap(const rt_map *map, const double *row, int64_t unit) {
    const double *weights = map->codebook + unit * map->columns;
    double lanes[4] = {0};
    int64_t whole = map->columns / 4 * 4;
    for (int64_t i = 0; i < whole; i += 4)
#pragma GCC unroll 1
        for (int lane = 0; lane < 4; lane++)
            lanes[lane] += squared_step(row[i + lane] - weights[i + lane], map->factor[i + lane]);
    for (int64_t i = whole; i < map->columns; i++)
        lanes[i - whole] += squared_step(row[i] - weights[i], map->factor[i]);
    return fmin(lanes[0] + lanes[1] + lanes[2] + lanes[3], DBL_MAX);
}

/* Measures again every unit that rounding could have kept out of the first two places. */
static void settle_exactly(const rt_matcher *self, const double *row, const float *values,
                           const float *scores, int32_t *close, rt_winner *winner) {
    const rt_map *map = &self->map;
    double length = cblas_sdot((int)map->columns, values, 1, values, 1);
    double slack = 4 * FLT_EPSILON * (4 + sqrt((double)map->columns)) * (length + self->longest);
    int32_t count =
        self->kernels->list_least(scores, (int32_t)self->stride, true, (float)slack, close);
    rt_ranked best[2];
    rt_shortlist_clear(best, 2);
    for (int32_t i = 0; i < count; i++)
        if (close[i] < map->units)
            rt_shortlist_offer(best, 2, (rt_ranked){exact_gap(map, row, close[i]), close[i]});
    winner->unit = best[0].index;
    winner->second = map->units > 1 ? best[1].index : -1;
    /* A row with gaps is measured as if the rest differed as much, or it would seem a good fit. */
    int64_t gaps = 0;
    for (int64_t i = 0; winner->has_gaps && i < map->columns; i++)
        gaps += isnan(row[i]) != 0;
    winner->distance =
        sqrt(best[0].cost) * sqrt((double)map->columns / (double)(map->columns - gaps));
}

static int32_t least_of(const rt_matcher *self, const float *scores, int32_t *close) {
    int32_t best = INT32_MAX;
    for (int32_t count = self->kernels->list_least(scores, (int32_t)self->stride, false, 0, close);
         count > 0; count--)
        best = RT_MIN(best, close[count - 1]);
    return best;
}

/* A unit's score is |w|^2 - 2 x.w, over the columns that the row has. */
static void match_band(void *argument, int64_t band, int worker) {
    const rt_matcher *self = argument;
    int units = (int)self->map.units, columns = (int)self->map.columns;
    int stride = (int)self->stride;
    int64_t top = band * self->band, height = RT_MIN(self->band, self->block.rows - top);
    band_scratch scratch = scratch_of(self, worker);
    float *values = (float *)self->values.data + top * columns;
    rt_winner *winners = (rt_winner *)self->winners.data + top;
    bool has_gaps = false;
    for (int64_t i = 0; i < height; i++) {
        winners[i] = prepare_row(self, load_row(self, top + i, &scratch), values + i * columns);
        has_gaps |= winners[i].has_gaps;
        memcpy(scratch.scores + i * stride, self->lengths, sizeof(float) * (size_t)stride);
    }
    for (int64_t i = 0; has_gaps && i < height; i++) {
        const double *row = load_row(self, top + i, &scratch);
        for (int64_t j = 0; j < columns; j++)
            scratch.present[i * columns + j] = !isnan(row[j]);
    }
    if (has_gaps)
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)height, units, columns, 1,
                    scratch.present, columns, self->squares, columns, 0, scratch.scores, stride);
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)height, units, columns, -2, values,
                columns, self->codebook, columns, 1, scratch.scores, stride);

    for (int64_t i = 0; i < height; i++, values += columns) {
        if (winners[i].unit == 0 && self->is_exact)
            settle_exactly(self, load_row(self, top + i, &scratch), values,
                           scratch.scores + i * stride, scratch.close, &winners[i]);
        else if (winners[i].unit == 0)
            winners[i].unit = least_of(self, scratch.scores + i * stride, scratch.close);
        for (int64_t j = 0; winners[i].has_gaps && j < columns; j++)
            values[j] = scratch.present[i * columns + j] > 0 ? values[j] : NAN;
    }
}

static retino_status refuse_row(retino_context *context, const rt_matcher *self, int64_t row) {
    band_scratch scratch = scratch_of(self, 0);
    const double *values = load_row(self, row, &scratch);
    int64_t column = 0;
    while (!(fabs(values[column]) > RT_LARGEST_VALUE))
        column++;
    return rt_refuse_value(context, self->source, self->source->position - self->block.rows + row,
                           self->order ? self->order[column] : column, values[column]);
}

retino_status rt_match_block(retino_context *context, rt_matcher *self, int64_t most_rows) {
    /* Whole bands, so that a row's place in its band does not depend on the threads. */
    int64_t bands = RT_MAX(4 * rt_block_rows((size_t)self->source->columns * 8) / self->band, 1);
    most_rows = RT_MIN(most_rows, (bands + bands % 2) * self->band);
    RT_CHECK(rt_source_next(context, self->source, most_rows, &self->block));
    int64_t rows = self->block.rows;
    RT_CHECK(rt_buffer_reserve(context, &self->scratch, context->threads, scratch_doubles(self),
                               sizeof(double)));
    RT_CHECK(rt_buffer_reserve(context, &self->values, rows, self->map.columns, sizeof(float)));
    RT_CHECK(rt_buffer_reserve(context, &self->winners, rows, 1, sizeof(rt_winner)));
    RT_CHECK(rt_parallel(context, rt_ceil_div(rows, self->band), match_band, self));
    for (int64_t row = 0; row < rows; row++)
        if (((rt_winner *)self->winners.data)[row].is_refused)
            return refuse_row(context, self, row);
    return RETINO_OK;
}

retino_status rt_matcher_open(retino_context *context, rt_arena *arena, const retino_model *model,
                              retino_source *source, rt_matcher *self) {
    *self = (rt_matcher){.source = source, .is_exact = true};
    const rt_map *map = &self->map;
    RT_CHECK(rt_blas_reserve(context));
    RT_CHECK(rt_map_open(context, model, &self->map));
    RT_CHECK(rt_match_columns(context, arena, source, model->column_names, map->columns,
                              "the model", &self->order));
    self->band = RT_MAX(RT_MIN(BAND, INT64_C(4) * MOST_SCORES / (map->units + map->columns)), 1);
    self->codebook = RT_NEW_2D(context, arena, float, map->units, map->columns);
    self->squares = RT_NEW_2D(context, arena, float, map->units, map->columns);
    self->stride = rt_ceil_div(map->units, RT_ROW_LANES) * RT_ROW_LANES;
    self->lengths = RT_NEW(context, arena, float, self->stride);
    self->scale = RT_NEW(context, arena, double, map->columns);
    RT_CHECK(arena->status);
    RT_CHECK(rt_choose_kernels(context, &self->kernels));
    for (int64_t unit = map->units; unit < self->stride; unit++)
        self->lengths[unit] = INFINITY;
    for (int64_t column = 0; column < map->columns; column++)
        self->scale[column] = map->factor[column] / map->unit;
    for (int64_t unit = 0, i = 0; unit < map->units; unit++) {
        double length = 0;
        for (int64_t column = 0; column < map->columns; column++, i++) {
            self->codebook[i] =
                (float)((map->codebook[i] - map->centre[column]) * self->scale[column]);
            length += self->squares[i] = self->codebook[i] * self->codebook[i];
        }
        self->lengths[unit] = (float)length;
        self->longest = fmaxf(self->longest, self->lengths[unit]);
    }
    return RETINO_OK;
}

void rt_matcher_close(rt_matcher *self) {
    rt_buffer_free(&self->scratch);
    rt_buffer_free(&self->values);
    rt_buffer_free(&self->winners);
}
