/* A list of places: the sites of an array, a few anchors, or a channel map. */
#ifndef RETINO_PLACES_H
#define RETINO_PLACES_H

#include "context.h"

typedef struct retino_places retino_places;

/* Copies count x axes coordinates, with 1 to 3 axes in the order of a shape's: (y, x) or
 * (z, y, x). `columns` says which column, from 0, lies at each place; it is NULL for sites. */
RETINO_API retino_status retino_places_new(retino_context *context, const double *coordinates,
                                           int64_t count, int64_t axes, const int64_t *columns,
                                           retino_places **places);

/* What messages call the places, in place of their file's name. */
RETINO_API retino_status retino_places_rename(retino_context *context, retino_places *places,
                                              const char *name);

/* Sets the `units` of the coordinates, such as "um", "mm" or "m", which a probe's file then has
 * too. */
RETINO_API retino_status retino_places_set_units(retino_context *context, retino_places *places,
                                                 const char *units);

/* Of three axes, one along which they do not differ is not counted. */
RETINO_API int64_t retino_places_axes(const retino_places *places);

/* Frees places. NULL is fine. */
RETINO_API void retino_places_free(retino_places *places);

#endif
