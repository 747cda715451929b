/* The tables inside a container, of which --key picks one. */
#ifndef RT_IO_STREAM_CANDIDATES_H
#define RT_IO_STREAM_CANDIDATES_H

#include "core/arena.h"

typedef struct rt_candidates {
    const char *file, *key; /* `key` may be NULL */
    int64_t count, shown;
    bool is_found, is_line; /* the choice has one axis to speak of */
    char chosen[1024];
    char list[RT_MESSAGE_SIZE - 500];
    char skipped[240]; /* what might be the data, and is not read */
} rt_candidates;

/* An array of one number is read only when the key names it. True when this is the choice so far.
 */
bool rt_offer_candidate(rt_candidates *candidates, const char *name, const retino_shape *shape);

/* `reason` follows the name, as in "'signal' holds complex numbers". */
void rt_skip_candidate(rt_candidates *candidates, const char *name, const char *reason);

/* Leaves the name in `chosen`, or fails with the list. */
retino_status rt_settle_candidates(retino_context *context, const rt_candidates *candidates);

/* Refuses an array that is too large to have come out of so small a file. */
retino_status rt_check_claim(retino_context *context, const char *name, const retino_shape *shape,
                             size_t element_size, int64_t file_size);

#endif
