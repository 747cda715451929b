#include "layout/methods/by_column.h"

#include "stats/partners/affinity.h"

/* Partners take most of the memory of a large sensor, and bench/wide.py is as exact with fewer. */
#define MANY_COLUMNS 50000
#define FEWER_PARTNERS 16

/* The published algorithm first sets columns aside, and finds the partners of the rest. */
static bool is_published(const retino_layout_options *options) {
    return options->method != RETINO_LAYOUT_GRID && options->method != RETINO_LAYOUT_FREE;
}

int32_t rt_partners_by_column(const retino_layout_options *options, int64_t columns) {
    return is_published(options) ? 0 : columns < MANY_COLUMNS ? RT_MOST_PARTNERS : FEWER_PARTNERS;
}

retino_status rt_lay_out_by_column(retino_context *context, rt_arena *arena,
                                   const rt_layout_problem *problem, rt_layout *layout) {
    rt_layout_method *method = is_published(problem->options) ? rt_lay_out_published
                               : problem->options->method == RETINO_LAYOUT_FREE ? rt_lay_out_free
                                                                                : rt_lay_out_grid;
    return method(context, arena, problem, layout);
}
