#include "manifold/methods/nonmetric.h"

#include "core/pool.h"
#include "manifold/methods/ranked_pairs.h"
#include "numeric/isotonic.h"

#include <string.h>

#define MOST_PARTS 64 /* of the pairs; fixed, so that the sums do not depend on the threads */
#define LEAST_PART 16384
#define CHUNK 256

/* A pair has collapsed when, against the longest, it is so much shorter than it was given. */
#define COLLAPSE 0.1
#define MANY_COLLAPSED 0.2
#define SAMPLED_PAIRS 10000

typedef struct part {
    int64_t first, end; /* of the pairs; never inside a tie */
    int64_t pools, first_pool;
    double stress;
} part;

struct rt_nonmetric {
    const rt_space *space;
    const double *weights, *points;
    int64_t dims, part_count;
    rt_ranked_pairs ranked;
    part parts[MOST_PARTS];
    rt_pool_of_values *pools; /* with room for one per pair, of which few are ever touched */
    double total, stretch;    /* the targets' squares in one triangle, and what keeps them so */
    double *pulls;            /* per part */
    rt_keyed *sorted; /* per worker, with room for the longest tie; NULL where ties are kept */
    int64_t longest_tie;
};

static inline double weight_of(const rt_nonmetric *self, rt_point_pair pair) {
    return self->weights ? self->weights[(int64_t)pair.a * self->space->count + pair.b] : 1;
}

static inline void square_gaps(const double *points, int64_t dims, const rt_point_pair *pairs,
                               int64_t count, double *squares) {
    for (int64_t i = 0; i < count; i++)
        squares[i] = rt_squared_gap(points + pairs[i].a * dims, points + pairs[i].b * dims, dims);
}

/* Returns how many pairs it took. A plane is by far the commonest, and gets a loop of its own. */
static int64_t measure_chunk(const rt_nonmetric *self, int64_t first, int64_t end,
                             double *lengths) {
    int64_t count = RT_MIN(CHUNK, end - first);
    if (self->dims == 2)
        square_gaps(self->points, 2, self->ranked.pairs + first, count, lengths);
    else
        square_gaps(self->points, self->dims, self->ranked.pairs + first, count, lengths);
    for (int64_t i = 0; i < count; i++)
        lengths[i] = sqrt(lengths[i]);
    return count;
}

static int64_t end_of_tie(const rt_nonmetric *self, int64_t first) {
    int64_t end = first + 1;
    while (end < self->ranked.count && rt_is_tied(self->ranked.pairs[end]))
        end++;
    return end;
}

/* Tied pairs that are put in the order of their embedded distances are free to differ. */
static void sort_tie(const rt_nonmetric *self, int64_t first, int64_t count, rt_keyed *sorted) {
    rt_point_pair *pairs = self->ranked.pairs + first;
    for (int64_t i = 0; i < count; i++) {
        double square;
        square_gaps(self->points, self->dims, pairs + i, 1, &square);
        memcpy(&sorted[i].key, &square, sizeof square);
        sorted[i].index =
            (int64_t)RT_MAX(pairs[i].a, pairs[i].b) << 16 | RT_MIN(pairs[i].a, pairs[i].b);
    }
    rt_sort_keyed(sorted, count);
    for (int64_t i = 0; i < count; i++) {
        uint16_t high = (uint16_t)(sorted[i].index >> 16), low = (uint16_t)sorted[i].index;
        pairs[i] = i == 0 ? (rt_point_pair){high, low} : (rt_point_pair){low, high};
    }
}

static void pool_part(void *argument, int64_t index, int worker) {
    rt_nonmetric *self = argument;
    part *own = &self->parts[index];
    for (int64_t first = own->first, end; self->sorted && first < own->end; first = end) {
        end = end_of_tie(self, first);
        if (end > first + 1)
            sort_tie(self, first, end - first, self->sorted + worker * self->longest_tie);
    }
    const rt_point_pair *pairs = self->ranked.pairs;
    rt_pool_of_values run = {0};
    double lengths[CHUNK];
    int64_t pools = 0;
    for (int64_t first = own->first; first < own->end; first += CHUNK) {
        int64_t count = measure_chunk(self, first, own->end, lengths);
        for (int64_t i = 0; i < count; i++) {
            double weight = weight_of(self, pairs[first + i]);
            run = (rt_pool_of_values){run.sum + weight * lengths[i], run.weight + weight,
                                      first + i + 1};
            if (!self->sorted && run.end < own->end && rt_is_tied(pairs[run.end]))
                continue;
            rt_isotonic_push(self->pools + own->first, &pools, run);
            run = (rt_pool_of_values){0};
        }
    }
    own->pools = pools;
}

