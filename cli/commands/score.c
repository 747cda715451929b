#include "../command.h"

#include <inttypes.h>
#include <math.h>

static void print_json_field(const char *name, double value) {
    if (isnan(value))
        printf(", \"%s\": null", name);
    else
        printf(", \"%s\": %.9g", name, value);
}

static void print_json(const retino_score *score) {
    printf("{\"columns\": %" PRId64, score->columns);
    print_json_field("exact", score->exact);
    print_json_field("neighbours", score->neighbours);
    print_json_field("error", score->error);
    puts("}");
}

static void print_text(const retino_score *score) {
    printf("columns     %" PRId64 " that vary and have a true place\n", score->columns);
    if (!isnan(score->exact))
        printf("exact       %.2f%% lie on their true cell\n", 100 * score->exact);
    if (!isnan(score->neighbours))
        printf("neighbours  %.2f%% of the true pairs are side by side\n", 100 * score->neighbours);
    if (!isnan(score->error))
        printf("error       %.3f, root mean square after alignment, in the truth's unit\n",
               score->error);
}

static retino_status run(const invocation *call) {
    retino_status status;
    retino_model *model = NULL;
    retino_score score;
    TRY(retino_model_load(call->context, call->operands[0], &model));
    TRY(retino_layout_score_file(call->context, model, call->truth, &score, sizeof score));
    if (call->json)
        print_json(&score);
    else
        print_text(&score);
cleanup:
    retino_model_free(model);
    return status;
}

const command score_command = {
    .name = "score",
    .synopsis = "score MODEL --truth FILE.csv [--json]",
    .summary = "Measure a layout against the columns' true places",
    .examples = "  retino score model.retino --truth truth.csv\n",
    .least_operands = 1,
    .most_operands = 1,
    .flags = {{FLAG(truth), "FILE.csv",
               "one line per column, with 'column' or 'name', and 'row' and 'col' or 'x' and 'y'",
               IS_REQUIRED},
              {FLAG(json), NULL, "print JSON", 0}},
    .run = run,
};
