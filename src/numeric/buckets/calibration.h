/* A sample of the vectors meets every bucket, and shows how far a search must go. */
#ifndef RT_NUMERIC_BUCKETS_CALIBRATION_H
#define RT_NUMERIC_BUCKETS_CALIBRATION_H

#include "numeric/buckets/search.h"

#define RT_RECALL_SAMPLE 576

typedef struct rt_calibration {
    rt_search_plan plan;
    bool is_sound; /* false where rounding hides the order of the neighbours */
    int32_t sample[RT_RECALL_SAMPLE];
    double farthest[RT_RECALL_SAMPLE]; /* of each one's true neighbours */
} rt_calibration;

/* The members must outnumber this. */
static inline int64_t rt_calibrated_length(int64_t k) {
    return 4 * k + 120;
}

/* Plans for the k nearest, of which at most the share `missed` may be lost. */
retino_status rt_calibrate_search(retino_context *context, const rt_buckets *buckets,
                                  const rt_vectors *members, int32_t k, double missed,
                                  rt_calibration *calibration);

/* The share of true neighbours in the sample's lists. One as near as the last true one counts. */
double rt_sampled_recall(const rt_calibration *calibration, const rt_ranked *lists);

#endif
