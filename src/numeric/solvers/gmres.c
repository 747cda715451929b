#include "numeric/solvers/gmres.h"

#include "core/pool.h"

#include <math.h>
#include <string.h>

enum {
    MOST_STEPS = 120,
    PARTS = 8, /* of the rows; fixed, so that the sums do not depend on the threads */
    CHUNK = 512,
    MOST_VECTORS = RT_QUAD * (MOST_STEPS + 1)
};
#define SLACK 30 /* by which the true residual may exceed the one that the steps reckon with */

typedef struct rotation {
    double cosine, sine;
} rotation;

struct rt_gmres {
    rt_arena *arena;
    const rt_kernels *kernels;
    rt_csr matrices[2]; /* as given, and transposed */
    const rt_rough_lu *factor;
    rt_quad *basis[MOST_STEPS + 1], *work;

    /* One pass over the rows: out = matrix x in, if there is a matrix, plus the first `mixed`
     * blocks of the basis times the squares in `mixture`. Then `sums` gets its products with
     * `measured`. */
    struct pass {
        const rt_csr *matrix;
        const rt_quad *in;
        rt_quad *out;
        rt_quad *const *mixed, *const *measured;
        int mixed_count, measured_count;
    } pass;
    rt_quad mixture[MOST_VECTORS], sums[PARTS][MOST_VECTORS];

    /* The least-squares problem, which rotations keep triangular. */
    rt_quad columns[MOST_STEPS][MOST_VECTORS], targets[MOST_VECTORS];
    rotation rotations[MOST_VECTORS][RT_QUAD];
};

static void multiply_rows(const rt_csr *matrix, const rt_quad *in, int64_t first, int64_t count,
                          rt_quad *out) {
    for (int64_t row = first; row < first + count; row++) {
        rt_quad sum = {{0}};
        for (int i = matrix->start[row]; i < matrix->start[row + 1]; i++)
            rt_add_quad(&sum, matrix->value[i], in + matrix->index[i]);
        out[row] = sum;
    }
}

static void pass_over_part(void *argument, int64_t part, int worker) {
    (void)worker;
    rt_gmres *self = argument;
    const struct pass *pass = &self->pass;
    int64_t size = self->factor->size, end = size * (part + 1) / PARTS;
    memset(self->sums[part], 0, sizeof(rt_quad) * RT_QUAD * (size_t)pass->measured_count);
    for (int64_t first = size * part / PARTS; first < end; first += CHUNK) {
        int64_t count = RT_MIN(CHUNK, end - first);
        if (pass->matrix)
            multiply_rows(pass->matrix, pass->in, first, count, pass->out);
        for (int64_t i = 0; i < pass->mixed_count; i++)
            self->kernels->add_quad_mixtures(pass->mixed[i] + first, self->mixture + RT_QUAD * i,
                                             count, pass->out + first);
        for (int64_t i = 0; i < pass->measured_count; i++)
            self->kernels->add_quad_products(pass->measured[i] + first, pass->out + first, count,
                                             self->sums[part] + RT_QUAD * i);
    }
}

/* Leaves the totals in the first part's sums. */
static retino_status run_pass(retino_context *context, rt_gmres *self, struct pass pass) {
    self->pass = pass;
    RT_CHECK(rt_parallel(context, PARTS, pass_over_part, self));
    for (int part = 1; part < PARTS; part++)
        for (int i = 0; i < RT_QUAD * pass.measured_count; i++)
            rt_add_quad(self->sums[0] + i, 1, self->sums[part] + i);
    return RETINO_OK;
}

retino_status rt_gmres_multiply(retino_context *context, rt_gmres *self, bool is_transposed,
                                const rt_quad *in, rt_quad *out) {
    return run_pass(context, self, (struct pass){self->matrices + is_transposed, in, out});
}

/* From the products of the rows in `from` with themselves, which are in the sums, finds R and makes
 * a block of the basis so that from = block x R. */
