#include "layout/topology/topology_search.h"

#include "layout/topology/crease.h"
#include "layout/topology/fields.h"
#include "layout/topology/ghost.h"
#include "layout/topology/mosaic.h"
#include "layout/topology/rivals.h"
#include "layout/topology/side_by_side.h"
#include "layout/topology/tuning.h"
#include "layout/topology/wraps.h"

typedef struct inquiry {
    rt_arena *arena;
    rt_search_problem *problem;
    const rt_structure *structure;
    rt_search_result *result; /* without cells, until some step has a layout */
    rt_topology *topology;
} inquiry;

static bool is_on_square_plane(const rt_search_problem *problem) {
    const rt_lattice_region *region = &problem->region;
    return rt_is_box(region) &&
           (region->shape.axes == 0 ||
            (region->shape.axes == 2 && rt_without_flat_axes(region).axes == 2));
}

static bool has_given_up(const inquiry *self) {
    return self->problem->has_given_up && *self->problem->has_given_up;
}

/* Once the plain search has held out, the rivals may not give up in its name. */
static retino_status search_plainly(retino_context *context, const inquiry *self) {
    if (!self->result->site_of)
        RT_CHECK(rt_search_sheet(context, self->arena, self->problem, self->result));
    if (!has_given_up(self))
        self->problem->has_given_up = NULL;
    return RETINO_OK;
}

static retino_status weave(retino_context *context, const inquiry *self,
                           const rt_patchwork *fields) {
    rt_patchwork frame;
    rt_weave how;
    bool is_packed = false;
    RT_CHECK(rt_weave_fields(context, self->arena, fields, &frame, &how));
    if (how != RT_NOT_WOVEN)
        RT_CHECK(
            rt_pack_pieces(context, self->arena, self->problem, &frame, self->result, &is_packed));
    if (is_packed)
        self->topology->kind = how == RT_WOVEN_STRAIGHT ? RT_INTERLACED : RT_INTERLACED_ASKEW;
    return RETINO_OK;
}

/* One search of all the pieces is slow, and lets them bend each other. */
static retino_status try_pieces(retino_context *context, const inquiry *self) {
    const rt_partner_graph *usable = self->problem->usable;
    rt_topology *topology = self->topology;
    const rt_pieces *pieces = &topology->pieces;
    rt_patchwork patchwork = {0};
    bool is_packed;
    RT_CHECK(rt_find_pieces(context, self->arena, usable, &topology->pieces));
    if (pieces->count < 2)
        return RETINO_OK;
    if (is_on_square_plane(self->problem) && pieces->count <= RT_MOST_PIECES &&
        pieces->size[0] < ALL_BUT_STRAYS * usable->columns.count)
        RT_CHECK(rt_search_pieces(context, self->arena, self->problem, pieces, &patchwork));
    topology->kind = RT_PIECES;
    if (pieces->count == 2 && patchwork.grids == 2 && rt_are_overlaid(usable, pieces)) {
        topology->kind = RT_LAYERS;
        RT_CHECK(weave(context, self, &patchwork));
    }
    if (patchwork.grids > 0 && !self->result->site_of)
        RT_CHECK(rt_pack_pieces(context, self->arena, self->problem, &patchwork, self->result,
                                &is_packed));
    RT_CHECK(search_plainly(context, self));
    /* Unrelated groups of features are nothing to remark on. */
    if (patchwork.grids == 0 && !self->result->is_grid)
        topology->kind = RT_FLAT;
    return RETINO_OK;
}

static retino_status try_ghost(retino_context *context, const inquiry *self, const int32_t *twin) {
    rt_ghost ghost = {RT_NO_GHOST};
    if (twin)
        RT_CHECK(rt_search_without_ghost(context, self->arena, self->problem, twin, self->result,
                                         &ghost));
    if (ghost.finding != RT_NO_GHOST)
        *self->topology = (rt_topology){ghost.finding == RT_MIRROR_GHOST ? RT_GHOST : RT_TWINS,
                                        .share = ghost.share};
    return RETINO_OK;
}

static bool is_trusted(const rt_search_result *result) {
    return result->is_grid && result->agreement >= TRUSTED;
}

/* The sides between columns that part two halves: their share of all, and their mean likeness. */
typedef struct border {
    double share, likeness;
} border;

