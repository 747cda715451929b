/* What the text formats of places share: a line of cells becomes an entry. */
#ifndef RT_IO_PLACES_PLACE_LINES_H
#define RT_IO_PLACES_PLACE_LINES_H

#include "io/text/dialect.h"
#include "layout/geometry/places.h"

#define RT_PLACE_FIELDS 14

typedef struct rt_place_lines {
    rt_text_window window;
    rt_dialect dialect;
    int64_t field_at[RT_PLACE_FIELDS]; /* -1 for a field that the file lacks */
    int64_t cells, width;              /* of a table's header, and of its first line */
    int first[2];                      /* the field where the cells begin, and the points */
    retino_places *places;
} rt_place_lines;

/* Learns the fields from their names. False unless they can say where something lies. */
bool rt_read_place_header(rt_place_lines *self, rt_record record);

retino_status rt_read_place_line(retino_context *context, rt_place_lines *self, rt_record record);

/* Leaves `*text` as it is for an empty cell. */
retino_status rt_read_place_text(retino_context *context, rt_place_lines *self, rt_cell cell,
                                 int64_t line, const char **text);

/* A table with a header, such as BIDS's electrodes.tsv or what --positions writes. */
retino_status rt_read_places_table(retino_context *context, rt_place_lines *self);

#endif
