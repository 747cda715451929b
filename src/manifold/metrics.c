#include "manifold/metrics.h"

#include "core/context.h"

#include <math.h>

#define LANES 8

/* Separate sums let the compiler use vectors without changing the result. */
static inline double add_up(const double *a, const double *b, int64_t dims,
                            double (*term)(double, double)) {
    double sum = 0;
    int64_t whole = dims / LANES * LANES;
    if (whole > 0) {
        double lanes[LANES] = {0};
        for (int64_t i = 0; i < whole; i += LANES)
            for (int lane = 0; lane < LANES; lane++)
                lanes[lane] += term(a[i + lane], b[i + lane]);
        for (int lane = 0; lane < LANES; lane++)
            sum += lanes[lane];
    }
    for (int64_t i = whole; i < dims; i++)
        sum += term(a[i], b[i]);
    return sum;
}

static inline double squared_gap(double a, double b) {
    return (a - b) * (a - b);
}

static inline double gap(double a, double b) {
    return fabs(a - b);
}

static inline double total(double a, double b) {
    return a + b;
}

static inline double differs(double a, double b) {
    return a != b ? 1 : 0;
}

static double euclidean(const double *a, const double *b, int64_t dims) {
    return sqrt(add_up(a, b, dims, squared_gap));
}

/* Between rows of length 1, half the squared gap is 1 - the cosine. */
static double cosine(const double *a, const double *b, int64_t dims) {
    return add_up(a, b, dims, squared_gap) / 2;
}

static double manhattan(const double *a, const double *b, int64_t dims) {
    return add_up(a, b, dims, gap);
}

static double chebyshev(const double *a, const double *b, int64_t dims) {
    double most = 0;
    for (int64_t i = 0; i < dims; i++)
        most = RT_MAX(most, gap(a[i], b[i]));
    return most;
}

/* Two empty samples are alike, here and for Jaccard. */
static double bray_curtis(const double *a, const double *b, int64_t dims) {
    double apart = manhattan(a, b, dims);
    return apart > 0 ? apart / add_up(a, b, dims, total) : 0;
}

static double jaccard(const double *a, const double *b, int64_t dims) {
    double apart = manhattan(a, b, dims);
    return apart > 0 ? 2 * apart / (add_up(a, b, dims, total) + apart) : 0;
}

static double hamming(const double *a, const double *b, int64_t dims) {
    return add_up(a, b, dims, differs) / (double)dims;
}

const rt_metric rt_metrics[] = {
    [RETINO_METRIC_EUCLIDEAN] = {euclidean, RT_ROW_IN_UNITS, true},
    [RETINO_METRIC_COSINE] = {cosine, RT_ROW_OF_LENGTH_1, true},
    [RETINO_METRIC_CORRELATION] = {cosine, RT_ROW_CENTRED_OF_LENGTH_1, true},
    [RETINO_METRIC_MANHATTAN] = {manhattan, RT_ROW_IN_UNITS},
    [RETINO_METRIC_CHEBYSHEV] = {chebyshev, RT_ROW_IN_UNITS},
    [RETINO_METRIC_BRAYCURTIS] = {bray_curtis, RT_ROW_NOT_NEGATIVE},
    [RETINO_METRIC_JACCARD] = {jaccard, RT_ROW_OF_FLAGS},
    [RETINO_METRIC_HAMMING] = {hamming, RT_ROW_AS_IT_IS}};

const char *const rt_metric_names[] = {"euclidean", "cosine",    "correlation",
                                       "manhattan", "chebyshev", "braycurtis",
                                       "jaccard",   "hamming",   NULL};
