#include "manifold/spectrum.h"

#include "core/shape.h"
#include "manifold/scaling.h"

#include <math.h>

#define NEGLIGIBLE 1e-6 /* of the largest: only rounding */
#define SMALL 0.01      /* of the largest: an axis under this does not count */
#define STEEP_DROP 4.0
#define CLEAR_DROP 2.5
#define CLEAR_SHARE 0.75

rt_dimension rt_estimate_dimension(const double *spectrum, int length) {
    rt_dimension estimate = {0, false};
    if (length == 0 || spectrum[0] <= 0)
        return estimate;
    double steepest = 0, total = 0, before = 0;
    for (int i = 0; i < length; i++)
        total += fmax(spectrum[i], 0);
    /* A long sheet drops steeply twice, and the later drop counts. */
    for (int i = 0; i < length && spectrum[i] >= SMALL * spectrum[0]; i++) {
        bool is_last = i + 1 == length;
        if (is_last && length >= RT_SPECTRUM_LENGTH)
            break;
        double drop = spectrum[i] / fmax(is_last ? 0 : spectrum[i + 1], NEGLIGIBLE * spectrum[0]);
        before += spectrum[i];
        if (drop >= fmin(steepest, STEEP_DROP))
            estimate = (rt_dimension){i + 1, drop >= CLEAR_DROP && before >= CLEAR_SHARE * total};
        steepest = fmax(steepest, drop);
    }
    return estimate;
}

void rt_add_spectrum(retino_context *context, retino_model *model, const double *spectrum,
                     int length) {
    int count = 0;
    while (count + 1 < length && spectrum[count + 1] > NEGLIGIBLE * fabs(spectrum[0]))
        count++;
    rt_model_add_list(context, model, "eigenvalues", RETINO_FLOAT64, spectrum, length);
    double *ratios = rt_model_add(context, model, "eigenvalue_ratios", RT_ENTRY_FACT,
                                  RETINO_FLOAT64, rt_shape_1d(count));
    for (int i = 0; ratios && i < count; i++)
        ratios[i] = spectrum[i] / spectrum[i + 1];
}
