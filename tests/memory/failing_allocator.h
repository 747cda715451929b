/* Stands between the library and the allocator, through the linker's --wrap. What other libraries
 * allocate inside themselves does not pass here. For one thread only. */
#ifndef TESTS_FAILING_ALLOCATOR_H
#define TESTS_FAILING_ALLOCATOR_H

#include <stdbool.h>
#include <stdint.h>

/* Starts counting allocations from 1, and asks before each whether it fails. NULL fails none. */
void watch_allocations(bool (*should_fail)(int64_t number));

/* Since the last watch_allocations(). */
int64_t allocations_tried(void);
int64_t allocations_not_freed(void);

/* Whether the calls that lead here have not led to an allocation since the last watch. */
bool is_new_call_path(void);

/* Prints the calls that led to the failed allocation, in a form that addr2line takes. */
void print_failed_allocation(void);

#endif
