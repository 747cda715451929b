/* The clock, the process, its memory and its processor. */
#ifndef RT_PLATFORM_SYSTEM_H
#define RT_PLATFORM_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>

/* From an arbitrary start, and never set back. */
double rt_seconds(void);

int rt_process_id(void);

/* Lets another thread run. */
void rt_yield(void);

/* Zeroed pages, or NULL. */
void *rt_map_pages(size_t bytes);
void rt_unmap_pages(void *pages, size_t bytes);
void rt_prefer_huge_pages(void *pages, size_t bytes);

/* To ask before calling a library that does not survive a failed allocation. */
bool rt_can_map(size_t bytes);

/* Each means that the system saves the registers too. Only those of the processor's family exist.
 */
bool rt_has_avx2(void);
bool rt_has_avx512_vnni(void);
bool rt_has_arm_dot_product(void);

#endif
