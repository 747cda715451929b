#include "core/options.h"
#include "core/context.h"

#include <retino/figures.h>

#define FIELD(name) offsetof(retino_report_options, name)

static const retino_option report_options[] = {
    {"color", RETINO_OPTION_TEXT, FIELD(color), "NAME",
     .help = "the label or column that colours an embedding or a map, or the label that gives a "
             "layout's class means (default: a label with a few values)"},
    {"figure", RETINO_OPTION_TEXT, FIELD(figure), "NAME",
     .help = "which figure a .png, .svg or .pdf gets, if not the main one"},
    {"title", RETINO_OPTION_TEXT, FIELD(title), "TEXT",
     .help = "to stand above the figure or the page"},
    {"size", RETINO_OPTION_SHAPE, FIELD(figure_size), "WxH",
     .help = "of a figure: in pixels for a .png, and in points for a .svg or .pdf"},
    {"palette", RETINO_OPTION_TEXT, FIELD(palette), "COLOURS",
     .help = "viridis, magma, grey, coolwarm, or your own as '#rrggbb,#rrggbb,...'"},
};

static const retino_option_set report_option_set = {sizeof(retino_report_options),
                                                    report_options,
                                                    RT_COUNT_OF(report_options),
                                                    {{"data", FIELD(data)},
                                                     {"truth", FIELD(truth)},
                                                     {"true-places", FIELD(true_places)},
                                                     {"saliency", FIELD(saliency)},
                                                     {"column-labels", FIELD(column_labels)}}};

const retino_option_set *retino_report_option_set(void) {
    return &report_option_set;
}

void retino_report_options_init(retino_report_options *options, size_t size) {
    rt_options_init(&report_option_set, options, size);
}
