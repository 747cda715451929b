/* Guesses which fields of a text table are data, and which are labels. */
#ifndef RT_IO_TABLES_FIELD_ROLES_H
#define RT_IO_TABLES_FIELD_ROLES_H

#include "io/tables/fields.h"
#include "io/tables/tally.h"

/* Fills the plan's roles. `unclear` gets a field that the user has to settle, or -1. */
retino_status rt_guess_roles(retino_context *context, rt_arena *scratch,
                             const rt_text_sample *sample, const rt_field_tally *tallies,
                             const retino_read_options *options, rt_table_plan *plan,
                             int64_t *unclear);

#endif
