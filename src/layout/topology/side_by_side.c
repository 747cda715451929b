#include "layout/topology/side_by_side.h"

#include "core/shape.h"

typedef struct berth {
    int32_t low[2], high[2]; /* the first cell inside, and the first beyond */
    bool is_transposed;
} berth;

typedef struct packing {
    retino_shape frame;
    berth berths[RT_MOST_PIECES];
} packing;

static bool is_free(const packing *self, int count, const berth *own) {
    for (const berth *other = self->berths; other < self->berths + count; other++)
        if (own->low[0] < other->high[0] && other->low[0] < own->high[0] &&
            own->low[1] < other->high[1] && other->low[1] < own->high[1])
            return false;
    return own->high[0] <= self->frame.extent[0] && own->high[1] <= self->frame.extent[1];
}

/* Among the corners that the earlier pieces leave, the one that reaches least far to the right. */
static bool place(packing *self, int piece, const int32_t *box, int first_turn, int last_turn) {
    berth best = {.high = {0, INT32_MAX}};
    for (int turn = first_turn; turn <= last_turn; turn++) {
        for (int above = -1; above < piece; above++) {
            for (int left = -1; left < piece; left++) {
                int32_t row = above < 0 ? 0 : self->berths[above].high[0];
                int32_t col = left < 0 ? 0 : self->berths[left].high[1];
                berth own = {{row, col}, {row + box[turn], col + box[1 - turn]}, turn};
                if (own.high[1] < best.high[1] && is_free(self, piece, &own))
                    best = own;
            }
        }
    }
    self->berths[piece] = best;
    return best.high[0] > 0;
}

/* The largest piece is tried either way round. */
static bool fill_frame(const rt_patchwork *patchwork, packing *self) {
    for (int turn = 0; turn < 2; turn++) {
        int piece = 0;
        while (piece < patchwork->pieces.count &&
               place(self, piece, patchwork->box[piece], piece ? 0 : turn, piece ? 1 : turn))
            piece++;
        if (piece == patchwork->pieces.count)
            return true;
    }
    return false;
}

/* As high as a side of some piece, with the fewest cells, and then the shortest rim. */
static packing choose_frame(const rt_patchwork *patchwork, int64_t cells) {
    packing best = {{0}};
    double least = INFINITY;
    for (int side = 0; side < 2 * patchwork->pieces.count; side++) {
        int64_t height = patchwork->box[side / 2][side % 2], width = (cells + height - 1) / height;
        packing own = {rt_shape_2d(height, INT32_MAX)};
        if (!fill_frame(patchwork, &own))
            continue;
        for (int piece = 0; piece < patchwork->pieces.count; piece++)
            width = RT_MAX(width, own.berths[piece].high[1]);
        own.frame.extent[1] = width;
        double cost = (double)(height * width) - 1 / (double)(height + width);
        best = cost < least ? own : best;
        least = fmin(least, cost);
    }
    return best;
}

retino_status rt_pack_pieces(retino_context *context, rt_arena *arena,
                             const rt_search_problem *problem, const rt_patchwork *patchwork,
                             rt_search_result *result, bool *is_packed) {
    int32_t columns = patchwork->usable->columns.count;
    packing self = {problem->region.shape};
    if (self.frame.axes == 0)
        self = choose_frame(patchwork, problem->cells);
    *is_packed = problem->region.shape.axes ? fill_frame(patchwork, &self) : self.frame.axes > 0;
    if (!*is_packed)
        return RETINO_OK;
    *result = (rt_search_result){.region = {self.frame, problem->region.lattice, NULL},
                                 .site_of = RT_NEW(context, arena, int32_t, columns),
                                 .confidence = RT_NEW(context, arena, double, columns),
                                 .is_grid = true,
                                 .agreement = fmin(patchwork->agreement, 1),
                                 .fit = patchwork->fit};
    bool *is_taken = RT_NEW(context, arena, bool, rt_shape_size(&self.frame));
    RT_CHECK(arena->status);
    const int32_t *piece_of = patchwork->pieces.piece_of;
    for (int32_t column = 0; column < columns; column++) {
        if (piece_of[column] >= patchwork->pieces.count)
            continue;
        const berth *own = &self.berths[piece_of[column]];
        int32_t cell[2];
        for (int axis = 0; axis < 2; axis++)
            cell[axis] = own->low[axis] + patchwork->cell[column][axis ^ own->is_transposed];
        result->site_of[column] = (int32_t)rt_shape_index(&self.frame, cell);
        result->confidence[column] = patchwork->confidence[column];
        is_taken[result->site_of[column]] = true;
    }
    for (int32_t column = 0, site = 0; column < columns; column++) {
        if (piece_of[column] < patchwork->pieces.count)
            continue;
        while (is_taken[site])
            site++;
        result->site_of[column] = site++;
    }
    return RETINO_OK;
}
