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

/* Fill values are looked for unless the moments' are settled, and nothing is if the user has said
 * that there are none. The caller frees the arena whatever this returns. */
retino_status rt_find_spoilt(retino_context *context, rt_spoilt *spoilt);

static inline bool rt_is_spoilt(const rt_spoilt *spoilt) {
    return spoilt->found.rows > 0 || spoilt->found.cells > 0 || spoilt->found.fills > 0;
}

/* The most remote of the spoilt values, in spreads. */
double rt_worst_remoteness(const rt_spoilt *spoilt);

/* The table's fill values: those that were found, or else those that were settled before. May be
 * NULL. */
static inline const retino_missing *rt_fill_values(const rt_spoilt *spoilt) {
    return spoilt->fences.fills.count > 0 ? &spoilt->fences.fills : spoilt->moments->missing;
}

/* Names the rows and values, if there are any. `outcome` says what becomes of those that are no
 * fill values. */
void rt_warn_of_spoilt(retino_context *context, const rt_spoilt *spoilt, const char *outcome);

/* Finds and names them, for a method that must show an outlier where it lies, and so changes only
 * fill values. It fails on a value so far out that the result would show nothing else. */
retino_status rt_examine_outliers(retino_context *context, rt_spoilt *spoilt);

#endif
