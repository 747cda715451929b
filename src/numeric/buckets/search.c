#include "numeric/buckets/search.h"

#include "core/pool.h"

#define MOST_QUERIES 1024 /* in a party */
/* Queries of one bucket, which travel together. */
typedef struct party {
    int32_t home, first, count;
} party;

typedef struct workspace {
    float *vector;
    rt_code *codes, *shifts; /* of the queries, and of the other centres, about the home's centre */
    char *blocks;            /* the queries' codes */
    double *lists;
    float *allowances;    /* of each query: -reach x its distance to the k-th nearest */
    rt_visitor *visitors; /* for each of RT_CODE_QUERIES buckets */
    rt_ranked *others;    /* the buckets, nearest first */
    rt_ranked *measured;
} workspace;

typedef struct searcher {
    const rt_buckets *buckets;
    const rt_search_plan *plan;
    const rt_vectors *queries;
    bool are_members;
    rt_ranked *lists;
    int32_t *order, room; /* the queries by bucket, and the most in a party */
    party *parties;
    workspace *workspaces;
} searcher;

static void offer_passed(const rt_kernels *kernels, const rt_visitor *visitor, int64_t length,
                         uint32_t passed, const float *terms, const float *bias,
                         const int32_t *members) {
    for (; passed; passed &= passed - 1) {
        int i = __builtin_ctz(passed);
        double entry = rt_make_entry(terms[i] + bias[i] + visitor->squared_gap, members[i]);
        if (entry < visitor->list[0] && members[i] != visitor->except)
            kernels->keep_least(visitor->list, length, entry);
    }
}

/* With the shift s, |q - s - p|^2 = |q - s|^2 + (|p|^2 + 2 s.p) - 2 q.p. */
void rt_visit_bucket(const rt_buckets *buckets, const rt_bucket *bucket, const rt_code *shift,
                     const rt_visitor *visitors, int32_t count, int64_t length) {
    const rt_coder *coder = &buckets->coder;
    rt_screening screening;
    float bias[RT_CODE_BLOCK];
    for (int32_t first = 0; count > 0 && first < bucket->count; first += RT_CODE_BLOCK) {
        const rt_code_block *block = rt_block_at(coder, bucket->blocks, first / RT_CODE_BLOCK);
        memcpy(bias, block->squares, sizeof bias);
        if (shift) {
            screening.count = 0;
            rt_add_query(&screening, shift, 2, 0);
            coder->kernels->screen(block, coder->quads, bias, &screening);
            for (int i = 0; i < RT_CODE_BLOCK; i++)
                bias[i] += screening.terms[0][i];
        }
        for (int32_t done = 0; done < count; done += RT_CODE_QUERIES) {
            const rt_visitor *group = visitors + done;
            screening.count = 0;
            for (int i = 0; i < RT_MIN(RT_CODE_QUERIES, count - done); i++)
                rt_add_query(&screening, group[i].code, -2,
                             rt_entry_cost(group[i].list[0]) - group[i].squared_gap);
            coder->kernels->screen(block, coder->quads, bias, &screening);
            for (int i = 0; i < screening.count; i++)
                offer_passed(coder->kernels, group + i, length, screening.passed[i],
                             screening.terms[i], bias, buckets->members + bucket->first + first);
        }
    }
}

static rt_visitor as_visitor(const searcher *self, const party *own, const workspace *space,
                             int32_t query, float excess) {
    return (rt_visitor){space->codes + query, space->codes[query].squares + excess,
                        self->are_members ? self->order[own->first + query] : -1,
                        space->lists + (int64_t)query * (self->plan->length + 1)};
}

static void visit(const searcher *self, const workspace *space, const rt_bucket *bucket,
                  const rt_code *shift, const rt_visitor *visitors, int32_t count) {
    const rt_search_plan *plan = self->plan;
    rt_visit_bucket(self->buckets, bucket, shift, visitors, count, plan->length);
    for (const rt_visitor *each = visitors; each < visitors + count; each++)
        space->allowances[each->code - space->codes] =
            -plan->reach * sqrtf(rt_entry_cost(each->list[plan->length - plan->k]));
}

