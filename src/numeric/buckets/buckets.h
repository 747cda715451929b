/* Vectors sorted into buckets of near ones, by a tree of k-means (Fukunaga and Narendra, 1975). All
 * is in whole numbers or in floats of a fixed order, so every processor gives the same buckets. */
#ifndef RT_NUMERIC_BUCKETS_BUCKETS_H
#define RT_NUMERIC_BUCKETS_BUCKETS_H

#include "numeric/buckets/codes.h"
#include "numeric/ranking.h"

/* Both functions may be called from any thread. */
typedef struct rt_vectors {
    int32_t count;
    int64_t dims;
    const void *self;
    void (*read)(const void *self, int32_t index, float *values);
    /* Sets the cost of some sorted vectors to their true distance, for which the Euclidean one
     * between the values only stands in. */
    void (*measure)(const void *self, int32_t index, rt_ranked *others, int64_t count);
} rt_vectors;

typedef struct rt_bucket {
    int32_t first, count; /* in `members` */
    char *blocks;
    float *centre, radius; /* the mean, and the root of the mean squared distance from it */
} rt_bucket;

typedef struct rt_buckets {
    rt_coder coder;
    int32_t count, largest;
    rt_bucket *buckets;
    int32_t *members;   /* the vectors, bucket by bucket */
    int32_t *bucket_of; /* by vector */
    struct rt_bucket_node *root;
} rt_buckets;

retino_status rt_sort_into_buckets(retino_context *context, rt_arena *arena,
                                   const rt_vectors *vectors, rt_buckets *buckets);

/* Gives each of some other vectors the bucket that it would have had. */
retino_status rt_find_buckets(retino_context *context, const rt_buckets *buckets,
                              const rt_vectors *vectors, int32_t *bucket_of);

/* Lists 0 to count - 1 group by group. `first` has groups + 1 zeros, and gets where each begins. */
void rt_list_by_group(const int32_t *group_of, int32_t count, int32_t groups, int32_t *first,
                      int32_t *members);

#endif
