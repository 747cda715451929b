/* Threaded BLAS rounds differently at each thread count, so it is held to one thread while we call
 * it. The count is process-wide and may be NumPy's too; the last release restores it. */
#ifndef RT_CORE_BLAS_H
#define RT_CORE_BLAS_H

#include <cblas.h>

void rt_blas_hold(void);
void rt_blas_release(void);

#endif
