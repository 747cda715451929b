#include "core/matching/model_input.h"

#include <string.h>

#include "core/names.h"
#include "core/shape.h"
#include "core/sources/picked_columns.h"

#define VERSION_WITH_FILL_VALUES 3
#define VERSION_WITH_TRANSFORMS 4

void rt_store_column_choice(retino_context *context, retino_model *model,
                            const rt_column_choice *choice, int64_t columns) {
    if (!choice->numbers)
        return;
    rt_model_add_integer(context, model, "input_columns", choice->input_columns);
    rt_model_add_copy(context, model, "input_column", RT_ENTRY_ARRAY, RETINO_INT32,
                      rt_shape_1d(columns), choice->numbers);
}

void rt_store_missing(retino_context *context, retino_model *model, const retino_missing *missing,
                      int64_t columns) {
    if (!missing || missing->count == 0)
        return;
    rt_model_need_version(context, model, VERSION_WITH_FILL_VALUES);
    rt_model_add_copy(context, model, "fill_values", RT_ENTRY_ARRAY, RETINO_FLOAT64,
                      rt_shape_1d(missing->count), missing->values);
    if (missing->columns)
        rt_model_add_copy(context, model, "fill_columns", RT_ENTRY_ARRAY, RETINO_UINT8,
                          rt_shape_1d(columns), missing->columns);
}

void rt_store_transform(retino_context *context, retino_model *model, rt_transform transform) {
    if (transform.cofactor > 0 || transform.normalises)
        rt_model_need_version(context, model, VERSION_WITH_TRANSFORMS);
    if (transform.cofactor > 0)
        rt_model_add_real(context, model, "arcsinh", transform.cofactor);
    if (transform.normalises)
        rt_model_add_integer(context, model, "normalizes_rows", 1);
}

/* A row's length is that of the model's columns, so any others go first. */
static retino_status transform_rows(retino_context *context, rt_arena *arena,
                                    const retino_model *model, retino_source **source,
                                    retino_source *input) {
    rt_transform transform = {retino_model_number(model, "arcsinh"),
                              rt_model_has(model, "normalizes_rows")};
    retino_source *next = NULL;
    int32_t *order = NULL;
    if (transform.normalises)
        RT_CHECK(rt_match_columns(context, arena, input, model->column_names,
                                  model->name_count ? model->name_count : input->columns,
                                  "the model", &order));
    if (order) {
        RT_CHECK(rt_pick_columns(context, input, order, model->name_count, &next));
        next->owned = *source;
        *source = input = next;
    }
    RT_CHECK(rt_transform_rows(context, input, transform, &next));
    if (next) {
        next->owned = *source;
        *source = next;
    }
    return RETINO_OK;
}

static int64_t count_columns(const retino_model *model, const char *fact) {
    double count = retino_model_number(model, fact);
    return count >= 1 && count <= RT_MAX_CELLS ? (int64_t)count : 0;
}

/* For each number in a file of `width` columns, its place in the list, or -1. */
static int32_t *index_numbers(retino_context *context, rt_arena *arena, const int32_t *numbers,
                              int64_t count, int64_t width) {
    int32_t *place = RT_NEW(context, arena, int32_t, width);
    if (!place)
        return NULL;
    memset(place, -1, sizeof *place * (size_t)width);
    for (int32_t i = 0; i < count; i++) {
        int32_t number = numbers ? numbers[i] : i;
        if (number >= 0 && number < width)
            place[number] = i;
    }
    return place;
}

/* Only a table as wide as the fitted file, and with all the fitted numbers, goes by number. Any
 * other holds just the chosen columns, or was chosen to stand in for them. */