static border measure_border(const rt_partner_graph *usable, const rt_sheet *sheet,
                             const int32_t *half_of) {
    double sides = 1e-9, parting = 1e-9, likeness = 0;
    for (int32_t column = 0; column < sheet->columns; column++) {
        for (int axis = 0; axis < 2; axis++) {
            int32_t next = rt_column_along(sheet, column, axis, 1);
            sides += next != RT_NO_COLUMN;
            if (next != RT_NO_COLUMN && half_of[next] != half_of[column]) {
                parting++;
                likeness += rt_likeness(usable, column, next);
            }
        }
    }
    return (border){parting / sides, likeness / parting};
}

static bool are_fields(const rt_partner_graph *usable, const rt_pieces *halves) {
    return halves->count == 2 && rt_are_overlaid(usable, halves);
}

/* Fields that a search lays apart are either tied across the layout, or not by close partners at
 * all. */
static retino_status try_fields(retino_context *context, const inquiry *self,
                                const rt_sheet *sheet) {
    const rt_partner_graph *usable = self->problem->usable;
    rt_pieces halves;
    rt_patchwork fields;
    if (!is_on_square_plane(self->problem) || self->result->fit < SHEET_FIT)
        return RETINO_OK;
    int32_t patch;
    RT_CHECK(rt_largest_patch(context, self->arena, sheet, &patch));
    bool is_whole = patch > LARGEST_FIELD * sheet->columns;
    bool is_sound = is_trusted(self->result) && rt_share_far(sheet, CLOSEST) < FEW_FAR;
    RT_CHECK(rt_halve_at_crease(context, self->arena, sheet, &halves));
    if (!are_fields(usable, &halves) && !(is_whole && is_sound))
        RT_CHECK(rt_find_halves(context, self->arena, usable, &halves));
    if (!are_fields(usable, &halves)) {
        /* A view may take out the scene that two fields share, and leave halves that nothing joins.
         */
        if (self->problem->is_in_view && !is_whole && patch > (1 - LARGEST_FIELD) * sheet->columns)
            self->topology->kind = RT_FOLDED;
        return RETINO_OK;
    }
    border between = measure_border(usable, sheet, halves.piece_of);
    /* The halves of a spectrogram show one scene too, but are likest by far where they meet. */
    if (is_sound && between.likeness > TRUE_BORDER * rt_usual_tie(usable, &halves))
        return RETINO_OK;
    bool is_mingled = between.share >= MINGLED;
    if (is_mingled && is_trusted(self->result) && self->result->agreement >= SETTLED)
        return RETINO_OK;
    RT_CHECK(rt_search_pieces(context, self->arena, self->problem, &halves, &fields));
    if (fields.grids < 2)
        return RETINO_OK;
    /* The halves of a whole sheet may only show a symmetric subject. */
    self->topology->kind = is_mingled ? RT_FLAT : is_whole ? RT_FOLDED : RT_LAYERS;
    return weave(context, self, &fields);
}

static retino_status try_wraps(retino_context *context, const inquiry *self,
                               const rt_sheet *sheet) {
    int wrapped = 0;
    int32_t *twin = NULL;
    for (int axis = 0; self->result->fit >= SHEET_FIT && axis < sheet->region.shape.axes; axis++) {
        if (!rt_wraps_around(sheet, axis))
            continue;
        wrapped++;
        if (!twin)
            RT_CHECK(rt_pair_by_mirror(context, self->arena, sheet, axis, &twin));
    }
    if (wrapped > 0)
        self->topology->kind = wrapped > 1                                      ? RT_TORUS
                               : rt_without_flat_axes(&sheet->region).axes == 1 ? RT_RING
                                                                                : RT_CYLINDER;
    return try_ghost(context, self, twin);
}

static retino_status try_other_shapes(retino_context *context, const inquiry *self) {
    rt_lattice_region better;
    RT_CHECK(rt_find_better_region(context, self->problem, self->structure, self->result, &better));
    if (better.lattice)
        *self->topology =
            (rt_topology){RT_OTHER_SHAPE, .given = self->result->region, .better = better};
    return RETINO_OK;
}

