/* Writes a free layout's edges. */

#include "io/text/csv_writer.h"
#include "layout/model/layout_model.h"
#include "manifold/space.h"

#include <retino/files.h>

#include <math.h>

static retino_status write_array(retino_context *context, const int64_t *edges, int64_t count,
                                 const char *path) {
    retino_source *source;
    if (count == 0)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s: the layout has no edges to write", path);
    RT_CHECK(retino_source_from_memory(context, edges, RETINO_INT64, 2, count, &source));
    retino_status status = retino_source_write(context, source, path);
    retino_source_free(source);
    return status;
}

static void write_edge(rt_output *output, const retino_model *model, const rt_layout *layout,
                       int64_t from, int64_t to) {
    int axes = layout->axes;
    double squares =
        rt_squared_gap(layout->positions + from * axes, layout->positions + to * axes, axes);
    rt_output_print(output, "%" PRId64 ",%" PRId64 ",", rt_column_number(layout, from),
                    rt_column_number(layout, to));
    rt_csv_number(output, sqrt(squares));
    for (int end = 0; model->column_names && end < 2; end++) {
        rt_output_write(output, ",", 1);
        rt_csv_text(output, model->column_names[end ? to : from]);
    }
    rt_output_write(output, "\n", 1);
}

retino_status retino_edges_write(retino_context *context, const retino_model *model,
                                 const char *path) {
    rt_layout layout;
    RT_CHECK(rt_layout_open(context, model, &layout));
    const int64_t *edges = layout.edges, count = layout.edge_count;
    if (!edges)
        return RT_FAIL(context, RETINO_BAD_OPTION, "edges come with --shape free");
    if (rt_has_extension(path, ".npy"))
        return write_array(context, edges, count, path);
    retino_status status;
    rt_output output;
    RT_TRY(rt_output_open(context, path, RT_EDGES_FILE, &output));
    rt_output_print(&output, "source,target,distance%s\n",
                    model->column_names ? ",source_name,target_name" : "");
    for (int64_t i = 0; i < count; i++)
        write_edge(&output, model, &layout, edges[i], edges[count + i]);
cleanup:
    return rt_output_close(context, &output, status);
}
