#include "core/options.h"
#include "core/context.h"

#include <retino/figures.h>

#define FIELD(name) offsetof(retino_report_options, name)

static const retino_option report_options[] = {
    {"color", RETINO_OPTION_TEXT, FIELD(color), "LABEL",
     .help = "the label column that colours an embedding (default: one with a few values)"},
    {"figure", RETINO_OPTION_TEXT, FIELD(figure), "NAME",
     .help = "which figure a .png or .svg gets, if not the main one"},
};

static const retino_option_set report_option_set = {
    sizeof(retino_report_options),
    report_options,
    RT_COUNT_OF(report_options),
    {{"data", FIELD(data)}, {"truth", FIELD(truth)}, {"true-places", FIELD(true_places)}}};

const retino_option_set *retino_report_option_set(void) {
    return &report_option_set;
}

void retino_report_options_init(retino_report_options *options, size_t size) {
    rt_options_init(&report_option_set, options, size);
}
