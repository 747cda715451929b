#include "layout/topology/rivals.h"

#include "core/shape.h"
#include "layout/lattice_search/window.h"
#include "layout/topology/packing.h"
#include "layout/topology/sheet.h"
#include "layout/topology/tuning.h"

static bool is_sure(const rt_search_result *result) {
    return result->is_grid && result->agreement >= TRUSTED;
}

static bool has_geometry(const rt_structure *structure, const rt_search_result *result) {
    return result->is_grid || structure->kind == RT_MANIFOLD;
}

retino_status rt_infer_hexagons(retino_context *context, rt_arena *arena,
                                const rt_search_problem *problem, const rt_structure *structure,
                                rt_search_result *result) {
    const rt_correlations *correlations = &problem->usable->columns;
    double packing;
    if (result->region.lattice != &rt_square_lattice || !has_geometry(structure, result))
        return RETINO_OK;
    RT_CHECK(rt_measure_packing(context, correlations, result, &packing));
    if (!(packing >= MAY_BE_HEXAGONS))
        return RETINO_OK;
    rt_search_problem on_hexagons = *problem;
    rt_search_result rival;
    on_hexagons.region.lattice = &rt_hexagonal_lattice;
    on_hexagons.fit_to_beat = RIVAL_FIT;
    RT_CHECK(rt_search_sheet(context, arena, &on_hexagons, &rival));
    RT_CHECK(rt_measure_packing(context, correlations, &rival, &packing));
    if (packing >= HEXAGONS && (is_sure(&rival) || (rival.is_grid && result->is_grid)))
        *result = rival;
    return RETINO_OK;
}

retino_status rt_undo_shear(retino_context *context, const rt_search_problem *problem,
                            rt_search_result *result, bool *is_sheared) {
    rt_arena arena = {0};
    int32_t columns = problem->usable->columns.count;
    rt_lattice_region box = {{2}, &rt_square_lattice, NULL};
    /* A stray column on each axis may add a line to a full box. */
    double cells = (double)problem->cells, size = (double)rt_shape_size(&result->region.shape);
    int64_t full = (int64_t)fmin(cells + STRAY_LINES * sqrt(cells), (cells + size) / 2);
    if (size < cells + sqrt(cells))
        return RETINO_OK;
    rt_lattice_point *points = RT_NEW(context, &arena, rt_lattice_point, columns);
    RT_CHECK(arena.status);
    for (int32_t column = 0; column < columns; column++)
        points[column] = rt_point_of(&result->region, result->site_of[column]);
    /* Each matrix of -1, 0 and 1 that keeps areas. */
    for (int code = 0; code < 81 && !*is_sheared; code++) {
        rt_motion shear = {{{(int8_t)(code % 3 - 1), (int8_t)(code / 3 % 3 - 1)},
                            {(int8_t)(code / 9 % 3 - 1), (int8_t)(code / 27 - 1)}}};
        if (shear.turn[0][0] * shear.turn[1][1] - shear.turn[0][1] * shear.turn[1][0] != 1)
            continue;
        box.shape = rt_box_around(&box, points, columns, &shear);
        *is_sheared =
            rt_shape_size(&box.shape) >= problem->cells && rt_shape_size(&box.shape) <= full;
        for (int32_t column = 0; *is_sheared && column < columns; column++)
            result->site_of[column] = rt_site_at(&box, rt_move(&shear, points[column]));
    }
    result->region = *is_sheared ? box : result->region;
    rt_arena_free(&arena);
    return RETINO_OK;
}

static int count_long_axes(const retino_shape *shape) {
    int axes = 0;
    for (int axis = 0; axis < shape->axes; axis++)
        axes += shape->extent[axis] > 1;
    return axes;
}

/* Whatever the order of their axes. */
static bool have_same_sides(const retino_shape *a, const retino_shape *b) {
    int surplus = count_long_axes(a) - count_long_axes(b);
    for (int axis = 0; surplus == 0 && axis < a->axes; axis++) {
        for (int other = 0; other < a->axes; other++)
            surplus += a->extent[axis] > 1 && a->extent[other] == a->extent[axis];
        for (int other = 0; other < b->axes; other++)
            surplus -= a->extent[axis] > 1 && b->extent[other] == a->extent[axis];
    }
    return surplus == 0;
}

