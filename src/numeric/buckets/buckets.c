#include "numeric/buckets/buckets.h"

#include "core/pool.h"
#include "core/random.h"

/* Chosen on the tables of bench/neighbours.py. */
#define SIZE_PER_ROOT 0.5 /* a bucket's usual size, over the root of the number of vectors */
#define LEAST_SIZE 96
#define MOST_BRANCHES 64
#define SAMPLED_PER_BRANCH 24
#define ROUNDS 3
#define MOST_LEVELS 12
#define BAND 512

typedef struct rt_bucket_node {
    int32_t first, count; /* in the members, while the tree grows */
    int32_t number;       /* among the ends of the tree, which at last are the buckets */
    int32_t branches;
    struct rt_bucket_node *children;
    float *centre;
    char *blocks; /* the children's centres */
} node;

typedef struct sorter {
    const rt_vectors *vectors;
    const rt_buckets *buckets;
    node **ends;
    int32_t end_count, *end_of;
    /* Per worker: a vector and then the sums for each branch, and a code. */
    float *floats;
    uint8_t *bytes;
} sorter;

static retino_status begin(retino_context *context, rt_arena *arena, sorter *self) {
    int64_t length = self->buckets->coder.length;
    self->floats = RT_NEW_2D(context, arena, float, context->threads, (MOST_BRANCHES + 1) * length);
    self->bytes = RT_NEW_2D(context, arena, uint8_t, context->threads, length + RT_VECTOR_BYTES);
    return arena->status;
}

static float *vector_of(const sorter *self, int worker) {
    return self->floats + (int64_t)worker * (MOST_BRANCHES + 1) * self->buckets->coder.length;
}

static rt_code encode(const sorter *self, const float *vector, const float *centre, int worker) {
    const rt_coder *coder = &self->buckets->coder;
    rt_code code = {self->bytes + worker * (coder->length + RT_VECTOR_BYTES)};
    coder->kernels->encode(vector, centre, coder->length, &code);
    return code;
}

static int32_t nearest_branch(const sorter *self, const node *parent, const float *vector,
                              int worker) {
    const rt_coder *coder = &self->buckets->coder;
    rt_code code = encode(self, vector, parent->centre, worker);
    rt_screening screening;
    screening.count = 0;
    rt_add_query(&screening, &code, -2, 0);
    double least = INFINITY;
    for (int32_t first = 0; first < parent->branches; first += RT_CODE_BLOCK) {
        const rt_code_block *block = rt_block_at(coder, parent->blocks, first / RT_CODE_BLOCK);
        coder->kernels->screen(block, coder->quads, block->squares, &screening);
        for (int32_t i = 0; i < RT_MIN(RT_CODE_BLOCK, parent->branches - first); i++) {
            float cost = screening.terms[0][i] + block->squares[i] + 2 * code.squares;
            double entry = rt_make_entry(RT_MIN(cost, RT_FARTHEST_COST), first + i);
            least = RT_MIN(least, entry);
        }
    }
    return rt_entry_number(least);
}

static void add_to(float *restrict sum, const float *vector, float share, int64_t length) {
    for (int64_t i = 0; i < length; i++)
        sum[i] += share * vector[i];
}

/* One from each equal stretch of the members. */
static void read_sampled(const sorter *self, const node *parent, int64_t index, int64_t count,
                         float *vector) {
    uint64_t chance = rt_hash((uint64_t)parent->first, (uint64_t)index) % (uint64_t)parent->count;
    int64_t place = (index * parent->count + (int64_t)chance) / count;
    self->vectors->read(self->vectors->self, self->buckets->members[parent->first + place], vector);
}