static retino_status try_one_piece(retino_context *context, const inquiry *self) {
    const rt_topology_kind *kind = &self->topology->kind;
    int32_t *twin;
    rt_sheet sheet;
    RT_CHECK(rt_pair_closest(context, self->arena, self->problem->usable, &twin));
    RT_CHECK(try_ghost(context, self, twin));
    RT_CHECK(search_plainly(context, self));
    if (*kind != RT_FLAT || has_given_up(self))
        return RETINO_OK;
    RT_CHECK(rt_infer_hexagons(context, self->arena, self->problem, self->structure, self->result));
    RT_CHECK(rt_new_sheet(context, self->arena, self->problem->usable, self->result, &sheet));
    RT_CHECK(try_fields(context, self, &sheet));
    if (*kind == RT_FLAT)
        RT_CHECK(try_wraps(context, self, &sheet));
    /* A line that winds through a sheet may well end beside its start. */
    if (*kind == RT_FLAT || *kind == RT_RING)
        RT_CHECK(try_other_shapes(context, self));
    if (*kind == RT_FLAT && self->result->is_grid && rt_share_far(&sheet, CLOSEST) >= MANY_FAR)
        self->topology->kind = RT_FOLDED;
    bool is_sheared = false;
    if (*kind == RT_FLAT && self->result->is_grid && self->problem->region.shape.axes == 0 &&
        self->problem->region.lattice == &rt_square_lattice)
        RT_CHECK(rt_undo_shear(context, self->problem, self->result, &is_sheared));
    self->topology->kind = is_sheared ? RT_SHEARED : *kind;
    return RETINO_OK;
}

static retino_status try_mosaic(retino_context *context, const inquiry *self) {
    const rt_search_problem *problem = self->problem;
    rt_topology_kind kind = self->topology->kind;
    rt_search_result found;
    if (has_given_up(self) || !is_on_square_plane(problem) || problem->region.shape.axes == 0 ||
        problem->is_in_view || problem->usable->columns.count < 2 * CROSS_PARTNERS ||
        (kind != RT_FLAT && rt_is_recovered(self->topology)))
        return RETINO_OK;
    bool is_suspected = self->result->fit >= SHEET_FIT || self->structure->kind == RT_MANIFOLD;
    /* Two halves can also be wound into each other, so neatly that all runs agree. Then the
     * partners after the four of a column's own kind lie far away. */
    if (kind == RT_FLAT && self->result->is_grid) {
        rt_sheet sheet;
        RT_CHECK(rt_new_sheet(context, self->arena, problem->usable, self->result, &sheet));
        is_suspected = rt_share_far(&sheet, CLOSEST + 2) > WOUND;
    }
    if (!is_suspected)
        return RETINO_OK;
    RT_CHECK(rt_search_mosaic(context, self->arena, self->problem, &found));
    if (found.is_grid) {
        *self->result = found;
        *self->topology = (rt_topology){RT_CHESSBOARD};
    }
    return RETINO_OK;
}

/* The most that a column can be trusted. A layout is judged after its best turn and shift, which a
 * main piece sets. */
static double confidence_left(const rt_topology *topology, int32_t column, int32_t columns) {
    const rt_pieces *pieces = &topology->pieces;
    if (topology->kind == RT_PIECES) {
        double share = (double)pieces->size[pieces->piece_of[column]] / columns;
        return share >= MAIN_PIECE ? 1 : fmin(share, ARBITRARY);
    }
    return rt_is_recovered(topology) ? 1 : ARBITRARY;
}

static void limit_confidence(const rt_topology *topology, int32_t columns, double *confidence) {
    for (int32_t column = 0; column < columns; column++)
        confidence[column] = fmin(confidence[column], confidence_left(topology, column, columns));
}

retino_status rt_doubt_layout(retino_context *context, rt_arena *arena,
                              const rt_partner_graph *usable, rt_search_result *result,
                              rt_topology *topology) {
    rt_sheet sheet;
    RT_CHECK(rt_new_sheet(context, arena, usable, result, &sheet));
    if (topology->kind == RT_FLAT && (rt_wraps_around(&sheet, 0) || rt_wraps_around(&sheet, 1)))
        topology->kind = RT_CYLINDER;
    limit_confidence(topology, usable->columns.count, result->confidence);
    return RETINO_OK;
}

retino_status rt_search_topology(retino_context *context, rt_arena *arena,
                                 const rt_search_problem *problem, const rt_structure *structure,
                                 rt_search_result *result, rt_topology *topology) {
    rt_search_problem own = *problem;
    inquiry self = {arena, &own, structure, result, topology};
    *result = (rt_search_result){0};
    *topology = (rt_topology){RT_FLAT};
    RT_CHECK(try_pieces(context, &self));
    if (!result->site_of)
        RT_CHECK(try_one_piece(context, &self));
    RT_CHECK(try_mosaic(context, &self));
    limit_confidence(topology, problem->usable->columns.count, result->confidence);
    return RETINO_OK;
}
