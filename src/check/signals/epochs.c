#include "check/signals/epochs.h"

#include "core/pool.h"
#include "layout/views/values.h"

enum {
    LANES =
        8, /* Products are summed in so many lanes, which vectorises and rounds alike everywhere. */
    REFERENCES = 5 /* The median of so many correlations is not moved by two faulty channels. */
};

static float *values_in(const rt_epochs *self, int32_t a, int epoch) {
    return self->values + ((int64_t)a * self->count + epoch) * self->rows;
}

double rt_correlation_in(const rt_epochs *epochs, rt_span span, int32_t a, int32_t b) {
    const float *x = values_in(epochs, a, span.first), *y = values_in(epochs, b, span.first);
    double lanes[LANES] = {0}, sum = 0;
    for (int64_t i = 0; i < (span.end - span.first) * epochs->rows; i += LANES)
        for (int lane = 0; lane < LANES; lane++)
            lanes[lane] += x[i + lane] * y[i + lane];
    for (int lane = 0; lane < LANES; lane++)
        sum += lanes[lane];
    return sum / (span.end - span.first);
}

/* A signal of few levels also has many values at its extremes, but more at the next level in. */
static float count_piled(const float *values, int64_t rows, float sign) {
    float extreme = -INFINITY, next = -INFINITY, piled = 0;
    for (const float *value = values; value < values + rows; value++)
        extreme = sign * *value > extreme ? sign * *value : extreme;
    for (const float *value = values; value < values + rows; value++)
        next = sign * *value < extreme && sign * *value > next ? sign * *value : next;
    for (const float *value = values; value < values + rows; value++)
        piled += (float)((sign * *value == extreme) - (sign * *value == next));
    return fmaxf(piled - 1, 0);
}

static void describe_channel(void *argument, int64_t a, int worker) {
    (void)worker;
    const rt_epochs *self = argument;
    rt_channel_epochs *channel = &self->of[a];
    double changes = 0, steps = 1e-9;
    for (int epoch = 0; epoch < self->count; epoch++) {
        float *values = values_in(self, (int32_t)a, epoch);
        double known = 0, sum = 0, squares = 0, own_changes = 0;
        for (int64_t i = 0; i < self->rows; i++) {
            known += !isnan(values[i]);
            sum += isnan(values[i]) ? 0 : values[i];
            own_changes += i > 0 && islessgreater(values[i], values[i - 1]);
        }
        rt_epoch *own = &channel->in[epoch];
        own->is_missing = 2 * known < (double)self->rows;
        own->piled =
            own_changes > 0
                ? (count_piled(values, self->rows, 1) + count_piled(values, self->rows, -1)) /
                      (float)known
                : 0;
        changes += own_changes;
        steps += own_changes > 0 ? known : 0;
        for (int64_t i = 0; i < self->rows; i++) {
            values[i] = isnan(values[i]) || own_changes == 0 ? 0 : values[i] - (float)(sum / known);
            squares += (double)values[i] * values[i];
        }
        own->loudness = (float)sqrt(squares / fmax(known, 1));
        for (int64_t i = 0; squares > 0 && i < self->rows; i++)
            values[i] = (float)(values[i] / sqrt(squares));
    }
    channel->changing = (float)(changes / steps);
}

/* The references are chosen by their squared correlations, which a change of sign leaves as they
 * are. */
static void compare_channel(void *argument, int64_t a, int worker) {
    (void)worker;
    const rt_epochs *self = argument;
    rt_channel_epochs *channel = &self->of[a];
    double correlations[2 * RT_AROUND][RT_MOST_EPOCHS] = {{0}};
    rt_ranked order[2 * RT_AROUND], values[REFERENCES];
    for (int i = 0; i < channel->count; i++) {
        order[i] = (rt_ranked){0, i};
        for (int epoch = 0; epoch < self->count; epoch++) {
            correlations[i][epoch] = rt_correlation_in(self, (rt_span){epoch, epoch + 1},
                                                       (int32_t)a, channel->around[i]);
            order[i].cost -= correlations[i][epoch] * correlations[i][epoch];
        }
    }
    rt_rank(order, channel->count);
    for (int epoch = 0; epoch < self->count; epoch++) {
        double strongest = 0;
        for (int i = 0; i < channel->count; i++)
            strongest = fmax(strongest, fabs(correlations[i][epoch]));
        for (int i = 0; i < RT_MIN(channel->count, REFERENCES); i++)
            values[i] = (rt_ranked){correlations[order[i].index][epoch]};
        channel->in[epoch].likeness =
            channel->count ? (float)rt_median(values, RT_MIN(channel->count, REFERENCES)) : 0;
        channel->in[epoch].distance = (float)(1 - strongest);
    }
}

