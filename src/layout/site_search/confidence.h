/* How sure a layout on known sites is of each column: no change that moves the column may suit the
 * recording nearly as well. */
#ifndef RT_LAYOUT_SITE_SEARCH_CONFIDENCE_H
#define RT_LAYOUT_SITE_SEARCH_CONFIDENCE_H

#include "layout/site_search/change.h"

/* Starts each column's confidence from how well it matches its site, and from the swaps with its
 * nearest. `layout` is a change that has not begun, here and below. */
retino_status rt_judge_swaps(retino_context *context, rt_change *layout, double *confidence);

/* Lowers it where a rival layout differs, by how well that suits the recording. */
retino_status rt_judge_rival(retino_context *context, rt_change *layout, const int32_t *rival,
                             double *confidence);

/* Lowers it everywhere if an anchor would clearly fit better a step away. It is then the others
 * that have slipped, as when a gap has been closed up. */
void rt_judge_anchor(rt_change *layout, int32_t anchor, double *confidence);

/* Lowers it where most of the columns are in doubt. The rest may then be right among
 * themselves and still lie a step off, as when two strays push a whole shank along. */
void rt_judge_islands(int32_t columns, double *confidence);

/* Marks and counts the columns on which two layouts agree, after any turn or mirror. */
retino_status rt_compare_layouts(retino_context *context, const rt_sites *sites,
                                 const int32_t *site_of, const int32_t *other, int32_t columns,
                                 bool *agrees, int32_t *agreeing);

#endif
