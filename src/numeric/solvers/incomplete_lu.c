/* Row by row, with a threshold (Saad, 1994). */
#include "numeric/solvers/incomplete_lu.h"

#include "numeric/solvers/sparse_row.h"

#include <math.h>

/* The quickest for LLE on principal components of images. */
#define DROPPED 0.02F
#define RAISE 0.05F
#define LEAST_PIVOT 0.2F
#define MOST_FILL 30 /* times the matrix's own entries */

static void eliminate(const rt_csr *matrix, const rt_sparse_row *work, int row,
                      rt_rough_lu *factor) {
    rt_link *entries = factor->entries.data;
    int64_t end = factor->start[row];
    rt_add_to_row(work, (uint32_t)row, RAISE);
    for (int i = matrix->start[row]; i < matrix->start[row + 1]; i++)
        rt_add_to_row(work, (uint32_t)matrix->index[i], (float)matrix->value[i]);
    for (rt_link entry = {0}; rt_take_from_row(work, &entry);) {
        if (entry.to == row) {
            factor->diagonal[row] = end;
            entry.weight = 1 / (fabsf(entry.weight) > LEAST_PIVOT ? entry.weight : LEAST_PIVOT);
        } else if (!(fabsf(entry.weight) > DROPPED)) {
            continue;
        } else if (entry.to < row) {
            entry.weight *= entries[factor->diagonal[entry.to]].weight;
            for (int64_t i = factor->diagonal[entry.to] + 1; i < factor->start[entry.to + 1]; i++)
                rt_add_to_row(work, (uint32_t)entries[i].to, -entry.weight * entries[i].weight);
        }
        entries[end++] = entry;
    }
    factor->start[row + 1] = end;
}

retino_status rt_factor_lu_roughly(retino_context *context, rt_arena *arena, const rt_csr *matrix,
                                   rt_rough_lu *factor) {
    int size = factor->size = matrix->size;
    factor->start = RT_NEW(context, arena, int64_t, size + 1);
    factor->diagonal = RT_NEW(context, arena, int64_t, size);
    rt_sparse_row work = rt_new_sparse_row(context, arena, size);
    RT_CHECK(arena->status);
    for (int row = 0; row < size; row++) {
        if (factor->start[row] > (int64_t)MOST_FILL * matrix->start[size])
            return RT_FAIL(context, RETINO_NOT_CONVERGED, "the matrix has no sparse rough factor");
        RT_CHECK(rt_poll(context));
        RT_CHECK(rt_buffer_reserve(context, &factor->entries, factor->start[row] + size, 1,
                                   sizeof(rt_link)));
        eliminate(matrix, &work, row, factor);
    }
    return RETINO_OK;
}

static inline rt_quad gather(const rt_link *entry, const rt_link *end, const rt_quad *rows,
                             rt_quad sum) {
    for (; entry < end; entry++)
        rt_add_quad(&sum, -entry->weight, rows + entry->to);
    return sum;
}

static inline void scatter(const rt_link *entry, const rt_link *end, rt_quad *rows,
                           rt_quad solved) {
    for (; entry < end; entry++)
        rt_add_quad(rows + entry->to, -entry->weight, &solved);
}

static inline rt_quad times(rt_quad values, double factor) {
    for (int lane = 0; lane < RT_QUAD; lane++)
        values.lanes[lane] *= factor;
    return values;
}

void rt_solve_lu(const rt_rough_lu *factor, bool is_transposed, rt_quad *rows) {
    const rt_link *entries = factor->entries.data;
    for (int row = 0; row < factor->size; row++) {
        const rt_link *pivot = entries + factor->diagonal[row];
        if (is_transposed)
            scatter(pivot + 1, entries + factor->start[row + 1], rows,
                    rows[row] = times(rows[row], pivot->weight));
        else
            rows[row] = gather(entries + factor->start[row], pivot, rows, rows[row]);
    }
    for (int row = factor->size - 1; row >= 0; row--) {
        const rt_link *pivot = entries + factor->diagonal[row];
        if (is_transposed)
            scatter(entries + factor->start[row], pivot, rows, rows[row]);
        else
            rows[row] = times(gather(pivot + 1, entries + factor->start[row + 1], rows, rows[row]),
                              pivot->weight);
    }
}
