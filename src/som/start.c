/* From a table's moments to a map that has had no training. */
#include "core/matching/model_input.h"
#include "core/options.h"
#include "core/random.h"
#include "core/shape.h"
#include "core/types.h"
#include "manifold/pca.h"
#include "som/clusters.h"
#include "som/training.h"
#include "stats/correlations.h"
#include "stats/spoilt/spoilt.h"
#include "stats/swamping.h"

#include <inttypes.h>
#include <string.h>

#define SHEET_REACH 1.5 /* in deviations along each axis */
#define LONGEST_ASPECT 3.0
/* Chosen on the tables of bench/som.py. */
#define SMOOTH_END 0.62
#define TIGHT_END 0.22
#define END_PER_SIDE 0.0125
#define FEW_ROWS_PER_UNIT 100

typedef struct start {
    const retino_moments *moments;
    retino_som_options options;
    rt_arena arena;
    rt_map map;
    double *mean, *factor, *deviation;
    int64_t rows;
    double *sample; /* rows x columns; in the end working values, with the mean in each gap */
} start;

retino_status rt_adopt_som_options(retino_context *context, const retino_som_options *given,
                                   retino_som_options *options) {
    RT_CHECK(rt_options_adopt(context, retino_som_option_set(), given, options));
    retino_shape *shape = &options->shape;
    if (shape->axes > 2 || rt_shape_size(shape) > RETINO_MAX_UNITS)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "a map is a line or a plane of at most %d units, not %s", RETINO_MAX_UNITS,
                       rt_shape_format(shape).text);
    if (shape->axes == 1)
        *shape = rt_shape_2d(1, shape->extent[0]);
    if (options->hex && options->torus && shape->axes == 2 && shape->extent[0] % 2)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "a hexagonal torus closes only with an even number of rows, not %" PRId64,
                       shape->extent[0]);
    return RETINO_OK;
}

static void measure_sample(start *self) {
    const retino_moments *moments = self->moments;
    const double *end = self->sample + self->rows * moments->columns;
    double *count = self->factor;
    for (const double *row = self->sample; row < end; row += moments->columns) {
        for (int64_t column = 0; column < moments->columns; column++) {
            if (isnan(row[column]))
                continue;
            double step = row[column] - self->mean[column];
            self->mean[column] += step / ++count[column];
            self->deviation[column] += step * (row[column] - self->mean[column]);
        }
    }
    for (int64_t column = 0; column < moments->columns; column++) {
        self->deviation[column] = sqrt(self->deviation[column] / fmax(count[column], 1));
        if (count[column] == 0 && moments->minimum[column] <= moments->maximum[column])
            self->mean[column] = moments->minimum[column];
    }
}

/* The correlations are freed before the sample is filled, so that the two do not add up. */
static retino_status measure_all_rows(retino_context *context, start *self) {
    retino_status status;
    rt_arena arena = {0};
    rt_correlations all;
    RT_TRY(
        rt_correlate(context, &arena, self->moments, NULL, (int32_t)self->moments->columns, &all));
    memcpy(self->mean, all.mean, sizeof(double) * (size_t)all.count);
    memcpy(self->deviation, all.deviation, sizeof(double) * (size_t)all.count);
cleanup:
    rt_arena_free(&arena);
    return status;
}

static void learn_scale(start *self) {
    const retino_moments *moments = self->moments;
    double reach = 0;
    for (int64_t column = 0; column < moments->columns; column++) {
        double range = fmax(moments->maximum[column] - moments->minimum[column], 0);
        double spread =
            self->options.scale == RETINO_SCALE_STANDARD ? self->deviation[column] : range;
        self->factor[column] = self->options.scale && spread > 1e-150 ? 1 / spread : 1;
        reach = fmax(reach, range * self->factor[column]);
    }
    self->map = (rt_map){.columns = moments->columns,
                         .is_hex = self->options.hex,
                         .factor = self->factor,
                         .centre = self->mean,
                         .unit = reach > 1e-150 ? ldexp(1, ilogb(reach)) : 1};
    for (double *row = self->sample; row < self->sample + self->rows * moments->columns;
         row += moments->columns)
        for (int64_t column = 0; column < moments->columns; column++)
            row[column] =
                isnan(row[column]) ? 0 : rt_working_value(&self->map, column, row[column]);
}

