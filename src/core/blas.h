/* What it takes to call OpenBLAS safely. */
#ifndef RT_CORE_BLAS_H
#define RT_CORE_BLAS_H

#include "core/context.h"

#include <cblas.h>

/* Each thread that is inside OpenBLAS uses a buffer of 128 MiB and a page, most of it untouched. */
#define RT_BLAS_BUFFER_BYTES ((size_t)129 << 20)

/* Threaded BLAS rounds differently at each thread count, so it is held to one thread while we call
 * it. The count is process-wide and may be NumPy's too; the last release restores it. */
void rt_blas_hold(void);
void rt_blas_release(void);

/* OpenBLAS tries for ever to map a buffer that it cannot get, and keeps those that it has. So work
 * that calls BLAS or LAPACK begins with this, which under a limit on address space makes it map the
 * first, or fails. */
retino_status rt_blas_reserve(retino_context *context);
void rt_blas_unreserve(retino_context *context);

/* Whether each of the context's other threads could get a buffer now. */
bool rt_blas_has_room(const retino_context *context);

#endif
