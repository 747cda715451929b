/* Reads an embedding out of its model, trusting nothing in it. */
#include "manifold/embedding/embedding_model.h"

#include "core/labels.h"
#include "core/shape.h"
#include "manifold/methods/methods.h"

#include <stdio.h>

static bool all_within(const int32_t *indices, int64_t count, int64_t limit, bool must_rise) {
    for (int64_t i = 0; indices && i < count; i++)
        if (indices[i] < (must_rise && i > 0 ? indices[i - 1] + 1 : 0) || indices[i] >= limit)
            return false;
    return indices != NULL;
}

static bool all_finite(const double *values, int64_t count) {
    for (int64_t i = 0; values && i < count; i++)
        if (!isfinite(values[i]))
            return false;
    return values != NULL;
}

/* The length of a list, or 0. */
static int64_t length_of(const retino_model *model, const char *name) {
    retino_shape shape = {0};
    retino_model_array(model, name, NULL, &shape);
    return shape.axes == 1 && shape.extent[0] <= INT32_MAX ? shape.extent[0] : 0;
}

static bool find_facts(const retino_model *model, rt_embedding_model *view) {
    retino_shape shape = {0};
    retino_model_array(model, "points", NULL, &shape);
    double columns = retino_model_number(model, "columns"),
           k = retino_model_number(model, "neighbors");
    if (shape.axes != 2 || shape.extent[0] < 2 || shape.extent[0] > INT32_MAX ||
        shape.extent[1] < 1 || shape.extent[1] > INT32_MAX ||
        !(columns >= 1 && columns <= RT_MAX_CELLS) || !(k >= 1 && k < (double)shape.extent[0]))
        return false;
    view->rows = shape.extent[0];
    view->columns = (int64_t)columns;
    view->unit = retino_model_number(model, "unit");
    view->radius = fmax(retino_model_number(model, "radius"), 0);
    view->regularization = retino_model_number(model, "regularization");
    view->k = (int32_t)k;
    view->is_approximate = rt_model_has(model, "neighbor_recall");
    view->is_pruned = retino_model_number(model, "pruned_edges") > 0;
    view->embedding =
        (rt_embedding){.count = (int32_t)shape.extent[0],
                       .dims = (int)shape.extent[1],
                       .points = rt_model_find(model, "points", RETINO_FLOAT64, shape)};
    view->radius /= view->unit;
    return isnormal(view->unit) && view->unit > 0 && view->regularization >= 0 &&
           all_finite(view->embedding.points, rt_shape_size(&shape)) &&
           (model->name_count == 0 || model->name_count == view->columns);
}

static bool find_scale(const retino_model *model, rt_embedding_model *view) {
    if (!rt_model_has(model, "scale"))
        return true;
    retino_shape list = rt_shape_1d(view->columns);
    view->column_offset = rt_model_find(model, "column_offset", RETINO_FLOAT64, list);
    view->column_factor = rt_model_find(model, "column_factor", RETINO_FLOAT64, list);
    return all_finite(view->column_offset, view->columns) &&
           all_finite(view->column_factor, view->columns);
}

static bool find_training(const retino_model *model, rt_embedding_model *view) {
    retino_shape shape = {0}, wanted = rt_shape_2d(view->rows, view->columns);
    bool is_graph = rt_model_text_is(model, "metric", "graph");
    if (!is_graph)
        view->training = retino_model_array(model, "training", &view->training_type, &shape);
    view->kept_count = (int32_t)length_of(model, "kept_rows");
    view->kept_rows =
        rt_model_find(model, "kept_rows", RETINO_INT32, rt_shape_1d(view->kept_count));
    return (is_graph ? view->method->takes & RT_TAKES_GRAPH && view->kept_count == view->rows &&
                           view->columns == view->rows
                     : rt_shape_equal(&shape, &wanted)) &&
           view->k < view->kept_count &&
           all_within(view->kept_rows, view->kept_count, view->rows, true);
}

