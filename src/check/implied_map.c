#include "check/implied_map.h"

#include "core/shape.h"
#include "layout/geometry/channel_names.h"
#include "layout/geometry/standard_cap.h"

#include <math.h>

enum {
    LEAST_ELECTRODES = 8 /* Fewer names, such as C1 to C6, may as well be numbers in a bank. */
};

static retino_status add_channel(retino_context *context, const retino_source *source,
                                 int32_t column, retino_places *map, rt_place_record **entry) {
    RT_CHECK(rt_places_add(context, map, map->count + 1, entry));
    (*entry)->number = column;
    (*entry)->channel = source->choice.numbers ? source->choice.numbers[column] : column;
    return RETINO_OK;
}

static retino_status fill_raster(retino_context *context, const retino_source *source,
                                 const retino_shape *shape, retino_places *map) {
    if (shape->axes > RT_PLACE_AXES || rt_shape_size(shape) != source->columns)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "--shape needs at most 3 axes and a cell for each of the %" PRId64
                       " columns of %s, but has %d and %" PRId64,
                       source->columns, source->name, (int)shape->axes, rt_shape_size(shape));
    map->axes[RT_CELLS] = (int)shape->axes;
    for (int32_t column = 0; column < source->columns; column++) {
        rt_place_record *entry;
        RT_CHECK(add_channel(context, source, column, map, &entry));
        for (int64_t axis = 0, rest = column; axis < shape->axes;
             rest /= shape->extent[shape->axes - 1 - axis++])
            entry->at[RT_CELLS][axis] = (double)(rest % shape->extent[shape->axes - 1 - axis]);
    }
    return RETINO_OK;
}

static retino_status find_electrodes(retino_context *context, const retino_source *source,
                                     retino_places *map) {
    rt_channel_names names;
    bool *is_found = RT_NEW(context, &map->arena, bool, source->columns);
    RT_CHECK(
        rt_index_channels(context, &map->arena, source->column_names, source->columns, &names));
    map->axes[RT_POINTS] = 3;
    map->units = "mm";
    for (int number = 0; number < RT_STANDARD_ELECTRODES; number++) {
        rt_electrode electrode = rt_standard_electrode(number);
        int32_t column = *electrode.name ? rt_find_channel(&names, electrode.name) : -1;
        if (column < 0 && electrode.old_name)
            column = rt_find_channel(&names, electrode.old_name);
        if (column < 0 || is_found[column])
            continue;
        rt_place_record *entry;
        is_found[column] = true;
        RT_CHECK(add_channel(context, source, column, map, &entry));
        for (int axis = 0; axis < 3; axis++)
            entry->at[RT_POINTS][axis] = electrode.at[axis];
    }
    return RETINO_OK;
}

static retino_status fill_cap(retino_context *context, const retino_source *source,
                              retino_places *map) {
    if (source->column_names)
        RT_CHECK(find_electrodes(context, source, map));
    /* BioSemi's banks A1 to D32 have a C1 and an F1 too, which lie elsewhere. */
    if (map->count < LEAST_ELECTRODES || 2 * (int64_t)map->count < source->columns)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "a check needs --map or --shape, as %s does not say where its channels lie, "
                       "and most are not named as in the 10-05 system",
                       source->name);
    rt_note(context, RETINO_NOTE, "%d channels were placed by their names in the 10-05 system",
            map->count);
    return RETINO_OK;
}

retino_status rt_imply_map(retino_context *context, const retino_source *source,
                           const retino_shape *shape, retino_places **map) {
    *map = rt_places_new(context, shape->axes > 0 ? "--shape" : "the standard cap", "channel");
    if (!*map)
        return RETINO_NO_MEMORY;
    (*map)->has_numbers = (*map)->counts_from_zero = true;
    return shape->axes > 0 ? fill_raster(context, source, shape, *map)
                           : fill_cap(context, source, *map);
}
