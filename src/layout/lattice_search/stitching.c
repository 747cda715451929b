#include "layout/lattice_search/stitching.h"

#include "core/pool.h"
#include "layout/geometry/alignment.h"
#include "layout/lattice_search/tuning.h"

typedef struct overlap {
    int32_t other, matched; /* the patch, and the shared columns that the motion brings home */
    rt_motion motion;       /* into that patch's coordinates */
} overlap;

typedef struct placement {
    overlap overlaps[MOST_OVERLAPS];
    int count;
    bool is_joined, is_disputed;
    rt_motion motion; /* into the plane */
} placement;

typedef struct stitch_job {
    const rt_patches *patches;
    placement *placements;
    rt_stitched *plane;
    _Atomic bool *is_doubted; /* per column */
} stitch_job;

/* NULL unless the column's own patch is sure of it. */
static const rt_patch_member *at_home(const rt_patches *patches, int32_t column) {
    if (patches->patch_of[column] < 0)
        return NULL;
    const rt_patch *home = &patches->each[patches->patch_of[column]];
    const rt_patch_member *member = &home->members[patches->member_of[column]];
    return home->agreement >= USEFUL_PATCH && member->is_agreed ? member : NULL;
}

static overlap measure_overlap(const rt_patches *patches, const rt_patch *patch, int32_t other) {
    rt_lattice_point here[MOST_SHARED], there[MOST_SHARED];
    int32_t count = 0;
    for (int32_t i = patch->own; i < patch->count && count < MOST_SHARED; i++) {
        const rt_patch_member *member = &patch->members[i];
        if (patches->patch_of[member->column] != other || !member->is_agreed ||
            !at_home(patches, member->column))
            continue;
        here[count] = rt_member_point(member);
        there[count++] = rt_member_point(at_home(patches, member->column));
    }
    overlap found = {other};
    if (count < LEAST_SHARED)
        return found;
    found.matched = rt_align_majority(&(rt_lattice_region){{2}, patches->lattice, NULL}, here,
                                      there, count, &found.motion);
    /* Columns on one line would match their mirror image too. */
    bool is_broad = false;
    for (int32_t i = 2; i < count; i++)
        is_broad |= (here[1].at[0] - here[0].at[0]) * (here[i].at[1] - here[0].at[1]) !=
                    (here[1].at[1] - here[0].at[1]) * (here[i].at[0] - here[0].at[0]);
    if (!is_broad || found.matched < SOUND_OVERLAP * count)
        found.matched = 0;
    return found;
}

static void find_overlaps(void *argument, int64_t index, int worker) {
    (void)worker;
    const stitch_job *job = argument;
    const rt_patch *patch = &job->patches->each[index];
    placement *own = &job->placements[index];
    for (int32_t i = patch->own; patch->agreement >= USEFUL_PATCH && i < patch->bonded; i++) {
        int32_t other = job->patches->patch_of[patch->members[i].column];
        bool is_new = own->count < MOST_OVERLAPS;
        for (int j = 0; j < own->count; j++)
            is_new &= own->overlaps[j].other != other;
        if (is_new)
            own->overlaps[own->count++] = measure_overlap(job->patches, patch, other);
    }
}

/* The motion that most of a patch's overlaps with joined ones vote for. Returns its lead, in
 * columns. */
static int32_t vote_on_motion(const placement *all, const placement *own, rt_motion *motion) {
    rt_motion votes[MOST_OVERLAPS];
    int32_t weights[MOST_OVERLAPS], best = 0;
    int count = 0;
    for (const overlap *to = own->overlaps; to < own->overlaps + own->count; to++) {
        if (to->matched == 0 || !all[to->other].is_joined)
            continue;
        weights[count] = to->matched;
        votes[count++] = rt_compose(&all[to->other].motion, &to->motion);
    }
    for (int i = 0; i < count; i++) {
        int32_t lead = 0;
        for (int j = 0; j < count; j++)
            lead += rt_same_motion(&votes[i], &votes[j]) ? weights[j] : -weights[j];
        if (lead > best)
            *motion = votes[i];
        best = RT_MAX(best, lead);
    }
    return best;
}

