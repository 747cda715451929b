#include "layout/groups.h"

#include "stats/partners.h"

#define PARTNERS 16

/* A forest over the columns, and every link between partners, strongest first. */
typedef struct forest {
    rt_arena arena;
    const rt_correlations *correlations;
    rt_partners partners;
    int64_t link_count;
    rt_ranked *links;
    int32_t trees, *parent, *size;
    bool *opposes_parent;
} forest;

static retino_status plant(retino_context *context, const rt_correlations *correlations,
                           forest *self) {
    int32_t count = correlations->count;
    *self = (forest){.correlations = correlations, .trees = count};
    RT_CHECK(rt_find_partners(context, &self->arena, correlations, PARTNERS, &self->partners));
    self->link_count = (int64_t)count * self->partners.length;
    self->links = RT_NEW(context, &self->arena, rt_ranked, self->link_count);
    self->parent = RT_NEW(context, &self->arena, int32_t, count);
    self->size = RT_NEW(context, &self->arena, int32_t, count);
    self->opposes_parent = RT_NEW(context, &self->arena, bool, count);
    RT_CHECK(self->arena.status);
    for (int32_t i = 0; i < self->link_count; i++)
        self->links[i] = (rt_ranked){self->partners.lists[i].cost, i};
    rt_rank(self->links, self->link_count);
    for (int32_t column = 0; column < count; column++) {
        self->parent[column] = column;
        self->size[column] = 1;
    }
    return RETINO_OK;
}

/* Returns whether the two ends correlate negatively. */
static bool ends_of(const forest *self, int64_t link, int32_t *a, int32_t *b) {
    *a = self->links[link].index / self->partners.length;
    *b = self->partners.lists[self->links[link].index].index;
    return rt_correlation(self->correlations, *a, *b) < 0;
}

/* Toggles `opposed` when the column opposes its root. */
static int32_t root_of(const forest *self, int32_t column, bool *opposed) {
    for (; self->parent[column] != column; column = self->parent[column])
        *opposed ^= self->opposes_parent[column];
    return column;
}

static void join(forest *self, int32_t a, int32_t b, bool opposed, int64_t largest) {
    a = root_of(self, a, &opposed);
    b = root_of(self, b, &opposed);
    if (a == b || self->size[a] + self->size[b] > largest)
        return;
    int32_t root = self->size[a] >= self->size[b] ? a : b, child = a + b - root;
    self->parent[child] = root;
    self->opposes_parent[child] = opposed;
    self->size[root] += self->size[child];
    self->trees--;
}

retino_status rt_choose_flips(retino_context *context, const rt_correlations *correlations,
                              bool *is_flipped) {
    retino_status status;
    forest self;
    RT_TRY(plant(context, correlations, &self));
    int32_t count = correlations->count, a, b;
    int32_t *opposers = RT_NEW(context, &self.arena, int32_t, count);
    RT_TRY(self.arena.status);
    for (int64_t link = 0; link < self.link_count; link++) {
        bool opposed = ends_of(&self, link, &a, &b);
        join(&self, a, b, opposed, count);
    }
    for (int32_t column = 0; column < count; column++) {
        is_flipped[column] = false;
        int32_t root = root_of(&self, column, &is_flipped[column]);
        opposers[root] += is_flipped[column];
    }
    for (int32_t column = 0; column < count; column++) {
        int32_t root = root_of(&self, column, &(bool){false});
        is_flipped[column] ^= 2 * opposers[root] > self.size[root];
    }
cleanup:
    rt_arena_free(&self.arena);
    return status;
}

retino_status rt_group_columns(retino_context *context, const rt_correlations *correlations,
                               const bool *is_flipped, int32_t wanted, int32_t *group_of) {
    retino_status status;
    forest self;
    RT_TRY(plant(context, correlations, &self));
    int32_t count = correlations->count, a, b;
    /* A limit that rises slowly keeps one group from swallowing the table. */
    for (int64_t largest = rt_ceil_div(count, wanted);
         self.trees > wanted && largest < 2 * (int64_t)count + 2; largest += 1 + largest / 2) {
        RT_TRY(rt_poll(context));
        for (int64_t link = 0; link < self.link_count && self.trees > wanted; link++) {
            bool opposed = ends_of(&self, link, &a, &b);
            if (opposed == (is_flipped[a] != is_flipped[b]))
                join(&self, a, b, false, largest);
        }
    }
    int32_t groups = 0;
    for (int32_t column = 0; column < count; column++)
        if (self.parent[column] == column)
            group_of[column] = groups++ % wanted;
    for (int32_t column = 0; column < count; column++)
        group_of[column] = group_of[root_of(&self, column, &(bool){false})];
cleanup:
    rt_arena_free(&self.arena);
    return status;
}
