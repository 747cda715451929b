/* What each unit predicts. */
#include "core/labels.h"
#include "core/shape.h"
#include "som/targets.h"
#include "som/winners.h"

static retino_status add_rows(retino_context *context, rt_matcher *matcher,
                              const rt_targets *targets, double *sums, double *counts) {
    do {
        int64_t first = matcher->source->position;
        RT_CHECK(rt_progress(context, "labelling", rt_source_fraction(matcher->source)));
        RT_CHECK(rt_match_block(context, matcher, INT64_MAX));
        for (int64_t row = 0; row < RT_MIN(matcher->block.rows, targets->rows - first); row++) {
            int64_t unit = ((const rt_winner *)matcher->winners.data)[row].unit;
            for (int64_t place = 0; unit >= 0 && place < targets->width; place++) {
                double value = rt_target_at(targets, first + row, place);
                sums[unit * targets->width + place] += isnan(value) ? 0 : value;
                counts[unit * targets->width + place] += !isnan(value);
            }
        }
    } while (matcher->block.rows > 0);
    return RETINO_OK;
}

static double squared_gap(const rt_map *map, int64_t a, int64_t b) {
    double sum = 0;
    for (int64_t i = 0; i < map->columns; i++)
        sum += pow((map->codebook[a * map->columns + i] - map->codebook[b * map->columns + i]) *
                       map->factor[i] / map->unit,
                   2);
    return sum;
}

enum {
    UNSEEN = -2,
    WAITING = -1
};

/* A unit without rows borrows from the likest of those that its neighbours stand for. `counts` has
 * every `stride`th value for a unit. Returns false when no unit has a row. */
static bool choose_donors(const rt_map *map, const double *counts, int64_t stride, int32_t *donors,
                          int32_t *queue) {
    int32_t size = 0;
    for (int32_t unit = 0; unit < map->units; unit++) {
        donors[unit] = counts[unit * stride] > 0 ? unit : UNSEEN;
        if (donors[unit] == unit)
            queue[size++] = unit;
    }
    for (int32_t head = 0; head < size; head++) {
        int64_t unit = queue[head], sides[9];
        double least = INFINITY;
        for (int i = rt_list_sides(map, unit, sides) - 1; i >= 0; i--) {
            int32_t donor = donors[sides[i]];
            if (donor == UNSEEN)
                donors[queue[size++] = (int32_t)sides[i]] = WAITING;
            double gap =
                donor >= 0 && donors[unit] != unit ? squared_gap(map, unit, donor) : INFINITY;
            donors[unit] = gap < least ? donor : donors[unit];
            least = fmin(least, gap);
        }
    }
    return size > 0;
}

retino_status rt_label_units(retino_context *context, retino_source *input,
                             const rt_targets *targets, retino_model *model) {
    retino_status status;
    rt_arena arena = {0};
    rt_matcher matcher;
    const rt_map *map = &matcher.map;
    int64_t width = targets->width;
    RT_TRY(rt_matcher_open(context, &arena, model, input, &matcher));
    RT_TRY(rt_require_memory(context, 24 * (double)map->units * (double)width, "the units' targets",
                             "give a smaller --shape"));
    double *sums = RT_NEW_2D(context, &arena, double, map->units, width);
    double *counts = RT_NEW_2D(context, &arena, double, map->units, width);
    int32_t *donors = RT_NEW_2D(context, &arena, int32_t, 2, map->units);
    double *values = rt_model_add(context, model, "targets", RT_ENTRY_ARRAY, RETINO_FLOAT64,
                                  (retino_shape){3, {map->height, map->width, width}});
    rt_model_add_texts(context, model, "target_names", targets->names, width);
    if (targets->title)
        rt_model_add_text(context, model, "classes", targets->title);
    RT_TRY(arena.status);
    RT_TRY(model->arena.status);
    RT_TRY(retino_source_rewind(context, input));
    RT_TRY(add_rows(context, &matcher, targets, sums, counts));
    for (int64_t place = 0; place < width; place++) {
        if ((place == 0 || !targets->classes) &&
            !choose_donors(map, counts + place, width, donors, donors + map->units))
            RT_TRY(RT_FAIL(context, RETINO_BAD_INPUT, "%s: no row has both values and a target",
                           input->name));
        for (int64_t unit = 0; unit < map->units; unit++)
            values[unit * width + place] =
                sums[donors[unit] * width + place] / counts[donors[unit] * width + place];
    }
cleanup:
    rt_matcher_close(&matcher);
    rt_arena_free(&arena);
    return status;
}

retino_status rt_open_unit_targets(retino_context *context, rt_arena *arena,
                                   const retino_model *model, const rt_map *map,
                                   rt_unit_targets *targets) {
    *targets = (rt_unit_targets){.title = retino_model_text(model, "classes"),
                                 .clusters = rt_model_find(model, "unit_clusters", RETINO_INT32,
                                                           rt_shape_2d(map->height, map->width))};
    targets->names = rt_model_texts(context, arena, model, "target_names", &targets->width);
    targets->values = rt_model_find(model, "targets", RETINO_FLOAT64,
                                    (retino_shape){3, {map->height, map->width, targets->width}});
    RT_CHECK(arena->status);
    return (targets->width > 0 ? !targets->values : targets->title != NULL)
               ? rt_refuse_model(context)
               : RETINO_OK;
}

int64_t rt_likeliest_class(const rt_unit_targets *targets, int64_t unit) {
    const double *shares = targets->values + unit * targets->width;
    int64_t best = 0;
    for (int64_t place = 1; place < targets->width; place++)
        best = shares[place] > shares[best] ? place : best;
    return best;
}
