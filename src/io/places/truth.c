#include "io/places/truth.h"

#include "layout/geometry/chosen_places.h"
#include "layout/geometry/places.h"
#include "layout/model/layout_model.h"
#include "layout/score.h"

#include <retino/files.h>

#include <math.h>
#include <string.h>

static bool varies(const double *truth, int64_t columns, int axes, int axis) {
    double low = INFINITY, high = -INFINITY;
    for (int64_t column = 0; column < columns; column++) {
        low = fmin(low, truth[column * axes + axis]);
        high = fmax(high, truth[column * axes + axis]);
    }
    return high > low;
}

/* A line may run along x or y, and a plane may have a z. Returns the axes that are left. */
static int drop_flat_axes(double *truth, int64_t columns, int axes, int fewest) {
    for (int axis = 0; axis < axes && axes > fewest;) {
        if (varies(truth, columns, axes, axis)) {
            axis++;
            continue;
        }
        for (int64_t from = 0, to = 0; from < columns * axes; from++)
            if (from % axes != axis)
                truth[to++] = truth[from];
        axes--;
    }
    return axes;
}

/* A model knows only the names of the columns that were chosen. */
static retino_status renumber(retino_context *context, rt_arena *arena, const rt_layout *layout,
                              const retino_places **places) {
    const char **names = NULL;
    if (layout->input_column && layout->column_names) {
        names = RT_NEW(context, arena, const char *, layout->input_columns);
        RT_CHECK(arena->status);
        for (int64_t column = 0; column < layout->input_columns; column++)
            names[column] = "";
        for (int64_t column = 0; column < layout->columns; column++)
            names[layout->input_column[column]] = layout->column_names[column];
    }
    rt_column_choice choice = {layout->input_columns, names, layout->input_column};
    return rt_renumber_places(context, arena, choice, layout->columns, false, places);
}

static retino_status fill_truth(retino_context *context, rt_arena *arena,
                                const retino_places *places, const retino_model *model,
                                const rt_layout *layout, double *truth, int *truth_axes) {
    bool lies_on_cells = rt_is_plain_grid(layout);
    int kind = rt_places_kind(places, lies_on_cells ? RT_CELLS : RT_POINTS, layout->axes),
        axes = places->axes[kind];
    /* A layout in space is compared with the globe itself. */
    bool is_lifted = places->is_in_degrees && layout->axes == 3 && places->axes[RT_CELLS] < 3;
    axes = is_lifted ? 3 : axes;
    if (axes < layout->axes)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s needs a header with 'row' and 'col' or 'x' and 'y' (and 'layer' or 'z' "
                       "for a volume)",
                       places->name);
    int32_t *column_of;
    RT_CHECK(renumber(context, arena, layout, &places));
    RT_CHECK(rt_identify_columns(
        context, arena, places, (rt_column_list){layout->columns, model->column_names, "the model"},
        &column_of));
    for (int64_t i = 0; i < layout->columns * axes; i++)
        truth[i] = NAN;
    for (int32_t i = 0; i < places->count; i++) {
        if (column_of[i] < 0)
            continue;
        double *place = truth + (int64_t)column_of[i] * axes;
        if (is_lifted) {
            rt_record_place(rt_record_at(places, i), RT_POINTS, 2, place);
            rt_lift_to_globe(place, place);
            continue;
        }
        rt_record_place(rt_record_at(places, i), kind, axes, place);
        rt_enter_frame(&layout->frame, places, kind, axes, place);
    }
    *truth_axes = drop_flat_axes(truth, layout->columns, axes, layout->axes);
    return RETINO_OK;
}

retino_status rt_read_truth(retino_context *context, rt_arena *arena, const char *path,
                            const retino_model *model, const double **truth, int *axes) {
    retino_status status;
    retino_places *places = NULL;
    rt_layout layout;
    RT_TRY(rt_layout_open(context, model, &layout));
    if (layout.axes > RT_PLACE_AXES)
        RT_TRY(RT_FAIL(context, RETINO_UNSUPPORTED, "a truth file holds at most 3 axes"));
    double *values = RT_NEW_2D(context, arena, double, layout.columns, RT_PLACE_AXES);
    *truth = values;
    RT_TRY(arena->status);
    RT_TRY(retino_places_open(context, path, &places));
    status = fill_truth(context, arena, places, model, &layout, values, axes);
cleanup:
    retino_places_free(places);
    return status;
}

retino_status retino_layout_score_file(retino_context *context, const retino_model *model,
                                       const char *path, retino_score *score, size_t score_size) {
    retino_status status;
    rt_arena arena = {0};
    const double *truth;
    int axes;
    retino_score found;
    RT_TRY(rt_read_truth(context, &arena, path, model, &truth, &axes));
    status = rt_score_layout(context, model, truth, axes, &found);
    if (status == RETINO_OK)
        memcpy(score, &found, RT_MIN(score_size, sizeof found));
    if (status == RETINO_BAD_INPUT)
        rt_prefix_message(context, "%s", path);
cleanup:
    rt_arena_free(&arena);
    return status;
}
