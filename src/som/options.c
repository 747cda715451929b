#include "core/options.h"
#include "core/context.h"
#include "som/clusters.h"
#include "som/map.h"

#define FIELD(name) offsetof(retino_som_options, name)

const char *const rt_neighborhood_names[] = {"gaussian", "bubble", NULL};

static const retino_option som_options[] = {
    {"shape", RETINO_OPTION_SHAPE, FIELD(shape), "HxW",
     .help = "the units, or one number for a line (default: about 5 times the root of the rows)"},
    {"epochs", RETINO_OPTION_INTEGER, FIELD(epochs), "N", "passes over the rows", 10, 0, 1e9, NULL},
    {"hex", RETINO_OPTION_FLAG, FIELD(hex), .help = "give each unit six neighbours"},
    {"torus", RETINO_OPTION_FLAG, FIELD(torus),
     .help = "join opposite edges; a line becomes a ring"},
    {"online", RETINO_OPTION_FLAG, FIELD(online),
     .help = "move the units after each row, not after each epoch; holds the table in memory"},
    {"neighborhood", RETINO_OPTION_CHOICE, FIELD(neighborhood), .choices = rt_neighborhood_names,
     .help = "how a winner's pull falls off across the map"},
    {"init", RETINO_OPTION_CHOICE, FIELD(init),
     .choices = (const char *const[]){"pca", "samples", NULL},
     .help = "start along the two principal axes, or from random rows"},
    {"scale", RETINO_OPTION_CHOICE, FIELD(scale), .choices = rt_scale_names,
     .help = "learn a scale for each column, which distances then use"},
    {"seed", RETINO_OPTION_INTEGER, FIELD(seed), "N", "for the random choices",
     .maximum = RT_OPTION_LIMIT, .parameter = "random_state"},
    {"radius", RETINO_OPTION_REAL, FIELD(radius), "UNITS",
     "of the first neighbourhood (default: from the map's size)", 0, 0.01, 1e6, NULL},
    {"final-radius", RETINO_OPTION_REAL, FIELD(final_radius), "UNITS",
     "of the last; less fits the rows closer, and more keeps the map smoother", 0, 0.01, 1e6, NULL},
    {"rate", RETINO_OPTION_REAL, FIELD(rate), "SHARE",
     "online: how far the winner moves at first; it falls to a fiftieth", 0.5, 1e-9, 1, NULL,
     "learning_rate"},
    {"classes", RETINO_OPTION_TEXT, FIELD(classes), "COLUMN",
     .help = "give each unit the class of its rows, from this column of the input or of --targets"},
    {"supervision", RETINO_OPTION_REAL, FIELD(supervision), "SHARE",
     "let the classes or targets shape the map, with this share of the variance", 0, 0, 0.99, NULL},
    {"clusters", RETINO_OPTION_INTEGER, FIELD(clusters), "N",
     "group the units into so many clusters, by Ward's method, or auto", 0, 1, RT_MOST_CLUSTERED,
     rt_auto_word, "n_clusters"},
    {"arcsinh", RETINO_OPTION_REAL, FIELD(arcsinh), "COFACTOR",
     "take asinh(value / COFACTOR) first: usually 5 for mass and 150 for flow cytometry", 0, 1e-100,
     1e100, NULL},
    {"metric", RETINO_OPTION_CHOICE, FIELD(metric),
     .choices = (const char *const[]){"euclidean", "cosine", NULL},
     .help = "cosine gives each row the length 1 first"},
};

static const retino_option_set som_option_set = {
    sizeof(retino_som_options),
    som_options,
    RT_COUNT_OF(som_options),
    {{"start", FIELD(start)}, {"targets", FIELD(targets)}}};

const retino_option_set *retino_som_option_set(void) {
    return &som_option_set;
}

void retino_som_options_init(retino_som_options *options, size_t size) {
    rt_options_init(&som_option_set, options, size);
}
