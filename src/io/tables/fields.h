/* What each field of a table is for. */
#ifndef RT_IO_TABLES_FIELDS_H
#define RT_IO_TABLES_FIELDS_H

#include <retino/files.h>

#include "core/source.h"

typedef enum rt_field_role {
    RT_FIELD_NUMBER,
    RT_FIELD_LABEL,
    RT_FIELD_DROPPED, /* a channel, which keeps its number */
    RT_FIELD_IGNORED, /* a dropped label or clock, which has none */
    RT_FIELD_VOID     /* the empty field that a stray separator leaves */
} rt_field_role;

typedef struct rt_table_plan {
    int64_t fields;
    uint8_t *roles;
    const char **names; /* per field; NULL without a header */
    int first_record;   /* of the data, in the sample */
    bool is_ragged;     /* a row may lack labels at its end */
} rt_table_plan;

/* Marks the fields that the options expect as data, or gives NULL where they expect none. */
retino_status rt_find_expected(retino_context *context, rt_arena *arena,
                               const retino_read_options *options, const rt_table_plan *plan,
                               bool **is_expected);

/* Where channels were dropped, gives the source's columns the numbers that they have among all. */
retino_status rt_number_channels(retino_context *context, const rt_table_plan *plan,
                                 retino_source *source);

#endif
