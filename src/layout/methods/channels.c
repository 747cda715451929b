/* A column correlates as much with its own colour next door as with the other colours at its site.
 * A signed regression tells them apart: it takes the same site's with the largest weights. */
#include "core/random.h"
#include "layout/columns/far_colours.h"
#include "layout/columns/usable.h"
#include "layout/methods/by_group.h"
#include "layout/methods/channel_order.h"
#include "numeric/disjoint_sets.h"
#include "numeric/graphs/graph.h"
#include "numeric/kd_tree.h"
#include "stats/partners/signed_affinity.h"

#include <string.h>

enum {
    NEAR_GROUPS = 8 /* that have a say in the order of a group's channels */
};

_Static_assert(RT_CHANNEL_PARTNERS <= RT_MOST_SIGNED_PARTNERS, "the regression has room for them");

/* Channels are kept together if, in so many pairs, their unlikeness is under this share of that
 * between pixels. */
#define PAIRS_TESTED 2000
#define TOGETHER 0.6
#define RIDGE 0.001 /* small, as the colours at a site are nearly copies of each other */

static retino_status join_strongest(retino_context *context, rt_arena *arena,
                                    const rt_partner_graph *usable, int channels,
                                    rt_disjoint_sets *sets) {
    const rt_correlations *correlations = &usable->columns;
    rt_graph graph;
    int64_t count = (int64_t)correlations->count * usable->partners.length, links = 0;
    rt_edge *edges = RT_NEW(context, arena, rt_edge, count);
    rt_ranked *order = RT_NEW(context, arena, rt_ranked, count);
    RT_CHECK(rt_signed_affinity(context, arena, "grouping channels", usable, RIDGE, &graph));
    for (int32_t column = 0; column < correlations->count; column++) {
        RT_EACH_LINK (link, &graph, column) {
            if (link->to < column || link->weight <= 0)
                continue;
            edges[links] = (rt_edge){column, link->to, 0};
            order[links] = (rt_ranked){-link->weight, (int32_t)links};
            links++;
        }
    }
    rt_rank(order, links);
    for (int64_t i = 0; i < links; i++)
        rt_join_sets(sets, edges[order[i].index].from, edges[order[i].index].to, false, channels);
    return RETINO_OK;
}

/* The fullest sets become the groups, and the members of any others fill their gaps. */
static retino_status group_columns(retino_context *context, const rt_partner_graph *usable,
                                   rt_colour_groups *groups) {
    retino_status status;
    rt_arena arena = {0};
    int32_t count = usable->columns.count;
    rt_disjoint_sets sets;
    rt_keyed *order = RT_NEW(context, &arena, rt_keyed, count);
    RT_TRY(rt_new_disjoint_sets(context, &arena, count, &sets));
    RT_TRY(rt_join_far_colours(context, usable, groups->channels, &sets));
    RT_TRY(join_strongest(context, &arena, usable, groups->channels, &sets));
    for (int32_t column = 0; column < count; column++) {
        int32_t root = rt_set_of(&sets, column);
        order[column] = (rt_keyed){
            (uint64_t)(groups->channels - sets.size[root]) << 32 | (uint32_t)root, column};
    }
    rt_sort_keyed(order, count);
    for (int64_t i = 0, group = -1, slot = 0, gap = 0; i < count; i++, slot++) {
        if (i == 0 || order[i].key != order[i - 1].key)
            slot = ++group * groups->channels;
        while (group >= groups->count && groups->members[gap] >= 0)
            gap++;
        groups->members[group < groups->count ? slot : gap] = (int32_t)order[i].index;
    }
cleanup:
    rt_arena_free(&arena);
    return status;
}

/* The columns that are not usable take the slots left over. */
static void read_slots(const rt_correlations *correlations, const rt_colour_groups *groups,
                       const int32_t *index, int32_t *group_of, int32_t *channel_of) {
    for (int64_t slot = 0, spare = 0; slot < correlations->moments->columns; slot++) {
        while (groups->members[slot] < 0 && index[spare] >= 0)
            spare++;
        int64_t column =
            groups->members[slot] < 0 ? spare++ : correlations->column[groups->members[slot]];
        group_of[column] = (int32_t)(slot / groups->channels);
        channel_of[column] = (int32_t)(slot % groups->channels);
    }
}

static retino_status find_near_groups(retino_context *context, rt_arena *arena,
                                      const rt_layout *layout, const int32_t *group_of,
                                      int32_t count, rt_partners *near) {
    int64_t axes = layout->axes;
    *near = (rt_partners){RT_MIN(NEAR_GROUPS, count - 1),
                          RT_NEW_2D(context, arena, rt_ranked, count, NEAR_GROUPS)};
    double *places = RT_NEW_2D(context, arena, double, count, axes);
    RT_CHECK(arena->status);
    /* Groups without a place lie apart from the rest, and from each other. */
    for (int64_t i = 0; i < layout->columns * axes; i++) {
        int32_t group = group_of[i / axes];
        places[group * axes + i % axes] =
            isnan(layout->places[i]) ? -1e6 - group : layout->places[i];
    }
    rt_kd_tree tree;
    RT_CHECK(rt_kd_build(context, arena, places, count, layout->axes, RT_KD_SQUARED, &tree));
    for (int32_t group = 0; near->length > 0 && group < count; group++)
        rt_kd_nearest(&tree, places + group * axes, group, rt_partners_of(near, group),
                      near->length);
    return RETINO_OK;
}