static retino_status pick_by_number(retino_context *context, rt_arena *arena,
                                    const retino_model *model, retino_source *input,
                                    retino_source **source) {
    int64_t columns = count_columns(model, "columns"),
            width = count_columns(model, "input_columns");
    const int32_t *numbers =
        rt_model_find(model, "input_column", RETINO_INT32, rt_shape_1d(columns));
    rt_column_choice given = rt_all_channels(input);
    if (!numbers || (model->column_names && input->column_names) || given.input_columns != width)
        return RETINO_OK;
    const int32_t *place = index_numbers(context, arena, given.numbers, input->columns, width);
    int32_t *picks = RT_NEW(context, arena, int32_t, columns);
    RT_CHECK(arena->status);
    bool is_in_order = columns == input->columns;
    for (int64_t column = 0; column < columns; column++) {
        if (numbers[column] < 0 || numbers[column] >= width || place[numbers[column]] < 0)
            return RETINO_OK;
        picks[column] = place[numbers[column]];
        is_in_order &= picks[column] == column;
    }
    return is_in_order ? RETINO_OK : rt_pick_columns(context, input, picks, columns, source);
}

/* The input may have the model's named columns in another order, and others among them. */
static retino_status mark_input_columns(retino_context *context, rt_arena *arena,
                                        const retino_model *model, const retino_source *input,
                                        retino_missing *missing) {
    int64_t columns = count_columns(model, "columns");
    const uint8_t *fitted =
        rt_model_find(model, "fill_columns", RETINO_UINT8, rt_shape_1d(columns));
    if (!fitted)
        return rt_model_has(model, "fill_columns") ? rt_refuse_model(context) : RETINO_OK;
    rt_name_index names = {0};
    uint8_t *marks = RT_NEW(context, arena, uint8_t, input->columns);
    RT_CHECK(arena->status);
    if (model->column_names && input->column_names)
        RT_CHECK(rt_index_names(context, arena, model->column_names, model->name_count, &names));
    for (int64_t i = 0; i < input->columns; i++) {
        int64_t column =
            names.count && !names.repeated ? rt_find_name(&names, input->column_names[i]) : i;
        marks[i] = column >= 0 && column < columns ? fitted[column] : 0;
    }
    missing->columns = marks;
    return RETINO_OK;
}

static retino_status blank_fill_values(retino_context *context, rt_arena *arena,
                                       const retino_model *model, retino_source *input,
                                       retino_source **source) {
    retino_shape shape;
    if (!retino_model_array(model, "fill_values", NULL, &shape))
        return RETINO_OK;
    retino_missing missing = {shape.extent[0]};
    const double *values =
        rt_model_find(model, "fill_values", RETINO_FLOAT64, rt_shape_1d(missing.count));
    if (!values || missing.count > RETINO_MAX_FILL_VALUES)
        return rt_refuse_model(context);
    memcpy(missing.values, values, sizeof *values * (size_t)missing.count);
    RT_CHECK(mark_input_columns(context, arena, model, input, &missing));
    return retino_source_with_missing(context, input, &missing, source);
}

retino_status rt_read_as_fitted(retino_context *context, const retino_model *model,
                                retino_source *input, retino_source **source) {
    retino_status status;
    rt_arena arena = {0};
    retino_source *picked = NULL, *blanked = NULL;
    RT_TRY(pick_by_number(context, &arena, model, input, &picked));
    if (!input->missing)
        RT_TRY(blank_fill_values(context, &arena, model, picked ? picked : input, &blanked));
    if (blanked)
        blanked->owned = picked;
    picked = blanked ? blanked : picked;
    status = transform_rows(context, &arena, model, &picked, picked ? picked : input);
cleanup:
    rt_arena_free(&arena);
    return rt_source_deliver(status, picked, source);
}

retino_status rt_restore_file_order(retino_context *context, const retino_model *model,
                                    retino_source *input, retino_source **source) {
    int64_t columns = input->columns;
    const int32_t *numbers =
        rt_model_find(model, "input_column", RETINO_INT32, rt_shape_1d(columns));
    *source = NULL;
    if (!numbers || model->column_names || count_columns(model, "input_columns") != columns)
        return RETINO_OK;
    retino_status status;
    rt_arena arena = {0};
    const int32_t *place = index_numbers(context, &arena, numbers, columns, columns);
    RT_TRY(arena.status);
    for (int64_t number = 0; number < columns; number++)
        if (place[number] < 0)
            RT_TRY(rt_refuse_model(context));
    status = rt_pick_columns(context, input, place, columns, source);
cleanup:
    rt_arena_free(&arena);
    return status;
}
