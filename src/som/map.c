#include "som/map.h"

#include "core/options.h"
#include "core/shape.h"
#include "core/source.h"

#include <string.h>

#define SIDE 1.01 /* a squared distance that leaves out diagonal neighbours */

static bool is_within(double value, double low, double high) {
    return value >= low && value <= high;
}

static bool find_entries(const retino_model *model, rt_map *map) {
    retino_shape shape;
    double columns = retino_model_number(model, "columns");
    double epoch = retino_model_number(model, "epoch"),
           epochs = retino_model_number(model, "epochs");
    double torus = retino_model_number(model, "torus");
    if (!rt_model_shape(model, "shape", &shape) || shape.axes != 2 ||
        !is_within(columns, 1, RETINO_MAX_COLUMNS) || !is_within(epochs, 0, 1e9) ||
        !is_within(epoch, 0, epochs) || !(torus == 0 || torus == 1))
        return false;
    *map = (rt_map){.height = shape.extent[0],
                    .width = shape.extent[1],
                    .units = rt_shape_size(&shape),
                    .columns = (int64_t)columns,
                    .is_hex = rt_model_text_is(model, "lattice", "hexagonal"),
                    .is_torus = torus == 1,
                    .is_bubble = rt_model_text_is(model, "neighborhood", "bubble"),
                    .epoch = (int64_t)epoch,
                    .epochs = (int64_t)epochs,
                    .radius = retino_model_number(model, "radius"),
                    .final_radius = retino_model_number(model, "final_radius"),
                    .unit = retino_model_number(model, "unit")};
    map->factor = rt_model_find(model, "factor", RETINO_FLOAT64, rt_shape_1d(map->columns));
    map->centre = rt_model_find(model, "mean", RETINO_FLOAT64, rt_shape_1d(map->columns));
    map->codebook = rt_model_find(model, "codebook", RETINO_FLOAT64,
                                  (retino_shape){3, {map->height, map->width, map->columns}});
    return map->factor && map->centre && map->codebook && is_within(map->unit, 1e-200, 1e200) &&
           (model->name_count == 0 || model->name_count == map->columns);
}

static retino_status check_choices(retino_context *context, const retino_model *model) {
    static const char *const methods[] = {"batch", "online", NULL};
    static const char *const lattices[] = {"rectangular", "hexagonal", NULL};
    int choice;
    RT_CHECK(rt_model_choice(context, model, "method", methods, &choice));
    RT_CHECK(rt_model_choice(context, model, "lattice", lattices, &choice));
    RT_CHECK(rt_model_choice(context, model, "neighborhood", rt_neighborhood_names, &choice));
    return rt_model_choice(context, model, "scale", rt_scale_names, &choice);
}

retino_status rt_map_open(retino_context *context, const retino_model *model, rt_map *map) {
    if (!rt_model_text_is(model, "kind", "som"))
        return RT_FAIL(context, RETINO_BAD_INPUT, "the model is not a self-organising map");
    RT_CHECK(check_choices(context, model));
    if (!find_entries(model, map))
        return rt_refuse_model(context);
    for (const double *unit = map->codebook; unit < map->codebook + map->units * map->columns;
         unit += map->columns)
        for (int64_t column = 0; column < map->columns; column++)
            if (!(fabs(rt_working_value(map, column, unit[column])) < 1e12))
                return rt_refuse_model(context);
    return RETINO_OK;
}

int rt_list_sides(const rt_map *map, int64_t unit, int64_t sides[9]) {
    int count = 0;
    for (int step = 0; step < 9; step++) {
        int64_t row = (unit / map->width + map->height + step / 3 - 1) % map->height;
        int64_t other =
            row * map->width + (unit % map->width + map->width + step % 3 - 1) % map->width;
        bool is_new = other != unit && rt_unit_gap(map, unit, other) < SIDE;
        for (int i = 0; i < count; i++)
            is_new &= sides[i] != other;
        if (is_new)
            sides[count++] = other;
    }
    return count;
}

retino_status rt_map_advance(retino_context *context, const retino_model *model, int64_t epoch,
                             retino_model **next, rt_map *map) {
    retino_model *copy = rt_model_copy_without(context, model, (const char *[]){"epoch", NULL});
    if (!copy)
        return RETINO_NO_MEMORY;
    rt_model_add_integer(context, copy, "epoch", epoch);
    retino_status status = copy->arena.status;
    if (status == RETINO_OK && !find_entries(copy, map))
        status = rt_refuse_model(context);
    return rt_model_deliver(status, copy, next);
}

int64_t retino_som_sums_count(const retino_model *model) {
    rt_map map;
    return find_entries(model, &map) ? map.units * (2 * map.columns + 1) + 2 : 0;
}

retino_status retino_som_codebook(retino_context *context, const retino_model *model,
                                  retino_source **codebook) {
    rt_map map;
    RT_CHECK(rt_map_open(context, model, &map));
    RT_CHECK(retino_source_from_memory(context, map.codebook, RETINO_FLOAT64, map.units,
                                       map.columns, codebook));
    (*codebook)->column_names = model->column_names;
    (*codebook)->rows_shape = rt_shape_2d(map.height, map.width);
    return RETINO_OK;
}
