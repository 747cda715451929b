#include "layout/topology/ghost.h"

#include "layout/columns/group_moments.h"
#include "layout/geometry/alignment.h"
#include "layout/topology/tuning.h"

#include <stdlib.h>

retino_status rt_pair_closest(retino_context *context, rt_arena *arena,
                              const rt_partner_graph *usable, int32_t **twin) {
    int32_t columns = usable->columns.count, paired = 0;
    *twin = NULL;
    if (columns < 2 * LEAST_PIECE)
        return RETINO_OK;
    int32_t *closest = RT_NEW(context, arena, int32_t, columns);
    RT_CHECK(arena->status);
    for (int32_t column = 0; column < columns; column++) {
        int32_t other = rt_partners_of(&usable->partners, column)->index;
        bool is_mutual = rt_partners_of(&usable->partners, other)->index == column;
        closest[column] = is_mutual ? other : column;
        paired += is_mutual;
    }
    *twin = paired >= PAIRED * columns ? closest : NULL;
    return RETINO_OK;
}

retino_status rt_pair_by_mirror(retino_context *context, rt_arena *arena, const rt_sheet *sheet,
                                int axis, int32_t **twin) {
    const rt_partners *partners = &sheet->usable->partners;
    int32_t girth = (int32_t)sheet->region.shape.extent[axis], best = 0, all = 0;
    /* Mirror images have coordinates of one sum, around the girth. */
    int32_t *votes = RT_NEW(context, arena, int32_t, girth);
    int32_t *mirrored = RT_NEW(context, arena, int32_t, sheet->columns);
    RT_CHECK(arena->status);
    for (int32_t column = 0; column < sheet->columns; column++) {
        for (int i = 0; i < partners->length; i++) {
            int32_t other = rt_partners_of(partners, column)[i].index;
            int32_t from = sheet->cell[column].at[axis], to = sheet->cell[other].at[axis];
            if (abs(to - from) <= FAR || girth - abs(to - from) <= FAR ||
                rt_column_along(sheet, column, axis, to - from) != other)
                continue;
            /* The twin's own neighbours are partners too, but weaker ones. */
            votes[(from + to) % girth]++;
            all++;
            break;
        }
    }
    for (int32_t sum = 0; sum < girth; sum++)
        best = votes[sum] > votes[best] ? sum : best;
    for (int32_t column = 0; column < sheet->columns; column++) {
        int32_t from = sheet->cell[column].at[axis];
        int32_t other = rt_column_along(sheet, column, axis, (best + girth - from) % girth - from);
        mirrored[column] = other == RT_NO_COLUMN ? column : other;
    }
    *twin = votes[best] >= MIRROR_VOTES * sheet->columns && 2 * votes[best] > all ? mirrored : NULL;
    return RETINO_OK;
}

/* The correlation of a - b with the same step between their twins. */
static double correlate_steps(const rt_partner_graph *usable, const int32_t *twin, int32_t a,
                              int32_t b) {
    double alike = rt_likeness(usable, a, twin[a]) + rt_likeness(usable, b, twin[b]) -
                   rt_likeness(usable, a, twin[b]) - rt_likeness(usable, b, twin[a]);
    double spread = (1 - rt_likeness(usable, a, b)) * (1 - rt_likeness(usable, twin[a], twin[b]));
    return spread > 0 ? alike / (2 * sqrt(spread)) : 0;
}

/* The scene's own steps from a pixel to the next are unrelated in far places, so those of twins
 * correlate by 2 s / (1 + s^2). */
static retino_status estimate_share(retino_context *context, rt_arena *arena,
                                    const rt_partner_graph *usable, const int32_t *twin,
                                    double *share) {
    int32_t count = 0;
    rt_ranked *steps = RT_NEW(context, arena, rt_ranked, usable->columns.count);
    RT_CHECK(arena->status);
    for (int32_t a = 0; a < usable->columns.count; a++) {
        const rt_ranked *list = rt_partners_of(&usable->partners, a);
        int32_t b = list[list->index == twin[a]].index;
        if (twin[a] != a && twin[b] != b)
            steps[count++] = (rt_ranked){correlate_steps(usable, twin, a, b), a};
    }
    rt_rank(steps, count);
    double median = count > 0 ? fmin(steps[count / 2].cost, 1) : 0;
    *share = median > 0 ? (1 - sqrt(1 - median * median)) / median : 0;
    return RETINO_OK;
}