static retino_status measure_columns(retino_context *context, start *self) {
    const retino_moments *moments = self->moments;
    self->rows = RT_MIN(moments->sample.count, RT_SAMPLE_ROWS);
    const void **rows = rt_row_sample_rows(context, &self->arena, &moments->sample);
    self->sample = RT_NEW_2D(context, &self->arena, double, self->rows, moments->columns);
    self->mean = RT_NEW(context, &self->arena, double, moments->columns);
    self->factor = RT_NEW(context, &self->arena, double, moments->columns);
    self->deviation = RT_NEW(context, &self->arena, double, moments->columns);
    RT_CHECK(self->arena.status);
    if (self->options.scale == RETINO_SCALE_STANDARD)
        RT_CHECK(measure_all_rows(context, self));
    for (int64_t row = 0; row < self->rows; row++)
        rt_to_doubles(moments->type, rows[row], moments->columns,
                      self->sample + row * moments->columns);
    if (self->options.scale != RETINO_SCALE_STANDARD)
        measure_sample(self);
    return RETINO_OK;
}

/* The sides are in the ratio of the two leading deviations. */
static retino_shape choose_shape(const start *self, const double *deviations) {
    double units = rt_default_units((double)self->moments->rows);
    double aspect = deviations[1] > 0 ? fmin(deviations[0] / deviations[1], LONGEST_ASPECT) : 1;
    int64_t height = RT_MAX(lround(sqrt(units / aspect)), 2);
    height += self->options.hex && self->options.torus && height % 2;
    return rt_shape_2d(height, RT_MAX(lround(units / (double)height), 2));
}

/* The longer side follows the leading axis. */
static void spread_sheet(const rt_map *map, const rt_embedding *axes, const double *deviations) {
    int across = map->width >= map->height ? 0 : 1;
    double right = (double)map->width - (map->is_hex && map->height > 1 ? 0.5 : 1);
    double bottom = (double)(map->height - 1) * (map->is_hex ? RT_HEX_ROW_STEP : 1);
    for (int64_t unit = 0; unit < map->units; unit++) {
        double x, y, along[2];
        rt_unit_place(map, unit, &x, &y);
        along[across] = right > 0 ? 2 * x / right - 1 : 0;
        along[1 - across] = bottom > 0 ? 2 * y / bottom - 1 : 0;
        /* A ring starts as a circle, as a line would have to fold back on itself. */
        if (map->is_torus && RT_MIN(map->height, map->width) == 1) {
            along[0] = cos(2 * M_PI * (double)unit / (double)map->units);
            along[1] = sin(2 * M_PI * (double)unit / (double)map->units);
        }
        for (int64_t column = 0; column < map->columns; column++) {
            const double *pull = axes->pulls + 2 * column;
            double offset = along[0] * deviations[0] * pull[0] + along[1] * deviations[1] * pull[1];
            map->codebook[unit * map->columns + column] =
                rt_own_value(map, column, SHEET_REACH * offset);
        }
    }
}

/* The sample is in a random order already, and centred. */
static void copy_samples(const start *self, const rt_embedding *axes) {
    const rt_map *map = &self->map;
    for (int64_t unit = 0; unit < map->units; unit++)
        for (int64_t column = 0; column < map->columns; column++)
            map->codebook[unit * map->columns + column] = rt_own_value(
                map, column,
                self->sample[unit % self->rows * map->columns + column] + axes->offsets[column]);
}

/* A wide last neighbourhood steadies units that have few rows. With many it only pulls them off
 * their rows, and most so on a small map, whose units lie far apart. */
static double choose_final_radius(const start *self, double side) {
    double rows_per_unit = (double)self->moments->rows / (double)self->map.units;
    double steadying = SMOOTH_END * sqrt(FEW_ROWS_PER_UNIT / rows_per_unit);
    return fmin(fmax(fmax(steadying, END_PER_SIDE * side), TIGHT_END), SMOOTH_END);
}

static void add_facts(retino_context *context, const start *self, retino_model *model) {
    const retino_som_options *options = &self->options;
    const rt_map *map = &self->map;
    bool is_bubble = options->neighborhood == RETINO_NEIGHBORHOOD_BUBBLE;
    double side = (double)RT_MAX(map->height, map->width);
    double end = options->final_radius > 0 ? options->final_radius
                 : is_bubble               ? 1
                                           : choose_final_radius(self, side);
    /* A wide neighbourhood would wipe out a given start. */
    double radius = options->start ? end : side / (is_bubble ? 2 : 4) / (map->is_torus ? 1.5 : 1);
    rt_model_add_text(context, model, "kind", "som");
    rt_model_add_text(context, model, "method", options->online ? "online" : "batch");
    rt_model_add_list(context, model, "shape", RETINO_INT64, options->shape.extent, 2);
    rt_model_add_text(context, model, "lattice", map->is_hex ? "hexagonal" : "rectangular");
    rt_model_add_integer(context, model, "torus", options->torus);
    rt_model_add_text(context, model, "neighborhood", rt_neighborhood_names[options->neighborhood]);
    rt_model_add_text(context, model, "scale", rt_scale_names[options->scale]);
    rt_model_add_integer(context, model, "rows", self->moments->rows);
    rt_model_add_integer(context, model, "columns", map->columns);
    rt_model_add_integer(context, model, "seed", options->seed);
    rt_model_add_integer(context, model, "epochs", options->epochs);
    rt_model_add_integer(context, model, "epoch", 0);
    rt_model_add_real(context, model, "radius",
                      options->radius > 0 ? options->radius : fmax(radius, end));
    rt_model_add_real(context, model, "final_radius", end);
    rt_model_add_real(context, model, "unit", map->unit);
    if (options->clusters != 0)
        rt_model_add_integer(context, model, "clusters", options->clusters);
    retino_shape list = rt_shape_1d(map->columns);
    rt_model_add_copy(context, model, "mean", RT_ENTRY_ARRAY, RETINO_FLOAT64, list, self->mean);
    rt_model_add_copy(context, model, "factor", RT_ENTRY_ARRAY, RETINO_FLOAT64, list, self->factor);
    rt_model_add_names(context, model, self->moments->column_names, map->columns);
    rt_store_missing(context, model, self->moments->missing, map->columns);
}