/* A column that is not usable keeps its own status, and has no position. */
static void set_aside(const rt_usable *usable, const bool *is_usable, rt_layout *layout) {
    for (int64_t column = 0; column < layout->columns; column++) {
        if (usable->status[column] != RETINO_COLUMN_OK)
            layout->status[column] = usable->status[column];
        if (is_usable[column])
            continue;
        layout->confidence[column] = 0;
        for (int axis = 0; axis < layout->axes; axis++)
            layout->positions[column * layout->axes + axis] = NAN;
    }
}

/* Whether a pixel's channels come one after another in the table. They must be far more alike than
 * those of different pixels: of any two where the input has an axis for them, and otherwise of two
 * in a row, as planes of one colour would pass the first test. */
static retino_status test_order(retino_context *context, rt_arena *arena,
                                const rt_layout_problem *problem, bool *are_together) {
    const rt_correlations *varying = &problem->varying.columns;
    int64_t channels = problem->options->channels, pixels = varying->moments->columns / channels;
    const int32_t *index = rt_index_columns(context, arena, varying);
    rt_ranked *unlikeness[2]; /* within a pixel, and between two */
    int32_t pairs[2] = {0};
    for (int i = 0; i < 2; i++)
        unlikeness[i] = RT_NEW(context, arena, rt_ranked, PAIRS_TESTED);
    RT_CHECK(arena->status);
    for (int32_t draw = 0; draw < RT_MIN(varying->count, PAIRS_TESTED); draw++) {
        int32_t a = rt_drawn_column(varying, draw);
        int64_t next = (varying->column[a] + 1) % varying->moments->columns;
        bool is_between = next % channels == 0;
        if (is_between && problem->has_channel_axis)
            next = channels * (int64_t)(rt_hash(0, (uint64_t)draw) % (uint64_t)pixels);
        if (index[next] >= 0)
            unlikeness[is_between][pairs[is_between]++].cost =
                1 - fabs(rt_correlation(varying, a, index[next]));
    }
    *are_together =
        rt_median(unlikeness[0], pairs[0]) < TOGETHER * rt_median(unlikeness[1], pairs[1]);
    return RETINO_OK;
}

static retino_status lay_out_pixels(retino_context *context, rt_arena *arena,
                                    const rt_layout_problem *problem, rt_layout *layout) {
    const retino_moments *moments = problem->varying.columns.moments;
    int32_t columns = (int32_t)moments->columns, channels = (int32_t)problem->options->channels;
    int32_t *pixel_of = RT_NEW(context, arena, int32_t, columns);
    int32_t *channel_of = RT_NEW(context, arena, int32_t, columns);
    RT_CHECK(arena->status);
    for (int32_t column = 0; column < columns; column++) {
        pixel_of[column] = column / channels;
        channel_of[column] = column % channels;
    }
    RT_CHECK(rt_lay_out_by_group(context, arena, problem, pixel_of, columns / channels, NULL,
                                 problem->frames, layout));
    layout->channels = channels;
    layout->channel = channel_of;
    return RETINO_OK;
}

static retino_status group_and_lay_out(retino_context *context, rt_arena *arena,
                                       const rt_layout_problem *problem, rt_layout *layout) {
    const retino_moments *moments = problem->varying.columns.moments;
    int64_t columns = moments->columns, channels = problem->options->channels;
    rt_usable usable;
    rt_partners near;
    RT_CHECK(rt_find_usable(context, arena, &problem->varying, false, &usable));
    const rt_correlations *placed = &usable.graph.columns;
    rt_colour_groups groups = {(int32_t)(columns / channels), (int)channels,
                               RT_NEW(context, arena, int32_t, columns)};
    int32_t *group_of = RT_NEW(context, arena, int32_t, columns);
    int32_t *channel_of = RT_NEW(context, arena, int32_t, columns);
    bool *is_usable = RT_NEW(context, arena, bool, columns);
    const int32_t *index = rt_index_columns(context, arena, placed);
    RT_CHECK(arena->status);
    if (placed->count == 0)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s: no two columns correlate beyond chance, so they cannot be grouped into "
                       "--channels",
                       moments->name);
    memset(groups.members, -1, sizeof(int32_t) * (size_t)columns);
    for (int64_t column = 0; column < columns; column++)
        is_usable[column] = index[column] >= 0;
    RT_CHECK(group_columns(context, &usable.graph, &groups));
    read_slots(placed, &groups, index, group_of, channel_of);
    RT_CHECK(rt_lay_out_by_group(context, arena, problem, group_of, groups.count, is_usable, NULL,
                                 layout));
    RT_CHECK(find_near_groups(context, arena, layout, group_of, groups.count, &near));
    RT_CHECK(rt_order_channels(context, placed, &near, &groups));
    read_slots(placed, &groups, index, group_of, channel_of);
    set_aside(&usable, is_usable, layout);
    layout->channels = (int)channels;
    layout->channel = channel_of;
    return RETINO_OK;
}

retino_status rt_lay_out_channels(retino_context *context, rt_arena *arena,
                                  const rt_layout_problem *problem, rt_layout *layout) {
    bool are_together;
    RT_CHECK(test_order(context, arena, problem, &are_together));
    return (are_together ? lay_out_pixels : group_and_lay_out)(context, arena, problem, layout);
}
