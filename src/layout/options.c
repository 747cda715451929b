#include "layout/options.h"

#include "core/shape.h"
#include "layout/model/layout_model.h"

#define ROOMY 8 /* cells for each column, beyond which they make a speck */

#define FIELD(name) offsetof(retino_layout_options, name)

static const retino_option layout_options[] = {
    {"method", RETINO_OPTION_CHOICE, FIELD(method), .choices = rt_layout_method_names,
     .help = "grid gives each column a cell of its own; free is --shape free; the others are the "
             "published algorithm with that embedding"},
    {"shape", RETINO_OPTION_SHAPE, FIELD(shape), "HxW",
     .choices = (const char *const[]){"free", NULL},
     .help = "the size of the images: N for a line, HxW, or LxHxW for a volume; free gives "
             "positions on no lattice"},
    {"hex", RETINO_OPTION_FLAG, FIELD(hex),
     .help = "the lattice is hexagonal, with odd rows half a cell to the right"},
    {"channels", RETINO_OPTION_INTEGER, FIELD(channels), "N",
     "columns at each site, as 3 for colour", 1, 1, RETINO_MAX_CHANNELS, NULL},
    {"dims", RETINO_OPTION_INTEGER, FIELD(dims), "N",
     "of --shape free (default: auto, as many as the data has)", 0, 1, RETINO_MAX_AXES,
     (const char *const[]){"auto", NULL}, "n_components"},
    {"effort", RETINO_OPTION_CHOICE, FIELD(effort), .choices = rt_effort_names,
     .help = "auto goes on while independent searches disagree and more work helps"},
    {"scale", RETINO_OPTION_CHOICE, FIELD(scale), .choices = rt_layout_scale_names,
     .help = "learn a scale for each column, which apply then uses; flat takes out each pixel's "
             "own gain and offset"},
    {"flip", RETINO_OPTION_FLAG, FIELD(flip),
     .help = "have apply mirror the values of columns that run against their partners"},
    {"share", RETINO_OPTION_FLAG, FIELD(share),
     .help = "let related columns share a cell when --shape has too few"},
    {"modules", RETINO_OPTION_INTEGER, FIELD(modules), "N",
     "groups of related columns to find (default: auto, as many as a table with no grid has)", 0, 1,
     RT_MOST_MODULES, (const char *const[]){"auto", NULL}},
    {"categories", RETINO_OPTION_TEXT, FIELD(categories), "LABELS",
     .help = "turn these text columns into a column for each value; commas between, or * for all"},
    {"seed", RETINO_OPTION_INTEGER, FIELD(seed), "N", "for the random choices",
     .maximum = RT_OPTION_LIMIT, .parameter = "random_state"},
    {"neighbors", RETINO_OPTION_INTEGER, FIELD(neighbors), "K",
     "the nearest columns that each is joined to, by the published algorithm or in the edges of "
     "--shape free",
     4, 1, 1000, NULL, "n_neighbors"},
    {"delta", RETINO_OPTION_REAL, FIELD(delta), "SHARE",
     "published algorithm: set aside columns whose deviation is under this share of the largest",
     0.15, 0, 1, NULL},
    {"gamma", RETINO_OPTION_REAL, FIELD(gamma), "RATE",
     "smooth rendering: weights fall as exp(-gamma x distance)", 3, 0, 1000, NULL},
    {"radius", RETINO_OPTION_REAL, FIELD(radius), "PIXELS",
     "smooth rendering: the L1 distance under which columns count", 2, 0.001, 1000, NULL},
    RT_RECORDING_OPTIONS(FIELD),
    RT_VIEW_OPTIONS(FIELD),
};

static const retino_option_set layout_option_set = {
    sizeof(retino_layout_options),
    layout_options,
    RT_COUNT_OF(layout_options),
    {{"sites", FIELD(sites)}, {"anchors", FIELD(anchors)}}};

const retino_option_set *retino_layout_option_set(void) {
    return &layout_option_set;
}

void retino_layout_options_init(retino_layout_options *options, size_t size) {
    rt_options_init(&layout_option_set, options, size);
}

