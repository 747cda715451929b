/* Lays out a table in its plain view and, where that does not settle, in others. */
#ifndef RT_LAYOUT_VIEW_SEARCH_H
#define RT_LAYOUT_VIEW_SEARCH_H

#include "layout/methods/methods.h"
#include "layout/views/view.h"

typedef struct rt_view_problem {
    rt_layout_method *method;
    rt_layout_problem plain;
    rt_recording recording;
    double rate; /* in rows per second, or 0 */
} rt_view_problem;

/* Gives the layout that the data bears out best, and names its view. */
retino_status rt_search_views(retino_context *context, rt_arena *arena,
                              const rt_view_problem *problem, rt_layout *layout);

/* The same in just one view. */
retino_status rt_lay_out_in_view(retino_context *context, rt_arena *arena,
                                 const rt_view_problem *problem, rt_view view, rt_layout *layout);

#endif
