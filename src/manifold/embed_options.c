#include "manifold/embed_options.h"

#define FIELD(name) offsetof(retino_embed_options, name)

const char *const rt_embed_method_names[] = {"isomap", "lle", "mvu", "mds", "stress", NULL};
const char *const rt_metric_names[] = {"euclidean", "cosine", "correlation", "manhattan", NULL};
const char *const rt_variant_names[] = {"standard", "modified", "ltsa", NULL};
const char *const rt_stress_names[] = {"metric", "sammon", "relative", "nonmetric", NULL};

static const retino_option embed_options[] = {
    {"method", RETINO_OPTION_CHOICE, FIELD(method), .choices = rt_embed_method_names,
     .help = "mds is classical scaling, and stress is scaling by majorisation"},
    {"dims", RETINO_OPTION_INTEGER, FIELD(dims), "N", "coordinates per row", 2, 1, 10000, NULL},
    {"distances", RETINO_OPTION_FLAG, FIELD(distances),
     .help = "the input is a square matrix of distances"},
    {"metric", RETINO_OPTION_CHOICE, FIELD(metric), .choices = rt_metric_names,
     .help = "the distance between rows"},
    {"seed", RETINO_OPTION_INTEGER, FIELD(seed), "N", "for the random choices",
     .maximum = RT_OPTION_LIMIT},
    {"neighbors", RETINO_OPTION_INTEGER, FIELD(neighbors), "K",
     "isomap, lle, mvu: the nearest rows that each is joined to", 10, 1, 10000, NULL},
    {"radius", RETINO_OPTION_REAL, FIELD(radius), "DISTANCE",
     "isomap, mvu: join the rows within this distance instead", 0, 1e-300, 1e300, NULL},
    {"pieces", RETINO_OPTION_CHOICE, FIELD(pieces),
     .choices = (const char *const[]){"bridge", "fail", NULL},
     .help = "what to do with a neighbour graph that falls apart"},
    {"landmarks", RETINO_OPTION_INTEGER, FIELD(landmarks), "N",
     "isomap: measure paths from only this many rows, such as 100", 0, 2, 1e9, NULL},
    {"prune", RETINO_OPTION_FLAG, FIELD(prune),
     .help = "isomap: remove the short-circuit edges that noise makes"},
    {"variant", RETINO_OPTION_CHOICE, FIELD(variant), .choices = rt_variant_names,
     .help = "lle: which form"},
    {"regularization", RETINO_OPTION_REAL, FIELD(regularization), "SHARE",
     "lle: the ridge on the local weights", 0.001, 0, 1e6, NULL},
    {"constraints", RETINO_OPTION_CHOICE, FIELD(constraints),
     .choices = (const char *const[]){"at-most", "equal", NULL},
     .help = "mvu: whether an edge may also shrink"},
    {"stress", RETINO_OPTION_CHOICE, FIELD(stress), .choices = rt_stress_names,
     .help = "stress: which kind"},
    {"init", RETINO_OPTION_CHOICE, FIELD(init),
     .choices = (const char *const[]){"classical", "variance", "random", NULL},
     .help = "stress: where to start; variance takes the columns that vary most"},
    {"iterations", RETINO_OPTION_INTEGER, FIELD(iterations), "N",
     "stress, mvu: the most steps or rounds", 300, 0, 1e9, NULL},
    {"tolerance", RETINO_OPTION_REAL, FIELD(tolerance), "GAIN",
     "stress: stop when a step gains less", 1e-6, 0, 1, NULL},
    {"impute", RETINO_OPTION_FLAG, FIELD(impute),
     .help = "give a missing value its column's mean, here and in apply"},
};

static const retino_option_set embed_option_set = {
    sizeof(retino_embed_options),
    embed_options,
    RT_COUNT_OF(embed_options),
    {{"start", FIELD(start)}, {"weights", FIELD(weights)}}};

const retino_option_set *retino_embed_option_set(void) {
    return &embed_option_set;
}

void retino_embed_options_init(retino_embed_options *options, size_t size) {
    rt_options_init(&embed_option_set, options, size);
}

retino_status rt_check_embed_options(retino_context *context, const retino_embed_options *options) {
    const struct {
        const char *name;
        bool is_given;
        retino_embed_method method;
    } needs[] = {
        {"landmarks", options->landmarks > 0, RETINO_EMBED_ISOMAP},
        {"prune", options->prune, RETINO_EMBED_ISOMAP},
        {"radius", options->radius > 0 && options->method != RETINO_EMBED_MVU, RETINO_EMBED_ISOMAP},
        {"variant", options->variant, RETINO_EMBED_LLE},
        {"constraints", options->constraints, RETINO_EMBED_MVU},
        {"stress", options->stress, RETINO_EMBED_STRESS},
        {"init", options->init, RETINO_EMBED_STRESS},
        {"start", options->start != NULL, RETINO_EMBED_STRESS},
        {"weights", options->weights != NULL, RETINO_EMBED_STRESS},
    };
    for (int i = 0; i < RT_COUNT_OF(needs); i++)
        if (needs[i].is_given && options->method != needs[i].method)
            return RT_FAIL(context, RETINO_BAD_OPTION, "--%s goes with --method %s", needs[i].name,
                           rt_embed_method_names[needs[i].method]);
    if (options->distances && options->impute)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "--impute needs rows of coordinates, not --distances");
    if (options->distances && (options->metric || options->init == RETINO_INIT_VARIANCE))
        return RT_FAIL(context, RETINO_BAD_OPTION, "%s needs rows of coordinates, not --distances",
                       options->metric ? "--metric" : "--init variance");
    return RETINO_OK;
}