static const char *find_conflict(const retino_layout_options *options) {
    bool is_grid = options->method == RETINO_LAYOUT_GRID,
         is_free = options->method == RETINO_LAYOUT_FREE;
    if (options->shape.axes == RETINO_SHAPE_FREE)
        return "--shape free is a method of its own, and takes no other --method";
    if (is_free && options->shape.axes)
        return "--method free chooses its own --shape; apply draws any other size";
    if (options->dims && !is_free)
        return "--dims goes with --shape free";
    if ((options->hex || options->sites) && !is_grid)
        return "--hex and --sites go with --method grid, and not with --shape free";
    if (options->sites && options->shape.axes)
        return "--sites set the shape, so they take no --shape";
    if (options->hex && options->shape.axes && options->shape.axes != 2)
        return "--hex takes a --shape of rows and columns";
    if (options->share && (options->sites || options->channels > 1))
        return "--share does not go with --sites or --channels";
    if (options->scale == RETINO_SCALE_QUANTILE &&
        (options->remove_common || options->remove_drift))
        return "--scale quantile does not go with --remove-common or --remove-drift";
    if (options->scale == RETINO_SCALE_FLAT &&
        (!is_grid || options->sites || options->share || options->flip || options->remove_common ||
         options->remove_drift))
        return "--scale flat compares neighbours on a lattice, so it needs --method grid, and does "
               "not go with --sites, --share, --flip, --remove-common or --remove-drift";
    if (options->modules && options->channels > 1)
        return "--modules does not go with --channels";
    if (options->channels > 1 && options->shape.axes == RETINO_MAX_AXES)
        return "--channels need an axis of their own, and --shape has none left";
    if (options->channels > 1 && options->dims == RETINO_MAX_AXES)
        return "--channels need an axis of their own, and --dims leaves none";
    return NULL;
}

retino_status rt_adopt_layout_options(retino_context *context, const retino_layout_options *given,
                                      retino_layout_options *options) {
    RT_CHECK(rt_options_adopt(context, &layout_option_set, given, options));
    if (options->shape.axes == RETINO_SHAPE_FREE &&
        (options->method == RETINO_LAYOUT_GRID || options->method == RETINO_LAYOUT_FREE)) {
        options->method = RETINO_LAYOUT_FREE;
        options->shape = (retino_shape){0};
    }
    const char *conflict = find_conflict(options);
    return conflict ? RT_FAIL(context, RETINO_BAD_OPTION, "%s", conflict) : RETINO_OK;
}

retino_status rt_check_layout_size(retino_context *context, const retino_layout_options *options,
                                   const char *name, int64_t columns) {
    const retino_shape *shape = &options->shape;
    if (columns % options->channels)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s has %" PRId64 " columns, which is no multiple of --channels %" PRId64,
                       name, columns, options->channels);
    const char *noun = options->channels > 1 ? "groups of channels" : "columns";
    columns /= options->channels;
    if (options->sites && options->sites->count < columns)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s has %" PRId64
                       " %s, more than the %d sites of %s; --columns or --drop leaves out columns",
                       name, columns, noun, options->sites->count, options->sites->name);
    if (options->method != RETINO_LAYOUT_GRID || shape->axes == 0)
        return RETINO_OK;
    if (shape->axes > RT_LATTICE_AXES)
        return RT_FAIL(context, RETINO_BAD_OPTION, "--method grid takes a shape of at most %d axes",
                       RT_LATTICE_AXES);
    retino_shape enough = rt_near_square(columns);
    if (rt_shape_size(shape) < columns && !options->share)
        return RT_FAIL(
            context, RETINO_BAD_INPUT,
            "%s has %" PRId64 " %s, more than the %" PRId64 " cells of --shape %s; "
            "give a larger shape, such as %s, or --share, which lets related columns share a cell",
            name, columns, noun, rt_shape_size(shape), rt_shape_format(shape).text,
            rt_shape_format(&enough).text);
    if (rt_shape_size(shape) > ROOMY * RT_MAX(columns, ROOMY) && !options->anchors)
        rt_note(context, RETINO_WARNING,
                "the %" PRId64 " %s fill only %.2g%% of the %s cells; for images of that size, "
                "leave out --shape and draw them with --image-size %s",
                columns, noun, 100 * (double)columns / (double)rt_shape_size(shape),
                rt_shape_format(shape).text, rt_shape_format(shape).text);
    return RETINO_OK;
}
