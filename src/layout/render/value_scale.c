#include "layout/render/value_scale.h"

#include "core/pool.h"
#include "core/types.h"
#include "layout/render/flat_field.h"

#define DEVIATIONS_SHOWN 3 /* holds all but 0.3% of normal values */

/* How many of the rising levels lie under the value, or with `counts_equal` not above it. */
static int count_below(const double *levels, double value, bool counts_equal) {
    int low = 0, high = RT_QUANTILES;
    while (low < high) {
        int middle = (low + high) / 2;
        if (levels[middle] < value || (counts_equal && levels[middle] == value))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Ties take the middle of their ranks, but the least value is 0, so that zero counts stay black. */
static double rank_among(const double *levels, double value) {
    if (!(value > levels[0]) || value >= levels[RT_QUANTILES - 1])
        return isnan(value) ? value : value > levels[0];
    int under = count_below(levels, value, false);
    double rank = levels[under] == value
                      ? (under + count_below(levels, value, true) - 1) / 2.0
                      : under - (levels[under] - value) / (levels[under] - levels[under - 1]);
    return rank / (RT_QUANTILES - 1);
}

static double bend(const rt_layout *layout, int64_t column, double value) {
    if (layout->quantiles)
        return rank_among(layout->quantiles + column * RT_QUANTILES, value);
    return layout->settings.scale == RETINO_SCALE_LOG ? copysign(log1p(fabs(value)), value) : value;
}

double rt_scale_value(const rt_layout *layout, int64_t column, double value) {
    return (bend(layout, column, value) - layout->offset[column]) * layout->factor[column];
}

double rt_unscale_value(const rt_layout *layout, int64_t column, double value) {
    value = value / layout->factor[column] + layout->offset[column];
    if (layout->settings.scale == RETINO_SCALE_LOG)
        return copysign(expm1(fabs(value)), value);
    if (!layout->quantiles || isnan(value))
        return value;
    double rank = fmax(fmin(value, 1), 0) * (RT_QUANTILES - 1);
    int under = RT_MIN((int)rank, RT_QUANTILES - 2);
    const double *level = layout->quantiles + column * RT_QUANTILES + under;
    return level[0] + (rank - under) * (level[1] - level[0]);
}

typedef struct quantile_job {
    retino_type type;
    int64_t count;
    const void **rows;
    const rt_column_values *columns;
    rt_ranked *sorted; /* `count` for each worker */
    double *quantiles;
} quantile_job;

/* The ends are those of all the rows, and the levels between them those of the sample. */
static void find_quantiles(void *argument, int64_t column, int worker) {
    const quantile_job *job = argument;
    const rt_column_values *own = &job->columns[column];
    rt_ranked *sorted = job->sorted + worker * job->count;
    double *levels = job->quantiles + column * RT_QUANTILES;
    int32_t count = 0;
    if (own->minimum > own->maximum)
        return;
    for (int64_t row = 0; row < job->count; row++) {
        sorted[count].index = count;
        rt_to_doubles(job->type,
                      (const char *)job->rows[row] + column * retino_type_size(job->type), 1,
                      &sorted[count].cost);
        count += !isnan(sorted[count].cost);
    }
    rt_rank(sorted, count);
    levels[0] = own->minimum;
    for (int i = 1; i < RT_QUANTILES - 1; i++) {
        double rank = (double)(i * (count - 1)) / (RT_QUANTILES - 1), level = own->minimum;
        int32_t under = (int32_t)rank, over = RT_MIN(under + 1, count - 1);
        if (count > 0)
            level = sorted[under].cost + (rank - under) * (sorted[over].cost - sorted[under].cost);
        levels[i] = fmin(fmax(level, levels[i - 1]), own->maximum);
    }
    levels[RT_QUANTILES - 1] = own->maximum;
}

static retino_status learn_quantiles(retino_context *context, rt_arena *arena,
                                     const retino_moments *moments, const rt_column_values *columns,
                                     rt_layout *layout) {
    /* The model takes a copy. */
    RT_CHECK(rt_require_memory(context,
                               2.0 * sizeof(double) * RT_QUANTILES * (double)layout->columns,
                               "--scale quantile", "choose another scale"));
    int64_t count = RT_MIN(moments->sample.count, RT_SAMPLE_ROWS);
    layout->quantiles = RT_NEW_2D(context, arena, double, layout->columns, RT_QUANTILES);
    quantile_job job = {moments->type,
                        count,
                        rt_row_sample_rows(context, arena, &moments->sample),
                        columns,
                        RT_NEW_2D(context, arena, rt_ranked, context->threads, count),
                        layout->quantiles};
    RT_CHECK(arena->status);
    return rt_parallel_stage(context, "ranking values", layout->columns, find_quantiles, &job);
}

static void learn_scale(const rt_column_values *own, int64_t scale, double *offset,
                        double *factor) {
    *offset = scale == RETINO_SCALE_NONE || own->minimum > own->maximum ? 0 : own->minimum;
    *factor = 1;
    if (!(own->minimum < own->maximum))
        return;
    double spread = scale == RETINO_SCALE_STANDARD ? own->deviation : own->maximum - own->minimum;
    if (scale != RETINO_SCALE_NONE && spread > 1e-300)
        *factor = 1 / spread;
    /* A flipped column is mirrored within its own range. */
    if (scale == RETINO_SCALE_STANDARD)
        *offset = own->mean;
    else if (own->is_flipped)
        *offset = scale == RETINO_SCALE_NONE ? own->minimum + own->maximum : own->maximum;
    if (own->is_flipped)
        *factor = -*factor;
}

/* The usual ranges of pictures are kept, so that a PNG shows the values as they are. */
static void set_picture_range(const rt_column_values *columns, int64_t scale, rt_layout *layout) {
    double black = INFINITY, white = -INFINITY;
    for (int64_t column = 0; column < layout->columns; column++) {
        black = fmin(black, columns[column].minimum);
        white = fmax(white, columns[column].maximum);
    }
    if (scale == RETINO_SCALE_STANDARD) {
        black = -DEVIATIONS_SHOWN;
        white = DEVIATIONS_SHOWN;
    } else if (scale != RETINO_SCALE_NONE || (black >= 0 && white > 0.5 && white <= 1)) {
        black = 0;
        white = 1;
    } else if (black >= 0 && white >= 128 && white <= 255) {
        black = 0;
        white = 255;
    }
    layout->black = black;
    layout->white = white;
}

retino_status rt_set_value_scale(retino_context *context, rt_arena *arena,
                                 const retino_layout_options *options,
                                 const retino_moments *moments, const rt_column_values *columns,
                                 rt_layout *layout) {
    layout->mean = RT_NEW(context, arena, double, layout->columns);
    if (options->scale != RETINO_SCALE_NONE || options->flip) {
        layout->offset = RT_NEW(context, arena, double, layout->columns);
        layout->factor = RT_NEW(context, arena, double, layout->columns);
    }
    RT_CHECK(arena->status);
    /* A flat field keeps the values' units, and starts from no change. */
    int64_t scale = options->scale == RETINO_SCALE_FLAT ? RETINO_SCALE_NONE : options->scale;
    if (scale == RETINO_SCALE_QUANTILE)
        RT_CHECK(learn_quantiles(context, arena, moments, columns, layout));
    for (int64_t column = 0; column < layout->columns; column++) {
        rt_column_values bent = columns[column];
        layout->mean[column] = bent.mean;
        if (bent.minimum <= bent.maximum) {
            bent.minimum = bend(layout, column, bent.minimum);
            bent.maximum = bend(layout, column, bent.maximum);
        }
        if (layout->factor)
            learn_scale(&bent, scale, &layout->offset[column], &layout->factor[column]);
    }
    set_picture_range(columns, scale, layout);
    return options->scale == RETINO_SCALE_FLAT ? rt_learn_flat_field(context, moments, layout)
                                               : RETINO_OK;
}
