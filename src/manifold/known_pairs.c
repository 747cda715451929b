#include "manifold/known_pairs.h"

#include "core/sources/sparse.h"
#include "core/types.h"
#include "manifold/distance_matrix.h"

#include <stdlib.h>

#define BLOCK_ROWS 256
#define BYTES_PER_ENTRY 64.0

typedef struct entry {
    int32_t row, column;
    double value;
} entry;

static retino_status read_entries(retino_context *context, retino_source *source, rt_buffer *list,
                                  int64_t *count) {
    size_t size = retino_type_size(source->type);
    for (int64_t top = 0; source->position < source->rows;) {
        rt_sparse_block block;
        RT_CHECK(rt_progress(context, "reading", rt_source_fraction(source)));
        RT_CHECK(rt_next_entries(context, source, BLOCK_ROWS, &block));
        int64_t first = block.starts[0], room = *count + block.starts[block.rows] - first;
        RT_CHECK(rt_require_memory(context, BYTES_PER_ENTRY * (double)room, "this graph",
                                   "give one with fewer neighbours"));
        RT_CHECK(rt_buffer_reserve(context, list, room, 1, sizeof(entry)));
        for (int64_t row = 0; row < block.rows; row++, top++) {
            for (int64_t i = block.starts[row] - first; i < block.starts[row + 1] - first; i++) {
                entry *each = (entry *)list->data + *count;
                *each = (entry){(int32_t)top, (int32_t)block.columns[i]};
                rt_to_doubles(source->type, (const char *)block.values + i * size, 1, &each->value);
                *count += !isnan(each->value);
            }
        }
    }
    return RETINO_OK;
}

/* Lists each entry at both its ends. The one at its own row has a cost that is not negative. */
static retino_status enter_both_ways(retino_context *context, rt_arena *arena,
                                     const retino_source *source, entry *entries, int64_t count,
                                     rt_points *points) {
    int64_t *start = RT_NEW(context, arena, int64_t, points->count + 1);
    rt_ranked *listed = RT_NEW_2D(context, arena, rt_ranked, count, 2);
    RT_CHECK(arena->status);
    double reach = 0;
    for (int64_t i = 0; i < count; i++)
        reach = fmax(reach, fabs(entries[i].value));
    points->unit = rt_unit_for(reach);
    points->known = (rt_known_pairs){start, listed};
    for (int64_t i = 0; i < count; i++) {
        entry *each = entries + i;
        RT_CHECK(
            rt_prepare_distance(context, points, source, each->row, each->column, &each->value));
        if (each->row == each->column)
            RT_CHECK(rt_check_diagonal(context, source, points, each->row, each->value));
        start[each->row]++;
        start[each->column]++;
    }
    for (int32_t point = 0; point < points->count; point++)
        start[point + 1] += start[point];
    for (int64_t i = 0; i < count; i++) {
        listed[--start[entries[i].row]] = (rt_ranked){entries[i].value, entries[i].column};
        listed[--start[entries[i].column]] = (rt_ranked){-entries[i].value, entries[i].row};
    }
    return RETINO_OK;
}

static int compare_indices(const void *left, const void *right) {
    return ((const rt_ranked *)left)->index - ((const rt_ranked *)right)->index;
}

static retino_status merge_ways(retino_context *context, const retino_source *source,
                                const rt_points *points) {
    int64_t *start = points->known.start;
    rt_ranked *entries = points->known.entries, *next = entries, *kept = entries;
    bool is_uneven = false;
    for (int32_t point = 0; point < points->count; point++) {
        RT_CHECK(rt_poll(context));
        const rt_ranked *end = entries + start[point + 1];
        qsort(next, (size_t)(end - next), sizeof *next, compare_indices);
        while (next < end) {
            int32_t other = next->index;
            double ends[2] = {INFINITY, 0}, sum = 0, lean = 0;
            for (; next < end && next->index == other; next++) {
                ends[0] = fmin(ends[0], fabs(next->cost));
                ends[1] = fmax(ends[1], fabs(next->cost));
                sum += fabs(next->cost);
                lean += next->cost;
            }
            is_uneven |=
                (points->are_affinities ? fabs(lean) : ends[1] - ends[0]) > RT_DISTANCE_ROUNDING;
            if (!points->are_affinities)
                RT_CHECK(
                    rt_check_both_ways(context, source, points, "distance", point, other, ends));
            if (other != point)
                *kept++ =
                    (rt_ranked){(points->are_affinities ? sum : ends[0] + ends[1]) / 2, other};
        }
        start[point + 1] = kept - entries;
    }
    if (is_uneven)
        rt_note_uneven_ways(context, source);
    return RETINO_OK;
}

retino_status rt_load_known_pairs(retino_context *context, rt_arena *arena, retino_source *source,
                                  rt_points *points) {
    RT_CHECK(rt_require_entries(context, source));
    RT_CHECK(rt_require_square(context, source, source->rows - source->position));
    retino_status status;
    rt_buffer list = {0};
    int64_t count = 0;
    points->count = (int32_t)(points->dims = source->columns);
    RT_TRY(read_entries(context, source, &list, &count));
    RT_TRY(enter_both_ways(context, arena, source, list.data, count, points));
    status = merge_ways(context, source, points);
cleanup:
    rt_buffer_free(&list);
    return status;
}

static double distance(const rt_space *space, int32_t a, int32_t b) {
    const rt_known_pairs *known = &((const rt_points *)space->self)->known;
    const rt_ranked *found =
        bsearch(&(rt_ranked){.index = b}, known->entries + known->start[a],
                (size_t)(known->start[a + 1] - known->start[a]), sizeof *found, compare_indices);
    return found ? found->cost : a == b ? 0 : NAN;
}

static retino_status nearest(retino_context *context, const rt_space *space, int32_t k,
                             rt_ranked *lists) {
    const rt_known_pairs *known = &((const rt_points *)space->self)->known;
    for (int32_t point = 0; point < space->count; point++, lists += k) {
        RT_CHECK(rt_poll(context));
        rt_shortlist_clear(lists, k);
        for (int64_t i = known->start[point]; i < known->start[point + 1]; i++)
            rt_shortlist_offer(lists, k, known->entries[i]);
    }
    return RETINO_OK;
}

rt_space rt_known_pair_space(const rt_points *points) {
    return (rt_space){points->count, "rows", points, distance, nearest};
}
