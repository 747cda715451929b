/* Writes an embedding into its model. */
#include "core/labels.h"
#include "core/matching/model_input.h"
#include "core/shape.h"
#include "manifold/embedding/embedding_model.h"
#include "manifold/spectrum.h"

/* Placing a row needs only the row itself where the fit had a sparse graph, or affinities. */
static bool is_graph(const rt_points *points) {
    return !rt_has_values(points) || points->are_affinities;
}

static void add_facts(retino_context *context, const rt_method *method, const rt_embed_job *job,
                      int64_t rows, int64_t columns) {
    retino_model *model = job->model;
    const retino_embed_options *options = &job->options;
    rt_model_add_list(context, model, "shape", RETINO_INT64, (int64_t[]){rows, options->dims}, 2);
    rt_model_add_integer(context, model, "rows", rows);
    rt_model_add_integer(context, model, "columns", columns);
    rt_model_add_text(context, model, "metric",
                      is_graph(job->rows->points) ? "graph"
                      : options->distances        ? "given"
                                                  : rt_metric_names[options->metric]);
    if (method->variants.names)
        rt_model_add_text(context, model, "variant",
                          method->variants.names[method->variants.chosen(options)]);
    rt_model_add_integer(
        context, model, "neighbors",
        RT_MIN(job->near.k ? job->near.k : options->neighbors, job->space->count - 1));
    if (options->radius > 0)
        rt_model_add_real(context, model, "radius", fmin(options->radius * job->unit, 1e300));
    rt_model_add_real(context, model, "regularization", options->regularization);
    rt_model_add_integer(context, model, "seed", options->seed);
    rt_model_add_real(context, model, "unit", job->unit);

    const rt_embedding *embedding = &job->embedding;
    if (embedding->spectrum_length == 0)
        return;
    double *shares = rt_model_add(context, model, "axis_shares", RT_ENTRY_FACT, RETINO_FLOAT64,
                                  rt_shape_1d(RT_MIN(embedding->dims, embedding->spectrum_length)));
    for (int i = 0;
         shares && embedding->trace > 0 && i < RT_MIN(embedding->dims, embedding->spectrum_length);
         i++)
        shares[i] = fmax(embedding->spectrum[i], 0) / embedding->trace;
    for (int i = 0; i < embedding->spectrum_length; i++)
        embedding->spectrum[i] *= job->unit * job->unit;
    rt_add_spectrum(context, model, embedding->spectrum, embedding->spectrum_length);
    rt_dimension dimension = rt_estimate_dimension(embedding->spectrum, embedding->spectrum_length);
    if (dimension.is_clear)
        rt_model_add_integer(context, model, "dimension", dimension.value);
}

static void add_graph(retino_context *context, retino_model *model, const rt_graph *graph) {
    int64_t count = graph->start[graph->vertices] / 2;
    int32_t *ends =
        rt_model_add(context, model, "edges", RT_ENTRY_ARRAY, RETINO_INT32, rt_shape_2d(count, 2));
    float *lengths = rt_model_add(context, model, "edge_lengths", RT_ENTRY_ARRAY, RETINO_FLOAT32,
                                  rt_shape_1d(count));
    double *precise = graph->precise
                          ? rt_model_add(context, model, "precise_lengths", RT_ENTRY_ARRAY,
                                         RETINO_FLOAT64, rt_shape_1d(count))
                          : NULL;
    for (int32_t vertex = 0; ends && lengths && vertex < graph->vertices; vertex++) {
        RT_EACH_LINK (link, graph, vertex) {
            if (link->to > vertex) {
                *ends++ = vertex;
                *ends++ = link->to;
                *lengths++ = link->weight;
                if (precise)
                    *precise++ = graph->precise[link - graph->links];
            }
        }
    }
}

static void add_anchors(retino_context *context, retino_model *model,
                        const rt_embedding *embedding) {
    retino_shape list = rt_shape_1d(embedding->anchors);
    rt_model_add_copy(context, model, "offsets", RT_ENTRY_ARRAY, RETINO_FLOAT64, list,
                      embedding->offsets);
    rt_model_add_copy(context, model, "pulls", RT_ENTRY_ARRAY, RETINO_FLOAT64,
                      rt_shape_2d(embedding->anchors, embedding->dims), embedding->pulls);
    if (embedding->anchor_points)
        rt_model_add_copy(context, model, "landmarks", RT_ENTRY_ARRAY, RETINO_INT32, list,
                          embedding->anchor_points);
}

retino_status rt_store_embedding(retino_context *context, const rt_method *method,
                                 const rt_embed_job *job, const retino_source *source,
                                 const rt_embed_input *input, const int32_t *point_of) {
    const rt_table *table = &input->table;
    retino_model *model = job->model;
    int64_t dims = job->embedding.dims;
    add_facts(context, method, job, table->rows, source->columns);
    double *points = rt_model_add(context, model, "points", RT_ENTRY_ARRAY, RETINO_FLOAT64,
                                  rt_shape_2d(table->rows, dims));
    bool has_no_unit = job->has_no_unit || (method->has_unit_axes && job->near.pieces.count <= 1);
    double unit = has_no_unit ? 1 : job->unit;
    for (int64_t row = 0; points && row < table->rows; row++)
        for (int64_t axis = 0; axis < dims; axis++)
            points[row * dims + axis] = unit * job->embedding.points[point_of[row] * dims + axis];
    rt_model_add_list(context, model, "row_shape", RETINO_INT64, source->row_shape.extent,
                      source->row_shape.axes);
    if (rt_keeps_rows(method) && !is_graph(&input->points))
        rt_model_add_copy(context, model, "training", RT_ENTRY_ARRAY, input->type,
                          rt_shape_2d(table->rows, source->columns), table->values.data);
    if (method->placement == RT_PLACE_BY_PATHS)
        add_graph(context, model, &job->near.graph);
    if (method->placement == RT_PLACE_BY_PATHS && job->space->count < table->rows)
        rt_model_add_copy(context, model, "point_of_row", RT_ENTRY_ARRAY, RETINO_INT32,
                          rt_shape_1d(table->rows), point_of);
    if (job->embedding.anchors > 0)
        add_anchors(context, model, &job->embedding);
    rt_model_add_names(context, model, input->column_names, source->columns);
    rt_store_column_choice(context, model, &source->choice, source->columns);
    if (source->label_count > 0)
        rt_model_add_labels(context, model, source->label_names, source->label_count,
                            table->labels.data, table->rows);
    else if (input->points.are_distances && source->column_names)
        rt_model_add_labels(context, model, (const char *[]){"name"}, 1, source->column_names,
                            table->rows);
    return model->arena.status;
}