static retino_status lay_out(retino_context *context, start *self, retino_model *model) {
    rt_map *map = &self->map;
    rt_embedding axes;
    RT_CHECK(rt_rough_components(context, &self->arena, self->sample, (int32_t)self->rows,
                                 map->columns, 2, &axes));
    double deviations[2] = {0};
    for (int axis = 0; axis < RT_MIN(axes.spectrum_length, 2); axis++)
        deviations[axis] = sqrt(fmax(axes.spectrum[axis], 0) / (double)self->rows);
    if (self->options.shape.axes == 0)
        self->options.shape = choose_shape(self, deviations);
    map->height = self->options.shape.extent[0];
    map->width = self->options.shape.extent[1];
    map->units = map->height * map->width;
    map->is_torus = self->options.torus;
    RT_CHECK(rt_require_memory(context,
                               RT_BYTES_PER_WEIGHT * (double)map->units * (double)map->columns,
                               "a map of this size", "give a smaller --shape"));
    if (self->options.clusters != 0 &&
        (self->options.clusters > map->units || map->units > RT_MOST_CLUSTERED))
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "--clusters %" PRId64 " needs a map of that many to %d units, not %" PRId64,
                       self->options.clusters, RT_MOST_CLUSTERED, map->units);
    add_facts(context, self, model);
    map->codebook = rt_model_add(context, model, "codebook", RT_ENTRY_ARRAY, RETINO_FLOAT64,
                                 (retino_shape){3, {map->height, map->width, map->columns}});
    RT_CHECK(model->arena.status);
    if (self->options.init == RETINO_SOM_INIT_PCA)
        spread_sheet(map, &axes, deviations);
    else
        copy_samples(self, &axes);
    return RETINO_OK;
}

retino_status rt_start_map(retino_context *context, const retino_moments *moments,
                           const retino_som_options *options, retino_model **out) {
    start self = {.moments = moments};
    *out = NULL;
    RT_CHECK(rt_adopt_som_options(context, options, &self.options));
    bool has_values = false;
    for (int64_t column = 0; column < moments->columns; column++)
        has_values |= moments->minimum[column] <= moments->maximum[column];
    if (!has_values)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s has no values to train a map on",
                       moments->name);
    retino_model *model = rt_model_new(context);
    if (!model)
        return RETINO_NO_MEMORY;
    retino_status status;
    RT_TRY(measure_columns(context, &self));
    learn_scale(&self);
    if (self.options.scale == RETINO_SCALE_NONE)
        rt_warn_of_swamping(context, moments->column_names, self.deviation, moments->columns);
    status = lay_out(context, &self, model);
cleanup:
    rt_arena_free(&self.arena);
    return rt_model_deliver(status, model, out);
}

retino_status retino_som_start(retino_context *context, const retino_moments *moments,
                               const retino_som_options *options, retino_model **out) {
    retino_som_options own;
    *out = NULL;
    RT_CHECK(rt_adopt_som_options(context, options, &own));
    if (own.start || own.targets || own.classes || own.supervision > 0 || own.arcsinh > 0 ||
        own.metric)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "a map that is trained in parts takes no given start, classes, targets, "
                       "arcsinh or metric");
    rt_spoilt spoilt = {.moments = moments};
    retino_status status = rt_examine_outliers(context, &spoilt);
    if (status == RETINO_OK && spoilt.found.fills > 0)
        status = RT_FAIL(context, RETINO_BAD_INPUT,
                         "%s holds fill values; gather its moments without them, as "
                         "retino_moments_find_missing() says",
                         moments->name);
    rt_arena_free(&spoilt.arena);
    RT_CHECK(status);
    return rt_start_map(context, moments, options, out);
}
