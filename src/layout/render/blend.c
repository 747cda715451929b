#include "layout/render/blend.h"

#include "core/pool.h"
#include "core/shape.h"
#include "numeric/kd_tree.h"

typedef struct smoothing {
    const retino_shape *shape;
    double gamma, radius;
    int channels;
    rt_kd_tree trees[RETINO_MAX_CHANNELS];
    int32_t *columns[RETINO_MAX_CHANNELS];
    rt_blend *blend;
} smoothing;

/* Counts a pixel's terms into the next `start`, or, once there is room, writes them. */
static void weigh_pixel(void *argument, int64_t pixel, int worker) {
    (void)worker;
    const smoothing *self = argument;
    int32_t cell[RETINO_MAX_AXES];
    double centre[RETINO_MAX_AXES];
    const rt_kd_tree *tree = &self->trees[pixel % self->channels];
    const int32_t *columns = self->columns[pixel % self->channels];
    rt_shape_cell(self->shape, pixel / self->channels, cell);
    for (int axis = 0; axis < self->shape->axes; axis++)
        centre[axis] = cell[axis];
    rt_ranked nearest;
    if (tree->count == 0)
        return;
    rt_kd_nearest(tree, centre, -1, &nearest, 1);
    double radius = self->radius + fmax(floor(nearest.cost - self->radius), 0);
    while (radius <= nearest.cost)
        radius++;
    if (!self->blend->terms) {
        self->blend->start[pixel + 1] = rt_kd_within(tree, centre, radius, NULL);
        return;
    }
    rt_ranked *terms = self->blend->terms + self->blend->start[pixel];
    int32_t count = rt_kd_within(tree, centre, radius, terms);
    double total = 0;
    /* Measuring from the nearest changes no share, and keeps the sum from underflowing. */
    for (int32_t i = 0; i < count; i++)
        total += terms[i].cost = exp(-self->gamma * (terms[i].cost - nearest.cost));
    for (int32_t i = 0; i < count; i++)
        terms[i] = (rt_ranked){terms[i].cost / total, columns[terms[i].index]};
}

/* Returns how many columns are drawn. Corner cells go to corner pixels. */
static int32_t stretch_places(const rt_layout *layout, const retino_shape *shape, int channel,
                              double *places, int32_t *columns) {
    int64_t axes = layout->axes;
    int32_t count = 0;
    for (int32_t column = 0; column < layout->columns; column++) {
        if (isnan(layout->places[column * axes]) ||
            (layout->channel && layout->channel[column] != channel))
            continue;
        for (int axis = 0; axis < axes; axis++) {
            double from = (double)layout->shape.extent[axis] - 1;
            double to = (double)shape->extent[axis] - 1;
            places[count * axes + axis] =
                from > 0 ? layout->places[column * axes + axis] * (to / from) : to / 2;
        }
        columns[count++] = column;
    }
    return count;
}

static void add_up_counts(int64_t *start, int64_t outputs) {
    for (int64_t i = 0; i < outputs; i++)
        start[i + 1] += start[i];
}

retino_status rt_smooth_blend(retino_context *context, rt_arena *arena, const rt_layout *layout,
                              const retino_shape *shape, double gamma, double radius,
                              rt_blend *blend) {
    int64_t pixels = rt_shape_size(shape) * layout->channels, drawn = 0;
    *blend = (rt_blend){.start = RT_NEW(context, arena, int64_t, pixels + 1)};
    smoothing self = {shape, gamma, radius, layout->channels, .blend = blend};
    double *places = RT_NEW_2D(context, arena, double, layout->columns, layout->axes);
    for (int channel = 0; channel < layout->channels; channel++) {
        self.columns[channel] = RT_NEW(context, arena, int32_t, layout->columns);
        RT_CHECK(arena->status);
        int32_t count = stretch_places(layout, shape, channel, places, self.columns[channel]);
        if (count > 0)
            RT_CHECK(rt_kd_build(context, arena, places, count, layout->axes, RT_KD_ABSOLUTE,
                                 &self.trees[channel]));
        drawn += count;
    }
    if (drawn == 0)
        return RT_FAIL(context, RETINO_BAD_INPUT, "the model is damaged: no column has a place");
    RT_CHECK(rt_parallel_stage(context, "weighing pixels", pixels, weigh_pixel, &self));
    add_up_counts(blend->start, pixels);
    RT_CHECK(rt_require_memory(context, (double)blend->start[pixels] * sizeof(rt_ranked),
                               "smooth rendering", "give a smaller --radius or --shape"));
    blend->terms = RT_NEW(context, arena, rt_ranked, blend->start[pixels]);
    RT_CHECK(arena->status);
    return rt_parallel_stage(context, "weighing pixels", pixels, weigh_pixel, &self);
}

retino_status rt_cell_blend(retino_context *context, rt_arena *arena, const rt_layout *layout,
                            rt_blend *blend) {
    int64_t cells = rt_shape_size(&layout->shape) * layout->channels;
    *blend = (rt_blend){RT_NEW(context, arena, int64_t, cells + 1),
                        RT_NEW(context, arena, rt_ranked, layout->columns)};
    int32_t *filled = RT_NEW(context, arena, int32_t, cells);
    RT_CHECK(arena->status);
    for (int64_t column = 0; column < layout->columns; column++) {
        int64_t cell = rt_pixel_of(layout, column);
        blend->start[cell + 1] += cell >= 0;
    }
    add_up_counts(blend->start, cells);
    for (int64_t column = 0; column < layout->columns; column++) {
        int64_t cell = rt_pixel_of(layout, column);
        if (cell >= 0)
            blend->terms[blend->start[cell] + filled[cell]++] = (rt_ranked){
                1 / (double)(blend->start[cell + 1] - blend->start[cell]), (int32_t)column};
    }
    return RETINO_OK;
}
