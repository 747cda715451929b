#include "layout/topology/packing.h"

#include "core/shape.h"
#include "layout/lattice_search/unlikeness.h"
#include "layout/search/assignment.h"
#include "layout/topology/tuning.h"

typedef struct survey {
    const rt_correlations *correlations;
    const rt_lattice_region *region;
    rt_assignment placed;
} survey;

/* The columns at some offsets from a column's point. False if one of those is vacant. */
static bool gather(const survey *self, int32_t column, const int32_t (*offsets)[2], int count,
                   int32_t *columns) {
    rt_lattice_point from = rt_point_of(self->region, self->placed.site_of[column]);
    for (int i = 0; i < count; i++) {
        int32_t site = rt_site_at(self->region, (rt_lattice_point){{from.at[0] + offsets[i][0],
                                                                    from.at[1] + offsets[i][1]}});
        columns[i] = site == RT_NO_SITE ? RT_NO_COLUMN : self->placed.column_at[site];
        if (columns[i] == RT_NO_COLUMN)
            return false;
    }
    return true;
}

/* A square's diagonals are equal. Among hexagons one of them is no longer than the sides. */
static double measure_square(const survey *self, int32_t column) {
    static const int32_t corners[][2] = {{0, 0}, {0, 1}, {1, 1}, {1, 0}};
    int32_t at[4];
    if (!gather(self, column, corners, 4, at))
        return NAN;
    double side = 0, one = rt_unlikeness(self->correlations, at[0], at[2]),
           other = rt_unlikeness(self->correlations, at[1], at[3]);
    for (int i = 0; i < 4; i++)
        side += rt_unlikeness(self->correlations, at[i], at[(i + 1) % 4]) / 4;
    return fmax(one, other) > side ? fabs(one - other) / (fmax(one, other) - side) : NAN;
}

/* Each side of a triangle is the short diagonal of a rhombus. Among squares one of the three is no
 * shorter than the diagonal that crosses it. */
static double measure_triangle(const survey *self, int32_t column) {
    static const int32_t corners_then_opposites[][2] = {{0, 0}, {0, 1},  {1, 0},
                                                        {1, 1}, {1, -1}, {-1, 1}};
    int32_t at[6];
    if (!gather(self, column, corners_then_opposites, 6, at))
        return NAN;
    double least = INFINITY, mean = 0;
    for (int i = 0; i < 3; i++) {
        double lead = rt_unlikeness(self->correlations, at[i], at[3 + i]) -
                      rt_unlikeness(self->correlations, at[(i + 1) % 3], at[(i + 2) % 3]);
        least = fmin(least, lead);
        mean += lead / 3;
    }
    return mean > 0 ? least / mean : NAN;
}

retino_status rt_measure_packing(retino_context *context, const rt_correlations *correlations,
                                 const rt_search_result *layout, double *packing) {
    *packing = NAN;
    if (layout->region.shape.axes != 2)
        return RETINO_OK;
    retino_status status;
    rt_arena arena = {0};
    survey self = {correlations, &layout->region};
    rt_ranked values[PACKING_SAMPLE];
    int32_t count = 0;
    RT_TRY(rt_new_assignment(context, &arena, correlations->count,
                             (int32_t)rt_shape_size(&layout->region.shape), layout->site_of,
                             &self.placed));
    double (*measure)(const survey *, int32_t) =
        layout->region.lattice->least_ring == 3 ? measure_triangle : measure_square;
    for (int32_t draw = 0; draw < correlations->count && count < PACKING_SAMPLE; draw++)
        count = rt_keep_number(values, count, measure(&self, rt_drawn_column(correlations, draw)));
    if (count >= LEAST_PACKING_SAMPLE)
        *packing = rt_median(values, count);
cleanup:
    rt_arena_free(&arena);
    return status;
}
