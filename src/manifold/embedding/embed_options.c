#include "manifold/embedding/embed_options.h"

#include "core/options.h"
#include "manifold/methods/methods.h"

#define FIELD(name) offsetof(retino_embed_options, name)

static const retino_option embed_options[] = {
    {"method", RETINO_OPTION_CHOICE, FIELD(method), .choices = rt_embed_method_names,
     .help = "mds is classical scaling; stress is scaling by majorisation; spectral is Laplacian "
             "eigenmaps"},
    {"dims", RETINO_OPTION_INTEGER, FIELD(dims), "N", "coordinates per row", 2, 1, 10000, NULL,
     "n_components"},
    {"distances", RETINO_OPTION_FLAG, FIELD(distances),
     .help = "the input holds distances: a square, a triangle, a list of pairs or a sparse graph",
     .parameter = "metric='precomputed'"},
    {"metric", RETINO_OPTION_CHOICE, FIELD(metric), .choices = rt_metric_names,
     .help = "the distance between rows"},
    {"seed", RETINO_OPTION_INTEGER, FIELD(seed), "N", "for the random choices",
     .maximum = RT_OPTION_LIMIT, .parameter = "random_state"},
    {"neighbors", RETINO_OPTION_INTEGER, FIELD(neighbors), "K",
     "the nearest rows that each is joined to; auto tries several, or for tsne several "
     "perplexities",
     10, 1, 10000, rt_auto_word, "n_neighbors"},
    {"radius", RETINO_OPTION_REAL, FIELD(radius), "DISTANCE",
     "isomap, mvu: join the rows within this distance instead", 0, 1e-300, INFINITY, NULL},
    {"pieces", RETINO_OPTION_CHOICE, FIELD(pieces),
     .choices = (const char *const[]){"bridge", "fail", NULL},
     .help = "what to do with a neighbour graph that falls apart"},
    {"landmarks", RETINO_OPTION_INTEGER, FIELD(landmarks), "N",
     "isomap: measure paths from only this many rows (default: all of up to 20,000)", 0, 2, 1e9,
     NULL},
    {"prune", RETINO_OPTION_FLAG, FIELD(prune),
     .help = "isomap: remove the short-circuit edges that noise makes"},
    {"variant", RETINO_OPTION_CHOICE, FIELD(variant), .choices = rt_variant_names,
     .help = "lle: which form", .parameter = "method"},
    {"regularization", RETINO_OPTION_REAL, FIELD(regularization), "SHARE",
     "lle: the ridge on the local weights", 0.001, 0, 1e6, NULL, "reg"},
    {"constraints", RETINO_OPTION_CHOICE, FIELD(constraints),
     .choices = (const char *const[]){"at-most", "equal", NULL},
     .help = "mvu: whether an edge may also shrink"},
    {"stress", RETINO_OPTION_CHOICE, FIELD(stress), .choices = rt_stress_names,
     .help = "stress: which kind"},
    {"init", RETINO_OPTION_CHOICE, FIELD(init),
     .choices = (const char *const[]){"classical", "variance", "random", NULL},
     .help = "stress, tsne, umap: where to start; for stress, variance takes the columns that vary "
             "most"},
    {"iterations", RETINO_OPTION_INTEGER, FIELD(iterations), "N",
     "stress, mvu: the most steps or rounds", 300, 0, 1e9, NULL, "max_iter"},
    {"tolerance", RETINO_OPTION_REAL, FIELD(tolerance), "GAIN",
     "stress: stop when a step gains less; tsne: when the gradient is shorter", 1e-6, 0, 1, NULL,
     "eps"},
    {"scale", RETINO_OPTION_CHOICE, FIELD(scale), .choices = rt_scale_names,
     .help = "learn a scale for each column, which distances then use, here and in apply"},
    {"impute", RETINO_OPTION_FLAG, FIELD(impute),
     .help = "give a missing value its column's mean, here and in apply"},
    {"affinity", RETINO_OPTION_CHOICE, FIELD(affinity), .choices = rt_affinity_names,
     .help = "spectral: what ties two rows; with given, the input is a matrix of affinities"},
    {"gamma", RETINO_OPTION_REAL, FIELD(gamma), "RATE",
     "spectral: of the rbf affinity (default: one over the mean squared distance)", 0, 1e-300,
     1e300, NULL},
    {"approximate", RETINO_OPTION_FLAG, FIELD(approximate),
     .help = "find nearly all the neighbours, much faster; the default beyond 20,000 rows"},
    {"exact", RETINO_OPTION_FLAG, FIELD(exact),
     .help = "however many the rows, choose no approximate neighbours, landmarks or sample"},
    {"precise", RETINO_OPTION_FLAG, FIELD(precise),
     .help = "isomap, mds: keep the distances in double precision, at twice the memory"},
    {"normalize", RETINO_OPTION_FLAG, FIELD(normalize),
     .help = "nonmetric: scale the distances to a mean square of 1, as scikit-learn does"},
    {"compare", RETINO_OPTION_FLAG, FIELD(compare),
     .help = "try the methods and several --neighbors on a sample, show them, and take the best"},
    {"ties", RETINO_OPTION_CHOICE, FIELD(ties),
     .choices = (const char *const[]){"free", "kept", NULL},
     .help = "nonmetric: whether pairs of one distance may differ"},
    {"starts", RETINO_OPTION_INTEGER, FIELD(starts), "N",
     "nonmetric: try so many starts (default: up to 40, and fewer for many rows)", 0, 1, 1e6, NULL},
    {"epochs", RETINO_OPTION_INTEGER, FIELD(epochs), "N",
     "tsne, umap: the steps (default: 750; 500, or 200 beyond 10,000 rows)", 0, 1, 1e7, NULL},
    {"learning-rate", RETINO_OPTION_REAL, FIELD(learning_rate), "RATE",
     "tsne, umap: the size of the steps (default: from the rows; 1)", 0, 1e-9, 1e9, NULL},
    {"perplexity", RETINO_OPTION_REAL, FIELD(perplexity), "N",
     "tsne: about how many neighbours each row heeds", 30, 1e-3, 1e4, NULL},
    {"exaggeration", RETINO_OPTION_REAL, FIELD(exaggeration), "FACTOR",
     "tsne: on the pulls of the first 250 steps", 12, 1, 1e4, NULL, "early_exaggeration"},
    {"angle", RETINO_OPTION_REAL, FIELD(angle), "RATIO",
     "tsne: a group narrower than this times its distance pushes as one; 0 is exact", 0.5, 0, 1,
     NULL},
    {"patience", RETINO_OPTION_INTEGER, FIELD(patience), "N",
     "tsne: stop after so many steps without a gain", 300, 0, 1e9, NULL, "n_iter_without_progress"},
    {"min-dist", RETINO_OPTION_REAL, FIELD(min_dist), "DISTANCE", "umap: how close points may pack",
     0.1, 0, 1e3, NULL},
    {"spread", RETINO_OPTION_REAL, FIELD(spread), "DISTANCE", "umap: the scale of the clusters", 1,
     1e-3, 1e3, NULL},
    {"repulsion", RETINO_OPTION_REAL, FIELD(repulsion), "N", "umap: the pushes for each pull", 5, 0,
     1e4, NULL, "repulsion_strength"},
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

static const char *first_method_that_takes(unsigned option) {
    int method = 0;
    while (!(rt_find_method(method, false)->takes & option))
        method++;
    return rt_embed_method_names[method];
}

retino_status rt_check_embed_options(retino_context *context, const retino_embed_options *options) {
    retino_embed_options usual;
    retino_embed_options_init(&usual, sizeof usual);
    const struct {
        const char *name;
        bool is_given;
        unsigned option;
    } needs[] = {
        {"landmarks", options->landmarks > 0, RT_TAKES_LANDMARKS},
        {"prune", options->prune, RT_TAKES_PRUNE},
        {"radius", options->radius > 0, RT_TAKES_RADIUS},
        {"variant", options->variant, RT_TAKES_VARIANT},
        {"constraints", options->constraints, RT_TAKES_CONSTRAINTS},
        {"stress", options->stress, RT_TAKES_STRESS},
        {"init", options->init, RT_TAKES_START},
        {"start", options->start != NULL, RT_TAKES_START},
        {"weights", options->weights != NULL, RT_TAKES_WEIGHTS},
        {"affinity", options->affinity, RT_TAKES_AFFINITY},
        {"ties", options->ties, RT_TAKES_STRESS},
        {"starts", options->starts > 0, RT_TAKES_STRESS},
        {"init variance", options->init == RETINO_INIT_VARIANCE, RT_TAKES_STRESS},
        {"epochs", options->epochs > 0, RT_TAKES_EPOCHS},
        {"learning-rate", options->learning_rate > 0, RT_TAKES_EPOCHS},
        {"perplexity", options->perplexity != usual.perplexity, RT_TAKES_PERPLEXITY},
        {"exaggeration", options->exaggeration != usual.exaggeration, RT_TAKES_PERPLEXITY},
        {"min-dist", options->min_dist != usual.min_dist, RT_TAKES_CURVE},
        {"spread", options->spread != usual.spread, RT_TAKES_CURVE},
        {"repulsion", options->repulsion != usual.repulsion, RT_TAKES_CURVE},
    };
    const rt_method *method = rt_find_method(options->method, false);
    unsigned taken = options->compare ? 0 : method->takes;
    if (options->compare && options->method != usual.method)
        return RT_FAIL(
            context, RETINO_BAD_OPTION,
            "--compare chooses the method; to choose only its neighbours, give --neighbors auto");
    if (options->neighbors == RETINO_AUTO && !options->compare &&
        (!method->has_neighbour_count || options->radius > 0 || options->affinity ||
         options->start))
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "--neighbors auto needs a method that counts neighbours, and no --start");
    for (int i = 0; i < RT_COUNT_OF(needs); i++)
        if (needs[i].is_given && !(taken & needs[i].option))
            return RT_FAIL(context, RETINO_BAD_OPTION, "--%s goes with --method %s", needs[i].name,
                           first_method_that_takes(needs[i].option));
    if (options->exact && options->approximate)
        return RT_FAIL(context, RETINO_BAD_OPTION, "give --exact or --approximate, not both");
    if (options->normalize && options->stress != RETINO_STRESS_NONMETRIC)
        return RT_FAIL(context, RETINO_BAD_OPTION, "--normalize goes with --stress nonmetric");
    if (options->gamma > 0 && options->affinity != RETINO_AFFINITY_RBF)
        return RT_FAIL(context, RETINO_BAD_OPTION, "--gamma goes with --affinity rbf");
    if (options->affinity == RETINO_AFFINITY_GIVEN &&
        (options->distances || options->metric || options->impute || options->scale))
        return RT_FAIL(
            context, RETINO_BAD_OPTION,
            "--affinity given goes with none of --distances, --metric, --impute and --scale");
    if (options->distances && (options->impute || options->scale))
        return RT_FAIL(context, RETINO_BAD_OPTION, "%s needs rows of coordinates, not --distances",
                       options->impute ? "--impute" : "--scale");
    if (options->distances && (options->metric || options->init == RETINO_INIT_VARIANCE))
        return RT_FAIL(context, RETINO_BAD_OPTION, "%s needs rows of coordinates, not --distances",
                       options->metric ? "--metric" : "--init variance");
    return RETINO_OK;
}
