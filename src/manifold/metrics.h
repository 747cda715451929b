/* The distances between two rows. */
#ifndef RT_MANIFOLD_METRICS_H
#define RT_MANIFOLD_METRICS_H

#include <retino/embed.h>

/* How a row is made ready for measuring. */
typedef enum rt_row_form {
    RT_ROW_IN_UNITS, /* the only form whose distances have the input's unit */
    RT_ROW_AS_IT_IS,
    RT_ROW_NOT_NEGATIVE,
    RT_ROW_OF_FLAGS,
    RT_ROW_OF_LENGTH_1,
    RT_ROW_CENTRED_OF_LENGTH_1
} rt_row_form;

typedef struct rt_metric {
    double (*between)(const double *a, const double *b, int64_t dims);
    rt_row_form form;
    bool is_straight; /* it rises with the Euclidean distance, so products can rank by it */
} rt_metric;

/* Both by retino_metric. The names end with NULL. */
extern const rt_metric rt_metrics[];
extern const char *const rt_metric_names[];

#endif