/* The graph's columns keep their numbers. It borrows from the moments, which the caller frees. */
static retino_status unmix(retino_context *context, rt_arena *arena, const rt_partner_graph *usable,
                           const int32_t *twin, double share, retino_moments **moments,
                           rt_partner_graph *unmixed) {
    const rt_correlations *mixed = &usable->columns;
    rt_correlations columns;
    rt_edge *terms = RT_NEW_2D(context, arena, rt_edge, mixed->count, 2);
    RT_CHECK(arena->status);
    for (int32_t a = 0; a < mixed->count; a++) {
        terms[a] = (rt_edge){a, a, 1};
        terms[mixed->count + a] =
            (rt_edge){twin[a], a, (float)-copysign(share, rt_correlation(mixed, a, twin[a]))};
    }
    RT_CHECK(
        rt_sum_moments(context, mixed, terms, 2 * (int64_t)mixed->count, mixed->count, moments));
    RT_CHECK(rt_correlate(context, arena, *moments, NULL, mixed->count, &columns));
    columns.shared_rows = fmin(columns.shared_rows, mixed->shared_rows);
    return rt_build_partner_graph(context, arena, &columns, usable->partners.length, unmixed);
}

/* Two fields that lie back to back have mirror images too. But only a ghost's twins grow more alike
 * towards the axis, where the scene itself makes them so. */
static retino_status judge_twins(retino_context *context, rt_arena *arena,
                                 const rt_partner_graph *usable, const int32_t *twin,
                                 const rt_search_result *found, rt_twin_finding *finding) {
    rt_sheet sheet;
    int32_t count = 0, mirrored, near = 0;
    double unlike = 0, unlike_near = 0;
    RT_CHECK(rt_new_sheet(context, arena, usable, found, &sheet));
    rt_lattice_point *points = RT_NEW(context, arena, rt_lattice_point, sheet.columns);
    rt_lattice_point *images = RT_NEW(context, arena, rt_lattice_point, sheet.columns);
    RT_CHECK(arena->status);
    for (int32_t a = 0; a < sheet.columns; a++) {
        if (twin[a] == a)
            continue;
        bool is_near = rt_cells_apart(&sheet, a, twin[a]) <= 2;
        double unlikeness = 1 - rt_likeness(usable, a, twin[a]);
        points[count] = rt_point_of(&found->region, found->site_of[a]);
        images[count++] = rt_point_of(&found->region, found->site_of[twin[a]]);
        near += is_near;
        unlike += unlikeness;
        unlike_near += is_near ? unlikeness : 0;
    }
    RT_CHECK(
        rt_align_lattice_points(context, &found->region, points, images, count, &mirrored, NULL));
    bool is_ghost = mirrored >= MIRRORED * count && near > 0 &&
                    unlike_near / near < AXIS_LIKENESS * unlike / count;
    *finding = 2 * near > count ? RT_NO_GHOST : is_ghost ? RT_MIRROR_GHOST : RT_UNPLACED_TWINS;
    return RETINO_OK;
}

retino_status rt_search_without_ghost(retino_context *context, rt_arena *arena,
                                      const rt_search_problem *problem, const int32_t *twin,
                                      rt_search_result *result, rt_ghost *ghost) {
    retino_status status;
    rt_arena scratch = {0};
    retino_moments *moments = NULL;
    rt_partner_graph unmixed;
    rt_search_problem again = *problem;
    rt_search_result found;
    again.usable = &unmixed;
    RT_TRY(estimate_share(context, &scratch, problem->usable, twin, &ghost->share));
    ghost->finding = ghost->share >= COPY ? RT_UNPLACED_TWINS : RT_NO_GHOST;
    if (ghost->share >= COPY || ghost->share < FAINT_GHOST)
        goto cleanup;
    RT_TRY(unmix(context, &scratch, problem->usable, twin, ghost->share, &moments, &unmixed));
    RT_TRY(rt_search_sheet(context, arena, &again, &found));
    if (found.is_grid)
        RT_TRY(judge_twins(context, &scratch, problem->usable, twin, &found, &ghost->finding));
    if (ghost->finding == RT_MIRROR_GHOST)
        *result = found;
cleanup:
    rt_arena_free(&scratch);
    retino_moments_free(moments);
    return status;
}
