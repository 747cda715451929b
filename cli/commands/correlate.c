#include "../command.h"
#include "../terminal.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

#define MOST_COLUMNS 32768

static retino_status write_matrix(const invocation *call, const retino_source *input,
                                  const double *matrix, const char **names) {
    retino_status status;
    retino_source *output = NULL;
    int64_t columns = retino_source_columns(input);
    TRY(retino_source_from_memory(call->context, matrix, RETINO_FLOAT64, columns, columns,
                                  &output));
    for (int64_t column = 0; column < columns; column++)
        names[column] = retino_source_column_name(input, column);
    if (names[0]) {
        TRY(retino_source_set_column_names(call->context, output, names));
        TRY(retino_source_set_labels(call->context, output, (const char *[]){"name"}, 1, names));
    }
    status = retino_source_write(call->context, output, call->output);
cleanup:
    retino_source_free(output);
    return status;
}

static retino_status run(const invocation *call) {
    retino_status status;
    retino_context *context = call->context;
    retino_source *input = NULL;
    double *matrix = NULL;
    const char **names = NULL;
    int64_t min_shared;
    if (!parse_count("min-shared", call->min_shared, &min_shared))
        return RETINO_BAD_OPTION;
    TRY(retino_source_open(context, call->operands, call->operand_count, &call->read, &input));
    size_t columns = (size_t)retino_source_columns(input);
    matrix = columns <= MOST_COLUMNS ? calloc(columns * columns, sizeof *matrix) : NULL;
    names = calloc(columns, sizeof *names);
    if (!matrix || !names) {
        if (columns > MOST_COLUMNS)
            terminal_error("%s has %zu columns; the matrix is limited to %d", call->operands[0],
                           columns, MOST_COLUMNS);
        else
            terminal_error("out of memory: the matrix of %s needs %zu MiB", call->operands[0],
                           columns * columns * sizeof *matrix >> 20);
        TRY(RETINO_NO_MEMORY);
    }
    TRY(retino_source_correlations(context, input, min_shared, matrix));
    status = write_matrix(call, input, matrix, names);
cleanup:
    free(names);
    free(matrix);
    retino_source_free(input);
    return status;
}

const command correlate_command = {
    .name = "correlate",
    .synopsis = "correlate INPUT... -o FILE.npy|FILE.csv [OPTIONS]",
    .summary = "Write the columns' correlations, as a fit sees them",
    .examples = "  retino correlate stations.csv -o correlations.csv\n",
    .least_operands = 1,
    .most_operands = INT_MAX,
    .flags = {{FLAG(output), "PATH", "a .npy or .csv file, or - for CSV on standard output",
               IS_REQUIRED | IS_WRITTEN, RETINO_OUTPUT_TABLE},
              {"min-shared", offsetof(invocation, min_shared), "ROWS",
               "with gaps: columns that share fewer rows get 0 (default: 30, or half the rows)",
               0}},
    .groups = {INPUT_OPTIONS},
    .run = run,
};
