/* Tells whether sites lie on a lattice, at any angle and pitch, and even when they were measured
 * roughly: only the steps between near sites are rounded, so errors do not add up. */
#include "layout/geometry/site_lattice.h"

#include "core/shape.h"

#include <lapacke.h>
#include <string.h>

enum {
    AXES = RT_PLACE_AXES,
    SEEDS = 8,               /* sites to start from, as one may lie beside a hole */
    MOST_CELLS_PER_SITE = 16 /* sparser sites gain nothing from a lattice */
};

#define INDEPENDENT 0.5  /* the sine of the least angle between a step and the others */
#define ON_A_POINT 0.3   /* in steps */
#define CONSISTENT 0.98  /* of the steps between near sites */
#define HEX_COSINE 0.25  /* half way from a right angle's to that of 60 degrees */
#define LONGEST_STEP 1e6 /* keeps whole coordinates far from overflow */

typedef struct basis {
    int rank;
    bool is_hex;
    double step[AXES][AXES], dual[AXES][AXES];
} basis;

static double dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void find_gap(const rt_sites *sites, int32_t from, int32_t to, double *gap) {
    for (int axis = 0; axis < AXES; axis++)
        gap[axis] = axis < sites->axes
                        ? rt_site_point(sites, to)[axis] - rt_site_point(sites, from)[axis]
                        : 0;
}

static bool find_duals(basis *self) {
    double gram[AXES][AXES] = {{0}};
    for (int a = 0; a < self->rank; a++)
        for (int b = 0; b < self->rank; b++)
            gram[a][b] = dot(self->step[a], self->step[b]);
    memcpy(self->dual, self->step, sizeof self->dual);
    return LAPACKE_dposv(LAPACK_ROW_MAJOR, 'L', self->rank, AXES, gram[0], AXES, self->dual[0],
                         AXES) == 0;
}

/* Leaves in `gap` what the steps do not span, and gives how many of each it holds. */
static void decompose(const basis *self, double *gap, double *amounts) {
    for (int i = 0; i < self->rank; i++)
        amounts[i] = dot(self->dual[i], gap);
    for (int i = 0; i < self->rank; i++)
        for (int axis = 0; axis < AXES; axis++)
            gap[axis] -= amounts[i] * self->step[i][axis];
}

/* The shortest independent steps from one site. Those of hexagons lie 60 degrees apart. */
static bool choose_basis(const rt_sites *sites, int32_t seed, basis *self) {
    *self = (basis){0};
    for (int i = 0; i < sites->near_count && self->rank < sites->axes; i++) {
        double *step = self->step[self->rank], rest[AXES], amounts[AXES];
        find_gap(sites, seed, rt_near_sites(sites, seed)[i].index, step);
        memcpy(rest, step, sizeof rest);
        decompose(self, rest, amounts);
        if (dot(rest, rest) < INDEPENDENT * INDEPENDENT * dot(step, step))
            continue;
        for (int other = 0; other < self->rank; other++) {
            double *earlier = self->step[other];
            double cosine = dot(step, earlier) / sqrt(dot(step, step) * dot(earlier, earlier));
            self->is_hex = self->is_hex || fabs(cosine) > HEX_COSINE;
            for (int axis = 0; cosine < 0 && axis < AXES; axis++)
                step[axis] = -step[axis];
        }
        self->rank++;
        if (!find_duals(self))
            return false;
    }
    return !self->is_hex || sites->axes == 2;
}

/* False unless the gap is nearly a whole number of steps. */
static bool step_to(const rt_sites *sites, const basis *steps, int32_t from, int32_t to,
                    rt_lattice_point *point) {
    double gap[AXES], amounts[AXES] = {0};
    find_gap(sites, from, to, gap);
    decompose(steps, gap, amounts);
    bool is_whole = dot(gap, gap) <= ON_A_POINT * ON_A_POINT * dot(steps->step[0], steps->step[0]);
    for (int i = 0; i < steps->rank; i++) {
        is_whole = is_whole && fabs(amounts[i] - round(amounts[i])) <= ON_A_POINT &&
                   fabs(amounts[i] + point->at[i]) < LONGEST_STEP;
        point->at[i] += is_whole ? (int32_t)lround(amounts[i]) : 0;
    }
    return is_whole;
}

typedef struct walk {
    rt_lattice_point *lattice_points;
    int32_t *queue;
    bool *is_reached;
} walk;

