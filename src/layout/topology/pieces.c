#include "layout/topology/pieces.h"

#include "core/shape.h"
#include "layout/topology/tuning.h"
#include "numeric/disjoint_sets.h"
#include "stats/partners/signed_affinity.h"

static retino_status number_sets(retino_context *context, rt_arena *arena,
                                 const rt_disjoint_sets *sets, rt_pieces *pieces) {
    rt_edge *edges = RT_NEW(context, arena, rt_edge, sets->members);
    rt_graph graph;
    RT_CHECK(arena->status);
    for (int32_t column = 0; column < sets->members; column++)
        edges[column] = (rt_edge){column, rt_set_of(sets, column), 1};
    RT_CHECK(
        rt_graph_build(context, arena, sets->members, edges, sets->members, RT_ADD_UP, &graph));
    RT_CHECK(rt_graph_pieces(context, arena, &graph, pieces));
    while (pieces->count > 1 && pieces->size[pieces->count - 1] < LEAST_PIECE)
        pieces->count--;
    return RETINO_OK;
}

static void join_partners(const rt_partner_graph *usable, int ranks, rt_disjoint_sets *sets) {
    double chance = rt_chance_level(&usable->columns);
    ranks = RT_MIN(ranks, usable->partners.length);
    for (int32_t column = 0; column < sets->members && sets->count > 1; column++) {
        const rt_ranked *list = rt_partners_of(&usable->partners, column);
        for (int rank = 0; rank < ranks && -list[rank].cost > chance; rank++)
            rt_join_sets(sets, column, list[rank].index, false, sets->members);
    }
}

retino_status rt_find_pieces(retino_context *context, rt_arena *arena,
                             const rt_partner_graph *usable, rt_pieces *pieces) {
    rt_disjoint_sets sets;
    RT_CHECK(rt_new_disjoint_sets(context, arena, usable->columns.count, &sets));
    /* The first few partners of all mostly leave nothing for the rest to join. */
    join_partners(usable, CLOSEST, &sets);
    join_partners(usable, usable->partners.length, &sets);
    return number_sets(context, arena, &sets, pieces);
}

/* A round of Borůvka's algorithm: each set joins the one that it is tied to most. */
static retino_status join_closest(retino_context *context, const rt_graph *affinity,
                                  rt_disjoint_sets *sets) {
    retino_status status;
    rt_arena arena = {0};
    int32_t columns = affinity->vertices, count = 0;
    int64_t total = 0;
    rt_graph between;
    rt_edge *edges = RT_NEW(context, &arena, rt_edge, affinity->start[columns] / 2);
    rt_ranked *order = RT_NEW(context, &arena, rt_ranked, columns);
    int32_t *wanted = RT_NEW(context, &arena, int32_t, columns);
    RT_TRY(arena.status);
    for (int32_t column = 0; column < columns; column++) {
        RT_EACH_LINK (link, affinity, column) {
            if (link->to < column && link->weight > 0)
                edges[total++] = (rt_edge){rt_set_of(sets, column), rt_set_of(sets, link->to),
                                           powf(link->weight, LINK_POWER)};
        }
    }
    RT_TRY(rt_graph_build(context, &arena, columns, edges, total, RT_ADD_UP, &between));
    for (int32_t root = 0; root < columns; root++) {
        rt_ranked best = {0, -1};
        RT_EACH_LINK (link, &between, root) {
            rt_shortlist_offer(&best, 1, (rt_ranked){-link->weight, link->to});
        }
        wanted[root] = best.index;
        if (best.index >= 0)
            order[count++] = (rt_ranked){best.cost, root};
    }
    rt_rank(order, count);
    for (int32_t i = 0; i < count; i++)
        rt_join_sets(sets, order[i].index, wanted[order[i].index], false,
                     (int64_t)(LARGEST_FIELD * columns));
cleanup:
    rt_arena_free(&arena);
    return status;
}

retino_status rt_find_halves(retino_context *context, rt_arena *arena,
                             const rt_partner_graph *usable, rt_pieces *halves) {
    rt_graph affinity;
    rt_disjoint_sets sets;
    RT_CHECK(rt_new_disjoint_sets(context, arena, usable->columns.count, &sets));
    join_partners(usable, PATCH_PARTNERS, &sets);
    RT_CHECK(number_sets(context, arena, &sets, halves));
    if (halves->count == 2 && halves->size[0] <= LARGEST_FIELD * sets.members)
        return RETINO_OK;
    RT_CHECK(
        rt_signed_affinity(context, arena, "looking for fields", usable, FIELD_RIDGE, &affinity));
    RT_CHECK(rt_new_disjoint_sets(context, arena, affinity.vertices, &sets));
    for (int32_t before = INT32_MAX; sets.count < before;) {
        before = sets.count;
        RT_CHECK(join_closest(context, &affinity, &sets));
    }
    RT_CHECK(number_sets(context, arena, &sets, halves));
    return RETINO_OK;
}

