/* Row sources for reading a table without its spoilt values. */
#ifndef RT_STATS_SPOILT_SCREEN_H
#define RT_STATS_SPOILT_SCREEN_H

#include "stats/spoilt/spoilt.h"

/* The rows again, with gaps for the spoilt values. They are the source's if it was read again, and
 * otherwise the sample's, in the table's order. It borrows `spoilt`, and can be rewound. */
retino_status rt_screened_source(retino_context *context, const rt_spoilt *spoilt,
                                 retino_source **source);

/* Finds and names what is spoilt, and gives the rows to fit instead, or NULL to keep the first
 * reading. A fit that `needs_order` cannot make do with a sample. */
retino_status rt_screen_for_fit(retino_context *context, rt_spoilt *spoilt, bool needs_order,
                                retino_source **screened);

/* Passes on the rows of `input`, which it borrows, and keeps their ranges and a sample in moments
 * that live as long as it does. It is for readers that change the rows before they sum them. */
retino_status rt_watched_source(retino_context *context, retino_source *input, int64_t seed,
                                retino_source **source, const retino_moments **moments);

#endif