/* Pools may be merged in any order, so the parts' own are a start. */
static void join_parts(rt_nonmetric *self) {
    int64_t pools = 0;
    for (const part *each = self->parts; each < self->parts + self->part_count; each++)
        for (int64_t i = 0; i < each->pools; i++)
            rt_isotonic_push(self->pools, &pools, self->pools[each->first + i]);
    double squares = 0;
    part *next = self->parts;
    for (int64_t i = 0; i < pools; i++) {
        squares += self->pools[i].sum * self->pools[i].sum / self->pools[i].weight;
        for (; next < self->parts + self->part_count && next->first < self->pools[i].end; next++)
            next->first_pool = i;
    }
    self->stretch = squares > 0 ? sqrt(self->total / squares) : 0;
}

static inline void add_pulls(const double *points, int64_t dims, const rt_point_pair *pairs,
                             int64_t count, const double *ratios, double *restrict pulls) {
    for (int64_t i = 0; i < count; i++) {
        for (int64_t axis = 0, a = pairs[i].a * dims, b = pairs[i].b * dims; axis < dims; axis++) {
            double pull = ratios[i] * (points[a + axis] - points[b + axis]);
            pulls[a + axis] += pull;
            pulls[b + axis] -= pull;
        }
    }
}

static void pull_part(void *argument, int64_t index, int worker) {
    (void)worker;
    rt_nonmetric *self = argument;
    part *own = &self->parts[index];
    int64_t size = self->space->count * self->dims;
    double *pulls = memset(self->pulls + index * size, 0, sizeof(double) * (size_t)size);
    double lengths[CHUNK], ratios[CHUNK], stress = 0;
    const rt_pool_of_values *pool = self->pools + own->first_pool;
    const double *given = self->ranked.given;
    for (int64_t first = own->first; first < own->end; first += CHUNK) {
        const rt_point_pair *pairs = self->ranked.pairs + first;
        int64_t count = measure_chunk(self, first, own->end, lengths);
        for (int64_t i = 0; i < count;) {
            pool += !given && pool->end <= first + i;
            double target = self->stretch * (given ? given[first + i] : pool->sum / pool->weight);
            for (int64_t end = given ? i + 1 : RT_MIN(count, pool->end - first); i < end; i++) {
                double weight = weight_of(self, pairs[i]);
                stress += weight * (lengths[i] - target) * (lengths[i] - target);
                /* Points that coincide have no gap for the ratio to multiply. */
                ratios[i] = weight * target / (lengths[i] + 1e-150);
            }
        }
        if (self->dims == 2)
            add_pulls(self->points, 2, pairs, count, ratios, pulls);
        else
            add_pulls(self->points, self->dims, pairs, count, ratios, pulls);
    }
    own->stress = stress;
}

static retino_status pull(retino_context *context, rt_nonmetric *self, double *pulls,
                          double *stress) {
    int64_t size = self->space->count * self->dims;
    RT_CHECK(rt_parallel(context, self->part_count, pull_part, self));
    memset(pulls, 0, sizeof(double) * (size_t)size);
    *stress = 0;
    for (int64_t index = 0; index < self->part_count; index++) {
        *stress += self->parts[index].stress / self->total;
        for (int64_t i = 0; i < size; i++)
            pulls[i] += self->pulls[index * size + i];
    }
    return RETINO_OK;
}

retino_status rt_pull_to_order(retino_context *context, rt_nonmetric *self, const double *points,
                               double *pulls, double *stress) {
    self->points = points;
    RT_CHECK(rt_parallel(context, self->part_count, pool_part, self));
    join_parts(self);
    return pull(context, self, pulls, stress);
}

