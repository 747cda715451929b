#include "check/places/patterns.h"

#include "check/places/blocks.h"
#include "check/places/tuning.h"
#include "manifold/space.h"
#include "numeric/disjoint_sets.h"
#include "numeric/procrustes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_REGION 4  /* columns */
#define ON_ITS_SITE 0.3 /* spacings from where a region's turn or mirror takes a column */

typedef struct namer {
    const rt_fresh_fit *fresh;
    const rt_map_repair *repair;
    rt_check *check;
    int32_t channels;
    const int32_t *index; /* of each channel among the evidence's columns, or -1 */
    int32_t *old_site;
    int32_t *holder; /* per site: the channel that the map has there */
    int32_t *source; /* per channel: the holder of its true site; -1 for none, and once named */
    bool *is_open;   /* moved, and in no fault yet */
    int32_t count, *members; /* of the next fault */
} namer;

static void add_member(namer *self, int32_t channel) {
    self->is_open[channel] = false;
    self->members[self->count++] = channel;
}

typedef struct evidence {
    double before, after;
} evidence;

/* A block that only moved changes at its seams alone, so each member counts by how much it changes.
 */
static evidence gather_evidence(const namer *self, bool is_match) {
    const rt_site_assignment *maps[] = {&self->repair->given, &self->repair->repaired};
    double sums[2] = {0}, weights = 1e-30;
    for (int32_t i = 0; i < self->count; i++) {
        int32_t column = self->index[self->members[i]];
        double own[2];
        if (column < 0)
            continue;
        for (int map = 0; map < 2; map++)
            own[map] = is_match
                           ? rt_column_match(maps[map], column)
                           : rt_likeness_to_neighbours(self->fresh, &maps[map]->placed, column);
        double weight = self->count == 2 ? 1 : fabs(own[1] - own[0]) + 1e-9;
        for (int map = 0; map < 2; map++)
            sums[map] += weight * own[map];
        weights += weight;
    }
    return (evidence){sums[0] / weights, sums[1] / weights};
}

/* Where no one view shows the gain, the judge's mix of them does. */
static void add_fault(namer *self, rt_fault_kind kind) {
    evidence found = gather_evidence(self, false);
    bool is_match = found.after < found.before + 1e-3;
    found = is_match ? gather_evidence(self, true) : found;
    if (found.after < found.before + 1e-3)
        rt_add_fault(&self->check->faults, kind, self->members, self->count,
                     "they give up their places to the channels that belong there");
    else
        rt_add_fault(&self->check->faults, kind, self->members, self->count,
                     "%sthe %s is %.3f on the map, and %.3f once corrected",
                     kind == RT_SWAPPED ? "" : "where they change, ",
                     is_match ? "agreement with the recording" : "correlation with the neighbours",
                     found.before, found.after);
    self->count = 0;
}

static void describe_block(const namer *self, rt_block_fault block) {
    rt_faults *faults = &self->check->faults;
    int first = rt_input_number(self->check, block.first),
        last = rt_input_number(self->check, block.last);
    int distance = abs(block.distance);
    char by[16] = "one";
    if (distance != 1)
        snprintf(by, sizeof by, "%d", distance);
    if (block.pattern == RT_REVERSED)
        rt_describe_fault(faults, block.pattern, "channels %d–%d are reversed", first, last);
    else if (block.pattern == RT_EXCHANGED)
        rt_describe_fault(faults, block.pattern, "channels %d–%d and %d–%d are exchanged", first,
                          last, rt_input_number(self->check, block.first + distance),
                          rt_input_number(self->check, block.last + distance));
    else if (block.pattern == RT_SHIFTED && block.last - block.first + 1 == self->channels)
        rt_describe_fault(faults, block.pattern, "the map is shifted by %s", by);
    else if (block.pattern == RT_SHIFTED)
        rt_describe_fault(faults, block.pattern, "channels %d–%d are shifted by %s", first, last,
                          by);
    else if (block.is_in_pairs)
        rt_describe_fault(faults, block.pattern, "odd and even are exchanged in channels %d–%d",
                          first, last);
    else
        rt_describe_fault(faults, block.pattern, "the two halves of channels %d–%d are interleaved",
                          first, last);
}

