#include "core/shape.h"
#include "numeric/ranking.h"
#include "som/clusters.h"
#include "som/winners.h"

#include <string.h>

#define MOST_VALUES 4e6 /* beyond which large clusters give an even sample of their rows */
#define LEAST_ROWS 101

typedef struct cluster {
    int64_t size, step, seen, kept;
    float *rows;
} cluster;

static retino_status gather_rows(retino_context *context, rt_matcher *matcher,
                                 const int32_t *cluster_of, cluster *clusters) {
    int64_t columns = matcher->map.columns;
    do {
        RT_CHECK(rt_match_block(context, matcher, INT64_MAX));
        const rt_winner *winners = matcher->winners.data;
        for (int64_t row = 0; row < matcher->block.rows; row++) {
            cluster *own = winners[row].unit < 0 ? NULL : clusters + cluster_of[winners[row].unit];
            if (own && own->seen < own->size && own->seen++ % own->step == 0)
                memcpy(own->rows + own->kept++ * columns,
                       (float *)matcher->values.data + row * columns,
                       sizeof(float) * (size_t)columns);
        }
    } while (matcher->block.rows > 0);
    return RETINO_OK;
}

/* A column in which the cluster has no value gets the table's mean. */
static double median_of(const rt_map *map, const cluster *own, int64_t column, rt_ranked *values) {
    int32_t count = 0;
    for (int64_t row = 0; row < own->kept; row++)
        if (!isnan(own->rows[row * map->columns + column]))
            values[count++] = (rt_ranked){own->rows[row * map->columns + column]};
    return rt_own_value(map, column, count > 0 ? rt_median(values, count) : 0);
}

retino_status rt_add_medians(retino_context *context, retino_source *source, retino_model *model) {
    if (!rt_model_has(model, "cluster_count"))
        return RETINO_OK;
    retino_status status;
    rt_arena arena = {0};
    rt_matcher matcher = {0};
    const rt_map *map = &matcher.map;
    RT_TRY(retino_source_rewind(context, source));
    RT_TRY(rt_matcher_open(context, &arena, model, source, &matcher));
    int64_t count = (int64_t)retino_model_number(model, "cluster_count");
    int64_t most = RT_MAX((int64_t)(MOST_VALUES / (double)(count * map->columns)), LEAST_ROWS);
    const int32_t *cluster_of = retino_model_array(model, "unit_clusters", NULL, NULL);
    const int64_t *hits = retino_model_array(model, "hits", NULL, NULL);
    cluster *clusters = RT_NEW(context, &arena, cluster, count);
    rt_ranked *values = RT_NEW(context, &arena, rt_ranked,
                               RT_MIN(most, (int64_t)retino_model_number(model, "rows")));
    double *medians = rt_model_add(context, model, "cluster_medians", RT_ENTRY_ARRAY,
                                   RETINO_FLOAT64, rt_shape_2d(count, map->columns));
    RT_TRY(arena.status);
    RT_TRY(model->arena.status);
    for (int64_t unit = 0; unit < map->units; unit++)
        clusters[cluster_of[unit]].size += hits[unit];
    for (cluster *own = clusters; own < clusters + count; own++) {
        own->step = RT_MAX(rt_ceil_div(own->size, most), 1);
        own->rows =
            RT_NEW_2D(context, &arena, float, rt_ceil_div(own->size, own->step), map->columns);
    }
    RT_TRY(arena.status);
    RT_TRY(gather_rows(context, &matcher, cluster_of, clusters));
    for (int64_t i = 0; i < count * map->columns; i++)
        medians[i] = median_of(map, clusters + i / map->columns, i % map->columns, values);
cleanup:
    rt_matcher_close(&matcher);
    rt_arena_free(&arena);
    return status;
}

retino_status retino_som_medians(retino_context *context, const retino_model *model,
                                 retino_source **medians) {
    rt_map map;
    retino_shape shape = {0};
    RT_CHECK(rt_map_open(context, model, &map));
    retino_model_array(model, "cluster_medians", NULL, &shape);
    const double *values = rt_model_find(model, "cluster_medians", RETINO_FLOAT64,
                                         rt_shape_2d(shape.extent[0], map.columns));
    if (!values)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "medians need a map that was fitted with --clusters");
    RT_CHECK(retino_source_from_memory(context, values, RETINO_FLOAT64, shape.extent[0],
                                       map.columns, medians));
    (*medians)->column_names = model->column_names;
    return RETINO_OK;
}