static void cut_into_parts(rt_nonmetric *self) {
    int64_t count = self->ranked.count, step = RT_MAX(rt_ceil_div(count, MOST_PARTS), LEAST_PART);
    for (int64_t first = 0, end; first < count; first = end) {
        end = RT_MIN(first + step, count);
        while (end < count && rt_is_tied(self->ranked.pairs[end]))
            end++;
        self->parts[self->part_count++] = (part){first, end};
    }
}

retino_status rt_start_nonmetric(retino_context *context, rt_arena *arena, const rt_embed_job *job,
                                 double *pulls, double *total, rt_nonmetric **out) {
    const rt_space *space = job->space;
    int dims = job->embedding.dims;
    rt_nonmetric *self = *out = RT_NEW(context, arena, rt_nonmetric, 1);
    RT_CHECK(arena->status);
    retino_status status;
    rt_arena scratch = {0};
    double squares = 0, stress;
    *self = (rt_nonmetric){space, job->weights, job->embedding.points, dims};
    RT_TRY(rt_rank_pairs(context, arena, &scratch, space, job->weights, &self->ranked));
    for (int64_t i = 0; i < self->ranked.count; i++) {
        double weight = weight_of(self, self->ranked.pairs[i]);
        self->total += weight;
        squares += weight * self->ranked.given[i] * self->ranked.given[i];
    }
    self->total = job->options.normalize ? self->total : squares;
    *total = squares > 0 ? 2 * self->total : 0;
    self->stretch = squares > 0 ? sqrt(self->total / squares) : 0;
    cut_into_parts(self);
    for (int64_t first = 0, end;
         job->options.ties == RETINO_TIES_FREE && first < self->ranked.count; first = end) {
        end = end_of_tie(self, first);
        self->longest_tie = RT_MAX(self->longest_tie, end - first);
    }
    if (self->longest_tie > 1)
        self->sorted = RT_NEW_2D(context, arena, rt_keyed, context->threads, self->longest_tie);
    self->pools = RT_NEW(context, arena, rt_pool_of_values, self->ranked.count);
    self->pulls = RT_NEW_2D(context, arena, double, self->part_count, (int64_t)space->count *dims);
    RT_TRY(arena->status);
    status = pull(context, self, pulls, &stress);
cleanup:
    self->ranked.given = NULL;
    rt_arena_free(&scratch);
    return status;
}

bool rt_has_free_ties(const rt_nonmetric *self) {
    return self->sorted != NULL;
}

static void measure_sampled(const rt_nonmetric *self, const double *points, int64_t index,
                            double *given, double *embedded) {
    int64_t count = RT_MIN(self->ranked.count, SAMPLED_PAIRS);
    rt_point_pair pair = self->ranked.pairs[(index + 1) * self->ranked.count / count - 1];
    *given = self->space->distance(self->space, pair.a, pair.b);
    *embedded = sqrt(
        rt_squared_gap(points + pair.a * self->dims, points + pair.b * self->dims, self->dims));
}

void rt_warn_of_collapse(retino_context *context, const rt_nonmetric *self, const double *points) {
    int64_t count = RT_MIN(self->ranked.count, SAMPLED_PAIRS), collapsed = 0;
    double given, embedded, longest_given = 0, longest_embedded = 0;
    for (int64_t i = 0; i < count; i++) {
        measure_sampled(self, points, i, &given, &embedded);
        longest_given = fmax(longest_given, given);
        longest_embedded = fmax(longest_embedded, embedded);
    }
    for (int64_t i = 0; i < count; i++) {
        measure_sampled(self, points, i, &given, &embedded);
        collapsed += embedded * longest_given < COLLAPSE * given * longest_embedded;
    }
    if ((double)collapsed > MANY_COLLAPSED * (double)count)
        rt_note(context, RETINO_WARNING,
                "the solution is degenerate: %.0f%% of the pairs have shrunk to almost nothing, so "
                "its low stress means little. This happens when groups or outliers lie apart from "
                "all the rest; embed each group by itself, or use metric stress",
                100.0 * (double)collapsed / (double)count);
}