static void visit_home(const searcher *self, const party *own, const workspace *space) {
    const rt_coder *coder = &self->buckets->coder;
    const rt_bucket *home = self->buckets->buckets + own->home;
    for (int32_t i = 0; i < own->count; i++) {
        self->queries->read(self->queries->self, self->order[own->first + i], space->vector);
        coder->kernels->encode(space->vector, home->centre, coder->length, space->codes + i);
        rt_put_code(coder, space->blocks, i, space->codes + i);
        space->visitors[i] = as_visitor(self, own, space, i, 0);
        rt_clear_entries(space->visitors[i].list, self->plan->length);
    }
    for (int32_t i = own->count; i % RT_CODE_BLOCK; i++)
        space->allowances[i] = INFINITY;
    visit(self, space, home, NULL, space->visitors, own->count);
}

static int32_t rank_others(const searcher *self, const party *own, const workspace *space) {
    const rt_coder *coder = &self->buckets->coder;
    const rt_bucket *buckets = self->buckets->buckets;
    int32_t count = 0;
    for (int32_t other = 0; other < self->buckets->count; other++) {
        if (other == own->home || buckets[other].count == 0)
            continue;
        rt_code *shift = space->shifts + other;
        coder->kernels->encode(buckets[other].centre, buckets[own->home].centre, coder->length,
                               shift);
        space->others[count++] = (rt_ranked){shift->squares, other};
    }
    rt_rank(space->others, count);
    return count;
}

/* The rule, over r, is linear in the query, so the same kernel tells who visits. */
static void visit_some(const searcher *self, const party *own, const workspace *space,
                       const rt_ranked *others, int count) {
    const rt_coder *coder = &self->buckets->coder;
    const rt_bucket *buckets = self->buckets->buckets;
    rt_screening screening = {0};
    float radii[RT_CODE_QUERIES];
    int32_t counts[RT_CODE_QUERIES] = {0};
    for (int i = 0; i < count; i++) {
        const rt_code *shift = space->shifts + others[i].index;
        radii[i] = rt_visited_radius(buckets + own->home, buckets + others[i].index);
        rt_add_query(&screening, shift, -2 / radii[i], -shift->squares / radii[i]);
    }
    for (int32_t first = 0; first < own->count; first += RT_CODE_BLOCK) {
        coder->kernels->screen(rt_block_at(coder, space->blocks, first / RT_CODE_BLOCK),
                               coder->quads, space->allowances + first, &screening);
        for (int64_t i = 0; i < count; i++) {
            for (uint32_t passed = screening.passed[i]; passed; passed &= passed - 1) {
                int slot = __builtin_ctz(passed);
                float excess = (float)others[i].cost + screening.terms[i][slot] * radii[i];
                space->visitors[i * self->room + counts[i]++] =
                    as_visitor(self, own, space, first + slot, excess);
            }
        }
    }
    for (int64_t i = 0; i < count; i++)
        visit(self, space, buckets + others[i].index, space->shifts + others[i].index,
              space->visitors + i * self->room, counts[i]);
}

int64_t rt_measure_entries(const rt_vectors *queries, int32_t query, const double *entries,
                           int64_t length, rt_ranked *measured) {
    int64_t count = 0;
    for (int64_t place = length - 1; place >= 0 && rt_entry_is_filled(entries[place]); place--)
        measured[count++].index = rt_entry_number(entries[place]);
    queries->measure(queries->self, query, measured, count);
    return count;
}

