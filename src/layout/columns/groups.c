#include "layout/columns/groups.h"

#include "numeric/disjoint_sets.h"

/* Sets of columns, and every link between partners, strongest first. */
typedef struct forest {
    rt_arena arena;
    const rt_partner_graph *graph;
    int32_t length; /* of the lists that are looked at */
    int64_t link_count;
    rt_ranked *links;
    rt_disjoint_sets sets;
} forest;

static retino_status plant(retino_context *context, const rt_partner_graph *graph, forest *self) {
    int32_t count = graph->columns.count;
    *self =
        (forest){.graph = graph, .length = RT_MIN(graph->partners.length, RT_GROUPING_PARTNERS)};
    self->link_count = (int64_t)count * self->length;
    self->links = RT_NEW(context, &self->arena, rt_ranked, self->link_count);
    RT_CHECK(rt_new_disjoint_sets(context, &self->arena, count, &self->sets));
    for (int32_t i = 0; i < self->link_count; i++)
        self->links[i] = (rt_ranked){
            rt_partners_of(&graph->partners, i / self->length)[i % self->length].cost, i};
    rt_rank(self->links, self->link_count);
    return RETINO_OK;
}

/* Returns whether the two ends correlate negatively. */
static bool ends_of(const forest *self, int64_t link, int32_t *a, int32_t *b) {
    *a = self->links[link].index / self->length;
    *b = rt_partners_of(&self->graph->partners, *a)[self->links[link].index % self->length].index;
    return rt_correlation(&self->graph->columns, *a, *b) < 0;
}

retino_status rt_choose_flips(retino_context *context, const rt_partner_graph *graph,
                              bool *is_flipped) {
    retino_status status;
    forest self;
    RT_TRY(plant(context, graph, &self));
    int32_t count = graph->columns.count, a, b;
    int32_t *opposers = RT_NEW(context, &self.arena, int32_t, count);
    RT_TRY(self.arena.status);
    for (int64_t link = 0; link < self.link_count; link++) {
        bool opposed = ends_of(&self, link, &a, &b);
        rt_join_sets(&self.sets, a, b, opposed, count);
    }
    for (int32_t column = 0; column < count; column++) {
        is_flipped[column] = rt_opposes_root(&self.sets, column);
        opposers[rt_set_of(&self.sets, column)] += is_flipped[column];
    }
    for (int32_t column = 0; column < count; column++) {
        int32_t root = rt_set_of(&self.sets, column);
        is_flipped[column] ^= 2 * opposers[root] > self.sets.size[root];
    }
cleanup:
    rt_arena_free(&self.arena);
    return status;
}

retino_status rt_group_columns(retino_context *context, const rt_partner_graph *graph,
                               const bool *is_flipped, int32_t wanted, int32_t *group_of) {
    retino_status status;
    forest self;
    RT_TRY(plant(context, graph, &self));
    int32_t count = graph->columns.count, a, b;
    /* A limit that rises slowly keeps one group from swallowing the table. */
    for (int64_t largest = rt_ceil_div(count, wanted);
         self.sets.count > wanted && largest < 2 * (int64_t)count + 2; largest += 1 + largest / 2) {
        RT_TRY(rt_poll(context));
        for (int64_t link = 0; link < self.link_count && self.sets.count > wanted; link++) {
            bool opposed = ends_of(&self, link, &a, &b);
            if (opposed == (is_flipped[a] != is_flipped[b]))
                rt_join_sets(&self.sets, a, b, false, largest);
        }
    }
    int32_t groups = 0;
    for (int32_t column = 0; column < count; column++)
        if (rt_set_of(&self.sets, column) == column)
            group_of[column] = groups++ % wanted;
    for (int32_t column = 0; column < count; column++)
        group_of[column] = group_of[rt_set_of(&self.sets, column)];
cleanup:
    rt_arena_free(&self.arena);
    return status;
}
