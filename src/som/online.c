/* Kohonen's rule: the winner and its neighbours move towards each row in turn. */
#include "core/random.h"
#include "core/types.h"
#include "kernels/kernels.h"
#include "som/training.h"

#include <inttypes.h>

#define RATE_FALL 0.02
#define LEAST_INFLUENCE 1e-3

typedef struct trainer {
    const rt_map *map;
    const rt_kernels *kernels;
    int64_t width; /* the columns, padded for the kernels */
    float *codebook, *row, *present;
    double *given;
} trainer;

static void learn_row(const trainer *self, double radius, double rate) {
    const rt_map *map = self->map;
    for (int64_t column = 0; column < map->columns; column++) {
        bool is_gap = isnan(self->given[column]);
        self->present[column] = !is_gap;
        self->row[column] = is_gap ? 0 : (float)rt_working_value(map, column, self->given[column]);
    }
    int64_t winner = self->kernels->nearest_row(self->codebook, map->units, self->width, self->row,
                                                self->present);
    for (int64_t unit = 0; unit < map->units; unit++) {
        double influence = rt_map_influence(map, rt_unit_gap(map, winner, unit), radius);
        if (influence > LEAST_INFLUENCE)
            self->kernels->move_row(self->codebook + unit * self->width, self->width, self->row,
                                    self->present, (float)(rate * influence));
    }
}

retino_status rt_train_online(retino_context *context, const rt_map *map, retino_source *source,
                              const retino_som_options *options) {
    retino_status status;
    rt_table table = {0};
    trainer self = {map, .width = rt_ceil_div(map->columns, RT_ROW_LANES) * RT_ROW_LANES};
    RT_TRY(rt_choose_kernels(context, &self.kernels));
    RT_TRY(rt_table_read(context, source, &table));
    if (table.rows > INT32_MAX)
        RT_TRY(RT_FAIL(context, RETINO_BAD_INPUT, "--online takes at most %d rows", INT32_MAX));
    int32_t *order = RT_NEW(context, &table.arena, int32_t, table.rows);
    self.codebook = RT_NEW_2D(context, &table.arena, float, map->units, self.width);
    self.row = RT_NEW(context, &table.arena, float, self.width);
    self.present = RT_NEW(context, &table.arena, float, self.width);
    self.given = RT_NEW(context, &table.arena, double, map->columns);
    RT_TRY(table.arena.status);
    for (int64_t i = 0; i < map->units * map->columns; i++)
        self.codebook[i / map->columns * self.width + i % map->columns] =
            (float)rt_working_value(map, i % map->columns, map->codebook[i]);

    rt_random random = rt_random_stream((uint64_t)options->seed, 0);
    for (int64_t step = 0, steps = map->epochs * table.rows; step < steps; step++) {
        double progress = (double)step / (double)steps;
        RT_TRY(rt_progress(context, "training", progress));
        if (step % table.rows == 0)
            rt_random_order(&random, order, (int32_t)table.rows);
        const char *row =
            (char *)table.values.data + order[step % table.rows] * rt_source_row_bytes(source);
        rt_to_doubles(source->type, row, map->columns, self.given);
        learn_row(&self, rt_map_radius(map, progress), options->rate * pow(RATE_FALL, progress));
    }
    for (int64_t i = 0; i < map->units * map->columns; i++)
        map->codebook[i] = rt_own_value(
            map, i % map->columns, self.codebook[i / map->columns * self.width + i % map->columns]);
cleanup:
    rt_table_free(&table);
    return status;
}
