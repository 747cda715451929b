/* What a check finds, and how a model holds it. */
#ifndef RT_CHECK_FAULTS_H
#define RT_CHECK_FAULTS_H

#include "core/model.h"

#define RT_EVIDENCE_SIZE 128 /* fixed by the model format */

typedef enum rt_fault_kind {
    RT_SWAPPED,
    RT_MISPLACED,
    RT_DEAD,
    RT_BRIDGED
} rt_fault_kind;

typedef struct rt_faults {
    int32_t count;
    uint8_t *kinds;
    int64_t *starts; /* count + 1, into `columns` */
    int32_t *columns;
    char *evidence; /* RT_EVIDENCE_SIZE each */
} rt_faults;

/* Has room for each column to be in two faults. */
retino_status rt_new_faults(retino_context *context, rt_arena *arena, int64_t columns,
                            rt_faults *faults);

void rt_add_fault(rt_faults *faults, rt_fault_kind kind, const int32_t *columns, int32_t count,
                  const char *format, ...) RT_PRINTF(5);

void rt_store_faults(retino_context *context, const rt_faults *faults, retino_model *model);

#endif
