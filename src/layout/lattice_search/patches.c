#include "layout/lattice_search/patches.h"

#include "core/pool.h"
#include "core/shape.h"
#include "layout/geometry/alignment.h"
#include "layout/lattice_search/repair.h"
#include "layout/lattice_search/tuning.h"

#include <string.h>

typedef struct workshop {
    int32_t *local; /* per column of the table: 1 + its number in the patch, or 0 */
    rt_graph bonds;
    rt_lattice_assignment runs[2];
    rt_lattice_point *points[2];
} workshop;

typedef struct patch_job {
    retino_context *context;
    const rt_search_problem *problem;
    const rt_graph *bonds;
    rt_patches *patches;
    double chance;
    rt_geometry canvas;
    workshop *workshops; /* per worker */
    int32_t first;       /* the patch of task 0 */
} patch_job;

/* A bond by chance leads anywhere, and would scatter a patch over the plane. */
static bool is_beyond_chance(const patch_job *job, int32_t column, int32_t other) {
    const rt_partners *partners = &job->problem->usable->partners;
    const rt_ranked *list = rt_partners_of(partners, column);
    if (-list[partners->length - 1].cost > job->chance)
        return true;
    for (; - list->cost > job->chance; list++)
        if (list->index == other)
            return true;
    return false;
}

/* Each column joins the seed that it is fewest bonds from. */
static retino_status cut_patches(retino_context *context, rt_arena *arena, const patch_job *job) {
    rt_patches *patches = job->patches;
    int32_t *queue = RT_NEW(context, arena, int32_t, patches->columns), reached = 0;
    RT_CHECK(arena->status);
    memset(patches->patch_of, -1, sizeof(int32_t) * (size_t)patches->columns);
    for (; reached < patches->count; reached++) {
        queue[reached] = rt_drawn_column(&job->problem->usable->columns, reached);
        patches->patch_of[queue[reached]] = reached;
    }
    for (int32_t head = 0; head < reached; head++) {
        int32_t patch = patches->patch_of[queue[head]];
        patches->member_of[queue[head]] = patches->each[patch].own++;
        RT_EACH_LINK (bond, job->bonds, queue[head]) {
            if (patches->patch_of[bond->to] < 0 && is_beyond_chance(job, queue[head], bond->to))
                patches->patch_of[queue[reached++] = bond->to] = patch;
        }
    }
    for (rt_patch *patch = patches->each; patch < patches->each + patches->count; patch++) {
        patch->capacity = 2 * patch->own + LEAST_RIM;
        patch->members = RT_NEW(context, arena, rt_patch_member, patch->capacity);
    }
    RT_CHECK(arena->status);
    for (int32_t column = 0; column < patches->columns; column++)
        if (patches->patch_of[column] >= 0)
            patches->each[patches->patch_of[column]].members[patches->member_of[column]].column =
                column;
    return RETINO_OK;
}

static void add_rim(const patch_job *job, int32_t *local, rt_patch *patch) {
    for (patch->count = 0; patch->count < patch->own; patch->count++)
        local[patch->members[patch->count].column] = patch->count + 1;
    for (int32_t layer = 0, head = 0; layer < RIM_LAYERS; layer++) {
        for (int32_t end = patch->count; head < end; head++) {
            RT_EACH_LINK (bond, job->bonds, patch->members[head].column) {
                if (local[bond->to] || patch->count == patch->capacity ||
                    !is_beyond_chance(job, patch->members[head].column, bond->to))
                    continue;
                patch->members[patch->count].column = bond->to;
                local[bond->to] = ++patch->count;
            }
        }
        patch->bonded = layer == 0 ? patch->count : patch->bonded;
    }
}

static void copy_bonds(const rt_graph *bonds, const rt_patch *patch, workshop *shop) {
    int64_t links = 0;
    shop->bonds.vertices = patch->count;
    for (int32_t i = 0; i < patch->count; i++) {
        RT_EACH_LINK (bond, bonds, patch->members[i].column) {
            if (shop->local[bond->to])
                shop->bonds.links[links++] = (rt_link){shop->local[bond->to] - 1, bond->weight};
        }
        shop->bonds.start[i + 1] = links;
    }
    for (int32_t i = 0; i < patch->count; i++)
        shop->local[patch->members[i].column] = 0;
}