static void search_party(void *argument, int64_t index, int worker) {
    const searcher *self = argument;
    const party *own = self->parties + index;
    const workspace *space = self->workspaces + worker;
    int64_t k = self->plan->k, length = self->plan->length;
    visit_home(self, own, space);
    int32_t others = rank_others(self, own, space);
    for (int32_t done = 0; done < others; done += RT_CODE_QUERIES)
        visit_some(self, own, space, space->others + done, RT_MIN(RT_CODE_QUERIES, others - done));
    for (int64_t i = 0; i < own->count; i++) {
        int32_t query = self->order[own->first + i];
        int64_t count = rt_measure_entries(self->queries, query, space->lists + i * (length + 1),
                                           length, space->measured);
        rt_ranked *list = self->lists + query * k;
        rt_shortlist_clear(list, k);
        for (int64_t place = 0; place < count; place++)
            rt_shortlist_offer(list, k, space->measured[place]);
    }
}

static retino_status form_parties(retino_context *context, rt_arena *arena, searcher *self,
                                  int32_t *count) {
    const rt_buckets *buckets = self->buckets;
    int32_t queries = self->queries->count;
    int32_t *home_of =
        self->are_members ? buckets->bucket_of : RT_NEW(context, arena, int32_t, queries);
    int32_t *first = RT_NEW(context, arena, int32_t, buckets->count + 1);
    self->order = RT_NEW(context, arena, int32_t, queries);
    self->parties = RT_NEW(context, arena, party, buckets->count + queries / MOST_QUERIES);
    RT_CHECK(arena->status);
    if (!self->are_members)
        RT_CHECK(rt_find_buckets(context, buckets, self->queries, home_of));
    rt_list_by_group(home_of, queries, buckets->count, first, self->order);
    for (int32_t home = 0; home < buckets->count; home++) {
        for (int32_t at = first[home]; at < first[home + 1]; at += MOST_QUERIES) {
            int32_t size = RT_MIN(MOST_QUERIES, first[home + 1] - at);
            self->parties[(*count)++] = (party){home, at, size};
            self->room = RT_MAX(self->room, (int32_t)rt_code_blocks(size) * RT_CODE_BLOCK);
        }
    }
    return RETINO_OK;
}

static rt_code *new_codes(retino_context *context, rt_arena *arena, int64_t count, int64_t length) {
    uint8_t *bytes = RT_NEW_2D(context, arena, uint8_t, count, length);
    rt_code *codes = RT_NEW(context, arena, rt_code, count);
    for (int64_t i = 0; codes && i < count; i++)
        codes[i].bytes = bytes + i * length;
    return codes;
}

static retino_status make_workspaces(retino_context *context, rt_arena *arena, searcher *self) {
    const rt_coder *coder = &self->buckets->coder;
    int64_t room = self->room, buckets = self->buckets->count;
    self->workspaces = RT_NEW(context, arena, workspace, context->threads);
    for (int worker = 0; self->workspaces && worker < context->threads; worker++)
        self->workspaces[worker] = (workspace){
            RT_NEW(context, arena, float, coder->length),
            new_codes(context, arena, room, coder->length),
            new_codes(context, arena, buckets, coder->length),
            RT_NEW_2D(context, arena, char, rt_code_blocks(room), rt_block_bytes(coder)),
            RT_NEW_2D(context, arena, double, room, self->plan->length + 1),
            RT_NEW(context, arena, float, room),
            RT_NEW_2D(context, arena, rt_visitor, RT_CODE_QUERIES, room),
            RT_NEW(context, arena, rt_ranked, buckets),
            RT_NEW(context, arena, rt_ranked, self->plan->length)};
    return arena->status;
}

retino_status rt_search_buckets(retino_context *context, const rt_buckets *buckets,
                                const rt_search_plan *plan, const rt_vectors *queries,
                                bool are_members, rt_ranked *lists) {
    retino_status status;
    rt_arena arena = {0};
    searcher self = {buckets, plan, queries, are_members, lists};
    int32_t parties = 0;
    RT_TRY(form_parties(context, &arena, &self, &parties));
    RT_TRY(make_workspaces(context, &arena, &self));
    status = rt_parallel_stage(context, "nearest rows", parties, search_party, &self);
cleanup:
    rt_arena_free(&arena);
    return status;
}
