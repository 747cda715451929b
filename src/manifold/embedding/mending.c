/* A spoilt value is taken from a similar row. A column's mean would lie off the manifold, where it
 * could join parts of it that are far apart. */
#include "manifold/embedding/mending.h"

#include "core/types.h"
#include "stats/spoilt/spoilt.h"

#include <string.h>

#define MOST_DONORS 256 /* which bounds the work for each spoilt row */

typedef struct mender {
    const rt_spoilt *spoilt;
    int64_t columns, donor_count;
    double *donors; /* sampled rows, with gaps for their own spoilt values */
    double *given, *kept, *scratch;
} mender;

/* Infinite when the donor lacks a value that is needed. A spoilt value stands at its column's
 * centre, but only in a row that has no other. */
static double distance_to(const mender *self, const double *donor, bool is_whole, double bar) {
    double sum = 0;
    for (int64_t column = 0; column < self->columns && sum < bar; column++) {
        double own = is_whole ? self->spoilt->fences.bodies[column].centre : self->kept[column];
        double gap = own - donor[column];
        if (!isnan(gap))
            sum += gap * gap;
        else if (isnan(self->kept[column]) && isnan(donor[column]) && !isnan(self->given[column]))
            return INFINITY;
    }
    return sum;
}

static void mend_row(const mender *self, retino_type type, char *row) {
    int64_t columns = self->columns, kept = 0, lost = 0;
    rt_to_doubles(type, row, columns, self->given);
    memcpy(self->kept, self->given, sizeof(double) * (size_t)columns);
    rt_blank_spoilt(&self->spoilt->fences, self->kept, self->scratch);
    for (int64_t column = 0; column < columns; column++) {
        kept += !isnan(self->kept[column]);
        lost += isnan(self->kept[column]) && !isnan(self->given[column]);
    }
    const double *nearest = NULL;
    double least = INFINITY;
    for (int64_t i = 0; lost > 0 && i < self->donor_count; i++) {
        double distance = distance_to(self, self->donors + i * columns, kept == 0, least);
        nearest = distance < least ? self->donors + i * columns : nearest;
        least = fmin(least, distance);
    }
    for (int64_t column = 0; lost > 0 && column < columns; column++)
        if (isnan(self->kept[column]) && !isnan(self->given[column]))
            rt_from_double(type,
                           nearest ? nearest[column] : self->spoilt->fences.bodies[column].centre,
                           row + (size_t)column * retino_type_size(type));
}

static retino_status mend_rows(retino_context *context, rt_spoilt *spoilt, rt_table *table) {
    const retino_moments *moments = spoilt->moments;
    int64_t columns = moments->columns, count = RT_MIN(moments->sample.count, MOST_DONORS);
    mender self = {spoilt,
                   columns,
                   count,
                   RT_NEW_2D(context, &spoilt->arena, double, count, columns),
                   RT_NEW(context, &spoilt->arena, double, columns),
                   RT_NEW(context, &spoilt->arena, double, columns),
                   RT_NEW(context, &spoilt->arena, double, columns)};
    const void **sample = rt_row_sample_rows(context, &spoilt->arena, &moments->sample);
    RT_CHECK(spoilt->arena.status);
    for (int64_t i = 0; i < count; i++) {
        rt_to_doubles(moments->type, sample[i], columns, self.donors + i * columns);
        rt_blank_spoilt(&spoilt->fences, self.donors + i * columns, self.scratch);
    }
    for (int64_t row = 0; row < table->rows; row++) {
        RT_CHECK(rt_poll(context));
        mend_row(&self, moments->type,
                 (char *)table->values.data + (size_t)row * moments->sample.row_bytes);
    }
    return RETINO_OK;
}

retino_status rt_mend_table(retino_context *context, const retino_source *source, rt_table *table) {
    retino_status status;
    retino_moments *moments = NULL;
    rt_spoilt spoilt = {0};
    RT_TRY(retino_source_from_memory(context, table->values.data, source->type, table->rows,
                                     source->columns, &spoilt.source));
    spoilt.source->rows_from = source;
    spoilt.source->choice = source->choice;
    spoilt.source->name = source->name;
    spoilt.source->column_names = source->column_names;
    RT_TRY(retino_moments_new(context, 0, &moments));
    moments->is_only_sample = true;
    RT_TRY(retino_moments_add(context, moments, spoilt.source, 0));
    spoilt.moments = moments;
    RT_TRY(rt_find_spoilt(context, &spoilt));
    if (rt_is_surely_spoilt(&spoilt)) {
        rt_warn_of_spoilt(context, &spoilt,
                          "such values were replaced by a similar row's, so the point of a wholly "
                          "corrupt row means nothing");
        status = mend_rows(context, &spoilt, table);
    } else {
        rt_warn_of_spoilt(context, &spoilt, RT_KEPT_AS_OUTLIERS);
    }
cleanup:
    rt_arena_free(&spoilt.arena);
    retino_moments_free(moments);
    retino_source_free(spoilt.source);
    return status;
}