/* The patch takes the better run's layout. */
static void compare_runs(const rt_lattice_region *canvas, const workshop *shop, rt_patch *patch) {
    int best = shop->runs[1].score > shop->runs[0].score;
    rt_motion motion;
    for (int run = 0; run < 2; run++)
        for (int32_t i = 0; i < patch->count; i++)
            shop->points[run][i] = rt_point_of(canvas, shop->runs[run].placed.site_of[i]);
    patch->agreement = (double)rt_align_majority(canvas, shop->points[!best], shop->points[best],
                                                 patch->own, &motion) /
                       patch->own;
    for (int32_t i = 0; i < patch->count; i++) {
        rt_lattice_point own = shop->points[best][i];
        patch->members[i].at[0] = (int16_t)own.at[0];
        patch->members[i].at[1] = (int16_t)own.at[1];
        patch->members[i].is_agreed = rt_same_point(own, rt_move(&motion, shop->points[!best][i]));
    }
}

static void grow_patch(void *argument, int64_t task, int worker) {
    const patch_job *job = argument;
    int64_t index = job->first + task;
    rt_patch *patch = &job->patches->each[index];
    workshop *shop = &job->workshops[worker];
    add_rim(job, shop->local, patch);
    copy_bonds(job->bonds, patch, shop);
    for (int run = 0; run < 2; run++) {
        rt_resize_assignment(&shop->runs[run], &shop->bonds);
        shop->runs[run].random = rt_random_stream(job->problem->seed, (uint64_t)(2 * index + run));
    }
    int stages = job->problem->effort == RETINO_EFFORT_QUICK ? QUICK_PATCH_STAGES
                                                             : (int)RT_COUNT_OF(patch_stages);
    for (int stage = 0; stage < stages && patch->agreement < patch_stages[stage].unless; stage++) {
        for (int run = 0; run < 2; run++)
            rt_repair(job->context, worker, &shop->runs[run], patch_stages[stage].passes,
                      CANVAS_HEAT);
        compare_runs(&job->canvas.region, shop, patch);
    }
}

static retino_status open_workshops(retino_context *context, rt_arena *arena, patch_job *job,
                                    int32_t capacity) {
    int64_t side = 4 * (int64_t)sqrt(capacity);
    rt_lattice_region region = {rt_shape_2d(side, side), job->patches->lattice, NULL};
    job->workshops = RT_NEW(context, arena, workshop, context->threads);
    RT_CHECK(rt_new_geometry(context, arena, &region, &job->canvas));
    for (workshop *shop = job->workshops; shop < job->workshops + context->threads; shop++) {
        shop->local = RT_NEW(context, arena, int32_t, job->patches->columns);
        /* A column chooses at most two bonds a side, and each is listed from both ends. */
        shop->bonds =
            (rt_graph){0, RT_NEW(context, arena, int64_t, capacity + 1),
                       RT_NEW_2D(context, arena, rt_link, capacity, 4L * job->canvas.sides)};
        for (int run = 0; run < 2; run++) {
            shop->points[run] = RT_NEW(context, arena, rt_lattice_point, capacity);
            RT_CHECK(rt_new_lattice_assignment(context, arena, &job->canvas, capacity,
                                               &shop->runs[run]));
        }
    }
    return RETINO_OK;
}

/* Leaves no patches unless some of the first few settle. */
static retino_status grow_all(retino_context *context, patch_job *job) {
    rt_patches *patches = job->patches;
    int32_t settled = 0;
    RT_CHECK(rt_parallel_stage(context, "trying patches", TRIAL_PATCHES, grow_patch, job));
    for (; job->first < TRIAL_PATCHES; job->first++)
        settled += patches->each[job->first].agreement >= SOUND_PATCH;
    if (settled == 0)
        patches->count = 0;
    return rt_parallel_stage(context, "growing patches", RT_MAX(patches->count - job->first, 0),
                             grow_patch, job);
}

retino_status rt_grow_patches(retino_context *context, rt_arena *arena,
                              const rt_search_problem *problem, const rt_graph *bonds,
                              rt_patches *patches) {
    retino_status status;
    rt_arena scratch = {0};
    int32_t columns = bonds->vertices, count = RT_MAX(columns / PATCH_COLUMNS, TRIAL_PATCHES);
    *patches = (rt_patches){problem->region.lattice,
                            columns,
                            count,
                            RT_NEW(context, arena, rt_patch, count),
                            RT_NEW(context, arena, int32_t, columns),
                            RT_NEW(context, arena, int32_t, columns)};
    patch_job job = {context, problem, bonds, patches, rt_chance_level(&problem->usable->columns)};
    RT_TRY(cut_patches(context, arena, &job));
    int32_t capacity = 0;
    for (int32_t i = 0; i < count; i++)
        capacity = RT_MAX(capacity, patches->each[i].capacity);
    if (capacity > LARGEST_PATCH) {
        patches->count = 0;
        goto cleanup;
    }
    RT_TRY(open_workshops(context, &scratch, &job, capacity));
    status = grow_all(context, &job);
cleanup:
    rt_arena_free(&scratch);
    return status;
}