static void train_branches(void *argument, int64_t end, int worker) {
    const sorter *self = argument;
    node *parent = self->ends[end];
    const rt_coder *coder = &self->buckets->coder;
    int64_t length = coder->length, branches = parent->branches;
    int64_t sampled = RT_MIN(SAMPLED_PER_BRANCH * branches, parent->count);
    float *vector = vector_of(self, worker), *sums = vector + length;
    for (int round = 0; branches > 0 && round <= ROUNDS; round++) {
        int32_t counts[MOST_BRANCHES] = {0};
        memset(sums, 0, sizeof *sums * (size_t)(branches * length));
        for (int64_t i = 0, count = round ? sampled : branches; i < count; i++) {
            read_sampled(self, parent, i, count, vector);
            int64_t branch = round ? nearest_branch(self, parent, vector, worker) : i;
            if (!round)
                add_to(parent->centre, vector, 1 / (float)count, length);
            add_to(sums + branch * length, vector, 1, length);
            counts[branch]++;
        }
        for (int64_t branch = 0; branch < branches; branch++) {
            for (int64_t i = 0; i < length; i++)
                vector[i] = counts[branch] ? sums[branch * length + i] / (float)counts[branch]
                                           : parent->centre[i];
            rt_code code = encode(self, vector, parent->centre, worker);
            rt_put_code(coder, parent->blocks, branch, &code);
        }
    }
}

/* Each vector goes on from its end, or from the root if there are no ends, as far as the tree. */
static void descend_band(void *argument, int64_t band, int worker) {
    const sorter *self = argument;
    float *vector = vector_of(self, worker);
    for (int64_t i = band * BAND; i < RT_MIN((band + 1) * BAND, self->vectors->count); i++) {
        const node *at = self->ends ? self->ends[self->end_of[i]] : self->buckets->root;
        if (at->branches > 0)
            self->vectors->read(self->vectors->self, (int32_t)i, vector);
        while (at->branches > 0)
            at = at->children + nearest_branch(self, at, vector, worker);
        self->end_of[i] = at->number;
    }
}

void rt_list_by_group(const int32_t *group_of, int32_t count, int32_t groups, int32_t *first,
                      int32_t *members) {
    for (int32_t i = 0; i < count; i++)
        first[group_of[i]]++;
    for (int32_t group = 0; group < groups; group++)
        first[group + 1] += first[group];
    for (int32_t i = count - 1; i >= 0; i--)
        members[--first[group_of[i]]] = i;
}

static int32_t count_branches(double size, int32_t count) {
    double wanted = count / size;
    return wanted < 2 ? 0
                      : (int32_t)(wanted <= MOST_BRANCHES ? wanted + 0.5
                                                          : fmin(sqrt(wanted), MOST_BRANCHES));
}

/* Splits each end that is too large. */
static retino_status add_level(retino_context *context, rt_arena *arena, sorter *self,
                               double size) {
    const rt_coder *coder = &self->buckets->coder;
    int32_t count = 0;
    for (int32_t end = 0; end < self->end_count; end++)
        count += RT_MAX(count_branches(size, self->ends[end]->count), 1);
    if (count == self->end_count)
        return RETINO_OK;
    node **ends = RT_NEW(context, arena, node *, count);
    int32_t *first = RT_NEW(context, arena, int32_t, count + 1);
    for (int32_t end = 0, number = 0; end < self->end_count; end++) {
        node *own = self->ends[end];
        own->branches = count_branches(size, own->count);
        if (own->branches > 0) {
            own->children = RT_NEW(context, arena, node, own->branches);
            own->centre = RT_NEW(context, arena, float, coder->length);
            own->blocks = RT_NEW_2D(context, arena, char, rt_code_blocks(own->branches),
                                    rt_block_bytes(coder));
        }
        RT_CHECK(arena->status);
        for (int32_t i = 0; i < RT_MAX(own->branches, 1); i++, number++) {
            ends[number] = own->branches ? own->children + i : own;
            ends[number]->number = number;
        }
    }
    RT_CHECK(rt_parallel(context, self->end_count, train_branches, self));
    RT_CHECK(rt_parallel(context, rt_ceil_div(self->vectors->count, BAND), descend_band, self));
    rt_list_by_group(self->end_of, self->vectors->count, count, first, self->buckets->members);
    for (int32_t end = 0; end < count; end++) {
        ends[end]->first = first[end];
        ends[end]->count = first[end + 1] - first[end];
    }
    self->ends = ends;
    self->end_count = count;
    return RETINO_OK;
}

