#include "stats/swamping.h"

#include <math.h>

/* One column's share of the variance. A plane may well be long and thin, so of two it takes more.
 */
#define SWAMPING 0.8
#define SWAMPING_OF_TWO 0.98

void rt_warn_of_swamping(retino_context *context, const char *const *names,
                         const double *deviations, int64_t columns) {
    int64_t widest = 0, varying = 0;
    double total = 0;
    for (int64_t column = 0; column < columns; column++) {
        widest = deviations[column] > deviations[widest] ? column : widest;
        total += deviations[column] * deviations[column];
        varying += deviations[column] > 0;
    }
    double share = varying > 1 ? pow(deviations[widest], 2) / total : 0;
    if (share > (varying > 2 ? SWAMPING : SWAMPING_OF_TWO))
        rt_note(context, RETINO_WARNING,
                "%s has %.1f%% of the variance and swamps the other columns; try --scale standard",
                rt_describe_column(names, widest).text, 100 * share);
}
