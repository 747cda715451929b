/* Column by column, with a threshold. Dropping can make a pivot negative, so the diagonal is raised
 * a little, and more after each failure (Manteuffel, 1980). */
#include "numeric/solvers/incomplete_cholesky.h"

#include "numeric/ranking.h"
#include "numeric/solvers/sparse_row.h"

#include <string.h>

#define FIRST_RAISE 2 /* times the tolerance */
#define NEXT_RAISE 4
#define LEAST_PIVOT 0.5 /* of the raise; the whole of it is left when nothing is dropped */

typedef struct factoring {
    const rt_csr *matrix;
    rt_rough_factor *factor;
    int *rank_of;
    /* The earlier columns whose next entry is in a row form a chain, which `head` begins. */
    int *head, *next;
    int64_t *next_entry;
    rt_sparse_row column;
} factoring;

/* Rows with few entries go first. On neighbour graphs in many dimensions that fills in less than
 * minimum degree does, once small entries are dropped. */
static retino_status choose_order(retino_context *context, rt_arena *arena, factoring *self) {
    const rt_csr *matrix = self->matrix;
    rt_ranked *rows = RT_NEW(context, arena, rt_ranked, matrix->size);
    RT_CHECK(arena->status);
    for (int row = 0; row < matrix->size; row++) {
        rows[row] = (rt_ranked){matrix->start[row + 1] - matrix->start[row], row};
        for (int i = matrix->start[row]; i < matrix->start[row + 1]; i++)
            if (matrix->index[i] == row)
                self->factor->scale[row] = 1 / sqrt(matrix->value[i]);
    }
    rt_rank(rows, matrix->size);
    for (int rank = 0; rank < matrix->size; rank++)
        self->rank_of[self->factor->order[rank] = rows[rank].index] = rank;
    return RETINO_OK;
}

static void chain_to_next_row(const factoring *self, int column, int64_t entry) {
    if (entry == self->factor->start[column + 1])
        return;
    int row = ((const rt_link *)self->factor->entries.data)[entry].to;
    self->next_entry[column] = entry;
    self->next[column] = self->head[row];
    self->head[row] = column;
}

/* Leaves the rows below the diagonal in `column`, and returns the pivot. */
static double eliminate(const factoring *self, int rank) {
    const rt_csr *matrix = self->matrix;
    const rt_rough_factor *factor = self->factor;
    const rt_link *entries = factor->entries.data;
    int row = factor->order[rank];
    double pivot = 1;
    for (int i = matrix->start[row]; i < matrix->start[row + 1]; i++)
        if (self->rank_of[matrix->index[i]] > rank)
            rt_add_to_row(
                &self->column, (uint32_t)self->rank_of[matrix->index[i]],
                (float)(matrix->value[i] * factor->scale[row] * factor->scale[matrix->index[i]]));
    for (int earlier = self->head[rank], next; earlier >= 0; earlier = next) {
        int64_t first = self->next_entry[earlier], end = factor->start[earlier + 1];
        float multiple = entries[first].weight;
        pivot -= (double)multiple * multiple;
        for (int64_t i = first + 1; i < end; i++)
            rt_add_to_row(&self->column, (uint32_t)entries[i].to, -multiple * entries[i].weight);
        next = self->next[earlier];
        chain_to_next_row(self, earlier, first + 1);
    }
    return pivot;
}

static void keep_column(const factoring *self, int rank, float inverse_root, double tolerance) {
    rt_link *entries = self->factor->entries.data;
    int64_t end = self->factor->start[rank];
    entries[end++] = (rt_link){rank, inverse_root};
    for (rt_link entry = {rank}; rt_take_from_row(&self->column, &entry);) {
        entries[end] = (rt_link){entry.to, entry.weight * inverse_root};
        end += fabsf(entries[end].weight) > tolerance;
    }
    self->factor->start[rank + 1] = end;
    chain_to_next_row(self, rank, self->factor->start[rank] + 1);
}

