#include "manifold/forces/field.h"

#include "core/pool.h"
#include "manifold/space.h"

#define BAND 256
#define SPARE_BODIES 64 /* for padding, and for whole leaves */

typedef struct pull_job {
    const rt_field *field;
    rt_force_kind kind;
} pull_job;

retino_status rt_new_field(retino_context *context, rt_arena *arena, const rt_graph *graph,
                           const double *start, int dims, float a, float b, rt_field *field) {
    int32_t count = graph->vertices;
    int64_t room = count + SPARE_BODIES;
    *field = (rt_field){.count = count,
                        .dims = dims,
                        .points = RT_NEW_2D(context, arena, float, count, dims),
                        .pulls = RT_NEW_2D(context, arena, float, count, dims),
                        .pushes = RT_NEW_2D(context, arena, float, count, dims),
                        .lists = RT_NEW(context, arena, rt_body_list, context->threads)};
    for (int worker = 0; field->lists && worker < context->threads; worker++) {
        float *by_axis = RT_NEW_2D(context, arena, float, dims, room),
              *weights = RT_NEW(context, arena, float, room);
        field->lists[worker] =
            (rt_body_list){{by_axis, weights, 0, room, dims, a, b}, by_axis, weights};
    }
    RT_CHECK(rt_renumber_graph(context, arena, graph, &field->numbering, &field->graph));
    for (int64_t i = 0; i < (int64_t)count * dims; i++)
        field->points[i] =
            (float)start[(int64_t)field->numbering.vertex_at[i / dims] * dims + i % dims];
    return rt_choose_kernels(context, &field->kernels);
}

static inline void list_neighbours(const rt_field *field, int64_t point, int dims,
                                   rt_body_list *list) {
    list->bodies.count = 0;
    list->bodies.dims = dims;
    RT_EACH_LINK (link, &field->graph, point) {
        rt_add_body(list, field->points + (int64_t)link->to * dims, link->weight);
    }
    rt_pad_bodies(list, field->points + point * dims);
}

static void pull_band(void *argument, int64_t band, int worker) {
    const pull_job *job = argument;
    const rt_field *field = job->field;
    rt_body_list list = field->lists[worker];
    for (int64_t point = band * BAND; point < RT_MIN((band + 1) * BAND, field->count); point++) {
        /* A plane is by far the commonest, and gets a loop of its own. */
        if (field->dims == 2)
            list_neighbours(field, point, 2, &list);
        else
            list_neighbours(field, point, field->dims, &list);
        rt_bodies bodies = list.bodies;
        field->kernels->sum_forces(job->kind, &bodies, field->points + point * field->dims,
                                   field->pulls + point * field->dims);
    }
}

retino_status rt_find_pulls(retino_context *context, const rt_field *field, rt_force_kind kind) {
    return rt_parallel(context, rt_ceil_div(field->count, BAND), pull_band,
                       &(pull_job){field, kind});
}

void rt_read_field(const rt_field *field, double *points) {
    int64_t dims = field->dims;
    for (int64_t i = 0; i < field->count * dims; i++)
        points[field->numbering.vertex_at[i / dims] * dims + i % dims] = field->points[i];
    rt_centre_points(points, field->count, dims, NULL);
}
