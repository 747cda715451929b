#include "layout/lattice.h"

#include "core/shape.h"

#include <math.h>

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
static int list_hex_turns(rt_motion *turns) {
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

int rt_list_turns(const rt_form *form, rt_motion *turns) {
    if (form->is_hex)
        return list_hex_turns(turns);
    int axes = (int)RT_MIN(form->shape.axes, RT_LATTICE_AXES), count = 0;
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

void rt_aim(rt_motion *motion, rt_node from, rt_node to) {
    rt_node moved = rt_move(motion, from);
    for (int axis = 0; axis < RT_LATTICE_AXES; axis++)
        motion->shift.at[axis] += to.at[axis] - moved.at[axis];
}

rt_node rt_node_of_cell(const rt_form *form, const int32_t *cell) {
    rt_node node = {{0}};
    for (int axis = 0; axis < form->shape.axes; axis++)
        node.at[axis] = cell[axis];
    node.at[1] -= form->is_hex ? node.at[0] >> 1 : 0;
    return node;
}

rt_node rt_node_of(const rt_form *form, int32_t site) {
    int32_t cell[RETINO_MAX_AXES] = {0};
    rt_shape_cell(&form->shape, site, cell);
    return rt_node_of_cell(form, cell);
}

static rt_node as_cell(const rt_form *form, rt_node node) {
    node.at[1] += form->is_hex ? node.at[0] >> 1 : 0;
    return node;
}

int32_t rt_site_at(const rt_form *form, rt_node node) {
    rt_node cell = as_cell(form, node);
    int32_t site = (int32_t)rt_shape_index(&form->shape, cell.at);
    return site >= 0 && (!form->is_open || form->is_open[site]) ? site : RT_NO_SITE;
}

void rt_node_place(const rt_form *form, rt_node node, double *place) {
    for (int axis = 0; axis < form->shape.axes; axis++)
        place[axis] = node.at[axis];
    if (form->is_hex) {
        place[0] = RT_HEX_ROW * node.at[0];
        place[1] = node.at[1] + 0.5 * node.at[0];
    }
}

void rt_place_hexagon(double *place) {
    place[1] += 0.5 * fabs(fmod(place[0], 2));
    place[0] *= RT_HEX_ROW;
}

/* Axis by axis, since a hexagon's column depends on its row. */
retino_shape rt_box_around(const rt_form *form, const rt_node *nodes, int32_t count,
                           rt_motion *motion) {
    retino_shape box = {.axes = form->shape.axes};
    for (int axis = 0; axis < box.axes; axis++) {
        int32_t low = INT32_MAX, high = INT32_MIN;
        for (int32_t i = 0; i < count; i++) {
            int32_t at = as_cell(form, rt_move(motion, nodes[i])).at[axis];
            low = RT_MIN(low, at);
            high = RT_MAX(high, at);
        }
        motion->shift.at[axis] -= low;
        box.extent[axis] = (int64_t)high - low + 1;
    }
    return box;
}
