/* Which page of a TIFF file holds which channel, slice and time. */
#ifndef RT_IO_PICTURES_TIFF_ORDER_H
#define RT_IO_PICTURES_TIFF_ORDER_H

#include <stdlib.h>
#include <string.h>

#include "core/context.h"

enum {
    RT_CHANNELS,
    RT_SLICES,
    RT_TIMES,
    RT_STACK_AXES
};

typedef struct rt_page_order {
    int64_t size[RT_STACK_AXES];
    int64_t step[RT_STACK_AXES]; /* in pages */
    int64_t first_page;          /* -1 until one is known to be in this file */
    bool is_irregular, is_one_of_several;
} rt_page_order;

static inline int64_t rt_count_in(const char *text, int64_t absent) {
    long long count = *text ? strtoll(text, NULL, 10) : absent;
    return RT_MAX(RT_MIN(count, 1 << 20), 0);
}

/* `order` has the letters C, Z and T, with the fastest axis first. */
static inline void rt_set_page_steps(rt_page_order *self, const char *order) {
    static const char letters[] = "CZT";
    int64_t step = 1;
    for (int axes = 0; *order && axes < RT_STACK_AXES; order++) {
        const char *letter = strchr(letters, *order);
        if (!letter)
            continue;
        self->step[letter - letters] = step;
        step *= self->size[letter - letters];
        axes++;
    }
}

static inline int64_t rt_count_pages(const rt_page_order *self) {
    return self->size[RT_CHANNELS] * self->size[RT_SLICES] * self->size[RT_TIMES];
}

/* From the XML of OME-TIFF. `key` picks among several images, and may be NULL. */
retino_status rt_read_ome(retino_context *context, const char *path, const char *description,
                          const char *key, rt_page_order *self);

#endif