static bool find_anchors(const retino_model *model, int64_t usual, rt_embedding *embedding) {
    int64_t count = length_of(model, "offsets");
    embedding->anchors = (int32_t)count;
    embedding->offsets = rt_model_find(model, "offsets", RETINO_FLOAT64, rt_shape_1d(count));
    embedding->pulls =
        rt_model_find(model, "pulls", RETINO_FLOAT64, rt_shape_2d(count, embedding->dims));
    embedding->anchor_points = rt_model_find(model, "landmarks", RETINO_INT32, rt_shape_1d(count));
    return count > 0 && all_finite(embedding->offsets, count) &&
           all_finite(embedding->pulls, count * embedding->dims) &&
           (count == usual ||
            (count < usual && all_within(embedding->anchor_points, count, usual, false))) &&
           (count < usual || !embedding->anchor_points);
}

static bool find_graph(const retino_model *model, rt_embedding_model *view) {
    int64_t count = view->edge_count = length_of(model, "edge_lengths");
    view->edges = rt_model_find(model, "edges", RETINO_INT32, rt_shape_2d(count, 2));
    view->edge_lengths = rt_model_find(model, "edge_lengths", RETINO_FLOAT32, rt_shape_1d(count));
    view->precise_lengths =
        rt_model_find(model, "precise_lengths", RETINO_FLOAT64, rt_shape_1d(count));
    for (int64_t i = 0; view->precise_lengths && i < count; i++)
        if (!(view->precise_lengths[i] >= 0))
            return false;
    for (int64_t i = 0; view->edge_lengths && i < count; i++)
        if (!(view->edge_lengths[i] >= 0) || signbit(view->edge_lengths[i]))
            return false;
    return view->edge_lengths && all_within(view->edges, 2 * count, view->kept_count, false);
}

static bool find_affinity(const retino_model *model, rt_embedding_model *view) {
    int dims = view->embedding.dims;
    view->laplacian_values =
        rt_model_find(model, "laplacian_eigenvalues", RETINO_FLOAT64, rt_shape_1d(dims));
    view->rate = retino_model_number(model, "gamma") * view->unit * view->unit;
    return all_finite(view->laplacian_values, dims) &&
           (view->affinity != RETINO_AFFINITY_RBF || view->rate >= 0) &&
           (view->affinity != RETINO_AFFINITY_GIVEN || !view->training);
}

static retino_status find_method(retino_context *context, const retino_model *model,
                                 rt_embedding_model *view) {
    int method, metric = 0, variant = 0;
    RT_CHECK(rt_model_choice(context, model, "method", rt_embed_method_names, &method));
    view->are_distances =
        rt_model_text_is(model, "metric", "given") || rt_model_text_is(model, "metric", "graph");
    if (!view->are_distances)
        RT_CHECK(rt_model_choice(context, model, "metric", rt_metric_names, &metric));
    view->metric = metric;
    view->method =
        rt_find_method(method, !view->are_distances && metric == RETINO_METRIC_EUCLIDEAN);

    const rt_variants *variants = &view->method->variants;
    if (variants->names || retino_model_text(model, "variant"))
        RT_CHECK(rt_model_choice(context, model, "variant", variants->names, &variant));
    view->placement =
        variants->placements ? variants->placements[variant] : view->method->placement;
    if (view->placement == RT_PLACE_BY_STRESS)
        view->stress = variant;
    if (view->placement == RT_PLACE_BY_AFFINITY)
        view->affinity = variant;
    return RETINO_OK;
}

static bool find_entries(const retino_model *model, rt_embedding_model *view) {
    if (!find_facts(model, view) || !find_scale(model, view))
        return false;
    if (view->placement == RT_PLACE_BY_COMPONENTS)
        return find_anchors(model, view->columns, &view->embedding);
    if (!find_training(model, view))
        return false;
    if (view->placement == RT_PLACE_BY_PATHS && !find_graph(model, view))
        return false;
    if (view->placement == RT_PLACE_BY_AFFINITY)
        return find_affinity(model, view);
    bool has_anchors =
        view->placement == RT_PLACE_BY_DISTANCES || view->placement == RT_PLACE_BY_PATHS;
    return !has_anchors || find_anchors(model, view->kept_count, &view->embedding);
}

