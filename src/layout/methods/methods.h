/* The ways to lay out the columns of a partner graph. */
#ifndef RT_LAYOUT_METHODS_METHODS_H
#define RT_LAYOUT_METHODS_METHODS_H

#include "layout/model/layout.h"
#include "layout/views/view.h"

typedef struct rt_layout_problem {
    const retino_layout_options *options;
    rt_partner_graph varying; /* with as many partners as the method needs */
    const bool *is_flipped;   /* for each of those columns */
    const rt_recording
        *recording; /* of those columns, for other views; NULL where none may be tried */
    /* The plain rows, where they can serve as frames, or else NULL. If they have more columns than
     * the graph's table, each of those stands for several in a row: a pixel's channels. */
    const retino_moments *frames;
    bool has_channel_axis; /* the input's last axis has the length of `channels` */
} rt_layout_problem;

/* Gives every column of the table its place and status, and the layout its verdict. */
typedef retino_status rt_layout_method(retino_context *context, rt_arena *arena,
                                       const rt_layout_problem *problem, rt_layout *layout);

/* These place each column by itself. */
rt_layout_method rt_lay_out_grid, rt_lay_out_free, rt_lay_out_published;

/* These place groups of columns, by one of the above. */
rt_layout_method rt_lay_out_channels, rt_lay_out_shared_cells;

#define RT_CHANNEL_PARTNERS 48 /* as a column has its own colour and the others around it */

#endif
