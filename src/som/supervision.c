#include "som/supervision.h"

#include "core/shape.h"
#include "core/types.h"

#include <string.h>

typedef struct joiner {
    retino_source base;
    retino_source *input;
    const rt_targets *targets;
} joiner;

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    const joiner *self = (joiner *)source;
    retino_source *input = self->input;
    RT_CHECK(rt_source_next(context, input, most_rows, block));
    RT_CHECK(
        rt_buffer_reserve(context, &source->buffer, block->rows, source->columns, sizeof(double)));
    double *values = source->buffer.data;
    for (int64_t row = 0; row < block->rows; row++, values += source->columns) {
        rt_to_doubles(input->type, (const char *)block->data + row * rt_source_row_bytes(input),
                      input->columns, values);
        for (int64_t place = 0; place < self->targets->width; place++)
            values[input->columns + place] =
                rt_target_at(self->targets, source->position + row, place);
    }
    *block = (rt_block){source->buffer.data, block->rows};
    return RETINO_OK;
}

static retino_status rewind_rows(retino_context *context, retino_source *source) {
    return retino_source_rewind(context, ((joiner *)source)->input);
}

static retino_status measure_columns(retino_context *context, retino_source *joined, double *means,
                                     double *variances, double *counts) {
    RT_CHECK(rewind_rows(context, joined));
    for (rt_block block = {.rows = 1}; block.rows > 0;) {
        RT_CHECK(rt_progress(context, "reading", rt_source_fraction(joined)));
        RT_CHECK(
            rt_source_next(context, joined, rt_block_rows(rt_source_row_bytes(joined)), &block));
        const double *value = block.data;
        for (int64_t row = 0; row < block.rows; row++) {
            for (int64_t i = 0; i < joined->columns; i++, value++) {
                if (isnan(*value))
                    continue;
                double step = *value - means[i];
                means[i] += step / ++counts[i];
                variances[i] += (step * (*value - means[i]) - variances[i]) / counts[i];
            }
        }
    }
    return RETINO_OK;
}

/* Numbers weigh alike, whatever their units. Classes keep their own variances, so that a rare one
 * is no louder than a common one. */
static void weigh_targets(const rt_map *map, const rt_targets *targets, const double *variances,
                          double share, double *factor) {
    const double *own = variances + map->columns;
    double of_rows = 0, of_classes = 0;
    for (int64_t i = 0; i < map->columns; i++)
        of_rows += variances[i] * map->factor[i] * map->factor[i];
    for (int64_t place = 0; place < targets->width; place++)
        of_classes += own[place];
    memcpy(factor, map->factor, sizeof(double) * (size_t)map->columns);
    for (int64_t place = 0; place < targets->width; place++) {
        double variance = targets->classes ? of_classes : own[place] * (double)targets->width;
        factor[map->columns + place] = variance > 0 && of_rows > 0
                                           ? sqrt(share / (1 - share) * of_rows) / sqrt(variance)
                                           : map->unit;
    }
}

static retino_status widen(retino_context *context, const rt_map *map, joiner *self, double share,
                           retino_model *wide) {
    int64_t columns = self->base.columns;
    retino_shape list = rt_shape_1d(columns);
    rt_model_add_integer(context, wide, "columns", columns);
    double *means = rt_model_add(context, wide, "mean", RT_ENTRY_ARRAY, RETINO_FLOAT64, list);
    double *factor = rt_model_add(context, wide, "factor", RT_ENTRY_ARRAY, RETINO_FLOAT64, list);
    double *codebook = rt_model_add(context, wide, "codebook", RT_ENTRY_ARRAY, RETINO_FLOAT64,
                                    (retino_shape){3, {map->height, map->width, columns}});
    double *variances = RT_NEW_2D(context, &self->base.arena, double, 2, columns);
    RT_CHECK(wide->arena.status);
    RT_CHECK(self->base.arena.status);
    RT_CHECK(measure_columns(context, &self->base, means, variances, variances + columns));
    weigh_targets(map, self->targets, variances, share, factor);
    for (int64_t i = 0; i < map->units * columns; i++)
        codebook[i] = i % columns < map->columns
                          ? map->codebook[i / columns * map->columns + i % columns]
                          : means[i % columns];
    return RETINO_OK;
}

retino_status rt_join_targets(retino_context *context, const retino_model *model,
                              retino_source *input, const rt_targets *targets, double share,
                              retino_model **wide, retino_source **joined) {
    static const rt_source_kind kind = {read_rows, rewind_rows};
    static const char *const by_column[] = {"columns",  "mean",        "factor",
                                            "codebook", "fill_values", NULL};
    rt_map map;
    RT_CHECK(rt_map_open(context, model, &map));
    joiner *self = rt_source_new(context, &kind, sizeof *self, input->name);
    *joined = (retino_source *)self;
    *wide = rt_model_copy_without(context, model, by_column);
    if (!self || !*wide)
        return RETINO_NO_MEMORY;
    rt_model_add_names(context, *wide, NULL, 0);
    self->input = input;
    self->targets = targets;
    retino_shape row_shape = rt_shape_1d(map.columns + targets->width);
    RT_CHECK(rt_source_describe(context, &self->base, RETINO_FLOAT64, targets->rows, &row_shape));
    return widen(context, &map, self, share, *wide);
}

void rt_drop_targets(const rt_map *wide, const rt_map *map) {
    for (int64_t unit = 0; unit < map->units; unit++)
        memcpy(map->codebook + unit * map->columns, wide->codebook + unit * wide->columns,
               sizeof(double) * (size_t)map->columns);
}
