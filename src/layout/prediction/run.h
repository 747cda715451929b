/* One independent search by prediction. */
#ifndef RT_LAYOUT_PREDICTION_RUN_H
#define RT_LAYOUT_PREDICTION_RUN_H

#include "layout/prediction/core.h"
#include "layout/prediction/growth.h"
#include "layout/prediction/straighten.h"
#include "layout/search/vote.h"

typedef struct rt_predicted_run {
    rt_standing standing; /* the quality is the sum of the squared margins */
    rt_grower grower;
    rt_core core;
    rt_straightener straightener;
    int cycles;
    int32_t least_core; /* a smaller piece is not worth a frame */
    double bar;         /* with which a cycle starts */
    float *failures;    /* per pixel: how much has been tried around it */
    bool *is_marked;

    /* The best layout so far. */
    rt_box window, outgrown; /* as rt_choose_window() gives them */
    int32_t *cell_of, core_size;
    bool *is_in_core;
    double next_bar, rival_share; /* the latter as in its core */
} rt_predicted_run;

/* On a canvas of side x side. The caller plants its seed, and sets its bar. */
retino_status rt_new_predicted_run(retino_context *context, rt_arena *arena,
                                   const rt_frames *frames, int32_t side, retino_shape shape,
                                   int64_t cells, rt_predicted_run *run);

/* Grows the seed, or a ruin of the best layout so far, until it fills the frame. */
void rt_run_cycle(rt_predicted_run *run);

#endif
