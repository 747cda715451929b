/* Locally linear embedding: the bottom eigenvectors of M, the sum of the patches' squares. */
#include "core/types.h"
#include "manifold/methods/patches.h"
#include "numeric/eigen.h"
#include "numeric/solvers/least_singular.h"
#include "numeric/solvers/lowest_eigen.h"

#include <string.h>

#define SHIFT 1e-13 /* of M's largest diagonal entry, which makes it invertible */
#define TOLERANCE 1e-8
#define ROUGHNESS 3e-4 /* the quickest on principal components of images */

typedef struct alignment {
    const rt_ranked *lists;
    const rt_patches *patches;
    int32_t size;

    rt_buffer indices, values;
    rt_csr matrix;
    double shift;
} alignment;

/* Slot 0 of a patch is its own point. */
static int32_t member_in_slot(const alignment *self, int32_t owner, int64_t slot) {
    return slot == 0 ? owner : self->lists[(int64_t)owner * self->patches->k + slot - 1].index;
}

/* Lists, for each point, the patch slots that it fills, as owner x (k + 1) + slot. */
static retino_status list_slots(retino_context *context, rt_arena *arena, const alignment *self,
                                int64_t **start, int64_t **slots) {
    int64_t width = self->patches->k + 1, total = self->size * width;
    *start = RT_NEW(context, arena, int64_t, self->size + 1);
    *slots = RT_NEW(context, arena, int64_t, total);
    RT_CHECK(arena->status);
    for (int64_t i = 0; i < total; i++)
        (*start)[member_in_slot(self, (int32_t)(i / width), i % width)]++;
    for (int32_t row = 0; row < self->size; row++)
        (*start)[row + 1] += (*start)[row];
    for (int64_t i = total - 1; i >= 0; i--)
        (*slots)[--(*start)[member_in_slot(self, (int32_t)(i / width), i % width)]] = i;
    return RETINO_OK;
}

/* `place_of` tells where a column's entry lies, if that is not before the row's start. */
static void add_patch_row(alignment *self, int32_t row, int64_t owner_slot, int *place_of) {
    int64_t width = self->patches->k + 1, rank = self->patches->rank;
    int32_t owner = (int32_t)(owner_slot / width);
    const double *vectors = self->patches->vectors + owner * rank * width;
    int *end = &self->matrix.start[row + 1];
    for (int64_t slot = 0; slot < width; slot++) {
        int32_t column = member_in_slot(self, owner, slot);
        if (place_of[column] < self->matrix.start[row]) {
            place_of[column] = (*end)++;
            self->matrix.index[place_of[column]] = column;
            self->matrix.value[place_of[column]] = 0;
        }
        for (const double *vector = vectors; vector < vectors + rank * width; vector += width)
            self->matrix.value[place_of[column]] += vector[owner_slot % width] * vector[slot];
    }
}

static retino_status assemble(retino_context *context, rt_arena *arena, alignment *self) {
    int64_t *start, *slots;
    rt_csr *matrix = &self->matrix;
    *matrix = (rt_csr){self->size, RT_NEW(context, arena, int, self->size + 1), NULL, NULL};
    int *place_of = RT_NEW(context, arena, int, self->size);
    int *diagonal = RT_NEW(context, arena, int, self->size);
    RT_CHECK(list_slots(context, arena, self, &start, &slots));
    memset(place_of, -1, sizeof(int) * (size_t)self->size);
    self->shift = 0;
    for (int32_t row = 0; row < self->size; row++) {
        int64_t room = matrix->start[row] + (start[row + 1] - start[row]) * (self->patches->k + 1);
        if (room > INT32_MAX)
            return RT_FAIL(context, RETINO_NO_MEMORY,
                           "LLE's matrix has over 2^31 entries; use fewer points or --neighbors");
        RT_CHECK(rt_poll(context));
        RT_CHECK(rt_buffer_reserve(context, &self->indices, room, 1, sizeof(int)));
        RT_CHECK(rt_buffer_reserve(context, &self->values, room, 1, sizeof(double)));
        matrix->index = self->indices.data;
        matrix->value = self->values.data;
        matrix->start[row + 1] = matrix->start[row];
        for (int64_t i = start[row]; i < start[row + 1]; i++)
            add_patch_row(self, row, slots[i], place_of);
        diagonal[row] = place_of[row];
        self->shift = fmax(self->shift, SHIFT * matrix->value[diagonal[row]]);
    }
    /* LTSA says nothing of a point that is nobody's neighbour. A 1 keeps it out of the null space.
     */
    for (int32_t row = 0; row < self->size; row++)
        matrix->value[diagonal[row]] += matrix->value[diagonal[row]] > 0 ? self->shift : 1;
    return RETINO_OK;
}

static int64_t least_neighbours(const retino_embed_options *options) {
    int64_t dims = options->dims;
    const int64_t least[] = {[RETINO_LLE_STANDARD] = dims,
                             [RETINO_LLE_MODIFIED] = dims + 1,
                             [RETINO_LLE_LTSA] = dims + 2,
                             [RETINO_LLE_HESSIAN] = dims * (dims + 3) / 2 + 1};
    return least[options->variant];
}