static void add_around(rt_channel_epochs *channel, int32_t other) {
    for (int i = 0; i < channel->count; i++)
        if (channel->around[i] == other)
            return;
    channel->around[channel->count++] = other;
}

static void list_around(const rt_check *check, const int32_t *index, const int32_t *holder,
                        int32_t a, rt_channel_epochs *channel) {
    const rt_partner_graph *varying = &check->usable.varying;
    int32_t site = check->site_of[varying->columns.column[a]];
    for (int i = 0; site != RT_NO_SITE && i < check->sites.near_count && channel->count < RT_AROUND;
         i++) {
        int32_t other = holder[rt_near_sites(&check->sites, site)[i].index];
        if (other >= 0 && index[other] >= 0 && check->is_sound[other])
            add_around(channel, index[other]);
    }
    channel->neighbours = channel->count;
    for (int i = 0; i < RT_MIN(RT_AROUND, varying->partners.length); i++) {
        int32_t partner = rt_partners_of(&varying->partners, a)[i].index;
        if (check->is_sound[varying->columns.column[partner]])
            add_around(channel, partner);
    }
}

static void remove_common(const rt_epochs *self) {
    int64_t length = self->count * self->rows;
    for (int64_t first = 0; first < length; first += LANES) {
        float mean[LANES] = {0};
        for (int pass = 0; pass < 2; pass++) {
            for (int32_t a = 0; a < self->channels; a++) {
                float *values = self->values + a * length + first;
                for (int lane = 0; lane < LANES; lane++) {
                    mean[lane] += pass ? 0 : values[lane] / (float)self->channels;
                    values[lane] -= pass ? mean[lane] : 0;
                }
            }
        }
    }
}

retino_status rt_compare_epochs(retino_context *context, rt_epochs *epochs) {
    return rt_parallel(context, epochs->channels, compare_channel, epochs);
}

retino_status rt_cut_epochs(retino_context *context, rt_arena *arena, const rt_timeline *timeline,
                            const rt_check *check, bool is_of_changes, rt_epochs *epochs) {
    const rt_correlations *varying = &check->usable.varying.columns;
    int count = (int)RT_MIN(timeline->rows / RT_LEAST_EPOCH_ROWS, RT_MOST_EPOCHS);
    int64_t rows = timeline->rows / count / LANES * LANES;
    rt_value_reader reader;
    *epochs = (rt_epochs){count, rows, varying->count,
                          RT_NEW_2D(context, arena, float, varying->count, count *rows),
                          RT_NEW(context, arena, rt_channel_epochs, varying->count)};
    float *lines = RT_NEW_2D(context, arena, float, 2, varying->count);
    const int32_t *index = rt_index_columns(context, arena, varying),
                  *holder = rt_list_holders(context, check);
    RT_CHECK(check->arena->status);
    RT_CHECK(rt_new_value_reader(context, arena, varying, false, &reader));
    for (int64_t i = 0; i < count * rows; i++) {
        int64_t row = i / rows * timeline->rows / count + i % rows;
        float *before = lines + varying->count;
        rt_read_gapped_values(&reader, rt_timeline_row(timeline, row), lines);
        if (is_of_changes)
            rt_read_gapped_values(
                &reader,
                rt_timeline_row(timeline, row - RT_MIN(RT_STEP_ROWS, row % RT_STRETCH_ROWS)),
                before);
        for (int32_t a = 0; a < varying->count; a++)
            epochs->values[rows * count * a + i] = lines[a] - before[a];
    }
    for (int32_t a = 0; a < varying->count; a++)
        list_around(check, index, holder, a, &epochs->of[a]);
    RT_CHECK(rt_parallel(context, varying->count, describe_channel, epochs));
    if (!is_of_changes)
        return RETINO_OK;
    remove_common(epochs);
    return rt_parallel(context, varying->count, describe_channel, epochs);
}
