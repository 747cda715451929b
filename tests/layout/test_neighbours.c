#include "support.h"

#include "layout/geometry/geometry.h"

/* Each step must lead where the lattice's own coordinates do, and the steps together to just the
 * open sites that lie at the distance of a side or of a diagonal. */
static void assert_neighbours(const rt_lattice_region *region) {
    rt_geometry geometry;
    rt_lattice_point steps[RT_MOST_STEPS] = {{{0}}};
    int sides, ring = region->lattice->list_steps((int)region->shape.axes, steps, &sides);
    assert_ok(rt_new_geometry(context, &arena, region, &geometry));
    assert_int_equal(geometry.ring, ring);
    for (int32_t site = 0; site < geometry.sites; site++) {
        int by_steps = 0, by_distance = 0;
        for (int i = 0; i < ring; i++) {
            rt_lattice_point point = rt_point_of(region, site);
            for (int axis = 0; axis < RT_LATTICE_AXES; axis++)
                point.at[axis] += steps[i].at[axis];
            int32_t next = rt_neighbour(&geometry, site, i);
            assert_int_equal(next, rt_site_at(region, point));
            if (next == RT_NO_SITE)
                continue;
            assert_close(rt_squared_distance(&geometry, site, next),
                         i < sides ? 1 : region->lattice->diagonal_reach, 1e-4);
            by_steps++;
        }
        for (int32_t other = 0; other < geometry.sites; other++)
            by_distance +=
                other != site && (!region->is_open || region->is_open[other]) &&
                rt_squared_distance(&geometry, site, other) < region->lattice->diagonal_reach + 0.5;
        assert_int_equal(by_steps, by_distance);
    }
}

CASE(neighbours_agree_with_coordinates_on_every_lattice) {
    const retino_shape shapes[] = {{1, {1}},          {1, {7}},         {2, {1, 6}},
                                   {2, {6, 1}},       {2, {2, 2}},      {2, {5, 8}},
                                   {2, {8, 5}},       {3, {3, 4, 5}},   {3, {4, 1, 2}},
                                   {4, {3, 2, 4, 3}}, {4, {3, 3, 3, 3}}};
    bool is_open[81];
    for (int cell = 0; cell < RT_COUNT_OF(is_open); cell++)
        is_open[cell] = cell == 0 || rt_random_below(&dice, 4) > 0;
    for (int i = 0; i < 2 * RT_COUNT_OF(shapes); i++) {
        rt_lattice_region region = {shapes[i / 2], rt_choose_lattice(i % 2), NULL};
        if (!rt_lattice_has_axes(region.lattice, region.shape.axes))
            continue;
        assert_neighbours(&region);
        region.is_open = is_open;
        assert_neighbours(&region);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(neighbours_agree_with_coordinates_on_every_lattice)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
