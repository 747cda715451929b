/* Works out, from a sample of a text table, where its data begins and what each field is for. */
#ifndef RT_IO_TEXT_TABLE_PLAN_H
#define RT_IO_TEXT_TABLE_PLAN_H

#include "io/text/dialect.h"

typedef enum rt_field_role {
    RT_FIELD_NUMBER,
    RT_FIELD_LABEL,
    RT_FIELD_DROPPED,
    RT_FIELD_VOID /* the empty field that a stray separator leaves */
} rt_field_role;

typedef struct rt_table_plan {
    int64_t fields;
    uint8_t *roles;
    const char **names; /* per field; NULL without a header */
    int first_record;   /* of the data, in the sample */
} rt_table_plan;

retino_status rt_plan_table(retino_context *context, rt_arena *arena, rt_text_window *window,
                            const rt_text_sample *sample, const retino_read_options *options,
                            rt_table_plan *plan);

/* Follows --keep, --label and --drop. */
retino_status rt_assign_roles(retino_context *context, const char *name,
                              const retino_read_options *options, rt_table_plan *plan);

#endif
