/* The correlations of a table with its outliers, and without its fill values. */
#include "core/memory.h"
#include "stats/correlations.h"
#include "stats/spoilt/spoilt.h"

#define LEFT_IN "these correlations include such values, which a fit would leave out"

static retino_status refuse_fill_values(retino_context *context, const rt_spoilt *spoilt) {
    return RT_FAIL(
        context, RETINO_BAD_INPUT,
        "%s holds the fill value %.7g, and cannot be read again to leave it out; name it "
        "with --missing",
        spoilt->moments->name, spoilt->fences.fills.values[0]);
}

retino_status retino_moments_correlations(retino_context *context, const retino_moments *moments,
                                          double *matrix) {
    retino_status status;
    rt_spoilt spoilt = {.moments = moments};
    RT_TRY(rt_find_spoilt(context, &spoilt));
    if (spoilt.found.fills > 0)
        RT_TRY(refuse_fill_values(context, &spoilt));
    rt_warn_of_spoilt(context, &spoilt, LEFT_IN);
    status = rt_fill_matrix(context, moments, matrix);
cleanup:
    rt_arena_free(&spoilt.arena);
    return status;
}

static retino_status gather(retino_context *context, retino_source *source, int64_t min_shared,
                            double *matrix, retino_moments **moments) {
    RT_CHECK(retino_moments_new(context, 0, moments));
    (*moments)->lent_matrix = matrix;
    (*moments)->min_shared = min_shared;
    return retino_moments_add(context, *moments, source, source->position);
}

retino_status retino_source_correlations(retino_context *context, retino_source *source,
                                         int64_t min_shared, double *matrix) {
    retino_status status;
    retino_moments *moments = NULL;
    retino_source *blanked = NULL;
    double columns = (double)source->columns;
    RT_CHECK(rt_require_memory(context, sizeof(double) * columns * columns, "the matrix",
                               "use fewer columns"));
    rt_spoilt spoilt = {.source = source, .first_row = source->position};
    RT_TRY(gather(context, source, min_shared, matrix, &moments));
    spoilt.moments = moments;
    RT_TRY(rt_find_spoilt(context, &spoilt));
    rt_warn_of_spoilt(context, &spoilt, LEFT_IN);

    if (spoilt.found.fills > 0) {
        status = rt_source_seek(context, source, spoilt.first_row);
        RT_TRY(status == RETINO_IO_ERROR ? refuse_fill_values(context, &spoilt) : status);
        RT_TRY(retino_source_with_missing(context, source, &spoilt.fences.fills, &blanked));
        retino_moments_free(moments);
        RT_TRY(gather(context, blanked, min_shared, matrix, &moments));
    }
    status = rt_fill_matrix(context, moments, matrix);
cleanup:
    retino_source_free(blanked);
    rt_arena_free(&spoilt.arena);
    retino_moments_free(moments);
    return status;
}
