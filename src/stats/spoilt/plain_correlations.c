/* The correlations of a table as it is, with a warning where it is spoilt. */
#include "core/memory.h"
#include "stats/correlations.h"
#include "stats/spoilt/spoilt.h"

#define LEFT_IN "these correlations include such values, which a fit would leave out"

retino_status retino_moments_correlations(retino_context *context, const retino_moments *moments,
                                          double *matrix) {
    RT_CHECK(rt_name_spoilt(context, (rt_spoilt){.moments = moments}, LEFT_IN));
    return rt_fill_matrix(context, moments, matrix);
}

retino_status retino_source_correlations(retino_context *context, retino_source *source,
                                         int64_t min_shared, double *matrix) {
    retino_status status;
    retino_moments *moments;
    double columns = (double)source->columns;
    RT_CHECK(rt_require_memory(context, sizeof(double) * columns * columns, "the matrix",
                               "use fewer columns"));
    int64_t first_row = source->position;
    RT_CHECK(retino_moments_new(context, 0, &moments));
    moments->lent_matrix = matrix;
    moments->min_shared = min_shared;
    RT_TRY(retino_moments_add(context, moments, source, first_row));
    RT_TRY(rt_name_spoilt(context,
                          (rt_spoilt){.moments = moments, .source = source, .first_row = first_row},
                          LEFT_IN));
    status = rt_fill_matrix(context, moments, matrix);
cleanup:
    retino_moments_free(moments);
    return status;
}
