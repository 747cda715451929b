/* Works out, from a sample of a text table, where its data begins and what each field is for. */
#ifndef RT_IO_TABLES_TABLE_PLAN_H
#define RT_IO_TABLES_TABLE_PLAN_H

#include "io/tables/fields.h"
#include "io/text/dialect.h"

retino_status rt_plan_table(retino_context *context, rt_arena *arena, rt_text_window *window,
                            rt_text_sample *sample, const retino_read_options *options,
                            rt_table_plan *plan);

/* Follows --keep, --label and --drop. */
retino_status rt_assign_roles(retino_context *context, const char *name,
                              const retino_read_options *options, rt_table_plan *plan);

#endif
