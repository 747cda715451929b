#include "layout/prediction/search.h"

#include "core/pool.h"
#include "core/shape.h"
#include "layout/geometry/alignment.h"
#include "layout/prediction/run.h"
#include "layout/prediction/seed.h"
#include "layout/prediction/tuning.h"

#include <string.h>

typedef struct search {
    const rt_prediction_problem *problem;
    rt_arena arena, frames_arena;
    rt_frames frames;
    int32_t pixels, side, least_core;
    int count;
    rt_predicted_run runs[MOST_RUNS]; /* best first, after each round */
    rt_lattice_point *points[2];
    bool *agrees[MOST_RUNS]; /* for each run but the best, in which pixels it bears that out */
    int32_t agreed;          /* the most of those that any run has */
} search;

/* How many values of each pixel there is room for. */
static int count_values(const retino_context *context, const search *self) {
    double runs = 2 * ((double)self->side * self->side * RT_CANVAS_BYTES + self->pixels * 64.0);
    double room = fmin(MOST_BYTES, MEMORY_SHARE * rt_memory_limit(context) - runs);
    double values = (room / self->pixels - 2.0 * RT_ALIKE * sizeof(int32_t)) / sizeof(float);
    return (int)fmax(fmin(values, MOST_VALUES), 0) / RT_FRAME_BLOCK * RT_FRAME_BLOCK;
}

static void plant(void *runs, int64_t index, int worker) {
    rt_predicted_run *run = (rt_predicted_run *)runs + index;
    run->grower.piece.worker = worker;
    run->bar = rt_plant_seed(&run->grower, run->cell_of);
}

static void run_cycle(void *runs, int64_t index, int worker) {
    rt_predicted_run *run = (rt_predicted_run *)runs + index;
    run->grower.piece.worker = worker;
    rt_run_cycle(run);
}

/* Starts runs from the `first` on, and gives their mean bar. */
static retino_status start_runs(retino_context *context, search *self, int first, int count,
                                double *bar) {
    const rt_prediction_problem *problem = self->problem;
    for (int i = first; i < first + count; i++) {
        RT_CHECK(rt_new_predicted_run(context, &self->frames_arena, &self->frames, self->side,
                                      problem->shape, problem->cells, &self->runs[i]));
        self->runs[i].standing.number = i;
        self->runs[i].least_core = self->least_core;
        self->runs[i].grower.piece.random = rt_random_stream(problem->seed, (uint64_t)i);
    }
    self->count = first + count;
    RT_CHECK(rt_parallel(context, count, plant, self->runs + first));
    *bar = 0;
    for (int i = first; i < self->count; i++)
        *bar += self->runs[i].bar / count;
    return RETINO_OK;
}

static retino_status start_in_view(retino_context *context, search *self, rt_frame_view view,
                                   double *bar) {
    const rt_pixels *pixels = &self->problem->pixels;
    rt_arena_free(&self->frames_arena);
    self->frames_arena = (rt_arena){0};
    RT_CHECK(rt_read_frames(context, &self->frames_arena, pixels, view, count_values(context, self),
                            &self->frames));
    RT_CHECK(rt_list_alike(context, &self->frames_arena, &pixels->graph->partners, &self->frames));
    return start_runs(context, self, 0, 2, bar);
}

/* The view whose seeds have the better margins. Only one is held at a time. */
static retino_status choose_view(retino_context *context, search *self, double *bar) {
    double levelled = 0;
    RT_CHECK(start_in_view(context, self, RT_PLAIN_FRAMES, bar));
    if (*bar >= CLEAR_BAR)
        return RETINO_OK;
    RT_CHECK(start_in_view(context, self, RT_LEVELLED_FRAMES, &levelled));
    if (*bar > levelled && *bar >= LEAST_BAR)
        RT_CHECK(start_in_view(context, self, RT_PLAIN_FRAMES, bar));
    *bar = fmax(*bar, levelled);
    return RETINO_OK;
}

