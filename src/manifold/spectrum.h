/* What a falling list of eigenvalues says about the dimension. */
#ifndef RT_MANIFOLD_SPECTRUM_H
#define RT_MANIFOLD_SPECTRUM_H

#include "core/model.h"

typedef struct rt_dimension {
    int value;     /* how many eigenvalues come before the steepest drop */
    bool is_clear; /* the drop is steep, and little follows it */
} rt_dimension;

rt_dimension rt_estimate_dimension(const double *spectrum, int length);

/* Adds the facts "eigenvalues" and "eigenvalue_ratios". */
void rt_add_spectrum(retino_context *context, retino_model *model, const double *spectrum,
                     int length);

#endif
