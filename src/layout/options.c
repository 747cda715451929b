#include "layout/options.h"

#define FIELD(name) offsetof(retino_layout_options, name)

const char *const rt_layout_method_names[] = {"grid", "isomap", "lle", "mvu",
                                              "mds",  "stress", NULL};

const char *const rt_effort_names[] = {"auto", "quick", "thorough", NULL};

static const retino_option layout_options[] = {
    {"method", RETINO_OPTION_CHOICE, FIELD(method), .choices = rt_layout_method_names,
     .help = "grid gives each column a cell of its own; the others are the published algorithm "
             "with that embedding"},
    {"shape", RETINO_OPTION_SHAPE, FIELD(shape), "HxW", .help = "the size of the images"},
    {"effort", RETINO_OPTION_CHOICE, FIELD(effort), .choices = rt_effort_names,
     .help = "auto goes on while independent searches disagree and more work helps"},
    {"scale", RETINO_OPTION_CHOICE, FIELD(scale), .choices = rt_scale_names,
     .help = "learn a scale for each column, which apply then uses"},
    {"flip", RETINO_OPTION_FLAG, FIELD(flip),
     .help = "have apply mirror the values of columns that run against their partners"},
    {"share", RETINO_OPTION_FLAG, FIELD(share),
     .help = "let related columns share a cell when --shape has too few"},
    {"seed", RETINO_OPTION_INTEGER, FIELD(seed), "N", "for the random choices",
     .maximum = RT_OPTION_LIMIT},
    {"neighbors", RETINO_OPTION_INTEGER, FIELD(neighbors), "K",
     "published algorithm: the nearest columns that each is joined to", 4, 1, 1000, NULL},
    {"delta", RETINO_OPTION_REAL, FIELD(delta), "SHARE",
     "published algorithm: set aside columns whose deviation is under this share of the largest",
     0.15, 0, 1, NULL},
    {"gamma", RETINO_OPTION_REAL, FIELD(gamma), "RATE",
     "smooth rendering: weights fall as exp(-gamma x distance)", 3, 0, 1000, NULL},
    {"radius", RETINO_OPTION_REAL, FIELD(radius), "PIXELS",
     "smooth rendering: the L1 distance under which columns count", 2, 0.001, 1000, NULL},
    {"min-shared", RETINO_OPTION_INTEGER, FIELD(min_shared), "ROWS",
     "with gaps: columns that share fewer rows count as unrelated (default: 30, or half the rows)",
     0, 2, RT_OPTION_LIMIT, NULL},
};

static const retino_option_set layout_option_set = {sizeof(retino_layout_options), layout_options,
                                                    RT_COUNT_OF(layout_options)};

const retino_option_set *retino_layout_option_set(void) {
    return &layout_option_set;
}

void retino_layout_options_init(retino_layout_options *options, size_t size) {
    rt_options_init(&layout_option_set, options, size);
}
