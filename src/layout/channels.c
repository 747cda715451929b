/* A column correlates as much with its own colour next door as with the other colours at its site.
 * A signed regression tells them apart: it takes the same site's with the largest weights. */
#include "layout/channels.h"

#include "core/pool.h"
#include "core/shape.h"
#include "layout/group_fit.h"
#include "numeric/graph.h"
#include "numeric/kd_tree.h"

#include <lapacke.h>
#include <string.h>

enum {
    PARTNERS = 48,
    NEAR_GROUPS = 8
};

#define RIDGE 0.001

typedef struct regression_job {
    const rt_correlations *live;
    rt_partners partners;
    rt_edge *edges;
} regression_job;

static void regress(void *argument, int64_t column, int worker) {
    (void)worker;
    const regression_job *job = argument;
    const rt_ranked *partners = rt_partners_of(&job->partners, column);
    int count = job->partners.length;
    double gram[PARTNERS][PARTNERS], weights[PARTNERS], signs[PARTNERS];
    for (int i = 0; i < count; i++) {
        weights[i] = rt_correlation(job->live, (int32_t)column, partners[i].index);
        signs[i] = copysign(1, weights[i]);
        for (int j = 0; j < i; j++)
            gram[j][i] = gram[i][j] =
                rt_correlation(job->live, partners[i].index, partners[j].index);
        gram[i][i] = 1 + RIDGE + rt_gap_ridge(job->live);
    }
    bool is_solved = LAPACKE_dposv_work(LAPACK_COL_MAJOR, 'L', count, 1, gram[0], PARTNERS, weights,
                                        PARTNERS) == 0;
    for (int i = 0; i < count; i++)
        job->edges[column * count + i] = (rt_edge){(int32_t)column, partners[i].index,
                                                   is_solved ? (float)(signs[i] * weights[i]) : 0};
}

/* Groups are rings of columns, each known by one of its members. */
typedef struct rings {
    int32_t *next, *leader, *size;
} rings;

static void join(const rings *self, int32_t a, int32_t b, int most) {
    a = self->leader[a];
    b = self->leader[b];
    if (a == b || self->size[a] + self->size[b] > most)
        return;
    for (int32_t i = 0, member = b; i < self->size[b]; i++, member = self->next[member])
        self->leader[member] = a;
    int32_t after = self->next[a];
    self->next[a] = self->next[b];
    self->next[b] = after;
    self->size[a] += self->size[b];
    self->size[b] = 0;
}

static retino_status join_strongest(retino_context *context, rt_arena *arena,
                                    const rt_correlations *live, int channels, const rings *self) {
    regression_job job = {live};
    rt_graph graph;
    RT_CHECK(rt_find_partners(context, arena, live, PARTNERS, &job.partners));
    int64_t count = (int64_t)live->count * job.partners.length, links = 0;
    job.edges = RT_NEW(context, arena, rt_edge, count);
    rt_ranked *order = RT_NEW(context, arena, rt_ranked, count);
    RT_CHECK(arena->status);
    RT_CHECK(rt_parallel_stage(context, "grouping channels", live->count, regress, &job));
    RT_CHECK(rt_graph_build(context, arena, live->count, job.edges, count, RT_ADD_UP, &graph));
    for (int32_t column = 0; column < live->count; column++) {
        RT_EACH_LINK (link, &graph, column) {
            if (link->to < column || link->weight <= 0)
                continue;
            job.edges[links] = (rt_edge){column, link->to, 0};
            order[links] = (rt_ranked){-link->weight, (int32_t)links};
            links++;
        }
    }
    rt_rank(order, links);
    for (int64_t i = 0; i < links; i++)
        join(self, job.edges[order[i].index].from, job.edges[order[i].index].to, channels);
    return RETINO_OK;
}

/* The fullest rings become the groups, and the members of any others fill their gaps. */
static retino_status group_columns(retino_context *context, const rt_correlations *live,
                                   rt_colour_groups *groups) {
    retino_status status;
    rt_arena arena = {0};
    rings self = {RT_NEW(context, &arena, int32_t, live->count),
                  RT_NEW(context, &arena, int32_t, live->count),
                  RT_NEW(context, &arena, int32_t, live->count)};
    RT_TRY(arena.status);
    for (int32_t column = 0; column < live->count; column++) {
        self.next[column] = self.leader[column] = column;
        self.size[column] = 1;
    }
    RT_TRY(join_strongest(context, &arena, live, groups->channels, &self));
    int64_t group = 0, gap = 0;
    for (int size = groups->channels; size > 0; size--) {
        for (int32_t leader = 0; leader < live->count; leader++) {
            if (self.size[leader] != size)
                continue;
            for (int32_t i = 0, member = leader; i < size; i++, member = self.next[member]) {
                while (group >= groups->count && groups->members[gap] >= 0)
                    gap++;
                groups->members[group < groups->count ? group * groups->channels + i : gap] =
                    member;
            }
            group++;
        }
    }
cleanup:
    rt_arena_free(&arena);
    return status;
}

