#include "layout/render/resample.h"

#include "core/shape.h"

/* The elements of another line that one stands for. */
typedef struct span {
    int64_t first, count;
    double lean; /* between two that are interpolated, the weight of the second; otherwise NaN */
} span;

/* The element of a line of `others` that lies under the centre of one of `own`. */
static int64_t under_centre(int64_t index, int64_t own, int64_t others) {
    return (2 * index + 1) * others / (2 * own);
}

/* The first of the `others` whose centre lies in the element or after it. */
static int64_t first_within(int64_t index, int64_t own, int64_t others) {
    return (2 * index * others + own - 1) / (2 * own);
}

static span find_span(int64_t index, int64_t own, int64_t others, bool interpolates) {
    if (others >= own) {
        int64_t first = first_within(index, own, others);
        return (span){first, first_within(index + 1, own, others) - first, NAN};
    }
    if (!interpolates || others == 1)
        return (span){under_centre(index, own, others), 1, NAN};
    double place = ((double)index + 0.5) * (double)others / (double)own - 0.5;
    place = fmin(fmax(place, 0), (double)others - 1);
    int64_t first = RT_MIN((int64_t)place, others - 2);
    return (span){first, 2, place - (double)first};
}

/* A box of another picture's elements, with the channels as its last axis. */
typedef struct box {
    int axes;
    span spans[RETINO_MAX_AXES + 1];
    const rt_picture_size *within;
} box;

static int64_t box_size(const box *self) {
    int64_t size = 1;
    for (int axis = 0; axis <= self->axes; axis++)
        size *= self->spans[axis].count;
    return size;
}

static rt_ranked box_element(const box *self, int64_t number) {
    int64_t index = 0, stride = 1;
    double weight = 1;
    for (int axis = self->axes; axis >= 0; axis--) {
        const span *along = &self->spans[axis];
        int64_t step = number % along->count;
        number /= along->count;
        index += stride * (along->first + step);
        stride *= axis == self->axes ? self->within->channels : self->within->shape.extent[axis];
        weight *= isnan(along->lean) ? 1 : step ? along->lean : 1 - along->lean;
    }
    return (rt_ranked){weight, (int32_t)index};
}

static box cells_of_pixel(const rt_picture_size *from, const rt_picture_size *to, int64_t pixel) {
    box cells = {(int)to->shape.axes, .within = from};
    int32_t place[RETINO_MAX_AXES];
    rt_shape_cell(&to->shape, pixel / to->channels, place);
    for (int axis = 0; axis < cells.axes; axis++)
        cells.spans[axis] =
            find_span(place[axis], to->shape.extent[axis], from->shape.extent[axis], false);
    cells.spans[cells.axes] = (span){pixel % from->channels, 1, NAN};
    return cells;
}

static retino_status make_room(retino_context *context, rt_arena *arena, int64_t terms,
                               rt_blend *blend) {
    RT_CHECK(rt_require_memory(context, (double)terms * sizeof(rt_ranked), "resizing the images",
                               "give a smaller size"));
    blend->terms = RT_NEW(context, arena, rt_ranked, terms);
    return arena->status;
}

/* Counts the terms, and once there is room also writes them. */
static int64_t list_resized_terms(const rt_picture_size *from, const rt_picture_size *to,
                                  const rt_blend *old, const rt_blend *blend) {
    int64_t pixels = rt_shape_size(&to->shape) * to->channels, count = 0;
    for (int64_t pixel = 0; pixel < pixels; pixel++) {
        box cells = cells_of_pixel(from, to, pixel);
        for (int64_t i = 0, size = box_size(&cells); i < size; i++) {
            const int64_t *start = old->start + box_element(&cells, i).index;
            for (int64_t term = start[0]; term < start[1]; term++, count++)
                if (blend->terms)
                    blend->terms[count] = old->terms[term];
        }
        blend->start[pixel + 1] = count;
    }
    return count;
}

retino_status rt_resize_blend(retino_context *context, rt_arena *arena, const rt_picture_size *from,
                              const rt_picture_size *to, rt_blend *blend) {
    rt_blend old = *blend;
    *blend =
        (rt_blend){RT_NEW(context, arena, int64_t, rt_shape_size(&to->shape) * to->channels + 1)};
    RT_CHECK(arena->status);
    RT_CHECK(make_room(context, arena, list_resized_terms(from, to, &old, blend), blend));
    list_resized_terms(from, to, &old, blend);
    return RETINO_OK;
}

static box pixels_of_column(const rt_layout *layout, const rt_picture_size *picture,
                            rt_reading reading, int64_t column) {
    box pixels = {layout->axes, .within = picture};
    const int32_t *cell = layout->cells + column * layout->axes;
    if (cell[0] < 0)
        return pixels;
    for (int axis = 0; axis < layout->axes; axis++) {
        int64_t own = layout->shape.extent[axis], others = picture->shape.extent[axis];
        pixels.spans[axis] = reading == RT_CENTRE_PIXEL
                                 ? (span){under_centre(cell[axis], own, others), 1, NAN}
                                 : find_span(cell[axis], own, others, true);
    }
    pixels.spans[layout->axes] =
        layout->channel && picture->channels == layout->channels
            ? (span){layout->channel[column], 1, NAN}
            : (span){0, reading == RT_CENTRE_PIXEL ? 1 : picture->channels, NAN};
    return pixels;
}

retino_status rt_reading_blend(retino_context *context, rt_arena *arena, const rt_layout *layout,
                               const rt_picture_size *picture, rt_reading reading,
                               rt_blend *blend) {
    int64_t *start = blend->start = RT_NEW(context, arena, int64_t, layout->columns + 1);
    RT_CHECK(arena->status);
    for (int64_t column = 0; column < layout->columns; column++) {
        box pixels = pixels_of_column(layout, picture, reading, column);
        start[column + 1] = start[column] + box_size(&pixels);
    }
    RT_CHECK(make_room(context, arena, start[layout->columns], blend));
    for (int64_t column = 0; column < layout->columns; column++) {
        box pixels = pixels_of_column(layout, picture, reading, column);
        for (int64_t term = start[column]; term < start[column + 1]; term++)
            blend->terms[term] = box_element(&pixels, term - start[column]);
    }
    return RETINO_OK;
}