/* Takes over a piece's layout, without the empty lines around it. */
static void adopt(rt_patchwork *self, int piece, const rt_search_result *found) {
    int32_t columns = self->usable->columns.count, size = self->pieces.size[piece];
    int32_t low[2] = {INT32_MAX, INT32_MAX}, high[2] = {0, 0}, cell[2];
    for (int32_t i = 0; i < size; i++) {
        rt_shape_cell(&found->region.shape, found->site_of[i], cell);
        for (int axis = 0; axis < 2; axis++) {
            low[axis] = RT_MIN(low[axis], cell[axis]);
            high[axis] = RT_MAX(high[axis], cell[axis]);
        }
    }
    for (int32_t column = 0, i = 0; column < columns; column++) {
        if (self->pieces.piece_of[column] != piece)
            continue;
        rt_shape_cell(&found->region.shape, found->site_of[i], cell);
        for (int axis = 0; axis < 2; axis++)
            self->cell[column][axis] = cell[axis] - low[axis];
        self->confidence[column] = found->confidence[i++];
    }
    for (int axis = 0; axis < 2; axis++)
        self->box[piece][axis] = high[axis] + 1 - low[axis];
    self->agreement += found->agreement * size / columns;
    self->fit += found->fit * size / columns;
}

static retino_status search_piece(retino_context *context, const rt_search_problem *whole,
                                  int piece, rt_patchwork *self) {
    retino_status status;
    rt_arena arena = {0};
    const rt_correlations *all = &whole->usable->columns;
    rt_partner_graph own;
    rt_search_problem problem = *whole;
    rt_search_result found;
    bool *is_kept = RT_NEW(context, &arena, bool, all->moments->columns);
    RT_TRY(arena.status);
    for (int32_t column = 0; column < all->count; column++)
        is_kept[all->column[column]] = self->pieces.piece_of[column] == piece;
    RT_TRY(rt_narrow_partner_graph(context, &arena, *whole->usable, is_kept, &own));
    problem.usable = &own;
    problem.region.shape = (retino_shape){0};
    problem.cells = own.columns.count;
    RT_TRY(rt_search_sheet(context, &arena, &problem, &found));
    /* A field's lines lie twice as far apart as its cells, which makes a search slip more often. */
    if (found.is_grid && found.agreement < TRUSTED) {
        rt_search_result other;
        problem.seed++;
        RT_TRY(rt_search_sheet(context, &arena, &problem, &other));
        found = other.is_grid && other.fit >= found.fit ? other : found;
    }
    if (found.is_grid && rt_is_box(&found.region) && self->grids == piece)
        self->grids++;
    adopt(self, piece, &found);
cleanup:
    rt_arena_free(&arena);
    return status;
}

retino_status rt_search_pieces(retino_context *context, rt_arena *arena,
                               const rt_search_problem *problem, const rt_pieces *pieces,
                               rt_patchwork *patchwork) {
    int32_t columns = problem->usable->columns.count;
    *patchwork = (rt_patchwork){problem->usable, *pieces,
                                .cell = rt_allocate(context, arena, columns, 2, sizeof(int32_t)),
                                .confidence = RT_NEW(context, arena, double, columns)};
    RT_CHECK(arena->status);
    for (int piece = 0; piece < pieces->count && (piece == 0 || patchwork->grids > 0); piece++)
        RT_CHECK(search_piece(context, problem, piece, patchwork));
    return RETINO_OK;
}

static void transpose(int32_t *pair) {
    int32_t first = pair[0];
    pair[0] = pair[1];
    pair[1] = first;
}

void rt_turn_piece(rt_patchwork *patchwork, int piece, int turn) {
    int32_t *box = patchwork->box[piece];
    if (turn & RT_TRANSPOSE)
        transpose(box);
    for (int32_t column = 0; column < patchwork->usable->columns.count; column++) {
        int32_t *cell = patchwork->cell[column];
        if (patchwork->pieces.piece_of[column] != piece)
            continue;
        if (turn & RT_TRANSPOSE)
            transpose(cell);
        for (int axis = 0; axis < 2; axis++)
            cell[axis] = turn >> axis & 1 ? box[axis] - 1 - cell[axis] : cell[axis];
    }
}
