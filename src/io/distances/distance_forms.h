/* The forms in which people keep distances, each made a square. */
#ifndef RT_IO_DISTANCES_DISTANCE_FORMS_H
#define RT_IO_DISTANCES_DISTANCE_FORMS_H

#include "core/source.h"

/* Tells from a table whether it is a list of pairs, a condensed vector, or a square with numbers
 * for names. Any other is given as it is. Owns the table, even when it fails. */
retino_status rt_square_distances(retino_context *context, retino_source *table, bool has_no_header,
                                  retino_source **source);

/* A source of count x count doubles, for the caller to fill. They start as gaps. */
retino_status rt_new_square(retino_context *context, const char *name, int64_t count,
                            double **values, retino_source **source);

#endif
