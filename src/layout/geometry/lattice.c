#include "layout/geometry/lattice.h"

#include "core/shape.h"

#include <math.h>
#include <string.h>

static void swap(int *a, int *b) {
    int kept = *a;
    *a = *b;
    *b = kept;
}

bool rt_next_permutation(int *order, int count) {
    int tail = count - 1;
    while (tail > 0 && order[tail - 1] > order[tail])
        tail--;
    for (int low = tail, high = count - 1; low < high; low++, high--)
        swap(&order[low], &order[high]);
    if (tail <= 0)
        return false;
    int larger = tail;
    while (order[larger] < order[tail - 1])
        larger++;
    swap(&order[tail - 1], &order[larger]);
    return true;
}

/* A sixth of a turn takes (r, q) to (r + q, -r), and swapping the two is a mirror. */
static int list_hex_turns(int axes, rt_motion *turns) {
    (void)axes;
    turns[0] = (rt_motion){.turn = {{1, 0}, {0, 1}}};
    turns[6] = (rt_motion){.turn = {{0, 1}, {1, 0}}};
    for (int i = 1; i < 12; i++) {
        if (i == 6)
            continue;
        turns[i] = turns[i - 1];
        for (int from = 0; from < 2; from++) {
            turns[i].turn[0][from] =
                (int8_t)(turns[i - 1].turn[0][from] + turns[i - 1].turn[1][from]);
            turns[i].turn[1][from] = (int8_t)-turns[i - 1].turn[0][from];
        }
    }
    return 12;
}

static int list_square_turns(int axes, rt_motion *turns) {
    if (axes < 0 || axes > RT_LATTICE_AXES)
        return 0;
    int count = 0;
    int order[RT_LATTICE_AXES] = {0, 1, 2, 3};
    do {
        for (int mirrors = 0; mirrors < 1 << axes; mirrors++, count++) {
            turns[count] = (rt_motion){0};
            for (int axis = 0; axis < axes; axis++)
                turns[count].turn[axis][order[axis]] = mirrors >> axis & 1 ? -1 : 1;
        }
    } while (rt_next_permutation(order, axes));
    return count;
}

/* A side step moves along one axis, and a diagonal step along two. */
static int list_square_steps(int axes, rt_lattice_point *steps, int *sides) {
    int count = 0;
    *sides = 2 * axes;
    for (int side = 0; side < 2 * axes; side++)
        steps[count++].at[side / 2] = side % 2 ? 1 : -1;
    for (int first = 0; first < 2 * axes; first++) {
        for (int second = first / 2 * 2 + 2; second < 2 * axes; second++) {
            steps[count] = steps[first];
            steps[count++].at[second / 2] = steps[second].at[second / 2];
        }
    }
    return count;
}

static int list_hex_steps(int axes, rt_lattice_point *steps, int *sides) {
    (void)axes;
    *sides = 6;
    static const rt_lattice_point hex[] = {{{0, -1}},  {{0, 1}},  {{-1, 0}}, {{1, 0}},
                                           {{-1, 1}},  {{1, -1}}, {{-2, 1}}, {{2, -1}},
                                           {{-1, -1}}, {{1, 1}},  {{-1, 2}}, {{1, -2}}};
    memcpy(steps, hex, sizeof hex);
    return RT_COUNT_OF(hex);
}

const rt_lattice rt_square_lattice = {.row_pitch = 1,
                                      .least_ring = 4,
                                      .diagonal_reach = 2,
                                      .keeps_boxes = true,
                                      .list_turns = list_square_turns,
                                      .list_steps = list_square_steps};

const rt_lattice rt_hexagonal_lattice = {.name = "hexagonal",
                                         .axes = 2,
                                         .stagger = 0.5,
                                         .row_pitch = 0.8660254037844386,
                                         .least_ring = 3,
                                         .diagonal_reach = 3,
                                         .list_turns = list_hex_turns,
                                         .list_steps = list_hex_steps};