/* A pixel without a cell gets a point that no other run shares. */
static void list_points(const search *self, const rt_predicted_run *run, rt_lattice_point *points) {
    for (int32_t pixel = 0; pixel < self->pixels; pixel++) {
        int32_t cell = run->cell_of[pixel];
        points[pixel] = cell == RT_NO_CELL
                            ? (rt_lattice_point){{0, 0, (pixel + 1) * (run == self->runs ? 1 : 2)}}
                            : (rt_lattice_point){{cell / self->side, cell % self->side}};
    }
}

static retino_status compare_runs(retino_context *context, search *self) {
    rt_lattice_region plane = {{2}, &rt_square_lattice, NULL};
    rt_rank_runs(self->runs, self->count, sizeof *self->runs);
    list_points(self, self->runs, self->points[0]);
    self->agreed = 0;
    for (int i = 1; i < self->count; i++) {
        int32_t agreed = 0;
        list_points(self, &self->runs[i], self->points[1]);
        RT_CHECK(rt_align_lattice_points(context, &plane, self->points[0], self->points[1],
                                         self->pixels, &(int32_t){0}, self->agrees[i]));
        for (int32_t pixel = 0; pixel < self->pixels; pixel++)
            agreed += self->agrees[i][pixel] &= self->runs->cell_of[pixel] != RT_NO_CELL;
        self->agreed = RT_MAX(self->agreed, agreed);
    }
    return RETINO_OK;
}

/* Goes on while the best layout or the agreement still gains. */
static retino_status run_rounds(retino_context *context, search *self) {
    int rounds = self->problem->effort == RETINO_EFFORT_THOROUGH ? 3 * ROUNDS : ROUNDS;
    double quality = 0, agreed = 0;
    for (int round = 0, idle = 0; round < rounds && idle < rounds / 4; round++) {
        if (round == 1 && self->pixels < FEW_RUNS_FROM)
            RT_CHECK(start_runs(context, self, 2, MOST_RUNS - 2, &(double){0}));
        RT_CHECK(rt_progress(context, "growing by prediction", (double)round / rounds));
        RT_CHECK(rt_parallel(context, self->count, run_cycle, self->runs));
        RT_CHECK(compare_runs(context, self));
        if (self->agreed >= SETTLED * self->pixels || self->runs->core_size < self->least_core)
            break;
        if (round > 0 && self->agreed < LEAST_AGREED * self->pixels)
            break;
        bool has_gained = self->runs->standing.quality > quality * (1 + LEAST_GAIN) ||
                          self->agreed > agreed + LEAST_GAIN * self->pixels;
        idle = has_gained ? 0 : idle + 1;
        quality = fmax(quality, self->runs->standing.quality);
        agreed = fmax(agreed, self->agreed);
    }
    return RETINO_OK;
}

/* The vote is on the best run's core, as a fixed camera leaves the rest to chance. */
static retino_status give_confidence(retino_context *context, search *self,
                                     rt_search_result *result) {
    const rt_predicted_run *best = self->runs;
    rt_vote vote = {best->core_size, RT_NEW(context, &self->arena, double, best->core_size)};
    bool *agrees = RT_NEW(context, &self->arena, bool, best->core_size);
    RT_CHECK(self->arena.status);
    for (int i = 1; i < self->count; i++) {
        for (int32_t pixel = 0, voted = 0; pixel < self->pixels; pixel++)
            if (best->is_in_core[pixel])
                agrees[voted++] = self->agrees[i][pixel];
        rt_cast_vote(&vote, agrees);
    }
    result->agreement = vote.agreement;
    for (int32_t pixel = 0, voted = 0; pixel < self->pixels; pixel++) {
        double share = 0;
        for (int i = 1; i < self->count; i++)
            share += (double)self->agrees[i][pixel] / (self->count - 1);
        result->confidence[pixel] =
            best->is_in_core[pixel]
                ? rt_confidence(vote.agreement, rt_share_of_votes(&vote, voted++), 1)
                : rt_confidence(vote.agreement, 1, RT_NEARLY_SURE * sqrt(share));
    }
    return RETINO_OK;
}