static bool is_tested(const namer *self, int32_t channel) {
    return self->check->faults.findings[channel] == RT_CONFIRMED;
}

/* Channels whose places the recording cannot tell, such as dead ones, follow the pattern of the
 * rest. */
static void complete_block(const namer *self, rt_block_fault block) {
    int32_t *site_of = self->check->site_of;
    for (int32_t channel = 0; channel < self->channels; channel++) {
        int32_t source = rt_block_source(block, channel), other = 0;
        if (source < 0 || self->source[channel] == source || self->source[channel] < 0 ||
            is_tested(self, channel))
            continue;
        while (other < self->channels && self->source[other] != source)
            other++;
        if (other == self->channels || is_tested(self, other))
            continue;
        int32_t pair[] = {channel, other}, sources[] = {source, self->source[channel]};
        for (int i = 0; i < 2; i++) {
            self->source[pair[i]] = sources[i];
            site_of[pair[i]] = self->old_site[sources[i]];
            self->is_open[pair[i]] = sources[i] != pair[i];
        }
    }
}

static void name_blocks(namer *self) {
    for (int32_t start = 0; start < self->channels; start++) {
        rt_block_fault block =
            self->is_open[start] ? rt_find_block(self->source, self->channels, start, PATTERN_SHARE)
                                 : (rt_block_fault){0};
        if (!block.pattern)
            continue;
        complete_block(self, block);
        for (int32_t channel = 0; channel < self->channels; channel++)
            if (self->is_open[channel] && rt_block_source(block, channel) >= 0)
                add_member(self, channel);
        if (self->count == 0)
            continue;
        for (int32_t i = 0; i < self->count; i++)
            self->source[self->members[i]] = -1;
        add_fault(self, RT_MISPLACED);
        describe_block(self, block);
    }
}

