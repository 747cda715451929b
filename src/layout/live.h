/* The columns that can be placed: those that are neither constant nor noise. */
#ifndef RT_LAYOUT_LIVE_H
#define RT_LAYOUT_LIVE_H

#include "layout/methods.h"
#include "stats/partners.h"

typedef struct rt_live {
    rt_correlations columns;
    rt_partners partners;
    rt_partners all_partners; /* of all that vary */
    uint8_t *status;          /* of each of the table's columns */
} rt_live;

retino_status rt_find_live(retino_context *context, rt_fit *fit, rt_live *live);

/* Keeps only the columns that are marked, by their number in the table. */
retino_status rt_narrow_live(retino_context *context, rt_fit *fit, const bool *is_kept,
                             rt_live *live);

/* For each of the table's columns, its index among `some`, or -1. NULL when the arena fails. */
int32_t *rt_index_among(retino_context *context, rt_fit *fit, const rt_correlations *some);

#endif
