#include "layout/lattice_search/run.h"

#include "core/pool.h"
#include "core/shape.h"
#include "layout/lattice_search/repair.h"
#include "layout/lattice_search/tuning.h"
#include "layout/lattice_search/window.h"
#include "stats/partners/affinity.h"

#include <string.h>

typedef struct run_job {
    retino_context *context;
    const rt_correlations *correlations;
    rt_run *runs;
    double passes;
    rt_window (*windows)[WINDOWS];
} run_job;

retino_status rt_run_start(retino_context *context, const rt_geometry *canvas,
                           const rt_graph *bonds, uint64_t seed, int number, rt_run *run) {
    rt_arena_free(&run->arena);
    *run = (rt_run){.standing = {-INFINITY, number}, .bonds = bonds};
    RT_CHECK(
        rt_new_lattice_assignment(context, &run->arena, canvas, bonds->vertices, &run->canvas));
    run->canvas.random = rt_random_stream(seed, (uint64_t)number);
    rt_load_columns(&run->canvas, bonds, NULL);
    return RETINO_OK;
}

retino_status rt_run_set_frame(retino_context *context, const rt_geometry *frame, rt_run *run) {
    run->trial = RT_NEW_2D(context, &run->arena, int32_t, 2, run->bonds->vertices);
    run->site_of = RT_NEW(context, &run->arena, int32_t, run->bonds->vertices);
    RT_CHECK(
        rt_new_lattice_assignment(context, &run->arena, frame, run->bonds->vertices, &run->frame));
    run->frame.random = rt_random_stream(run->canvas.random.state, 1);
    run->standing.quality = -INFINITY;
    return RETINO_OK;
}

static void explore(void *argument, int64_t index, int worker) {
    const run_job *job = argument;
    rt_repair(job->context, worker, &job->runs[index].canvas, job->passes, CANVAS_HEAT);
}

retino_status rt_runs_explore(retino_context *context, rt_run *runs, int count, double passes) {
    run_job job = {.context = context, .runs = runs, .passes = passes};
    return rt_parallel_stage(context, "growing layouts", count, explore, &job);
}

static double measure_quality(const rt_lattice_assignment *state,
                              const rt_correlations *correlations) {
    const rt_geometry *geometry = state->geometry;
    double sum = 0;
    for (int32_t column = 0; column < state->placed.columns; column++) {
        int32_t others[RT_MOST_PARTNERS];
        int count = 0;
        for (int i = 0; i < RT_MIN(geometry->ring, RT_MOST_PARTNERS); i++) {
            others[count] = rt_column_beside(state, state->placed.site_of[column], i);
            count += others[count] != RT_NO_COLUMN;
        }
        sum -= log(rt_residual_variance(correlations, column, others, count, QUALITY_RIDGE));
    }
    return sum / state->placed.columns;
}

static void settle(void *argument, int64_t index, int worker) {
    const run_job *job = argument;
    rt_run *run = &job->runs[index];
    rt_lattice_assignment *frame = &run->frame;
    size_t bytes = sizeof(int32_t) * (size_t)frame->placed.columns;
    int32_t *best = run->trial + frame->placed.columns;
    double best_score = -INFINITY;
    /* Each window is a start, and so is the layout from the stage before. */
    for (int start = 0; start < WINDOWS + (run->standing.quality > -INFINITY); start++) {
        if (start < WINDOWS)
            rt_cut_window(&run->canvas, &frame->geometry->region, &job->windows[index][start],
                          run->trial);
        rt_load_columns(frame, run->bonds, start < WINDOWS ? run->trial : run->site_of);
        rt_repair(job->context, worker, frame, WINDOW_SHARE * job->passes, 0);
        if (frame->score > best_score) {
            best_score = frame->score;
            memcpy(best, frame->placed.site_of, bytes);
        }
    }
    rt_load_columns(frame, run->bonds, best);
    rt_repair(job->context, worker, frame, (1 - WINDOWS * WINDOW_SHARE) * job->passes, FRAME_HEAT);
    double quality = measure_quality(frame, job->correlations);
    if (quality > run->standing.quality) {
        run->standing.quality = quality;
        memcpy(run->site_of, frame->placed.site_of, bytes);
    }
    rt_load_columns(frame, run->bonds, run->site_of);
}

retino_status rt_runs_settle(retino_context *context, const rt_correlations *correlations,
                             rt_run *runs, int count, double passes) {
    retino_status status;
    rt_arena arena = {0};
    run_job job = {context, correlations, runs, passes,
                   rt_allocate(context, &arena, count, WINDOWS, sizeof(rt_window))};
    RT_TRY(arena.status);
    for (int i = 0; i < count; i++)
        RT_TRY(rt_fullest_windows(context, &runs[i].canvas, &runs[i].frame.geometry->region,
                                  job.windows[i], WINDOWS));
    status = rt_parallel_stage(context, "fitting the frame", count, settle, &job);
cleanup:
    rt_arena_free(&arena);
    return status;
}

retino_status rt_run_infer_shape(retino_context *context, const rt_correlations *correlations,
                                 const rt_run *run, int64_t cells, double passes,
                                 retino_shape *shape) {
    retino_shape guesses[RT_SHAPE_GUESSES];
    int count;
    RT_CHECK(rt_guess_shapes(context, &run->canvas, cells, guesses, &count));
    *shape = guesses[0];
    if (count == 1)
        return RETINO_OK;

    retino_status status;
    rt_geometry frames[RT_SHAPE_GUESSES];
    rt_run trials[RT_SHAPE_GUESSES] = {{{0}}};
    for (int i = 0; i < count; i++) {
        trials[i] = (rt_run){.bonds = run->bonds, .canvas = run->canvas};
        RT_TRY(rt_new_geometry(
            context, &trials[i].arena,
            &(rt_lattice_region){guesses[i], run->canvas.geometry->region.lattice, NULL},
            &frames[i]));
        RT_TRY(rt_run_set_frame(context, &frames[i], &trials[i]));
    }
    RT_TRY(rt_runs_settle(context, correlations, trials, count, passes));
    double best = -INFINITY;
    for (int i = 0; i < count; i++) {
        int64_t spare = rt_shape_size(&guesses[i]) - cells;
        double merit = trials[i].standing.quality -
                       SPARE_CELLS_COST * ((spare > 0) + (spare >= guesses[i].extent[0]));
        *shape = merit > best ? guesses[i] : *shape;
        best = fmax(best, merit);
    }
cleanup:
    for (int i = 0; i < count; i++)
        rt_arena_free(&trials[i].arena);
    return status;
}