static double determinant(const rt_similarity *motion) {
    double m[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, sum = 0;
    for (int a = 0; a < motion->axes; a++)
        memcpy(m[a], motion->matrix[a], sizeof(double) * (size_t)motion->axes);
    for (int a = 0; a < 3; a++)
        sum += m[0][a] *
               (m[1][(a + 1) % 3] * m[2][(a + 2) % 3] - m[1][(a + 2) % 3] * m[2][(a + 1) % 3]);
    return sum;
}

/* Names the members as a region, if one turn or mirror takes them to their true sites. */
static retino_status name_region(retino_context *context, namer *self, double *points) {
    const rt_sites *sites = &self->check->sites;
    int64_t axes = sites->axes, count = self->count, near = 0;
    double *target = points + count * axes;
    rt_similarity motion;
    for (int64_t i = 0; i < count * axes; i++) {
        points[i] = rt_site_point(sites, self->old_site[self->members[i / axes]])[i % axes];
        target[i] = rt_site_point(sites, self->check->site_of[self->members[i / axes]])[i % axes];
    }
    RT_CHECK(rt_fit_similarity(context, points, target, count, sites->axes, &motion));
    for (int64_t i = 0; i < count; i++) {
        rt_apply_similarity(&motion, points + i * axes);
        near += sqrt(rt_squared_gap(points + i * axes, target + i * axes, axes)) <
                ON_ITS_SITE * sites->spacing[self->old_site[self->members[i]]];
    }
    /* Channels that follow each other, but for one in the middle, are better told as a block. */
    bool is_run = self->members[count - 1] - self->members[0] <= count;
    if ((is_run &&
         rt_find_block(self->source, self->channels, self->members[0], PATTERN_SHARE).last ==
             self->members[count - 1]) ||
        (double)near < PATTERN_SHARE * (double)count)
        return RETINO_OK;
    for (int64_t i = 0; i < count; i++) {
        self->is_open[self->members[i]] = false;
        self->source[self->members[i]] = -1;
    }
    add_fault(self, RT_MISPLACED);
    bool is_mirrored = determinant(&motion) < 0,
         is_half_turn = axes == 2 && motion.matrix[0][0] < -0.9;
    rt_describe_fault(&self->check->faults,
                      is_mirrored || is_half_turn ? RT_REVERSED : RT_NO_PATTERN,
                      "a region of %d channels is %s", (int)count,
                      is_mirrored    ? "mirrored"
                      : is_half_turn ? "turned half round"
                                     : "turned");
    return RETINO_OK;
}

/* A region is a set of moved channels that touch, or that took each other's sites. */
static retino_status name_regions(retino_context *context, namer *self) {
    const rt_sites *sites = &self->check->sites;
    rt_arena *arena = self->check->arena;
    rt_disjoint_sets sets;
    double *points = RT_NEW_2D(context, arena, double, 2 * (int64_t)self->channels, sites->axes);
    RT_CHECK(rt_new_disjoint_sets(context, arena, self->channels, &sets));
    for (int32_t channel = 0; channel < self->channels; channel++) {
        for (int i = -1; self->is_open[channel] && i < RT_MIN(NEIGHBOURS_HEARD, sites->near_count);
             i++) {
            int32_t other =
                i < 0 ? self->source[channel]
                      : self->holder[rt_near_sites(sites, self->old_site[channel])[i].index];
            if (other >= 0 && self->is_open[other])
                rt_join_sets(&sets, channel, other, false, INT32_MAX);
        }
    }
    for (int32_t root = 0; root < self->channels; root++) {
        if (rt_set_of(&sets, root) != root || sets.size[root] <= LEAST_REGION)
            continue;
        for (int32_t channel = 0; channel < self->channels; channel++)
            if (rt_set_of(&sets, channel) == root)
                self->members[self->count++] = channel;
        RT_CHECK(name_region(context, self, points));
        self->count = 0;
    }
    return RETINO_OK;
}

static void name_cycles(namer *self) {
    const rt_sites *sites = &self->check->sites;
    for (int32_t first = 0; first < self->channels; first++) {
        int32_t channel = first;
        for (; channel >= 0 && self->is_open[channel]; channel = self->source[channel])
            add_member(self, channel);
        if (self->count == 0)
            continue;
        int32_t shanks[] = {rt_site_record(sites, self->old_site[first])->shank,
                            rt_site_record(sites, self->check->site_of[first])->shank};
        bool is_swap = self->count == 2 && channel == first;
        add_fault(self, is_swap ? RT_SWAPPED : RT_MISPLACED);
        if (is_swap && shanks[0] != shanks[1])
            rt_describe_fault(&self->check->faults, RT_NO_PATTERN,
                              "two wires are exchanged between shanks %d and %d", shanks[0],
                              shanks[1]);
    }
}

/* A dead or bridged column whose site was taken goes to the one that its chain left empty. */
static void correct_sites(const namer *self) {
    const rt_assignment *now = &self->repair->repaired.placed;
    for (int32_t channel = 0; channel < self->channels; channel++) {
        int32_t *site = &self->check->site_of[channel], column = self->index[channel];
        if (column >= 0)
            *site = now->site_of[column];
        while (column < 0 && *site != RT_NO_SITE && now->column_at[*site] != RT_NO_COLUMN)
            *site = self->repair->given.placed.site_of[now->column_at[*site]];
        self->source[channel] = *site == RT_NO_SITE ? -1 : self->holder[*site];
        self->is_open[channel] = *site != self->old_site[channel];
    }
}

retino_status rt_name_moves(retino_context *context, const rt_fresh_fit *fresh,
                            const rt_map_repair *repair, rt_check *check) {
    int32_t channels = (int32_t)check->moments->columns;
    namer self = {fresh,
                  repair,
                  check,
                  channels,
                  rt_index_columns(context, check->arena, &fresh->graph.columns),
                  RT_NEW(context, check->arena, int32_t, channels),
                  rt_list_holders(context, check),
                  RT_NEW(context, check->arena, int32_t, channels),
                  RT_NEW(context, check->arena, bool, channels),
                  .members = RT_NEW(context, check->arena, int32_t, channels)};
    RT_CHECK(self.holder ? check->arena->status : RETINO_NO_MEMORY);
    memcpy(self.old_site, check->site_of, sizeof *self.old_site * (size_t)channels);
    correct_sites(&self);
    /* A region comes first, as each of its rows would pass for a block. */
    RT_CHECK(name_regions(context, &self));
    name_blocks(&self);
    name_cycles(&self);
    return RETINO_OK;
}