static retino_status check_neighbours(retino_context *context, const rt_embed_job *job) {
    int64_t least = least_neighbours(&job->options);
    if (job->near.k >= least)
        return RETINO_OK;
    return RT_FAIL(context, RETINO_BAD_INPUT,
                   "with %d neighbour%s each, the %s do not fix %" PRId64
                   " dimensions; this form of LLE needs --neighbors %" PRId64
                   " or more, and more points than that",
                   job->near.k, rt_plural(job->near.k), job->space->noun, job->options.dims, least);
}

static retino_status solve_squared(retino_context *context, rt_arena *arena, alignment *self,
                                   rt_embedding *embedding, double *values) {
    double *constant = RT_NEW(context, arena, double, self->size);
    RT_CHECK(assemble(context, arena, self));
    for (int32_t i = 0; i < self->size; i++)
        constant[i] = 1 / sqrt(self->size);
    rt_low_problem problem = {&self->matrix,   self->shift, constant,
                              embedding->dims, TOLERANCE,   ROUGHNESS};
    return rt_lowest_eigenpairs(context, &problem, values, embedding->points);
}

/* Standard LLE has one patch vector for each point, and they make the square matrix I - W. */
static retino_status solve_unsquared(retino_context *context, const alignment *self,
                                     rt_embed_job *job, double *values) {
    retino_status status;
    rt_arena arena = {0};
    int64_t size = self->size, width = self->patches->k + 1, dims = job->embedding.dims;
    rt_csr matrix = {self->size, RT_NEW(context, &arena, int, size + 1),
                     RT_NEW_2D(context, &arena, int, size, width),
                     RT_NEW_2D(context, &arena, double, size, width)};
    double *points = RT_NEW_2D(context, &arena, double, size, dims);
    rt_numbering order;
    RT_TRY(rt_number_by_locality(context, &arena, &job->near.graph, &order));
    for (int64_t i = 0; i < size * width; i++) {
        int32_t owner = order.vertex_at[i / width];
        matrix.start[i / width + 1] = (int)i + 1;
        matrix.index[i] = order.number_of[member_in_slot(self, owner, i % width)];
        matrix.value[i] = -self->patches->vectors[owner * width + i % width];
    }
    bool iterates;
    RT_TRY(rt_prefers_iteration(context, &matrix, 2, (int)dims, &iterates));
    RT_TRY(iterates ? rt_least_singular_vectors(context, &matrix, (int)dims, values, points)
                    : RETINO_NOT_CONVERGED);
    rt_gather(points, order.number_of, size, sizeof(double) * (size_t)dims, NULL,
              job->embedding.points);
cleanup:
    rt_arena_free(&arena);
    return status;
}

static retino_status run_lle(retino_context *context, rt_embed_job *job) {
    RT_CHECK(check_neighbours(context, job));
    retino_status status;
    rt_arena arena = {0};
    int32_t count = job->space->count, dims = (int32_t)job->options.dims;
    rt_patches patches;
    alignment self = {job->near.lists, &patches, count};
    double *values = RT_NEW(context, &arena, double, dims);
    RT_TRY(rt_make_patches(context, &arena, job, &patches));
    RT_TRY(rt_new_embedding(context, job->arena, count, dims, 0, &job->embedding));
    bool is_square = job->options.variant == RETINO_LLE_STANDARD &&
                     dims <= RT_MOST_SINGULAR_VECTORS &&
                     (int64_t)count * (patches.k + 1) < INT32_MAX;
    status = is_square ? solve_unsquared(context, &self, job, values) : RETINO_NOT_CONVERGED;
    if (status == RETINO_NOT_CONVERGED)
        status = solve_squared(context, &arena, &self, &job->embedding, values);
    if (status == RETINO_NOT_CONVERGED)
        rt_prefix_message(context, "LLE has no clear answer with so few --neighbors");
    for (int64_t axis = 0; status == RETINO_OK && axis < dims; axis++) {
        job->account.objective += fmax(values[axis], 0);
        rt_fix_sign(job->embedding.points + axis, count, dims);
    }
cleanup:
    rt_buffer_free(&self.indices);
    rt_buffer_free(&self.values);
    rt_arena_free(&arena);
    return status;
}

/* Mostly the sparse Cholesky factor. */
static double bytes_per_point(const retino_embed_options *options, double count, double k) {
    (void)options;
    (void)count;
    return 100 * k * k;
}

static void add_facts(retino_context *context, const rt_embed_job *job) {
    rt_model_add_real(context, job->model, "reconstruction_error", job->account.objective);
}

static int64_t chosen_variant(const retino_embed_options *options) {
    return options->variant;
}

const char *const rt_variant_names[] = {"standard", "modified", "ltsa", "hessian", NULL};

const rt_method rt_lle_method = {.run = run_lle,
                                 .bytes_per_point = bytes_per_point,
                                 .has_neighbour_count = true,
                                 .most_fitted = RT_MOST_EIGEN_ROWS,
                                 .add_facts = add_facts,
                                 .takes = RT_TAKES_VARIANT,
                                 .variants = {rt_variant_names, chosen_variant},
                                 .placement = RT_PLACE_BY_NEIGHBOURS,
                                 .uses_neighbours = true,
                                 .runs_by_piece = true,
                                 .has_unit_axes = true};