int rt_list_turns(const rt_lattice_region *region, rt_motion *turns) {
    return region->lattice->list_turns((int)RT_MIN(region->shape.axes, RT_LATTICE_AXES), turns);
}

retino_shape rt_without_flat_axes(const rt_lattice_region *region) {
    const retino_shape *shape = &region->shape;
    retino_shape kept = {0, {1}};
    for (int axis = 0; axis < shape->axes; axis++)
        if (shape->extent[axis] > 1)
            kept.extent[kept.axes++] = shape->extent[axis];
    kept.axes = RT_MAX(kept.axes, 1);
    return rt_lattice_has_axes(region->lattice, kept.axes) ? kept : *shape;
}

/* The whole cells by which a row has drifted from the first. */
static int32_t drift(const rt_lattice_region *region, int32_t row) {
    return region->lattice->stagger > 0 ? row >> 1 : 0;
}

rt_motion rt_compose(const rt_motion *second, const rt_motion *first) {
    rt_motion both = {.shift = rt_move(second, first->shift)};
    for (int to = 0; to < RT_LATTICE_AXES; to++)
        for (int from = 0; from < RT_LATTICE_AXES; from++)
            for (int via = 0; via < RT_LATTICE_AXES; via++)
                both.turn[to][from] =
                    (int8_t)(both.turn[to][from] + second->turn[to][via] * first->turn[via][from]);
    return both;
}

void rt_aim(rt_motion *motion, rt_lattice_point from, rt_lattice_point to) {
    rt_lattice_point moved = rt_move(motion, from);
    for (int axis = 0; axis < RT_LATTICE_AXES; axis++)
        motion->shift.at[axis] += to.at[axis] - moved.at[axis];
}

rt_lattice_point rt_point_of_cell(const rt_lattice_region *region, const int32_t *cell) {
    rt_lattice_point point = {{0}};
    for (int axis = 0; axis < region->shape.axes; axis++)
        point.at[axis] = cell[axis];
    point.at[1] -= drift(region, point.at[0]);
    return point;
}

rt_lattice_point rt_point_of(const rt_lattice_region *region, int32_t site) {
    int32_t cell[RETINO_MAX_AXES] = {0};
    rt_shape_cell(&region->shape, site, cell);
    return rt_point_of_cell(region, cell);
}

static rt_lattice_point as_cell(const rt_lattice_region *region, rt_lattice_point point) {
    point.at[1] += drift(region, point.at[0]);
    return point;
}

int32_t rt_site_at(const rt_lattice_region *region, rt_lattice_point point) {
    rt_lattice_point cell = as_cell(region, point);
    int32_t site = (int32_t)rt_shape_index(&region->shape, cell.at);
    return site >= 0 && (!region->is_open || region->is_open[site]) ? site : RT_NO_SITE;
}

void rt_point_place(const rt_lattice_region *region, rt_lattice_point point, double *place) {
    for (int axis = 0; axis < region->shape.axes; axis++)
        place[axis] = point.at[axis];
    if (region->shape.axes == 2) {
        place[0] *= region->lattice->row_pitch;
        place[1] += region->lattice->stagger * point.at[0];
    }
}

void rt_place_cell(const rt_lattice *lattice, int axes, double *place) {
    if (axes != 2)
        return;
    place[1] += lattice->stagger * fabs(fmod(place[0], 2));
    place[0] *= lattice->row_pitch;
}

/* Axis by axis, since a hexagon's column depends on its row. */
retino_shape rt_box_around(const rt_lattice_region *region, const rt_lattice_point *points,
                           int32_t count, rt_motion *motion) {
    retino_shape box = {.axes = region->shape.axes};
    for (int axis = 0; axis < box.axes; axis++) {
        int32_t low = INT32_MAX, high = INT32_MIN;
        for (int32_t i = 0; i < count; i++) {
            int32_t at = as_cell(region, rt_move(motion, points[i])).at[axis];
            low = RT_MIN(low, at);
            high = RT_MAX(high, at);
        }
        motion->shift.at[axis] -= low;
        box.extent[axis] = (int64_t)high - low + 1;
    }
    return box;
}
