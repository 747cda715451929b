#include "layout/methods/by_prediction.h"

#include "core/types.h"
#include "layout/prediction/search.h"
#include "layout/topology/topology_search.h"

/* Fewer frames or lines than these predict nothing. */
#define LEAST_FRAMES 4
#define LEAST_LINES 6
/* In a clip, the nearest frame is under this share as far as the usual one. Photographs and tables
 * of features have about a half. That is measured for so many rows, on so many columns. */
#define NEAR_TWIN 0.25
enum {
    PROBED_ROWS = 16,
    PROBED_COLUMNS = 128,
    MOST_COMPARED = 2000
};

bool rt_may_predict(const rt_layout_problem *problem) {
    const retino_layout_options *options = problem->options;
    const retino_shape *shape = &options->shape;
    bool is_plane = shape->axes == 0 ||
                    (shape->axes == 2 && RT_MIN(shape->extent[0], shape->extent[1]) >= LEAST_LINES);
    return problem->frames && problem->frames->sample.count >= LEAST_FRAMES && is_plane &&
           !options->sites && !options->hex && !options->share &&
           options->effort != RETINO_EFFORT_QUICK;
}

retino_status rt_is_clip(retino_context *context, const rt_correlations *columns, bool *is_clip) {
    rt_arena arena = {0};
    const retino_moments *moments = columns->moments;
    int32_t rows = (int32_t)RT_MIN(moments->sample.count, MOST_COMPARED);
    int32_t probed = RT_MIN(rows, PROBED_ROWS), twinned = 0;
    const void **sample = rt_row_sample_rows(context, &arena, &moments->sample);
    double(*values)[PROBED_COLUMNS] =
        rt_allocate(context, &arena, rows, PROBED_COLUMNS, sizeof(double));
    rt_ranked *order = RT_NEW(context, &arena, rt_ranked, rows);
    retino_status status = arena.status;
    for (int32_t i = 0; status == RETINO_OK && i < RT_MIN(columns->count, PROBED_COLUMNS); i++) {
        int32_t a = rt_drawn_column(columns, i);
        size_t offset = (size_t)columns->column[a] * retino_type_size(moments->type);
        for (int32_t row = 0; row < rows; row++) {
            double value;
            rt_to_doubles(moments->type, (const char *)sample[row] + offset, 1, &value);
            values[row][i] = isnan(value) ? 0 : (value - columns->mean[a]) / columns->deviation[a];
        }
    }
    for (int32_t row = 0; status == RETINO_OK && row < probed; row++) {
        for (int32_t other = 0; other < rows; other++) {
            order[other] = (rt_ranked){0, other};
            for (int i = 0; i < PROBED_COLUMNS; i++)
                order[other].cost += fabs(values[row][i] - values[other][i]);
        }
        rt_rank(order, rows);
        twinned += order[1].cost < NEAR_TWIN * order[rows / 2].cost;
    }
    *is_clip = 2 * twinned >= probed;
    rt_arena_free(&arena);
    return status;
}

static retino_status keep_placed(retino_context *context, rt_arena *arena,
                                 const rt_partner_graph *varying, rt_attempt *own) {
    const rt_correlations *all = &varying->columns;
    rt_search_result *found = &own->found;
    const uint8_t *before = own->usable.status;
    uint8_t *status = own->usable.status = RT_NEW(context, arena, uint8_t, all->moments->columns);
    bool *is_kept = RT_NEW(context, arena, bool, all->moments->columns);
    RT_CHECK(arena->status);
    memcpy(status, before, (size_t)all->moments->columns);
    for (int32_t a = 0, kept = 0; a < all->count; a++) {
        int32_t column = all->column[a];
        is_kept[column] = found->site_of[a] != RT_NO_SITE;
        if (!is_kept[column]) {
            status[column] = RETINO_COLUMN_UNPLACED;
            continue;
        }
        /* In a handful of frames, few correlations are beyond chance. */
        if (status[column] == RETINO_COLUMN_NOISE)
            status[column] = RETINO_COLUMN_OK;
        found->site_of[kept] = found->site_of[a];
        found->confidence[kept++] = found->confidence[a];
    }
    return rt_narrow_partner_graph(context, arena, *varying, is_kept, &own->usable.graph);
}

retino_status rt_attempt_prediction(retino_context *context, rt_arena *arena,
                                    const rt_layout_problem *problem, double least_share,
                                    rt_attempt *own, bool *is_whole) {
    const retino_layout_options *options = problem->options;
    int64_t cells = problem->varying.columns.moments->columns;
    rt_pixels pixels = {&problem->varying, problem->frames,
                        (int)(problem->frames->columns / cells)};
    rt_prediction prediction;
    *is_whole = false;
    RT_CHECK(rt_search_by_prediction(
        context, arena,
        &(rt_prediction_problem){pixels, options->shape, cells, (uint64_t)options->seed,
                                 (retino_effort)options->effort, least_share},
        &prediction));
    if (!prediction.found.is_grid)
        return RETINO_OK;
    own->found = prediction.found;
    own->is_predicted = true;
    RT_CHECK(keep_placed(context, arena, &problem->varying, own));
    if (prediction.grown.axes > 0)
        own->topology = (rt_topology){RT_OTHER_SHAPE, .given = own->found.region,
                                      .better = {prediction.grown, &rt_square_lattice}};
    else if (prediction.has_rival_piece)
        own->topology.kind = RT_LAYERS;
    RT_CHECK(rt_doubt_layout(context, arena, &own->usable.graph, &own->found, &own->topology));
    *is_whole = prediction.is_whole && own->topology.kind == RT_FLAT;
    return RETINO_OK;
}
