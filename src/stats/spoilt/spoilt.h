/* Finds corrupt rows, spikes and fill values in a table whose moments have been gathered. The
 * moments' ranges and sample clear an honest table, so only a suspect one is read again. */
#ifndef RT_STATS_SPOILT_SPOILT_H
#define RT_STATS_SPOILT_SPOILT_H

#include "core/source.h"
#include "stats/spoilt/survey.h"

typedef struct rt_spoilt {
    rt_arena arena;
    /* Set by the caller. The source, which may be NULL, gave the moments its rows from `first_row`
     * on, under those numbers. */
    const retino_moments *moments;
    retino_source *source;
    int64_t first_row;

    rt_fences fences;
    rt_findings found;
    bool is_reread;  /* the findings are from the source */
    bool is_partial; /* they are from a sample that lacks rows, and from the ranges */
    const void **sample;
    int64_t *sample_rows; /* the number of each, in rising order; -1 where it is not known */
} rt_spoilt;

/* The caller frees the arena whatever this returns. */
retino_status rt_find_spoilt(retino_context *context, rt_spoilt *spoilt);

static inline bool rt_is_spoilt(const rt_spoilt *spoilt) {
    return spoilt->found.rows > 0 || spoilt->found.cells > 0;
}

/* The most remote of the spoilt values, in spreads. */
double rt_worst_remoteness(const rt_spoilt *spoilt);

/* Whether the values are beyond what an honest outlier could be. Methods that place rows must show
 * an outlier where it lies, so they mend only these. */
bool rt_is_surely_spoilt(const rt_spoilt *spoilt);

#define RT_KEPT_AS_OUTLIERS "such values may be true outliers, so they were kept"

/* Names the rows and values, if there are any. `outcome` says what becomes of them. */
void rt_warn_of_spoilt(retino_context *context, const rt_spoilt *spoilt, const char *outcome);

/* Finds and names them, for a caller that does no more. */
retino_status rt_name_spoilt(retino_context *context, rt_spoilt spoilt, const char *outcome);

#endif