/* A plane's shape is inferred. A volume gets room to spare, and is cropped afterwards. */
static retino_shape open_shape(int axes, int64_t cells) {
    int64_t side = (int64_t)ceil(ROOMY_VOLUME * cbrt((double)cells));
    return axes == 1   ? rt_shape_1d(cells)
           : axes == 2 ? (retino_shape){0}
                       : (retino_shape){3, {side, side, side}};
}

typedef struct contest {
    const rt_search_problem *problem;
    const rt_search_result *given;
    rt_lattice_region *better;
} contest;

/* Fits compare only on the same lattice in the same number of axes, as more sides hold more bonds.
 * Fewer axes win by being sure at all, since a sheet can be folded into a volume without a fault.
 */
static bool wins(const rt_search_result *rival, const rt_search_result *given, double packing) {
    const retino_shape *own = &rival->region.shape, *other = &given->region.shape;
    bool is_hexagonal = rival->region.lattice == &rt_hexagonal_lattice;
    if (count_long_axes(own) != count_long_axes(other))
        return is_sure(rival) && (!is_sure(given) || count_long_axes(own) < count_long_axes(other));
    if (rival->region.lattice == given->region.lattice)
        return rival->is_grid && rival->fit > given->fit + BETTER_FIT &&
               !have_same_sides(own, other);
    /* Staggered rows can be squares that stand on a corner, for which hexagons are the snug frame.
     */
    return is_sure(rival) &&
           (is_hexagonal ? packing >= HEXAGONS
                         : packing < MAY_BE_HEXAGONS && rt_shape_size(own) <= rt_shape_size(other));
}

static retino_status try_rival(retino_context *context, const contest *self, int axes,
                               const rt_lattice *lattice) {
    retino_status status;
    rt_arena arena = {0};
    rt_search_problem open = *self->problem;
    rt_search_result rival;
    double packing;
    bool is_alike = lattice == self->given->region.lattice &&
                    axes == count_long_axes(&self->given->region.shape);
    open.region = (rt_lattice_region){open_shape(axes, open.cells), lattice, NULL};
    open.fit_to_beat = is_alike ? self->given->fit : RIVAL_FIT;
    RT_TRY(rt_search(context, &arena, &open, &rival));
    if (axes > 2)
        RT_TRY(rt_crop(context, open.cells, open.usable->columns.count, &rival));
    RT_TRY(rt_measure_packing(context, &open.usable->columns, &rival, &packing));
    if (wins(&rival, self->given, packing))
        *self->better = rival.region;
cleanup:
    rt_arena_free(&arena);
    return status;
}

/* Whether the layout grew beyond the shape by about a line or more. */
static bool overflows(const rt_search_result *result) {
    const retino_shape *shape = &result->region.shape;
    int64_t longest = 1;
    for (int axis = 0; axis < shape->axes; axis++)
        longest = RT_MAX(longest, shape->extent[axis]);
    return (double)(result->outside * longest) >= OVERHANG * (double)rt_shape_size(shape);
}

retino_status rt_find_better_region(retino_context *context, const rt_search_problem *problem,
                                    const rt_structure *structure, const rt_search_result *result,
                                    rt_lattice_region *better) {
    const rt_correlations *correlations = &problem->usable->columns;
    contest self = {problem, result, better};
    double packing;
    *better = (rt_lattice_region){0};
    if (!has_geometry(structure, result))
        return RETINO_OK;
    RT_CHECK(rt_measure_packing(context, correlations, result, &packing));
    bool is_hexagonal = result->region.lattice == &rt_hexagonal_lattice;
    bool is_other_packing = is_hexagonal ? packing < SQUARES : packing >= MAY_BE_HEXAGONS;
    bool may_be_wrong = problem->region.shape.axes > 0 && (overflows(result) || !is_sure(result));
    int axes = count_long_axes(&result->region.shape);

    if (is_other_packing && (is_hexagonal || may_be_wrong))
        RT_CHECK(try_rival(context, &self, 2, rt_choose_lattice(!is_hexagonal)));
    /* A curved sheet's eigenvalues show three dimensions, so a plane is always worth a try. */
    if (may_be_wrong && !better->lattice && axes != 2)
        RT_CHECK(try_rival(context, &self, 2, &rt_square_lattice));
    if (may_be_wrong && !better->lattice && !result->is_grid && structure->dimension != 2 &&
        structure->dimension != axes)
        RT_CHECK(try_rival(context, &self, structure->dimension, &rt_square_lattice));
    if (may_be_wrong && !better->lattice && overflows(result) && axes > 1 && axes <= 3)
        RT_CHECK(try_rival(context, &self, axes, result->region.lattice));
    return RETINO_OK;
}
