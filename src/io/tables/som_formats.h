/* The text tables of other programs for self-organising maps: ESOM's .lrn and SOM_PAK's .dat. */
#ifndef RT_IO_TABLES_SOM_FORMATS_H
#define RT_IO_TABLES_SOM_FORMATS_H

#include "io/tables/fields.h"
#include "io/text/dialect.h"

/* Leaves the plan without fields if the sample is of neither. */
retino_status rt_plan_som_table(retino_context *context, rt_arena *arena, rt_text_window *window,
                                rt_text_sample *sample, rt_table_plan *plan);

#endif
