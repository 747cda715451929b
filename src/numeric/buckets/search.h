/* Nearly the nearest vectors, from the buckets in which they are likely to lie. A query q with the
 * centre h of its own bucket visits the bucket with the centre c and the radius r if
 *
 *     |q - c|^2 - |q - h|^2 < reach x r x (its distance to the k-th nearest so far).
 *
 * Its answer depends on no other query. */
#ifndef RT_NUMERIC_BUCKETS_SEARCH_H
#define RT_NUMERIC_BUCKETS_SEARCH_H

#include "numeric/buckets/buckets.h"

typedef struct rt_search_plan {
    int32_t k;
    int32_t length; /* of the lists of candidates, which are measured exactly; a multiple of 4 */
    float reach;
} rt_search_plan;

/* The r of the rule. A bucket of one vector has no radius, and must still be seen. */
static inline float rt_visited_radius(const rt_bucket *home, const rt_bucket *other) {
    return fmaxf(fmaxf(other->radius, home->radius / 2), 1e-15F);
}

/* A query in a bucket: the list, and what it must know of the bucket's centre. */
typedef struct rt_visitor {
    const rt_code *code;
    float squared_gap;
    int32_t except;
    double *list;
} rt_visitor;

/* Offers a bucket's members to each list. `shift` is the bucket's centre less that of the visitors'
 * codes, or NULL where the two are the same. */
void rt_visit_bucket(const rt_buckets *buckets, const rt_bucket *bucket, const rt_code *shift,
                     const rt_visitor *visitors, int32_t count, int64_t length);

/* Lists the entries, likeliest first, with their true distances. Returns their number. */
int64_t rt_measure_entries(const rt_vectors *queries, int32_t query, const double *entries,
                           int64_t length, rt_ranked *measured);

/* Fills count x k, nearest first. Where the queries `are_members`, none finds itself. There must be
 * more members than the plan's length. */
retino_status rt_search_buckets(retino_context *context, const rt_buckets *buckets,
                                const rt_search_plan *plan, const rt_vectors *queries,
                                bool are_members, rt_ranked *lists);

#endif
