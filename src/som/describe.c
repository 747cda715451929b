/* What people look at in a map: its U-matrix, and a colour for each unit. */
#include "core/shape.h"
#include "manifold/pca.h"
#include "manifold/space.h"
#include "som/training.h"

#include <string.h>

/* The mean distance to the units at its sides (Ultsch and Siemon, 1990). */
static double height_of(const rt_map *map, const double *working, int64_t unit) {
    int64_t sides[9], count = rt_list_sides(map, unit, sides);
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += sqrt(rt_squared_gap(working + unit * map->columns, working + sides[i] * map->columns,
                                   map->columns));
    return count > 0 ? map->unit * sum / (double)count : 0;
}

/* Colour is linear in the codebook's leading components, so like units get like colours. The first
 * runs from blue to orange and the second from dark to light, which the colour-blind see too. */
static void paint(const rt_map *map, const rt_embedding *components, uint8_t *colors) {
    static const double middle[3] = {168, 170, 165};
    static const double tints[3][3] = {{95, 5, -95}, {25, 70, 35}, {-25, 15, -25}};
    double reach[3] = {1e-300, 1e-300, 1e-300};
    for (int64_t i = 0; i < 3 * map->units; i++)
        reach[i % 3] = fmax(reach[i % 3], fabs(components->points[i]));
    for (int64_t i = 0; i < 3 * map->units; i++) {
        double level = middle[i % 3];
        for (int axis = 0; axis < 3; axis++)
            level += tints[axis][i % 3] * components->points[i / 3 * 3 + axis] /
                     fmax(reach[axis], 0.3 * reach[0]);
        colors[i] = (uint8_t)lround(fmax(0, fmin(level, 255)));
    }
}

retino_status rt_describe_map(retino_context *context, const rt_map *map, retino_model *model) {
    retino_status status;
    rt_arena arena = {0};
    double *working = RT_NEW_2D(context, &arena, double, map->units, map->columns);
    double *heights = rt_model_add(context, model, "u_matrix", RT_ENTRY_ARRAY, RETINO_FLOAT64,
                                   rt_shape_2d(map->height, map->width));
    uint8_t *colors = rt_model_add(context, model, "colors", RT_ENTRY_ARRAY, RETINO_UINT8,
                                   (retino_shape){3, {map->height, map->width, 3}});
    RT_TRY(arena.status);
    RT_TRY(model->arena.status);
    for (int64_t i = 0; i < map->units * map->columns; i++)
        working[i] = rt_working_value(map, i % map->columns, map->codebook[i]);
    for (int64_t unit = 0; unit < map->units; unit++)
        heights[unit] = height_of(map, working, unit);
    rt_embedding components;
    RT_TRY(rt_rough_components(context, &arena, working, (int32_t)map->units, map->columns, 3,
                               &components));
    paint(map, &components, colors);
cleanup:
    rt_arena_free(&arena);
    return status;
}
