/* Columns with known places fix the mirror and the turn, which no data can. */
#ifndef RT_LAYOUT_ANCHORS_H
#define RT_LAYOUT_ANCHORS_H

#include "layout/lattice.h"
#include "layout/methods.h"

typedef struct rt_anchors {
    int32_t count;
    int32_t *column; /* among the columns being placed */
    const rt_listed **entry;
    double *place; /* count x axes */
    rt_node *node; /* NULL unless the places are cells */
} rt_anchors;

retino_status rt_new_anchors(retino_context *context, rt_arena *arena, int32_t most,
                             rt_anchors *anchors);

/* The anchors among the columns being placed, with their `column` and `entry`. There are none
 * without the option. */
retino_status rt_list_anchors(retino_context *context, rt_fit *fit, const rt_correlations *placed,
                              rt_anchors *anchors);

/* Reads their places: in a form's cells or beside them, or with no form as points. */
retino_status rt_place_anchors(retino_context *context, const retino_places *places,
                               const rt_form *form, int axes, rt_anchors *anchors);

typedef struct rt_turning {
    int ways;       /* that suit the anchors equally well */
    int32_t missed; /* anchors that are cells, and are not met */
} rt_turning;

/* Moves `count` columns, as one, to suit the anchors best. A frame that is not fixed turns too. */
retino_status rt_turn_to_anchors(retino_context *context, const rt_anchors *anchors, rt_form *form,
                                 bool is_fixed, int32_t *site_of, int32_t count,
                                 rt_turning *turning);

/* Moves a layout's positions into the anchors' coordinates, if it has anchors, and says what
 * symmetries remain. */
retino_status rt_anchor_positions(retino_context *context, rt_fit *fit,
                                  const rt_correlations *placed);

/* Anchors in degrees are met with longitude shrunk to scale. This takes the positions back. */
void rt_restore_longitudes(retino_context *context, rt_fit *fit);

#endif
