/* A map's lattice, and the entries of its model. */
#ifndef RT_SOM_MAP_H
#define RT_SOM_MAP_H

#include "core/model.h"

#include <retino/som.h>

#include <math.h>

#define RT_HEX_ROW_STEP 0.8660254037844386

/* Borrows from the model. */
typedef struct rt_map {
    int64_t height, width, units, columns;
    bool is_hex, is_torus, is_bubble;
    int64_t epoch, epochs; /* done, and in all */
    double radius, final_radius;
    /* Distances are between values times `factor`. Less `centre` and over `unit` too, these are
     * the working values, which floats hold well. */
    const double *factor, *centre;
    double unit;
    double *codebook; /* units x columns, in the input's own units */
} rt_map;

extern const char *const rt_neighborhood_names[];

/* Fails unless the model is a sound map. */
retino_status rt_map_open(retino_context *context, const retino_model *model, rt_map *map);
/* A copy of a map in training, whose codebook is free to change, at another epoch. */
retino_status rt_map_advance(retino_context *context, const retino_model *model, int64_t epoch,
                             retino_model **next, rt_map *map);

/* Lists the units that touch one at its sides, and returns their number. */
int rt_list_sides(const rt_map *map, int64_t unit, int64_t sides[9]);

static inline double rt_working_value(const rt_map *map, int64_t column, double value) {
    return (value - map->centre[column]) * map->factor[column] / map->unit;
}

static inline double rt_own_value(const rt_map *map, int64_t column, double working) {
    return working * map->unit / map->factor[column] + map->centre[column];
}

/* Odd rows of a hexagonal map lie half a unit to the right. */
static inline void rt_unit_place(const rt_map *map, int64_t unit, double *x, double *y) {
    int32_t row = (int32_t)unit / (int32_t)map->width;
    *x = (double)(unit - row * map->width) + (map->is_hex ? 0.5 * (row % 2) : 0);
    *y = row * (map->is_hex ? RT_HEX_ROW_STEP : 1);
}

/* The squared distance on the map, the short way round a torus. */
static inline double rt_unit_gap(const rt_map *map, int64_t a, int64_t b) {
    double x[2], y[2];
    rt_unit_place(map, a, &x[0], &y[0]);
    rt_unit_place(map, b, &x[1], &y[1]);
    double across = fabs(x[0] - x[1]), down = fabs(y[0] - y[1]);
    if (map->is_torus) {
        across = RT_MIN(across, (double)map->width - across);
        down = RT_MIN(down, (double)map->height * (map->is_hex ? RT_HEX_ROW_STEP : 1) - down);
    }
    return across * across + down * down;
}

/* `progress` runs from 0 to 1. */
static inline double rt_map_radius(const rt_map *map, double progress) {
    return map->radius * pow(map->final_radius / map->radius, progress);
}

/* How much a unit moves with a winner at that squared distance. */
static inline double rt_map_influence(const rt_map *map, double gap, double radius) {
    double reach = gap / (radius * radius);
    if (map->is_bubble)
        return reach <= 1 + 1e-9;
    return reach < 50 ? exp(-reach / 2) : 0;
}

#endif
