#include "check/findings/mend.h"
#include "core/gaps.h"
#include "core/matching/model_input.h"
#include "core/options.h"
#include "layout/model/layout_model.h"
#include "layout/render/render.h"
#include "manifold/embedding/placement.h"
#include "som/training.h"

#include <float.h>
#include <math.h>

#define FIELD(name) offsetof(retino_apply_options, name)

static const retino_option apply_options[] = {
    {"inverse", RETINO_OPTION_FLAG, FIELD(inverse), .help = "turn images back into the table"},
    {"mend", RETINO_OPTION_FLAG, FIELD(mend),
     .help = "with the model of a check: give the recording with each signal back under its right "
             "name and sign"},
    {"render", RETINO_OPTION_CHOICE, FIELD(render),
     .choices = (const char *const[]){"auto", "cells", "smooth", NULL},
     .help = "cells moves each value to its cell, and smooth blends nearby columns; auto takes "
             "cells for a grid model"},
    {"image-size", RETINO_OPTION_SHAPE, FIELD(image_size), "HxW",
     .help = "stretch the images to this size, such as 224x224 for a pretrained network"},
    {"rgb", RETINO_OPTION_FLAG, FIELD(rgb), .help = "give the images three equal channels"},
    {"module-channels", RETINO_OPTION_FLAG, FIELD(module_channels),
     .help = "give the images a channel for each module"},
    {"scores", RETINO_OPTION_FLAG, FIELD(scores),
     .help = "read saliency maps of any size at each column's cell"},
    {"shape", RETINO_OPTION_SHAPE, FIELD(shape), "HxW",
     .help = "the size of smooth images, if not the layout's"},
    {"gamma", RETINO_OPTION_REAL, FIELD(gamma), "RATE", "of smooth images, if not as at the fit",
     NAN, 0, 1000, NULL},
    {"radius", RETINO_OPTION_REAL, FIELD(radius), "PIXELS",
     "of smooth images, if not as at the fit", NAN, 0.001, 1000, NULL},
    {"empty", RETINO_OPTION_REAL, FIELD(empty), "VALUE", "for cells that have no column", 0,
     -FLT_MAX, FLT_MAX, NULL},
    {"fill", RETINO_OPTION_CHOICE, FIELD(fill),
     .choices = (const char *const[]){"none", "mean", "zero", NULL},
     .help = "what a missing value or an absent column becomes; mean is the column's at the fit"},
    {"clip", RETINO_OPTION_FLAG, FIELD(clip),
     .help = "in PNGs and videos, draw values beyond the fit's range as black or white, however "
             "many they are"},
    {"colors", RETINO_OPTION_FLAG, FIELD(colors),
     .help = "with a map: add the colour of each row's unit"},
};

static const retino_option_set apply_option_set = {sizeof(retino_apply_options), apply_options,
                                                   RT_COUNT_OF(apply_options)};

const retino_option_set *retino_apply_option_set(void) {
    return &apply_option_set;
}

void retino_apply_options_init(retino_apply_options *options, size_t size) {
    rt_options_init(&apply_option_set, options, size);
}

static retino_status apply_kind(retino_context *context, const retino_model *model,
                                retino_source *input, const retino_apply_options *options,
                                retino_source **output) {
    bool is_map = rt_model_text_is(model, "kind", "som");
    if (options->colors && !is_map)
        return RT_FAIL(context, RETINO_BAD_OPTION, "--colors goes with a self-organising map");
    bool is_of_images = options->inverse || options->render || options->shape.axes ||
                        options->image_size.axes || options->rgb || options->module_channels ||
                        options->scores;
    if (options->mend)
        return is_of_images ? RT_FAIL(context, RETINO_BAD_OPTION,
                                      "--mend does not go with the options of images")
                            : rt_mend(context, model, input, output);
    if (rt_model_text_is(model, "kind", "layout"))
        return rt_render(context, model, input, options, output);
    if (is_of_images)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "--inverse, --render, --shape and the other options of images go with a "
                       "layout, and the model is of the kind '%s'",
                       retino_model_text(model, "kind"));
    return is_map ? rt_assign_units(context, model, input,
                                    options->colors ? RT_WITH_COLORS : RT_WITH_PREDICTIONS, output)
                  : rt_place_rows(context, model, input, output);
}

/* Puts a step, which may be NULL, at the end of a chain of sources that own the one before. */
static void extend(retino_source **chain, retino_source *step) {
    if (!step)
        return;
    retino_source *innermost = step;
    while (innermost->owned)
        innermost = innermost->owned;
    innermost->owned = *chain;
    *chain = step;
}

retino_status retino_model_apply(retino_context *context, const retino_model *model,
                                 retino_source *input, const retino_apply_options *given,
                                 retino_source **output) {
    retino_status status = RETINO_OK;
    retino_apply_options options;
    retino_source *chain = NULL, *step;
    *output = NULL;
    RT_CHECK(rt_options_adopt(context, &apply_option_set, given, &options));
    bool takes_images = options.inverse || options.scores, fills = options.fill != RETINO_FILL_NONE;
    if (takes_images && fills)
        return RT_FAIL(context, RETINO_BAD_OPTION, "--fill does not go with --inverse or --scores");
    if (!takes_images) {
        RT_TRY(rt_read_as_fitted(context, model, input, &step));
        extend(&chain, step);
        RT_TRY(rt_layout_input(context, model, chain ? chain : input, fills, &step));
        extend(&chain, step);
    }
    if (fills || retino_model_number(model, "imputes") == 1) {
        RT_TRY(rt_filled_source(context, model, chain ? chain : input,
                                (rt_filling){options.fill != RETINO_FILL_ZERO, fills}, &step));
        extend(&chain, step);
    }
    RT_TRY(apply_kind(context, model, chain ? chain : input, &options, &step));
    step->may_clip = options.clip;
    extend(&chain, step);
    if (takes_images) {
        RT_TRY(rt_restore_file_order(context, model, chain, &step));
        extend(&chain, step);
    }
cleanup:
    return rt_source_deliver(status, chain, output);
}