static retino_status add_block(retino_context *context, rt_gmres *self, rt_quad *from, int block,
                               rt_quad *upper) {
    const rt_quad *gram = self->sums[0];
    rt_quad *inverse = self->mixture;
    for (int j = 0; j < RT_QUAD; j++) {
        for (int i = 0; i < RT_QUAD; i++) {
            double rest = gram[i].lanes[j];
            for (int k = 0; k < i && i <= j; k++)
                rest -= upper[k].lanes[i] * upper[k].lanes[j];
            upper[i].lanes[j] = i < j    ? rest / upper[i].lanes[i]
                                : i == j ? sqrt(fmax(rest, 1e-15 * gram[j].lanes[j]) + 1e-200)
                                         : 0;
        }
    }
    for (int i = RT_QUAD - 1; i >= 0; i--) {
        inverse[i] = (rt_quad){{0}};
        inverse[i].lanes[i] = 1 / upper[i].lanes[i];
        for (int k = i + 1; k < RT_QUAD; k++)
            rt_add_quad(inverse + i, -upper[i].lanes[k] / upper[i].lanes[i], inverse + k);
    }
    if (!self->basis[block])
        self->basis[block] = RT_NEW(context, self->arena, rt_quad, self->factor->size);
    RT_CHECK(self->arena->status);
    memset(self->basis[block], 0, sizeof(rt_quad) * (size_t)self->factor->size);
    return run_pass(context, self,
                    (struct pass){.out = self->basis[block], .mixed = &from, .mixed_count = 1});
}

static void rotate(rotation by, rt_quad *a, rt_quad *b) {
    for (int lane = 0; lane < RT_QUAD; lane++) {
        double own = a->lanes[lane], other = b->lanes[lane];
        a->lanes[lane] = by.cosine * own + by.sine * other;
        b->lanes[lane] = by.cosine * other - by.sine * own;
    }
}

/* Each column has four entries below its diagonal. */
static void triangulate(rt_gmres *self, int step) {
    rt_quad *column = self->columns[step];
    for (int row = 0; row < RT_QUAD * (step + 1); row++) {
        for (int i = 0; i < RT_QUAD; i++) {
            rotation *by = &self->rotations[row][i];
            if (row >= RT_QUAD * step) {
                double a = column[row].lanes[row % RT_QUAD],
                       b = column[row + 1 + i].lanes[row % RT_QUAD];
                double length = sqrt(a * a + b * b);
                *by = length > 0 ? (rotation){a / length, b / length} : (rotation){1, 0};
                rotate(*by, self->targets + row, self->targets + row + 1 + i);
            }
            rotate(*by, column + row, column + row + 1 + i);
        }
    }
}

static retino_status take_step(retino_context *context, rt_gmres *self, bool is_transposed,
                               int step, rt_quad *image) {
    rt_quad *column = self->columns[step];
    int known = RT_QUAD * (step + 1);
    memcpy(self->work, self->basis[step], sizeof(rt_quad) * (size_t)self->factor->size);
    rt_solve_lu(self->factor, is_transposed, self->work);
    RT_CHECK(run_pass(context, self,
                      (struct pass){self->matrices + is_transposed, self->work, image,
                                    .measured = self->basis, .measured_count = step + 1}));
    memset(self->mixture, 0, sizeof(rt_quad) * (size_t)known);
    for (int i = 0; i < known; i++) {
        column[i] = self->sums[0][i];
        rt_add_quad(self->mixture + i, -1, column + i);
    }
    RT_CHECK(run_pass(context, self,
                      (struct pass){NULL, NULL, image, self->basis, &image, step + 1, 1}));
    RT_CHECK(add_block(context, self, image, step + 1, column + known));
    triangulate(self, step);
    return RETINO_OK;
}

static bool is_within(const rt_quad *residuals, int64_t count, rt_quad squares, double tolerance) {
    for (int lane = 0; lane < RT_QUAD; lane++) {
        double sum = 0;
        for (int64_t i = 0; i < count; i++)
            sum += residuals[i].lanes[lane] * residuals[i].lanes[lane];
        if (!(sum <= tolerance * tolerance * squares.lanes[lane]))
            return false;
    }
    return true;
}