/* Like growth itself: the surest patches first. */
static void join_patches(const stitch_job *job) {
    const rt_patches *patches = job->patches;
    placement *all = job->placements;
    int32_t root = 0;
    for (int32_t i = 0; i < patches->count; i++)
        if (rt_ranks_before((rt_ranked){-patches->each[i].agreement, -patches->each[i].own},
                            (rt_ranked){-patches->each[root].agreement, -patches->each[root].own}))
            root = i;
    all[root].is_joined = true;
    for (int axis = 0; axis < 2; axis++)
        all[root].motion.turn[axis][axis] = 1;
    for (int32_t bar = MOST_SHARED; bar > 0;) {
        int32_t most = 0;
        for (placement *own = all; own < all + patches->count; own++) {
            int32_t lead = own->is_joined ? 0 : vote_on_motion(all, own, &own->motion);
            own->is_joined |= lead >= bar;
            most = RT_MAX(most, lead);
        }
        bar = most >= bar ? MOST_SHARED : most;
    }
}

/* Marks the patches that are in one. */
static int32_t count_conflicts(const stitch_job *job) {
    placement *all = job->placements;
    int32_t conflicts = 0;
    for (placement *own = all; own < all + job->patches->count; own++) {
        for (const overlap *to = own->overlaps; to < own->overlaps + own->count; to++) {
            rt_motion round = rt_compose(&all[to->other].motion, &to->motion);
            if (!own->is_joined || to->matched == 0 || !all[to->other].is_joined ||
                rt_same_motion(&round, &own->motion))
                continue;
            own->is_disputed = all[to->other].is_disputed = true;
            conflicts++;
        }
    }
    return conflicts;
}

static rt_stitching judge_stitching(const stitch_job *job) {
    int32_t sound = 0;
    for (int32_t i = 0; i < job->patches->count; i++)
        sound += job->patches->each[i].agreement >= SOUND_PATCH;
    return count_conflicts(job) <= FEW_CONFLICTS * sqrt(job->patches->count) ? RT_STITCHED_FLAT
           : sound >= MOSTLY_SOUND * job->patches->count                     ? RT_STITCHED_TORN
                                                                             : RT_STITCHED_ROUGHLY;
}

static void place_own(void *argument, int64_t index, int worker) {
    (void)worker;
    const stitch_job *job = argument;
    const rt_patch *patch = &job->patches->each[index];
    const placement *own = &job->placements[index];
    for (const rt_patch_member *member = patch->members;
         own->is_joined && member < patch->members + patch->own; member++) {
        job->plane->points[member->column] = rt_move(&own->motion, rt_member_point(member));
        job->plane->is_placed[member->column] =
            member->is_agreed && !(own->is_disputed && job->plane->stitching == RT_STITCHED_FLAT);
    }
}

/* The outer rim has too few bonds inside the patch to be a witness. */
static void hear_rim(void *argument, int64_t index, int worker) {
    (void)worker;
    const stitch_job *job = argument;
    const rt_patch *patch = &job->patches->each[index];
    const placement *own = &job->placements[index];
    for (const rt_patch_member *member = patch->members + patch->own;
         own->is_joined && member < patch->members + patch->bonded; member++)
        if (member->is_agreed && !rt_same_point(job->plane->points[member->column],
                                                rt_move(&own->motion, rt_member_point(member))))
            job->is_doubted[member->column] = true;
}

retino_status rt_stitch_patches(retino_context *context, rt_arena *arena, const rt_patches *patches,
                                rt_stitched *plane) {
    *plane =
        (rt_stitched){RT_NOT_STITCHED, RT_NEW(context, arena, rt_lattice_point, patches->columns),
                      RT_NEW(context, arena, bool, patches->columns)};
    stitch_job job = {patches, RT_NEW(context, arena, placement, patches->count), plane,
                      RT_NEW(context, arena, _Atomic bool, patches->columns)};
    RT_CHECK(arena->status);
    RT_CHECK(rt_parallel_stage(context, "stitching patches", patches->count, find_overlaps, &job));
    join_patches(&job);
    plane->stitching = judge_stitching(&job);
    RT_CHECK(rt_parallel(context, patches->count, place_own, &job));
    RT_CHECK(rt_parallel(context, patches->count, hear_rim, &job));
    for (int32_t column = 0; column < patches->columns; column++)
        plane->is_placed[column] &= !job.is_doubted[column];
    return RETINO_OK;
}
