/* Tells spoilt values from the honest tail of a table. Distance alone cannot, as honest tails may
 * be of any length. What marks spoilt values is a break: a stretch of remoteness in which the whole
 * table has no value, and which is too wide for the tail below it. Rows are judged likewise. */
#ifndef RT_STATS_SPOILT_SURVEY_H
#define RT_STATS_SPOILT_SURVEY_H

#include "numeric/ranking.h"
#include "stats/spoilt/bodies.h"

#define RT_NAMED_ROWS 5

/* What counts as spoilt. */
typedef struct rt_fences {
    int64_t columns;
    rt_body *bodies;
    double row, cell; /* the remoteness from which each is spoilt; may be infinite */
    retino_missing fills;
} rt_fences;

typedef struct rt_cell {
    int64_t row, column; /* the row is -1 where it is not known */
    double value, remoteness;
} rt_cell;

typedef struct rt_findings {
    int64_t rows, cells;                           /* the cells are those outside the spoilt rows */
    rt_cell worst_rows[RT_NAMED_ROWS], worst_cell; /* a row is given by its most remote cell */
    int64_t fills; /* the fill values, which count as gaps and are in neither of those */
    rt_cell worst_fill;
} rt_findings;

typedef struct rt_survey rt_survey;

/* The fences come with their bodies and fills. NULL when the arena fails. */
rt_survey *rt_survey_new(retino_context *context, rt_arena *arena, rt_fences *fences);
void rt_survey_row(rt_survey *survey, int64_t row, const double *values);

/* For a value whose row is not at hand. */
void rt_survey_cell(rt_survey *survey, int64_t column, double value);

/* Sets the fences, and says what lies beyond them. */
rt_findings rt_survey_finish(const rt_survey *survey);

/* Makes the spoilt values of a row NaN. `scratch` has room for a row. */
void rt_blank_spoilt(const rt_fences *fences, double *values, double *scratch);

#endif