static void fill_bucket(void *argument, int64_t index, int worker) {
    const sorter *self = argument;
    const rt_coder *coder = &self->buckets->coder;
    rt_bucket *bucket = self->buckets->buckets + index;
    const int32_t *members = self->buckets->members + bucket->first;
    float *vector = vector_of(self, worker), squares = 0;
    for (int32_t i = 0; i < bucket->count; i++) {
        self->vectors->read(self->vectors->self, members[i], vector);
        add_to(bucket->centre, vector, 1 / (float)bucket->count, coder->length);
    }
    for (int32_t i = 0; i < bucket->count; i++) {
        self->vectors->read(self->vectors->self, members[i], vector);
        rt_code code = encode(self, vector, bucket->centre, worker);
        rt_put_code(coder, bucket->blocks, i, &code);
        squares += code.squares / (float)bucket->count;
    }
    bucket->radius = sqrtf(squares);
}

static retino_status fill_buckets(retino_context *context, rt_arena *arena, sorter *self,
                                  rt_buckets *buckets) {
    const rt_coder *coder = &buckets->coder;
    int64_t block_count = 0;
    buckets->count = self->end_count;
    for (int32_t end = 0; end < buckets->count; end++)
        block_count += rt_code_blocks(self->ends[end]->count);
    buckets->buckets = RT_NEW(context, arena, rt_bucket, buckets->count);
    char *blocks = RT_NEW_2D(context, arena, char, block_count, rt_block_bytes(coder));
    float *centres = RT_NEW_2D(context, arena, float, buckets->count, coder->length);
    RT_CHECK(arena->status);
    for (int32_t end = 0; end < buckets->count; end++) {
        const node *own = self->ends[end];
        buckets->buckets[end] =
            (rt_bucket){own->first, own->count, blocks, centres + end * coder->length};
        buckets->largest = RT_MAX(buckets->largest, own->count);
        blocks += rt_code_blocks(own->count) * rt_block_bytes(coder);
    }
    return rt_parallel(context, buckets->count, fill_bucket, self);
}

retino_status rt_sort_into_buckets(retino_context *context, rt_arena *arena,
                                   const rt_vectors *vectors, rt_buckets *buckets) {
    retino_status status;
    rt_arena scratch = {0};
    *buckets = (rt_buckets){.coder = {NULL, rt_ceil_div(vectors->dims, 4),
                                      rt_code_blocks(vectors->dims) * RT_CODE_BLOCK},
                            .members = RT_NEW(context, arena, int32_t, vectors->count),
                            .bucket_of = RT_NEW(context, arena, int32_t, vectors->count),
                            .root = RT_NEW(context, arena, node, 1)};
    sorter self = {vectors, buckets, &buckets->root, 1, buckets->bucket_of};
    RT_TRY(arena->status);
    RT_TRY(rt_choose_kernels(context, &buckets->coder.kernels));
    RT_TRY(begin(context, &scratch, &self));
    buckets->root->count = vectors->count;
    for (int32_t i = 0; i < vectors->count; i++)
        buckets->members[i] = i;
    double size = fmax(SIZE_PER_ROOT * sqrt(vectors->count), LEAST_SIZE);
    for (int level = 0; level < MOST_LEVELS; level++)
        RT_TRY(add_level(context, arena, &self, size));
    status = fill_buckets(context, arena, &self, buckets);
cleanup:
    rt_arena_free(&scratch);
    return status;
}

retino_status rt_find_buckets(retino_context *context, const rt_buckets *buckets,
                              const rt_vectors *vectors, int32_t *bucket_of) {
    rt_arena scratch = {0};
    sorter self = {vectors, buckets};
    self.end_of = bucket_of;
    retino_status status = begin(context, &scratch, &self);
    if (status == RETINO_OK)
        status = rt_parallel(context, rt_ceil_div(vectors->count, BAND), descend_band, &self);
    rt_arena_free(&scratch);
    return status;
}