retino_status rt_open_embedding(retino_context *context, const retino_model *model,
                                rt_embedding_model *view) {
    *view = (rt_embedding_model){0};
    if (!rt_model_text_is(model, "kind", "embedding"))
        return RT_FAIL(context, RETINO_BAD_INPUT, "the model is not an embedding");
    RT_CHECK(find_method(context, model, view));
    return find_entries(model, view) ? RETINO_OK : rt_refuse_model(context);
}

retino_status rt_embedding_graph(retino_context *context, rt_arena *arena,
                                 const rt_embedding_model *view, rt_graph *graph) {
    rt_edge *edges = RT_NEW(context, arena, rt_edge, view->edge_count);
    RT_CHECK(arena->status);
    for (int64_t i = 0; i < view->edge_count; i++)
        edges[i] = (rt_edge){view->edges[2 * i], view->edges[2 * i + 1], view->edge_lengths[i]};
    RT_CHECK(rt_graph_build(context, arena, view->kept_count, edges, view->edge_count,
                            RT_KEEP_LEAST, graph));
    if (!view->precise_lengths)
        return RETINO_OK;
    graph->precise = RT_NEW(context, arena, double, graph->start[graph->vertices]);
    RT_CHECK(arena->status);
    for (int64_t end = 0; end < 2 * view->edge_count; end++) {
        const rt_link *link = rt_find_link(graph, view->edges[end], view->edges[end ^ 1]);
        if (link)
            graph->precise[link - graph->links] = view->precise_lengths[end / 2];
    }
    return RETINO_OK;
}

retino_status rt_describe_coordinates(retino_context *context, retino_source *source, int64_t rows,
                                      int dims) {
    enum {
        NAME_SIZE = 16
    };
    const char **names = RT_NEW(context, &source->arena, const char *, dims);
    char *text = RT_NEW_2D(context, &source->arena, char, dims, NAME_SIZE);
    RT_CHECK(source->arena.status);
    for (int axis = 0; axis < dims; axis++, text += NAME_SIZE) {
        if (dims <= 3)
            *text = "xyz"[axis];
        else
            snprintf(text, NAME_SIZE, "x%d", axis + 1);
        names[axis] = text;
    }
    source->column_names = names;
    retino_shape row_shape = rt_shape_1d(dims);
    return rt_source_describe(context, source, RETINO_FLOAT64, rows, &row_shape);
}

typedef struct point_source {
    retino_source base;
    const double *points;
    const char *const *labels;
} point_source;

static retino_status read_points(retino_context *context, retino_source *source, int64_t rows,
                                 rt_block *block) {
    (void)context;
    const point_source *self = (point_source *)source;
    *block =
        (rt_block){self->points + source->position * source->columns, rows,
                   self->labels ? self->labels + source->position * source->label_count : NULL};
    return RETINO_OK;
}

retino_status retino_embedding_points(retino_context *context, const retino_model *model,
                                      retino_source **points) {
    static const rt_source_kind kind = {.read = read_points};
    rt_embedding_model view;
    *points = NULL;
    RT_CHECK(rt_open_embedding(context, model, &view));
    point_source *self = rt_source_new(context, &kind, sizeof *self, "the embedding");
    if (!self)
        return RETINO_NO_MEMORY;
    self->points = view.embedding.points;
    retino_status status =
        rt_describe_coordinates(context, &self->base, view.rows, view.embedding.dims);
    if (status == RETINO_OK)
        status = rt_model_labels(context, model, &self->base, &self->labels);
    return rt_source_deliver(status, &self->base, points);
}
