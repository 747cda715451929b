#include "numeric/neighbour_descent.h"

#include "core/pool.h"
#include "core/random.h"
#include "numeric/pivot_tree.h"
#include "numeric/ranking.h"

#include <string.h>

/* Chosen on the photographs of bench/wide.py. */
enum {
    TREES = 2, /* besides the order that the vectors come in */
    ASKED = 8, /* of a vector's best, whose lists are its candidates */
    LEAST_ROUNDS = 2,
    MOST_ROUNDS = 12,
    SAMPLED = 64
};
#define HOPELESS_RECALL 0.08 /* from the trees alone; a surface gives 0.5 even in heavy noise */
#define LEAST_GAIN 0.02      /* in recall, for a round to earn another */
#define FEW_CHANGED 0.02     /* of the vectors got a new one among their best, so rounds may end */
#define MOSTLY_CHANCE 0.75

typedef struct descent {
    rt_descent problem;
    /* An entry has the likeness, as a float, above the index, so entries order as integers do. A
     * list then depends on what was offered to it, and not on the order of the offers. */
    uint64_t *lists;
    _Atomic uint64_t *bars; /* each list's last entry, or 1 + LOCKED while it is being changed */
    int32_t *neighbours;    /* the lists as they were when the round began */
    uint64_t *fresh;        /* bit i: entry i came in the last round */
    int32_t *order;         /* the last tree's, in which a vector leaves the next's in the cache */
    atomic_int changed;
    int32_t *seen; /* per worker and vector: 1 + the vector for which it was last a candidate */
    rt_pivot_tree tree;
    rt_ranked *truth; /* per worker, the true lists of the sample */
} descent;

#define LOCKED (UINT64_C(1) << 63) /* the sign of the likeness */

static uint64_t make_entry(double likeness, int32_t index) {
    float narrow = (float)likeness;
    uint32_t bits;
    memcpy(&bits, &narrow, sizeof bits);
    return (uint64_t)bits << 32 | (uint32_t)(INT32_MAX - index);
}

static int32_t index_in(uint64_t entry) {
    return INT32_MAX - (int32_t)(entry & INT32_MAX);
}

static bool passes_bar(const descent *self, int32_t vector, uint64_t entry) {
    return entry > (atomic_load_explicit(&self->bars[vector], memory_order_relaxed) & ~LOCKED);
}

static void offer(const descent *self, int32_t vector, const uint64_t *entries, int count) {
    int32_t length = self->problem.length;
    uint64_t *list = self->lists + (int64_t)vector * length;
    while (atomic_fetch_or_explicit(&self->bars[vector], LOCKED, memory_order_acquire) & LOCKED)
        rt_yield();
    self->problem.vectors->kernels->keep_greatest(list, length, entries, count);
    atomic_store_explicit(&self->bars[vector], list[length - 1], memory_order_release);
}

static void compare(const descent *self, int32_t vector, const int32_t *others, int count) {
    double likenesses[RT_MOST_COMPARED];
    uint64_t entries[RT_MOST_COMPARED];
    int passed = 0;
    rt_likenesses(self->problem.vectors, vector, others, count, likenesses);
    for (int i = 0; i < count; i++) {
        uint64_t back = make_entry(likenesses[i], vector);
        entries[passed] = make_entry(likenesses[i], others[i]);
        passed += passes_bar(self, vector, entries[passed]);
        if (passes_bar(self, others[i], back))
            offer(self, others[i], &back, 1);
    }
    if (passed > 0)
        offer(self, vector, entries, passed);
}

/* This fills every list, and well if like vectors come together. */
static void compare_with_next(void *argument, int64_t vector, int worker) {
    (void)worker;
    const descent *self = argument;
    int32_t others[RT_MOST_DESCENT_LENGTH], count = (self->problem.length + 1) / 2;
    for (int i = 0; i < count; i++)
        others[i] = (int32_t)((vector + 1 + i) % self->problem.vectors->count);
    compare(self, (int32_t)vector, others, count);
}

static void compare_in_leaf(void *argument, int64_t place, int worker) {
    (void)worker;
    const descent *self = argument;
    int32_t first = self->tree.leaf[place].first;
    compare(self, self->tree.order[place], self->tree.order + first, (int)(place - first));
}

