/* The rows on which a map's early epochs run. */
#include "core/random.h"
#include "core/shape.h"
#include "som/training.h"

#include <string.h>

#define ROWS_PER_UNIT 100
#define LEAST_ROWS 40000
#define MOST_VALUES 3e7 /* which a sample may hold in memory */

/* One row from each equal stretch. */
int64_t retino_som_sample(const retino_model *model, int64_t *rows) {
    retino_shape shape;
    double all = retino_model_number(model, "rows");
    if (!rt_model_shape(model, "shape", &shape) ||
        !(retino_model_number(model, "epoch") + 1 < retino_model_number(model, "epochs")))
        return 0;
    int64_t count = RT_MAX(ROWS_PER_UNIT * rt_shape_size(&shape), LEAST_ROWS);
    if (!(all >= 2 * (double)count && all < 1e18 &&
          (double)count * retino_model_number(model, "columns") <= MOST_VALUES))
        return 0;
    rt_random random =
        rt_random_stream((uint64_t)fmin(fmax(retino_model_number(model, "seed"), 0), 1e18), 5);
    for (int64_t i = 0, first = 0; rows && i < count; i++) {
        int64_t end = (int64_t)(all * (double)(i + 1) / (double)count);
        rows[i] = first + (int64_t)(rt_random_bits(&random) % (uint64_t)(end - first));
        first = end;
    }
    return count;
}

retino_status rt_read_sample(retino_context *context, rt_arena *arena, const retino_model *model,
                             retino_source *source, retino_source **sample) {
    int64_t count = retino_som_sample(model, NULL), taken = 0;
    size_t bytes = rt_source_row_bytes(source);
    *sample = NULL;
    if (count == 0 || 2 * (double)count * (double)bytes > rt_memory_limit(context))
        return RETINO_OK;
    int64_t *rows = RT_NEW(context, arena, int64_t, count);
    char *values = rt_allocate(context, arena, count, 1, bytes);
    RT_CHECK(arena->status);
    retino_som_sample(model, rows);
    RT_CHECK(retino_source_rewind(context, source));
    for (rt_block block = {.rows = 1}; block.rows > 0 && taken < count;) {
        int64_t first = source->position;
        RT_CHECK(rt_source_next(context, source, rt_block_rows(bytes), &block));
        for (; taken < count && rows[taken] < first + block.rows; taken++)
            memcpy(values + (size_t)taken * bytes,
                   (const char *)block.data + (size_t)(rows[taken] - first) * bytes, bytes);
    }
    RT_CHECK(
        retino_source_from_memory(context, values, source->type, taken, source->columns, sample));
    (*sample)->name = source->name;
    (*sample)->column_names = source->column_names;
    (*sample)->choice = source->choice;
    (*sample)->missing = source->missing;
    return RETINO_OK;
}
