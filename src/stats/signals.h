/* The wide route's kept rows, column by column. Bytes and 16-bit integers stay as small as they
 * came, and their products are exact. Other values are centred, scaled and kept as floats. */
#ifndef RT_STATS_SIGNALS_H
#define RT_STATS_SIGNALS_H

#include "kernels/kernels.h"
#include "stats/moments.h"

/* Of a column's values about a centre near their mean, in some unit. */
typedef struct rt_signal_sums {
    double centre, unit, count, sum, squares;
} rt_signal_sums;

typedef struct rt_signals {
    const rt_kernels *kernels;
    retino_type type;     /* RETINO_INT8, RETINO_INT16 or RETINO_FLOAT32 */
    int64_t rows, length; /* the length is padded with zeros */
    void *values;         /* slots x length */
    struct rt_signal_offset {
        double centre, sum; /* of the stored values, and of those about that centre */
    } * offsets;
    bool *is_gap; /* slots x rows, or NULL; a signal has its mean there */
} rt_signals;

/* Puts each of the table's columns into its slot, unless that is -1, and fills the slot's sums. */
retino_status rt_make_signals(retino_context *context, rt_arena *arena,
                              const retino_moments *moments, const int32_t *slot_of, int32_t slots,
                              rt_signals *signals, rt_signal_sums *sums);

/* The sum of products about the two centres. */
double rt_signal_product(const rt_signals *signals, int32_t a, int32_t b);

/* A slot's rows about its centre. */
void rt_read_signal(const rt_signals *signals, int32_t slot, float *values);

#endif
