/* Columns with known places fix the mirror and the turn, which no data can. */
#ifndef RT_LAYOUT_GEOMETRY_ANCHORS_H
#define RT_LAYOUT_GEOMETRY_ANCHORS_H

#include "layout/geometry/sites.h"
#include "stats/correlations.h"

typedef struct rt_anchors {
    const retino_places *given; /* may be NULL */
    int32_t count;
    int32_t *column; /* among the columns being placed */
    const rt_place_record **entry;
    double *place;           /* count x axes */
    rt_lattice_point *point; /* NULL unless the places are cells */
    int32_t *site;           /* among known sites */
} rt_anchors;

retino_status rt_new_anchors(retino_context *context, rt_arena *arena, int32_t most,
                             rt_anchors *anchors);

/* The anchors among the columns being placed, with their `column` and `entry`. There are none
 * when `given` is NULL. */
retino_status rt_list_anchors(retino_context *context, rt_arena *arena, const retino_places *given,
                              const rt_correlations *placed, rt_anchors *anchors);

/* Reads their places: in a region's cells or beside them, or with no region as positions. */
retino_status rt_place_anchors(retino_context *context, const rt_lattice_region *region, int axes,
                               rt_anchors *anchors);

/* Finds their `site`, by its name or by its place. */
retino_status rt_site_anchors(retino_context *context, const rt_sites *sites, rt_anchors *anchors);

typedef struct rt_turning {
    int ways;       /* that suit the anchors equally well */
    int32_t missed; /* anchors that are cells, and are not met */
    rt_motion motion;
} rt_turning;

/* Moves `count` columns, as one, to suit the anchors best. A frame that is not fixed turns too. */
retino_status rt_turn_to_anchors(retino_context *context, const rt_anchors *anchors,
                                 rt_lattice_region *region, bool is_fixed, int32_t *site_of,
                                 int32_t count, rt_turning *turning);

/* The units that positions are in. */
typedef struct rt_frame {
    const char *units; /* NULL when not known */
    bool is_in_degrees;
    bool is_given; /* they are a file's own coordinates, whether or not those are to scale */
} rt_frame;

/* Moves the count x axes positions of the columns being placed into the anchors' coordinates, if
 * there are any, with longitude shrunk to scale. Says what symmetries remain. */
retino_status rt_anchor_points(retino_context *context, rt_arena *arena, const retino_places *given,
                               const rt_correlations *placed, double *points, int axes,
                               const char **symmetries);

/* Takes anchored positions back to the anchors' own units. */
rt_frame rt_restore_frame(const retino_places *given, double *points, int64_t count, int axes);

/* Brings a place from a file to the scale of positions in the frame. */
void rt_enter_frame(const rt_frame *frame, const retino_places *places, int kind, int axes,
                    double *place);

#endif