/* An island is reached in one leap from the seed. */
static bool walk_from(const rt_sites *sites, const basis *steps, int32_t seed, const walk *self) {
    int32_t tail = 0, island = 0;
    int near = RT_MIN(sites->near_count, steps->is_hex ? 6 : 2 * steps->rank);
    double agreeing = 0;
    memset(self->is_reached, 0, (size_t)sites->count);
    for (int32_t head = 0; head < sites->count; head++) {
        if (head == tail) {
            while (self->is_reached[island])
                island++;
            int32_t first = self->queue[tail++] = head ? island : seed;
            self->lattice_points[first] = (rt_lattice_point){{0}};
            self->is_reached[first] = true;
            if (!step_to(sites, steps, seed, first, &self->lattice_points[first]))
                return false;
        }
        int32_t from = self->queue[head];
        for (int i = 0; i < near; i++) {
            int32_t to = rt_near_sites(sites, from)[i].index;
            rt_lattice_point point = self->lattice_points[from];
            if (!step_to(sites, steps, from, to, &point))
                continue;
            if (!self->is_reached[to]) {
                self->is_reached[self->queue[tail++] = to] = true;
                self->lattice_points[to] = point;
            }
            agreeing += memcmp(&point, &self->lattice_points[to], sizeof point) == 0;
        }
    }
    return agreeing >= CONSISTENT * near * sites->count;
}

/* The turn under which columns run along x, and rows along y. */
static rt_motion upright_turn(const rt_sites *sites, const basis *steps) {
    rt_motion turns[RT_MOST_TURNS];
    int best = 0;
    double most = -INFINITY;
    for (int i = 0, count = rt_list_turns(&sites->region, turns); i < count; i++) {
        double sum = 0;
        for (int along = 0; along < steps->rank; along++) {
            rt_lattice_point unit = {{0}};
            double place[RT_LATTICE_AXES] = {0};
            unit.at[along] = 1;
            rt_point_place(&sites->region, rt_move(&turns[i], unit), place);
            sum +=
                dot(place, steps->step[along]) / sqrt(dot(steps->step[along], steps->step[along]));
        }
        best = sum > most + 1e-9 ? i : best;
        most = fmax(most, sum);
    }
    return turns[best];
}

static retino_status take_cells(retino_context *context, rt_arena *arena, rt_sites *sites,
                                const basis *steps, const rt_lattice_point *lattice_points) {
    sites->region =
        (rt_lattice_region){{.axes = sites->axes}, rt_choose_lattice(steps->is_hex), NULL};
    rt_motion motion = upright_turn(sites, steps);
    sites->region.shape = rt_box_around(&sites->region, lattice_points, sites->count, &motion);
    int64_t cells = rt_shape_size(&sites->region.shape);
    if (cells < 0 || cells > RT_MIN((int64_t)MOST_CELLS_PER_SITE * sites->count, RT_MAX_CELLS))
        return RETINO_OK;
    bool *is_taken = RT_NEW(context, arena, bool, cells);
    RT_CHECK(arena->status);
    for (int32_t site = 0; site < sites->count; site++) {
        int32_t cell = sites->cell_of[site] =
            rt_site_at(&sites->region, rt_move(&motion, lattice_points[site]));
        if (is_taken[cell])
            return RETINO_OK;
        is_taken[cell] = true;
    }
    sites->is_lattice = true;
    return RETINO_OK;
}

retino_status rt_detect_lattice(retino_context *context, rt_sites *sites) {
    retino_status status;
    rt_arena arena = {0};
    walk scratch = {RT_NEW(context, &arena, rt_lattice_point, sites->count),
                    RT_NEW(context, &arena, int32_t, sites->count),
                    RT_NEW(context, &arena, bool, sites->count)};
    RT_TRY(arena.status);
    double centre[AXES] = {0};
    for (int64_t i = 0; i < (int64_t)sites->count * sites->axes; i++)
        centre[i % sites->axes] += sites->points[i] / sites->count;
    rt_ranked seeds[SEEDS];
    int seed_count = RT_MIN(SEEDS, sites->count);
    rt_kd_nearest(&sites->tree, centre, -1, seeds, seed_count);
    for (int i = 0; i < seed_count && !sites->is_lattice; i++) {
        basis steps;
        RT_TRY(rt_poll(context));
        if (!choose_basis(sites, seeds[i].index, &steps) ||
            !walk_from(sites, &steps, seeds[i].index, &scratch))
            continue;
        RT_TRY(take_cells(context, &arena, sites, &steps, scratch.lattice_points));
        /* A staggered probe runs along its squares' diagonal, and fits a box only as hexagons. */
        steps.is_hex = true;
        if (!sites->is_lattice && sites->axes == 2 && steps.rank == 2)
            RT_TRY(take_cells(context, &arena, sites, &steps, scratch.lattice_points));
    }
    if (!sites->is_lattice)
        sites->region = (rt_lattice_region){.lattice = &rt_square_lattice};
cleanup:
    rt_arena_free(&arena);
    return status;
}