static retino_status search_tree(retino_context *context, descent *self, int number) {
    retino_status status;
    rt_arena arena = {0};
    const rt_byte_vectors *vectors = self->problem.vectors;
    RT_TRY(rt_grow_pivot_tree(context, &arena, vectors, (uint64_t)number, &self->tree));
    memcpy(self->order, self->tree.order, sizeof *self->order * (size_t)vectors->count);
    status = rt_parallel(context, vectors->count, compare_in_leaf, self);
cleanup:
    rt_arena_free(&arena);
    return status;
}

static int32_t *neighbours_of(const descent *self, int64_t vector) {
    return self->neighbours + vector * self->problem.length;
}

static uint64_t first_bits(int count) {
    return count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

/* Old entries keep their order, and leave only at the end. */
static void record_list(void *argument, int64_t vector, int worker) {
    (void)worker;
    descent *self = argument;
    const uint64_t *list = self->lists + vector * self->problem.length;
    int32_t *neighbours = neighbours_of(self, vector);
    uint64_t fresh = 0;
    for (int i = 0, kept = 0; i < self->problem.length; i++) {
        bool is_old = neighbours[kept] == index_in(list[i]);
        kept += is_old;
        fresh |= (uint64_t)!is_old << i;
    }
    for (int i = 0; i < self->problem.length; i++)
        neighbours[i] = index_in(list[i]);
    self->fresh[vector] = fresh;
    if (fresh & first_bits(ASKED))
        atomic_fetch_add_explicit(&self->changed, 1, memory_order_relaxed);
}

typedef struct candidates {
    int32_t vector, count, *seen, others[RT_MOST_COMPARED];
} candidates;

static void add_candidates(const descent *self, candidates *found, const int32_t *others,
                           uint64_t chosen) {
    if (found->count + RT_MOST_DESCENT_LENGTH > RT_MOST_COMPARED) {
        compare(self, found->vector, found->others, found->count);
        found->count = 0;
    }
    int32_t count = found->count, stamp = found->vector + 1, *seen = found->seen;
    for (; chosen; chosen &= chosen - 1) {
        int32_t other = found->others[count] = others[__builtin_ctzll(chosen)];
        count += seen[other] != stamp;
        seen[other] = stamp;
    }
    found->count = count;
}

/* A path of two old links was tried in an earlier round. */
static void ask_neighbours(void *argument, int64_t place, int worker) {
    const descent *self = argument;
    int32_t length = self->problem.length, vector = self->order[place];
    candidates found = {vector,
                        .seen = self->seen + (int64_t)worker * self->problem.vectors->count};
    const int32_t *own = neighbours_of(self, vector);
    found.seen[vector] = vector + 1;
    for (int i = 0; i < length; i++)
        found.seen[own[i]] = vector + 1;
    for (int i = 0; i < RT_MIN(ASKED, length); i++) {
        bool is_fresh = self->fresh[vector] >> i & 1;
        add_candidates(self, &found, neighbours_of(self, own[i]),
                       is_fresh ? first_bits(length) : self->fresh[own[i]]);
    }
    compare(self, vector, found.others, found.count);
}

static int32_t sampled_vector(const descent *self, int sample) {
    return (int32_t)(rt_hash(0, (uint64_t)sample) % (uint64_t)self->problem.vectors->count);
}

static rt_ranked *true_list(const descent *self, int worker, int sample) {
    return self->truth + ((int64_t)worker * SAMPLED + sample) * self->problem.needed;
}

static void scan_for_sample(void *argument, int64_t block, int worker) {
    const descent *self = argument;
    int32_t first = (int32_t)block * RT_MOST_COMPARED, others[RT_MOST_COMPARED];
    int count = RT_MIN(RT_MOST_COMPARED, self->problem.vectors->count - first);
    double likenesses[RT_MOST_COMPARED];
    for (int i = 0; i < count; i++)
        others[i] = first + i;
    for (int sample = 0; sample < SAMPLED; sample++) {
        int32_t vector = sampled_vector(self, sample);
        rt_likenesses(self->problem.vectors, vector, others, count, likenesses);
        for (int i = 0; i < count; i++)
            if (others[i] != vector)
                rt_shortlist_offer(true_list(self, worker, sample), self->problem.needed,
                                   (rt_ranked){-likenesses[i], others[i]});
    }
}

static retino_status find_truth(retino_context *context, descent *self) {
    int32_t needed = self->problem.needed;
    rt_shortlist_clear(self->truth, (int64_t)context->threads * SAMPLED * needed);
    RT_CHECK(rt_parallel(context, rt_ceil_div(self->problem.vectors->count, RT_MOST_COMPARED),
                         scan_for_sample, self));
    for (int worker = 1; worker < context->threads; worker++)
        for (int i = 0; i < SAMPLED * needed; i++)
            rt_shortlist_offer(true_list(self, 0, i / needed), needed,
                               true_list(self, worker, 0)[i]);
    return RETINO_OK;
}

static double measure_recall(const descent *self) {
    int32_t needed = self->problem.needed;
    double all[2] = {0}, found[2] = {0}; /* by chance, and beyond it */
    for (int i = 0; i < SAMPLED * needed; i++) {
        const int32_t *neighbours = neighbours_of(self, sampled_vector(self, i / needed));
        bool is_real = -self->truth[i].cost > self->problem.chance;
        all[is_real]++;
        for (int j = 0; j < self->problem.length; j++)
            found[is_real] += neighbours[j] == self->truth[i].index;
    }
    return all[0] > MOSTLY_CHANCE * (all[0] + all[1]) ? (found[0] + found[1]) / (all[0] + all[1])
                                                      : found[1] / all[1];
}

static retino_status take_stock(retino_context *context, descent *self, double *recall) {
    self->changed = 0;
    RT_CHECK(rt_parallel(context, self->problem.vectors->count, record_list, self));
    *recall = measure_recall(self);
    return RETINO_OK;
}

static retino_status run_rounds(retino_context *context, descent *self, double *recall) {
    int32_t count = self->problem.vectors->count;
    for (int round = 1; round <= MOST_ROUNDS; round++) {
        double before = *recall;
        memset(self->seen, 0, sizeof *self->seen * (size_t)count * (size_t)context->threads);
        RT_CHECK(rt_parallel_stage(context, "refining partners", count, ask_neighbours, self));
        RT_CHECK(take_stock(context, self, recall));
        bool is_stuck = *recall - before < LEAST_GAIN && *recall < 1 - 5 * LEAST_GAIN;
        if (is_stuck || (round >= LEAST_ROUNDS && self->changed < FEW_CHANGED * count &&
                         *recall - before < LEAST_GAIN))
            break;
    }
    return RETINO_OK;
}

retino_status rt_descend_to_neighbours(retino_context *context, const rt_descent *problem,
                                       int32_t *neighbours, double *recall) {
    retino_status status;
    rt_arena arena = {0};
    int32_t count = problem->vectors->count;
    descent self = {*problem,
                    .lists = RT_NEW_2D(context, &arena, uint64_t, count, problem->length),
                    .bars = RT_NEW(context, &arena, _Atomic uint64_t, count),
                    .neighbours = neighbours,
                    .fresh = RT_NEW(context, &arena, uint64_t, count),
                    .order = RT_NEW(context, &arena, int32_t, count),
                    .seen = RT_NEW_2D(context, &arena, int32_t, context->threads, count),
                    .truth = RT_NEW_2D(context, &arena, rt_ranked, context->threads,
                                       SAMPLED * (int64_t)problem->needed)};
    RT_TRY(arena.status);
    memset(neighbours, -1, sizeof *neighbours * (size_t)count * (size_t)problem->length);
    RT_TRY(rt_progress(context, "finding partners", 0));
    RT_TRY(find_truth(context, &self));
    RT_TRY(rt_parallel(context, count, compare_with_next, &self));
    for (int tree = 1; tree <= TREES; tree++) {
        RT_TRY(rt_progress(context, "finding partners", (double)tree / (TREES + 1)));
        RT_TRY(search_tree(context, &self, tree));
    }
    RT_TRY(take_stock(context, &self, recall));
    if (*recall >= HOPELESS_RECALL)
        status = run_rounds(context, &self, recall);
cleanup:
    rt_arena_free(&arena);
    return status;
}
