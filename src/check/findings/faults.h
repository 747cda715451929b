/* What a check finds, and how a model holds it. */
#ifndef RT_CHECK_FINDINGS_FAULTS_H
#define RT_CHECK_FINDINGS_FAULTS_H

#include "core/model.h"

#define RT_EVIDENCE_SIZE 128 /* fixed by the model format */
#define RT_PAIR_VALUES 3     /* the correlation, and the distance on the map and once corrected */

typedef enum rt_fault_kind {
    RT_SWAPPED,
    RT_MISPLACED,
    RT_DEAD,
    RT_BRIDGED,
    RT_INVERTED,
    RT_NOISY,
    RT_CLIPPED
} rt_fault_kind;

static inline bool rt_is_move(rt_fault_kind kind) {
    return kind == RT_SWAPPED || kind == RT_MISPLACED;
}

/* What a check says of one column. From the third on, they are reasons why it is untestable. */
typedef enum rt_finding {
    RT_CONFIRMED,
    RT_FAULTY,
    RT_OFF_THE_MAP,
    RT_TOO_FEW_VALUES,
    RT_UNDECIDED,
    RT_ILL_MATCHED,
    RT_INTERCHANGEABLE,
    RT_CONTRADICTED
} rt_finding;

typedef enum rt_pattern {
    RT_NO_PATTERN,
    RT_REVERSED,
    RT_SHIFTED,
    RT_EXCHANGED,
    RT_INTERLEAVED
} rt_pattern;

/* A model holds a check's faults, and then its verdict. */
typedef struct rt_faults {
    int32_t count;
    uint8_t *kinds;
    int64_t *starts; /* count + 1, into `columns` */
    int32_t *columns;
    char *evidence; /* RT_EVIDENCE_SIZE each */
    uint8_t *patterns;
    char *descriptions; /* likewise; empty without a pattern */
    int64_t (*rows)[2]; /* about where each begins and ends; 0 for the start or the end */

    char doubt[2 * RT_EVIDENCE_SIZE];    /* why the verdict is undecided; empty when it is not */
    double given_match, corrected_match; /* NaN when the map was not compared */
    uint8_t *findings; /* per column, of its place; those in a fault become faulty when they are
                          stored */
    double *given_agreement,
        *agreement;      /* per column: its match on the map and once corrected, or NaN */
    int32_t *given_site; /* per column: its entry on the map, or -1 */
    int64_t pair_count;
    float *pairs;
} rt_faults;

/* It has room for each column to be in five faults: of its signal, as the source of a copy, and of
 * its place in each of three spans of rows. */
retino_status rt_new_faults(retino_context *context, rt_arena *arena, int64_t columns,
                            rt_faults *faults);

void rt_add_fault(rt_faults *faults, rt_fault_kind kind, const int32_t *columns, int32_t count,
                  const char *format, ...) RT_PRINTF(5);

/* Says of the latest fault what an engineer would. */
void rt_describe_fault(rt_faults *faults, rt_pattern pattern, const char *format, ...) RT_PRINTF(3);

void rt_copy_fault(const rt_faults *from, int64_t index, rt_faults *to);

/* Says that the latest fault holds for only a part of the recording. */
void rt_date_fault(rt_faults *faults, int64_t from_row, int64_t until_row);

/* The first reason stands. */
void rt_leave_undecided(rt_faults *faults, const char *format, ...) RT_PRINTF(2);

void rt_store_faults(retino_context *context, const rt_faults *faults, int64_t columns,
                     retino_model *model);

#endif
