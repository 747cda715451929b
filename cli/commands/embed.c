#include "../command.h"
#include "../terminal.h"

#include <limits.h>
#include <string.h>

static retino_status run(const invocation *call) {
    retino_status status;
    retino_context *context = call->context;
    retino_embed_options options = call->embed;
    retino_source *input = NULL, *points = NULL;
    retino_model *model = NULL;
    retino_read_options read = call->read;
    read.distances = options.distances;
    const char *dot = strrchr(call->output, '.');
    bool annotates = dot && strcasecmp(dot, ".h5ad") == 0;
    if (annotates && (call->operand_count > 1 || read.rows || read.transpose)) {
        terminal_error("an .h5ad output is a copy of one input, with all its rows as they are");
        return RETINO_BAD_OPTION;
    }
    if (annotates)
        TRY(retino_anndata_write(context, call->operands[0], NULL, NULL));
    TRY(retino_source_open(context, call->operands, call->operand_count, &read, &input));
    TRY(open_extra(call, call->start, &options.start));
    TRY(open_extra(call, call->weights, &options.weights));
    TRY(retino_embed(context, input, &options, &model));
    TRY(retino_embedding_points(context, model, &points));
    TRY(annotates ? retino_anndata_write(context, call->operands[0], model, call->output)
                  : retino_source_write(context, points, call->output));
    if (call->model)
        TRY(retino_model_save(context, model, call->model));
    status = present_model(call, model);
cleanup:
    retino_source_free(points);
    retino_model_free(model);
    retino_source_free(options.weights);
    retino_source_free(options.start);
    retino_source_free(input);
    return status;
}

const command embed_command = {
    .name = "embed",
    .synopsis = "embed INPUT... -o FILE.csv|FILE.npy [--method NAME] [OPTIONS]",
    .summary = "Give each row a few coordinates: UMAP, t-SNE, Isomap, LLE, MVU, MDS or spectral",
    .examples = "  retino embed faces.npy -o faces.csv --method lle --neighbors 12\n"
                "  retino embed roads.csv -o map.csv --distances --method stress\n"
                "  retino embed cells.h5ad -o mapped.h5ad --key obsm/X_pca --method umap\n"
                "  retino embed table.npy -o points.csv --compare --plot trials.png\n",
    .usual = " output model method dims neighbors metric scale distances compare plot ",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .flags =
        {{FLAG(output), "PATH",
          "the coordinates: a .csv file, with the rows' names, a .npy, or a copy of an .h5ad input",
          MAY_BE_ANNDATA | IS_REQUIRED | IS_WRITTEN | IS_TABLE, RETINO_OUTPUT_TABLE},
         PLOT_FLAG,
         {FLAG(model), "MODEL", "also save a model, with which apply places new rows", IS_WRITTEN,
          RETINO_OUTPUT_MODEL},
         {FLAG(start), "FILE", "stress, tsne, umap: the points to start from", 0},
         {FLAG(weights), "FILE", "stress: a square matrix with a weight for each pair", 0}},
    .groups = {{NULL, retino_embed_option_set, offsetof(invocation, embed)}, INPUT_OPTIONS},
    .run = run,
};