/* The columns that are not live take the slots left over. */
static void read_slots(const rt_fit *fit, const rt_live *live, const rt_colour_groups *groups,
                       const int32_t *index, int32_t *group_of, int32_t *channel_of) {
    for (int64_t slot = 0, spare = 0; slot < fit->moments->columns; slot++) {
        while (groups->members[slot] < 0 && index[spare] >= 0)
            spare++;
        int64_t column =
            groups->members[slot] < 0 ? spare++ : live->columns.column[groups->members[slot]];
        group_of[column] = (int32_t)(slot / groups->channels);
        channel_of[column] = (int32_t)(slot % groups->channels);
    }
}

static retino_status find_near_groups(retino_context *context, rt_fit *fit, const int32_t *group_of,
                                      int32_t count, rt_partners *near) {
    const rt_layout *layout = &fit->layout;
    int64_t axes = layout->axes;
    *near = (rt_partners){RT_MIN(NEAR_GROUPS, count - 1),
                          RT_NEW_2D(context, &fit->arena, rt_ranked, count, NEAR_GROUPS)};
    double *places = RT_NEW_2D(context, &fit->arena, double, count, axes);
    RT_CHECK(fit->arena.status);
    /* Groups without a place lie apart from the rest, and from each other. */
    for (int64_t i = 0; i < layout->columns * axes; i++) {
        int32_t group = group_of[i / axes];
        places[group * axes + i % axes] =
            isnan(layout->places[i]) ? -1e6 - group : layout->places[i];
    }
    rt_kd_tree tree;
    RT_CHECK(rt_kd_build(context, &fit->arena, places, count, layout->axes, RT_KD_SQUARED, &tree));
    for (int32_t group = 0; near->length > 0 && group < count; group++)
        rt_kd_nearest(&tree, places + group * axes, group, rt_partners_of(near, group),
                      near->length);
    return RETINO_OK;
}

retino_status rt_fit_channels(retino_context *context, rt_fit *fit) {
    int64_t columns = fit->moments->columns, channels = fit->options->channels;
    rt_live live;
    rt_partners near;
    RT_CHECK(rt_find_live(context, fit, &live));
    rt_colour_groups groups = {(int32_t)(columns / channels), (int)channels,
                               RT_NEW(context, &fit->arena, int32_t, columns)};
    int32_t *group_of = RT_NEW(context, &fit->arena, int32_t, columns);
    bool *is_live = RT_NEW(context, &fit->arena, bool, columns);
    int32_t *channel_of = rt_model_add(context, fit->model, "channel", RT_ENTRY_ARRAY, RETINO_INT32,
                                       rt_shape_1d(columns));
    const int32_t *index = rt_index_among(context, fit, &live.columns);
    RT_CHECK(fit->arena.status);
    RT_CHECK(fit->model->arena.status);
    if (live.columns.count == 0)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s: no two columns correlate beyond chance, so they cannot be grouped into "
                       "--channels",
                       fit->moments->name);
    memset(groups.members, -1, sizeof(int32_t) * (size_t)columns);
    for (int64_t column = 0; column < columns; column++)
        is_live[column] = index[column] >= 0;
    RT_CHECK(group_columns(context, &live.columns, &groups));
    read_slots(fit, &live, &groups, index, group_of, channel_of);
    RT_CHECK(rt_fit_groups(context, fit, group_of, groups.count, is_live));
    RT_CHECK(find_near_groups(context, fit, group_of, groups.count, &near));
    RT_CHECK(rt_order_channels(context, &live.columns, &near, &groups));
    read_slots(fit, &live, &groups, index, group_of, channel_of);
    rt_layout *layout = &fit->layout;
    for (int64_t column = 0; column < columns; column++) {
        if (live.status[column] != RETINO_COLUMN_OK)
            layout->status[column] = live.status[column];
        if (is_live[column])
            continue;
        layout->confidence[column] = 0;
        for (int axis = 0; axis < layout->axes; axis++)
            layout->positions[column * layout->axes + axis] = NAN;
    }
    rt_model_add_integer(context, fit->model, "channels", channels);
    return RETINO_OK;
}
