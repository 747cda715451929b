/* The options of a fit. */
#ifndef RT_LAYOUT_OPTIONS_H
#define RT_LAYOUT_OPTIONS_H

#include "core/options.h"

#include <retino/layout.h>

/* How a recording is correlated, for a fit and for a check. */
/* clang-format off */
#define RT_RECORDING_OPTIONS(FIELD)                                                                \
    {"remove-common", RETINO_OPTION_FLAG, FIELD(remove_common),                                    \
     .help = "take out the signal that all columns share, before correlating"},                    \
    {"remove-drift", RETINO_OPTION_FLAG, FIELD(remove_drift),                                      \
     .help = "take out each column's slow drift, before correlating"},                             \
    {"drift-rows", RETINO_OPTION_INTEGER, FIELD(drift_rows), "ROWS",                               \
     "drift is what a straight line explains of so many rows", 100, 4, 100000, NULL},              \
    {"min-shared", RETINO_OPTION_INTEGER, FIELD(min_shared), "ROWS",                               \
     "with gaps: columns that share fewer rows count as unrelated (default: 30, or half the "      \
     "rows)", 0, 2, RT_OPTION_LIMIT, NULL},                                                       \
    {"all-rows", RETINO_OPTION_FLAG, FIELD(all_rows),                                              \
     .help = "read every row of a long recording, where stretches of it would be taken"}

/* Which view of it is correlated. */
#define RT_VIEW_OPTIONS(FIELD)                                                                     \
    {"views", RETINO_OPTION_CHOICE, FIELD(views),                                                  \
     .choices = (const char *const[]){"auto", "off", NULL},                                        \
     .help = "auto tries bands, whitening and logarithms where the plain values do not settle"},   \
    {"band-low", RETINO_OPTION_REAL, FIELD(band_low), "HZ",                                        \
     "correlate only frequencies above this; without a rate, in cycles per row", 0, 0, 1e12, NULL},\
    {"band-high", RETINO_OPTION_REAL, FIELD(band_high), "HZ",                                      \
     "correlate only frequencies up to this", 0, 0, 1e12, NULL},                                   \
    {"log-values", RETINO_OPTION_FLAG, FIELD(log_values),                                          \
     .help = "correlate the logarithms of the values"},                                            \
    {"whiten", RETINO_OPTION_REAL, FIELD(whiten), "SHARE",                                         \
     "shrink what many columns share; 0.5 is usual", 0, 0, 0.9, NULL},                             \
    {"rate", RETINO_OPTION_REAL, FIELD(rate), "HZ",                                                \
     "rows per second, for bands in Hz (default: as the file says)", 0, 0, 1e12, NULL}
/* clang-format on */

/* Completes the options, and refuses those that do not go together. */
retino_status rt_adopt_layout_options(retino_context *context, const retino_layout_options *given,
                                      retino_layout_options *options);

/* Refuses options that a table of so many columns cannot meet. */
retino_status rt_check_layout_size(retino_context *context, const retino_layout_options *options,
                                   const char *name, int64_t columns);

#endif