/* Runs can share a mistake, but seldom where they agree on all around it. */
static void doubt_neighbours(search *self, double *confidence) {
    rt_piece *piece = &self->runs->grower.piece;
    bool *is_doubted = self->runs->is_marked;
    rt_load_piece(piece, self->runs->cell_of);
    for (int32_t pixel = 0; pixel < self->pixels; pixel++)
        is_doubted[pixel] = confidence[pixel] < RT_NEARLY_SURE;
    for (int32_t pixel = 0; pixel < self->pixels; pixel++)
        for (int i = 0; is_doubted[pixel] && piece->cell_of[pixel] != RT_NO_CELL && i < RT_WINDOW;
             i++) {
            int32_t near = piece->pixel_at[piece->cell_of[pixel] + piece->step[i]];
            if (near >= 0)
                confidence[near] = fmin(confidence[near], RT_NEARLY_SURE);
        }
}

static retino_status give_result(retino_context *context, rt_arena *arena, search *self,
                                 rt_prediction *prediction) {
    const rt_predicted_run *best = self->runs;
    rt_search_result *result = &prediction->found;
    rt_box window = best->window;
    retino_shape shape = self->problem->shape.axes ? self->problem->shape
                                                   : rt_shape_2d(RT_MIN(window.rows, window.cols),
                                                                 RT_MAX(window.rows, window.cols));
    *result = (rt_search_result){{shape, &rt_square_lattice, NULL},
                                 RT_NEW(context, arena, int32_t, self->pixels),
                                 RT_NEW(context, arena, double, self->pixels)};
    RT_CHECK(arena->status);
    RT_CHECK(give_confidence(context, self, result));
    doubt_neighbours(self, result->confidence);
    for (int32_t pixel = 0; pixel < self->pixels; pixel++) {
        int32_t row = best->cell_of[pixel] / self->side - window.top;
        int32_t col = best->cell_of[pixel] % self->side - window.left;
        result->site_of[pixel] = result->confidence[pixel] == 0   ? RT_NO_SITE
                                 : window.rows == shape.extent[0] ? row * window.cols + col
                                                                  : col * window.rows + row;
    }
    result->is_grid = result->agreement >= RT_GRID_AGREEMENT;
    prediction->is_whole = self->agreed >= RT_SURE * self->pixels;
    prediction->has_rival_piece = best->rival_share >= RIVAL_PIECE;
    if (best->outgrown.rows > 0)
        prediction->grown = rt_shape_2d(RT_MIN(best->outgrown.rows, best->outgrown.cols),
                                        RT_MAX(best->outgrown.rows, best->outgrown.cols));
    return RETINO_OK;
}

retino_status rt_search_by_prediction(retino_context *context, rt_arena *arena,
                                      const rt_prediction_problem *problem,
                                      rt_prediction *prediction) {
    retino_status status = RETINO_OK;
    search self = {problem, .pixels = problem->pixels.graph->columns.count};
    double bar = 0, longest = problem->shape.axes ? (double)RT_MAX(problem->shape.extent[0],
                                                                   problem->shape.extent[1])
                                                  : 2 * sqrt((double)problem->cells);
    *prediction = (rt_prediction){0};
    if (longest > LONGEST_SIDE * sqrt(self.pixels))
        return RETINO_OK;
    self.side = (int32_t)(CANVAS_SIDES * longest) + 4 * RT_CANVAS_WALL;
    self.least_core = RT_MAX((int32_t)(problem->least_share * self.pixels), LEAST_CORE);
    if (self.pixels < LEAST_CORE || count_values(context, &self) == 0)
        return RETINO_OK;
    for (int i = 0; i < MOST_RUNS; i++)
        self.agrees[i] = RT_NEW(context, &self.arena, bool, self.pixels);
    for (int i = 0; i < 2; i++)
        self.points[i] = RT_NEW(context, &self.arena, rt_lattice_point, self.pixels);
    RT_TRY(self.arena.status);
    RT_TRY(choose_view(context, &self, &bar));
    if (bar >= LEAST_BAR)
        RT_TRY(run_rounds(context, &self));
    if (self.runs->core_size >= self.least_core)
        status = give_result(context, arena, &self, prediction);
cleanup:
    rt_arena_free(&self.frames_arena);
    rt_arena_free(&self.arena);
    return status;
}
