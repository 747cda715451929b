/* A map that starts from the user's own units. */
#include "core/names.h"
#include "core/types.h"
#include "som/training.h"

retino_status rt_take_start(retino_context *context, retino_source *start, retino_model *model) {
    retino_status status;
    rt_table table = {0};
    rt_map map;
    int32_t *order = NULL;
    RT_TRY(rt_map_open(context, model, &map));
    RT_TRY(rt_table_read(context, start, &table));
    bool is_by_unit = table.rows == map.units && start->row_shape.axes == 1;
    if (is_by_unit)
        RT_TRY(rt_match_columns(context, &table.arena, start, model->column_names, map.columns,
                                "the input", &order));
    else if (table.rows != map.height || start->columns != map.width * map.columns)
        RT_TRY(RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s holds %" PRId64 " x %" PRId64 " numbers, but the map has %" PRId64
                       " x %" PRId64 " units of %" PRId64 " columns",
                       start->name, table.rows, start->columns, map.height, map.width,
                       map.columns));
    for (int64_t i = 0; i < map.units * map.columns; i++) {
        int64_t column = i % map.columns;
        int64_t at = order ? i / map.columns * start->columns + order[column] : i;
        rt_to_doubles(start->type, (char *)table.values.data + at * retino_type_size(start->type),
                      1, &map.codebook[i]);
        if (!(fabs(rt_working_value(&map, column, map.codebook[i])) < 1e6))
            RT_TRY(RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s: unit %" PRId64 " has %g in %s, which is nowhere near the input",
                           start->name, i / map.columns, map.codebook[i],
                           rt_describe_column(model->column_names, column).text));
    }
cleanup:
    rt_table_free(&table);
    return status;
}