static retino_status combine(retino_context *context, rt_gmres *self, bool is_transposed, int steps,
                             rt_quad *solution) {
    for (int row = RT_QUAD * steps - 1; row >= 0; row--) {
        rt_quad rest = self->targets[row];
        for (int i = row + 1; i < RT_QUAD * steps; i++)
            rt_add_quad(&rest, -self->columns[i / RT_QUAD][row].lanes[i % RT_QUAD],
                        self->mixture + i);
        self->mixture[row] = (rt_quad){{0}};
        rt_add_quad(self->mixture + row, 1 / self->columns[row / RT_QUAD][row].lanes[row % RT_QUAD],
                    &rest);
    }
    memset(solution, 0, sizeof(rt_quad) * (size_t)self->factor->size);
    RT_CHECK(run_pass(context, self,
                      (struct pass){.out = solution, .mixed = self->basis, .mixed_count = steps}));
    rt_solve_lu(self->factor, is_transposed, solution);
    return RETINO_OK;
}

retino_status rt_gmres_solve(retino_context *context, rt_gmres *self, bool is_transposed,
                             double tolerance, rt_quad *rows) {
    int size = self->factor->size, steps = 0;
    rt_quad squares, *image = self->work + size;
    RT_CHECK(run_pass(context, self,
                      (struct pass){.out = rows, .measured = &rows, .measured_count = 1}));
    for (int lane = 0; lane < RT_QUAD; lane++)
        squares.lanes[lane] = self->sums[0][lane].lanes[lane];
    memset(self->targets, 0, sizeof self->targets);
    RT_CHECK(add_block(context, self, rows, 0, self->targets));
    for (; steps < MOST_STEPS &&
           !is_within(self->targets + (int64_t)RT_QUAD * steps, RT_QUAD, squares, tolerance);
         steps++) {
        RT_CHECK(rt_progress(context, "eigenvectors", -1));
        RT_CHECK(take_step(context, self, is_transposed, steps, image));
    }
    RT_CHECK(combine(context, self, is_transposed, steps, self->work));
    RT_CHECK(rt_gmres_multiply(context, self, is_transposed, self->work, image));
    for (int row = 0; row < size; row++) {
        rt_add_quad(image + row, -1, rows + row);
        rows[row] = self->work[row];
    }
    return is_within(image, size, squares, SLACK * tolerance)
               ? RETINO_OK
               : RT_FAIL(context, RETINO_NOT_CONVERGED,
                         "a linear system did not settle in %d steps", steps);
}

static retino_status transpose(retino_context *context, rt_arena *arena, const rt_csr *matrix,
                               rt_csr *out) {
    int size = matrix->size, entries = matrix->start[size];
    *out = (rt_csr){size, RT_NEW(context, arena, int, size + 1),
                    RT_NEW(context, arena, int, entries), RT_NEW(context, arena, double, entries)};
    RT_CHECK(arena->status);
    for (int i = 0; i < entries; i++)
        out->start[matrix->index[i]]++;
    for (int row = 0; row < size; row++)
        out->start[row + 1] += out->start[row];
    for (int row = size - 1; row >= 0; row--) {
        for (int i = matrix->start[row]; i < matrix->start[row + 1]; i++) {
            int place = --out->start[matrix->index[i]];
            out->index[place] = row;
            out->value[place] = matrix->value[i];
        }
    }
    return RETINO_OK;
}

retino_status rt_gmres_new(retino_context *context, rt_arena *arena, const rt_csr *matrix,
                           const rt_rough_lu *factor, rt_gmres **solver) {
    rt_gmres *self = *solver = RT_NEW(context, arena, rt_gmres, 1);
    RT_CHECK(arena->status);
    self->arena = arena;
    self->factor = factor;
    self->matrices[0] = *matrix;
    self->work = RT_NEW_2D(context, arena, rt_quad, 2, matrix->size);
    RT_CHECK(rt_choose_kernels(context, &self->kernels));
    return transpose(context, arena, matrix, self->matrices + 1);
}
