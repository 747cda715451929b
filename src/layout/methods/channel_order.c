/* Of the columns at a site nearby, a column is most like that of its own colour. So
 * the order spreads from one site to the next. */
#include "layout/methods/channel_order.h"

#include <string.h>

enum {
    MOST = RETINO_MAX_CHANNELS,
    SWEEPS = 3 /* a group's new order can change the best one for its neighbours */
};

typedef struct ordering {
    const rt_correlations *usable;
    const rt_partners *near;
    rt_colour_groups *groups;
    bool *is_ordered;
} ordering;

static int32_t *members_of(const ordering *self, int64_t group) {
    return self->groups->members + group * self->groups->channels;
}

/* Adds the correlations between two groups' members. Each member's are measured from their mean,
 * so that a dead slot next door counts neither for nor against. */
static void add_contrasts(const ordering *self, const int32_t *own, const int32_t *other,
                          double votes[MOST][MOST]) {
    int channels = self->groups->channels;
    for (int i = 0; i < channels; i++) {
        double line[MOST] = {0}, sum = 0, count = 0;
        for (int j = 0; own[i] >= 0 && j < channels; j++) {
            line[j] = other[j] < 0 ? 0 : fabs(rt_correlation(self->usable, own[i], other[j]));
            sum += line[j];
            count += other[j] >= 0;
        }
        for (int j = 0; count > 0 && j < channels; j++)
            votes[i][j] += other[j] < 0 ? 0 : line[j] - sum / count;
    }
}

static void swap_slots(int *slot_of, int a, int b) {
    int kept = slot_of[a];
    slot_of[a] = slot_of[b];
    slot_of[b] = kept;
}

/* The strongest vote is met first, and then any swap that helps is made. */
static void choose_slots(double votes[MOST][MOST], int channels, int *slot_of) {
    bool is_settled[MOST] = {false};
    for (int i = 0; i < channels; i++)
        slot_of[i] = i;
    for (int step = 0; step < channels; step++) {
        int member = -1, holder = 0;
        for (int i = 0; i < channels; i++)
            for (int j = 0; !is_settled[i] && j < channels; j++)
                if (!is_settled[j] &&
                    (member < 0 || votes[i][slot_of[j]] > votes[member][slot_of[holder]])) {
                    member = i;
                    holder = j;
                }
        if (member < 0)
            break;
        swap_slots(slot_of, member, holder);
        is_settled[member] = true;
    }
    for (int a = 0; a < channels; a++)
        for (int b = 0; b < a; b++)
            if (votes[a][slot_of[b]] + votes[b][slot_of[a]] >
                votes[a][slot_of[a]] + votes[b][slot_of[b]])
                swap_slots(slot_of, a, b);
}

static void move_members(int32_t *members, int channels, const int *slot_of) {
    int32_t before[MOST];
    memcpy(before, members, sizeof *members * (size_t)channels);
    for (int i = 0; i < channels; i++)
        members[slot_of[i]] = before[i];
}

static void follow_neighbours(const ordering *self, int32_t group) {
    double votes[MOST][MOST] = {{0}};
    int slot_of[MOST];
    for (int i = 0; i < self->near->length; i++) {
        int32_t other = rt_partners_of(self->near, group)[i].index;
        if (self->is_ordered[other])
            add_contrasts(self, members_of(self, group), members_of(self, other), votes);
    }
    choose_slots(votes, self->groups->channels, slot_of);
    move_members(members_of(self, group), self->groups->channels, slot_of);
    self->is_ordered[group] = true;
}

/* Nothing names a colour. Photographs have the most red and the least blue, and their green is the
 * most like the other two; so channels go by falling mean, with that one in the middle of three. */
static void name_channels(const ordering *self) {
    int channels = self->groups->channels, slot_of[MOST] = {0}, central = 0;
    double sum[MOST] = {0}, count[MOST] = {0}, likeness[MOST] = {0};
    for (int32_t group = 0; group < self->groups->count; group++) {
        const int32_t *members = members_of(self, group);
        for (int i = 0; i < channels; i++) {
            sum[i] += members[i] < 0 ? 0 : self->usable->mean[members[i]];
            count[i] += members[i] >= 0;
            for (int j = 0; members[i] >= 0 && j < channels; j++)
                likeness[i] +=
                    members[j] < 0 ? 0 : fabs(rt_correlation(self->usable, members[i], members[j]));
        }
    }
    rt_ranked order[MOST];
    for (int i = 0; i < channels; i++) {
        order[i] = (rt_ranked){count[i] ? -sum[i] / count[i] : INFINITY, i};
        central = likeness[i] > likeness[central] ? i : central;
    }
    rt_rank(order, channels);
    for (int rank = 0; rank < channels; rank++)
        slot_of[order[rank].index] = rank;
    if (channels == 3)
        swap_slots(slot_of, central, order[1].index);
    for (int32_t group = 0; group < self->groups->count; group++)
        move_members(members_of(self, group), channels, slot_of);
}

retino_status rt_order_channels(retino_context *context, const rt_correlations *usable,
                                const rt_partners *site_partners, rt_colour_groups *groups) {
    retino_status status;
    rt_arena arena = {0};
    ordering self = {usable, site_partners, groups, RT_NEW(context, &arena, bool, groups->count)};
    int32_t *queue = RT_NEW(context, &arena, int32_t, groups->count), tail = 0, island = 0;
    bool *is_queued = RT_NEW(context, &arena, bool, groups->count);
    RT_TRY(arena.status);
    for (int32_t head = 0; head < groups->count; head++) {
        while (head == tail && is_queued[island])
            island++;
        if (head == tail)
            is_queued[queue[tail++] = island] = true;
        RT_TRY(rt_poll(context));
        follow_neighbours(&self, queue[head]);
        for (int i = 0; i < site_partners->length; i++) {
            int32_t other = rt_partners_of(site_partners, queue[head])[i].index;
            if (!is_queued[other])
                is_queued[queue[tail++] = other] = true;
        }
    }
    for (int64_t step = 0; step < (int64_t)SWEEPS * groups->count; step++) {
        RT_TRY(rt_poll(context));
        follow_neighbours(&self, queue[step % groups->count]);
    }
    name_channels(&self);
cleanup:
    rt_arena_free(&arena);
    return status;
}