static retino_status try_factoring(retino_context *context, const factoring *self, double tolerance,
                                   double raise, bool *has_failed) {
    int size = self->matrix->size;
    memset(self->head, -1, sizeof(int) * (size_t)size);
    *has_failed = false;
    for (int rank = 0; rank < size && !*has_failed; rank++) {
        RT_CHECK(rt_progress(context, "factoring", (double)rank / size));
        RT_CHECK(rt_buffer_reserve(context, &self->factor->entries,
                                   self->factor->start[rank] + size - rank, 1, sizeof(rt_link)));
        double pivot = eliminate(self, rank) + raise;
        *has_failed = !(pivot > LEAST_PIVOT * raise);
        keep_column(self, rank, *has_failed ? 0 : (float)(1 / sqrt(pivot)), tolerance);
    }
    return RETINO_OK;
}

retino_status rt_factor_roughly(retino_context *context, rt_arena *arena, const rt_csr *matrix,
                                double tolerance, rt_rough_factor *factor) {
    retino_status status;
    rt_arena scratch = {0};
    int size = factor->size = matrix->size;
    factor->order = RT_NEW(context, arena, int, size);
    factor->scale = RT_NEW(context, arena, double, size);
    factor->start = RT_NEW(context, arena, int64_t, size + 1);
    factor->work = RT_NEW_2D(context, arena, float, size, RT_ROUGH_WIDTH);
    factoring self = {matrix,
                      factor,
                      RT_NEW(context, &scratch, int, size),
                      RT_NEW(context, &scratch, int, size),
                      RT_NEW(context, &scratch, int, size),
                      RT_NEW(context, &scratch, int64_t, size),
                      rt_new_sparse_row(context, &scratch, size)};
    RT_TRY(arena->status);
    RT_TRY(choose_order(context, &scratch, &self));
    /* A raise of the size makes any such matrix diagonally dominant. */
    bool has_failed = true;
    for (double raise = FIRST_RAISE * tolerance; has_failed && raise < 2.0 * NEXT_RAISE * size;) {
        RT_TRY(try_factoring(context, &self, tolerance, raise, &has_failed));
        raise *= NEXT_RAISE;
    }
    if (has_failed)
        status = RT_FAIL(context, RETINO_NOT_CONVERGED, "the matrix is not positive");
cleanup:
    rt_arena_free(&scratch);
    return status;
}

typedef float row_vector __attribute__((vector_size(RT_ROUGH_WIDTH * sizeof(float))));

void rt_solve_roughly(const rt_rough_factor *factor, const double *in, double *out,
                      int64_t stride) {
    const rt_link *entries = factor->entries.data;
    const int64_t *start = factor->start;
    row_vector *rows = (row_vector *)factor->work;
    for (int rank = 0; rank < factor->size; rank++)
        for (int i = 0, row = factor->order[rank]; i < RT_ROUGH_WIDTH; i++)
            rows[rank][i] = (float)(in[row * stride + i] * factor->scale[row]);
    for (int rank = 0; rank < factor->size; rank++) {
        row_vector solved = rows[rank] *= entries[start[rank]].weight;
        for (int64_t i = start[rank] + 1, end = start[rank + 1]; i < end; i++)
            rows[entries[i].to] -= entries[i].weight * solved;
    }
    for (int rank = factor->size - 1; rank >= 0; rank--) {
        /* Two sums, so that one addition need not wait for the last. */
        row_vector even = rows[rank], odd = {0};
        int64_t i = start[rank + 1] - 1;
        for (; i > start[rank] + 1; i -= 2) {
            even -= entries[i].weight * rows[entries[i].to];
            odd -= entries[i - 1].weight * rows[entries[i - 1].to];
        }
        if (i > start[rank])
            even -= entries[i].weight * rows[entries[i].to];
        rows[rank] = (even + odd) * entries[start[rank]].weight;
    }
    for (int rank = 0; rank < factor->size; rank++)
        for (int i = 0, row = factor->order[rank]; i < RT_ROUGH_WIDTH; i++)
            out[row * stride + i] = rows[rank][i] * factor->scale[row];
}
