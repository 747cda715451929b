/* The state of a test of a map, which its steps share. */
#ifndef RT_CHECK_FINDINGS_STATE_H
#define RT_CHECK_FINDINGS_STATE_H

#include "check/findings/faults.h"
#include "core/source.h"
#include "layout/columns/usable.h"
#include "layout/geometry/sites.h"
#include "layout/views/view.h"

typedef struct rt_check {
    rt_arena *arena;
    const retino_moments *moments;
    rt_column_choice choice;
    uint64_t seed;
    rt_usable usable;        /* in the end, the columns on the map whose signals are sound */
    rt_partner_graph viewed; /* those, and the faulty ones that still sound like one place */
    rt_sites sites;
    int32_t *site_of;           /* per column of the table, or RT_NO_SITE; corrected in the end */
    bool *is_sound, *is_viewed; /* per column of the table; they choose the two graphs' columns */
    rt_faults faults;
    rt_view clearest; /* the view that showed the array best */
    const char *view; /* its name; NULL if the places were not compared */
} rt_check;

/* Takes a column with a faulty signal out of the test of places. */
static inline void rt_set_column_aside(rt_check *self, int32_t column) {
    self->is_sound[column] = self->is_viewed[column] = false;
}

/* The number that the user knows the column by. */
static inline int rt_input_number(const rt_check *self, int32_t column) {
    return self->choice.numbers ? self->choice.numbers[column] : column;
}

/* Per site, the column of the table that is there, or RT_NO_COLUMN. NULL when the arena fails. */
static inline int32_t *rt_list_holders(retino_context *context, const rt_check *self) {
    int32_t *holder = RT_NEW(context, self->arena, int32_t, self->sites.count);
    for (int32_t site = 0; holder && site < self->sites.count; site++)
        holder[site] = -1;
    for (int32_t column = 0; holder && column < self->moments->columns; column++)
        if (self->site_of[column] != RT_NO_SITE)
            holder[self->site_of[column]] = column;
    return holder;
}

#endif
