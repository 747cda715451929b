/* Writes a layout as CSV, one line per column. */
#include "io/text/csv_writer.h"
#include "layout/model/layout_model.h"

#include <retino/files.h>

#include <math.h>

static void write_header(rt_output *output, const rt_layout *layout) {
    rt_output_print(output, "column,name,status,confidence,row,col,x,y%s",
                    layout->axes > 2 ? ",layer,z" : "");
    for (int axis = 4; axis <= layout->axes; axis++)
        rt_output_print(output, ",x%d", axis);
    rt_output_print(output, "%s%s%s\n", layout->channel ? ",channel" : "",
                    layout->site ? ",site" : "",
                    layout->modules.count ? ",module,connectivity" : "");
}

static void write_cell(rt_output *output, const rt_layout *layout, int64_t column, int from_last) {
    const int32_t *cell = layout->cells + column * layout->axes;
    int axis = layout->axes - 1 - from_last;
    rt_output_write(output, ",", 1);
    if (cell[0] >= 0)
        rt_output_print(output, "%d", axis < 0 ? 0 : cell[axis]);
}

static void write_position(rt_output *output, const rt_layout *layout, int64_t column,
                           int from_last) {
    const double *position = layout->positions + column * layout->axes;
    int axis = layout->axes - 1 - from_last;
    rt_output_write(output, ",", 1);
    rt_csv_number(output, axis < 0 && !isnan(position[0]) ? 0 : position[RT_MAX(axis, 0)]);
}

static void write_module(rt_output *output, const rt_modules *modules, int64_t column) {
    bool is_member = modules->module[column] >= 0;
    rt_output_print(output, is_member ? ",%d," : ",,", modules->module[column]);
    rt_csv_number(output, is_member ? round(modules->connectivity[column] * 1000) / 1000 : NAN);
}

retino_status retino_positions_write(retino_context *context, const retino_model *model,
                                     const char *path) {
    rt_layout layout;
    RT_CHECK(rt_layout_open(context, model, &layout));
    retino_status status;
    rt_output output;
    RT_TRY(rt_output_open(context, path, RT_POSITIONS_FILE, &output));
    write_header(&output, &layout);
    for (int64_t column = 0; column < layout.columns; column++) {
        rt_output_print(&output, "%" PRId64 ",", rt_column_number(&layout, column));
        if (model->column_names)
            rt_csv_text(&output, model->column_names[column]);
        rt_output_print(&output, ",%s,", retino_column_status_name(layout.status[column]));
        rt_csv_number(&output, round(layout.confidence[column] * 1000) / 1000);
        write_cell(&output, &layout, column, 1);
        write_cell(&output, &layout, column, 0);
        write_position(&output, &layout, column, 0);
        write_position(&output, &layout, column, 1);
        if (layout.axes > 2) {
            write_cell(&output, &layout, column, 2);
            write_position(&output, &layout, column, 2);
        }
        for (int from_last = 3; from_last < layout.axes; from_last++)
            write_position(&output, &layout, column, from_last);
        if (layout.channel)
            rt_output_print(&output, ",%d", layout.channel[column]);
        if (layout.site)
            rt_output_print(&output, layout.site[column] < 0 ? "," : ",%d", layout.site[column]);
        if (layout.modules.count)
            write_module(&output, &layout.modules, column);
        rt_output_write(&output, "\n", 1);
    }
cleanup:
    return rt_output_close(context, &output, status);
}
