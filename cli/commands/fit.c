#include "../command.h"
#include "../terminal.h"

#include <limits.h>
#include <string.h>

static retino_status run(const invocation *call) {
    retino_status status;
    retino_context *context = call->context;
    retino_source *input = NULL;
    retino_model *model = NULL;
    retino_places *sites = NULL, *anchors = NULL;
    retino_layout_options options = call->layout;
    bool is_free = options.shape.axes == RETINO_SHAPE_FREE || options.method == RETINO_LAYOUT_FREE;
    if (call->edges && (!is_free || options.channels > 1)) {
        terminal_error("--edges goes with --shape free, and one channel");
        return RETINO_BAD_OPTION;
    }
    if (call->sites)
        TRY(retino_places_open(context, call->sites, &sites));
    if (call->anchors)
        TRY(retino_places_open(context, call->anchors, &anchors));
    options.sites = sites;
    options.anchors = anchors;
    TRY(retino_source_open(context, call->operands, call->operand_count, &call->read, &input));
    int64_t axes = is_free ? options.dims : options.shape.axes;
    const retino_places *known = sites || axes || is_free ? sites : retino_source_places(input);
    int64_t cells = options.shape.axes > 0;
    for (int64_t axis = 0; axis < options.shape.axes; axis++)
        cells = cells < INT32_MAX ? cells * options.shape.extent[axis] : cells;
    bool shares = options.share && cells > 0 && cells < retino_source_columns(input);
    TRY(check_probes(call, known ? retino_places_axes(known) : axes, options.channels + shares));
    TRY(retino_layout_fit(context, input, &options, &model));
    terminal_clear();
    if (call->positions)
        TRY(retino_positions_write(context, model, call->positions));
    TRY(retino_model_save(context, model, call->output));
    if (call->edges)
        TRY(retino_edges_write(context, model, call->edges));
    TRY(write_probes(call, model));
    status = present_model(call, model);
cleanup:
    retino_model_free(model);
    retino_source_free(input);
    retino_places_free(sites);
    retino_places_free(anchors);
    return status;
}

const command fit_command = {
    .name = "fit",
    .synopsis = "fit INPUT... -o MODEL [--shape HxW] [OPTIONS]",
    .summary = "Find where each column of a table lies",
    .examples = "  retino fit shuffled.npy -o model.retino --shape 28x28\n"
                "  retino fit sensors.csv -o model.retino --positions wiring.csv\n"
                "  retino fit eeg.edf -o model.retino --sites cap.csv --anchors known.csv\n"
                "  retino fit rain.csv -o model.retino --shape free --edges edges.csv\n"
                "  retino fit digits.npy -o published.retino --method isomap\n",
    .usual = " output shape sites anchors positions plot transpose ",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .flags = {{FLAG(output), "MODEL", "the model file to write", IS_REQUIRED | IS_WRITTEN,
               RETINO_OUTPUT_MODEL},
              {FLAG(positions), "FILE.csv", "also write each column's cell and position",
               IS_WRITTEN, RETINO_OUTPUT_POSITIONS},
              {FLAG(sites), "FILE",
               "the places that the columns can take: a table, or a probe's or a cap's file", 0},
              {FLAG(anchors), "FILE.csv",
               "columns with known places, which fix the mirror and the turn", 0},
              {FLAG(edges), "FILE",
               "with --shape free: write each column's nearest, as .csv or .npy",
               IS_WRITTEN | IS_TABLE, RETINO_OUTPUT_EDGES},
              PROBE_FLAGS,
              PLOT_FLAG},
    .groups = {{NULL, retino_layout_option_set, offsetof(invocation, layout)}, INPUT_OPTIONS},
    .run = run,
};
