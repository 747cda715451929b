#include "manifold/embedding/placer.h"

#include "core/blas.h"
#include "core/pool.h"
#include "manifold/distance_matrix.h"
#include "manifold/methods/patches.h"
#include "numeric/graphs/paths.h"

#include <string.h>

#define BLOCKS_FOR_BUCKETS 8 /* whose search is quicker with many rows in each */
#define FORCE_STEPS 4
#define MOST_STRESS_STEPS 500
#define LEAST_SHRINKING 1e-3
#define SETTLED 1e-14 /* the squared step, where the points span about 1 */

static retino_status measure_paths(retino_context *context, rt_arena *arena, rt_placer *self) {
    const rt_embedding_model *model = &self->model;
    int32_t anchors = model->embedding.anchors;
    bool is_precise = model->precise_lengths && !model->embedding.anchor_points;
    RT_CHECK(rt_require_memory(context, (is_precise ? 8.0 : 4.0) * anchors * model->kept_count,
                               "this Isomap model", "fit it again with --landmarks"));

    self->paths = RT_NEW_LENGTHS(context, arena, anchors, model->kept_count, is_precise);
    RT_CHECK(rt_embedding_graph(context, arena, model, &self->graph));
    if (!model->embedding.anchor_points)
        return rt_all_paths(context, &self->graph, self->paths);
    return rt_paths_from(context, &self->graph, model->embedding.anchor_points, anchors,
                         self->paths.floats);
}

static retino_status load_training(retino_context *context, rt_arena *arena, rt_placer *self) {
    const rt_embedding_model *model = &self->model;
    retino_source training = {
        .name = "the model's rows", .type = model->training_type, .columns = model->columns};
    int64_t missing;
    RT_CHECK(
        rt_load_points(context, arena, &training, model->training, model->rows, &self->points));
    RT_CHECK(rt_complete_distances(context, arena, &self->points, &missing));
    rt_keep_points(&self->points, model->kept_rows, model->kept_count);
    return RETINO_OK;
}

retino_status rt_placer_prepare(retino_context *context, rt_arena *arena, rt_placer *self) {
    RT_CHECK(rt_blas_reserve(context));
    const rt_embedding_model *model = &self->model;
    self->points = (rt_points){.dims = model->columns,
                               .are_distances = model->are_distances,
                               .are_affinities = model->affinity == RETINO_AFFINITY_GIVEN,
                               .metric = model->metric,
                               .unit = model->unit,
                               .may_stay_in_table = true,
                               .recall = model->is_approximate ? &self->recall : NULL};
    if (model->placement == RT_PLACE_BY_COMPONENTS)
        return RETINO_OK;
    self->points.count = model->kept_count;
    if (model->training)
        RT_CHECK(load_training(context, arena, self));
    self->space = rt_point_space(&self->points);
    RT_CHECK(rt_point_search_new(context, arena, &self->points, model->k, &self->search));
    return model->placement == RT_PLACE_BY_PATHS ? measure_paths(context, arena, self) : RETINO_OK;
}

int64_t rt_placer_block(const rt_placer *self) {
    return (self->model.is_approximate ? BLOCKS_FOR_BUCKETS : 1) *
           rt_block_rows(sizeof(double) * (size_t)(self->points.dims + 2 * (int64_t)self->model.k));
}

/* In doubles. */
static int64_t scratch_size(const rt_placer *self) {
    int64_t k = self->model.placement == RT_PLACE_BY_NEIGHBOURS ? self->model.k : 0;
    return 2 * k * k + k + 2 * (int64_t)self->model.kept_count + self->model.embedding.dims;
}

static const double *fitted(const rt_placer *self, int32_t point) {
    return self->model.embedding.points +
           (int64_t)self->model.kept_rows[point] * self->model.embedding.dims;
}

static void enter_graph(const rt_placer *self, rt_ranked entry, double *lengths) {
    int64_t count = self->points.count;
    bool is_square = !self->model.embedding.anchor_points;
    /* A full matrix is symmetric, and a row of it is quicker to read than a column. */
    int64_t first = is_square ? entry.index * count : entry.index;
    for (int64_t anchor = 0; anchor < self->model.embedding.anchors; anchor++) {
        double length =
            entry.cost + rt_length_at(self->paths, first + (is_square ? anchor : anchor * count));
        lengths[anchor] = RT_MIN(lengths[anchor], length);
    }
}

static void measure_by_paths(const rt_placer *self, const double *row, const rt_ranked *nearest,
                             double *lengths) {
    const rt_embedding_model *model = &self->model;
    for (int32_t anchor = 0; anchor < model->embedding.anchors; anchor++)
        lengths[anchor] = INFINITY;
    enter_graph(self, nearest[0], lengths);
    for (int32_t i = 0; i < (model->radius > 0 ? self->points.count : model->k); i++) {
        rt_ranked entry =
            model->radius > 0 ? (rt_ranked){rt_row_distance(&self->points, row, i), i} : nearest[i];
        /* Where short circuits were cut, the new row must not make another. */
        bool is_cut_off =
            model->is_pruned && rt_graph_weight(&self->graph, nearest[0].index, entry.index) == 0;
        if (!is_cut_off && entry.cost < INFINITY &&
            (model->radius == 0 || entry.cost <= model->radius))
            enter_graph(self, entry, lengths);
    }
}

static void place_by_anchors(const rt_placer *self, const double *row, const rt_ranked *nearest,
                             double *lengths, double *coordinates) {
    const rt_embedding *embedding = &self->model.embedding;
    bool has_paths = self->model.placement == RT_PLACE_BY_PATHS;
    if (has_paths)
        measure_by_paths(self, row, nearest, lengths);
    for (int32_t anchor = 0; anchor < embedding->anchors; anchor++)
        rt_add_anchor_pull(
            embedding, anchor,
            has_paths ? lengths[anchor] : rt_row_distance(&self->points, row, anchor), coordinates);
    for (int axis = 0; axis < embedding->dims; axis++)
        coordinates[axis] *= self->model.unit;
}

/* Majorisation of this one point's stress, from its nearest point, with the others held still. */
static void place_by_stress(const rt_placer *self, const double *row, rt_ranked nearest,
                            double *scratch, double *coordinates) {
    int64_t count = self->points.count, dims = self->model.embedding.dims;
    double *targets = scratch, *weights = targets + count, *next = weights + count, total = 0;
    for (int32_t point = 0; point < count; point++) {
        double distance = rt_row_distance(&self->points, row, point);
        weights[point] = isnan(distance) ? 0 : pow(distance, -(double)self->model.stress);
        targets[point] = isnan(distance) ? 0 : distance * self->model.unit;
        total += weights[point];
    }
    memcpy(coordinates, fitted(self, nearest.index), sizeof(double) * (size_t)dims);
    for (int step = 0; step < MOST_STRESS_STEPS; step++) {
        memset(next, 0, sizeof(double) * (size_t)dims);
        for (int32_t point = 0; point < count; point++) {
            const double *other = fitted(self, point);
            double gap = sqrt(rt_squared_gap(coordinates, other, dims));
            double stretch = gap > 0 ? targets[point] / gap : 0, share = weights[point] / total;
            for (int64_t axis = 0; axis < dims; axis++)
                next[axis] += share * (other[axis] + stretch * (coordinates[axis] - other[axis]));
        }
        double moved = rt_squared_gap(next, coordinates, dims);
        memcpy(coordinates, next, sizeof(double) * (size_t)dims);
        if (moved <= SETTLED * self->model.unit * self->model.unit)
            break;
    }
}

static void place_by_neighbours(const rt_placer *self, const rt_ranked *nearest, double *scratch,
                                double *coordinates) {
    int k = self->model.k;
    while (k > 1 && isinf(nearest[k - 1].cost))
        k--;
    rt_barycentre(&self->space, nearest, k, self->model.regularization, scratch + k, scratch);
    for (int i = 0; i < k; i++)
        for (int axis = 0; axis < self->model.embedding.dims; axis++)
            coordinates[axis] += scratch[i] * fitted(self, nearest[i].index)[axis];
}

static rt_ranked affinity_to(const rt_placer *self, const double *row, const rt_ranked *nearest,
                             int32_t place) {
    const rt_embedding_model *model = &self->model;
    if (model->affinity == RETINO_AFFINITY_NEIGHBORS)
        return (rt_ranked){nearest[place].cost < INFINITY, nearest[place].index};
    double value = rt_row_distance(&self->points, row, place), least = nearest[0].cost;
    /* Only the ratios count, and these cannot all underflow. */
    return (rt_ranked){model->affinity == RETINO_AFFINITY_GIVEN
                           ? value
                           : exp(model->rate * (least * least - value * value)),
                       place};
}

/* The fitted points are each the mean of their neighbours, stretched by 1 / (1 - the eigenvalue).
 * An axis that changes from one point to the next is left unstretched. */
static void place_by_affinity(const rt_placer *self, const double *row, const rt_ranked *nearest,
                              double *coordinates) {
    const rt_embedding_model *model = &self->model;
    int32_t count = model->affinity == RETINO_AFFINITY_NEIGHBORS ? model->k : self->points.count;
    double total = 0;
    for (int32_t place = 0; place < count; place++) {
        rt_ranked tie = affinity_to(self, row, nearest, place);
        total += fmax(tie.cost, 0);
        for (int axis = 0; tie.cost > 0 && axis < model->embedding.dims; axis++)
            coordinates[axis] += tie.cost * fitted(self, tie.index)[axis];
    }
    for (int axis = 0; axis < model->embedding.dims; axis++) {
        double shrinking = 1 - model->laplacian_values[axis];
        coordinates[axis] /= total * (shrinking > LEAST_SHRINKING ? shrinking : 1);
    }
}

/* Sets where the neighbours pull a point, the nearer ones in the input harder. Returns how close
 * they are to it. */
static double pull_of_neighbours(const rt_placer *self, const rt_ranked *nearest,
                                 const double *from, double *mean) {
    int dims = self->model.embedding.dims;
    double support = 0, total = 0;
    memset(mean, 0, sizeof *mean * (size_t)dims);
    for (int i = 0; i < self->model.k && nearest[i].cost < INFINITY; i++) {
        const double *other = fitted(self, nearest[i].index);
        double nearness = 1 / (1 + rt_squared_gap(from, other, dims)), pull = nearness / (i + 1);
        support += sqrt(nearness) / (i + 1);
        total += pull;
        for (int axis = 0; axis < dims; axis++)
            mean[axis] += pull * other[axis];
    }
    for (int axis = 0; axis < dims; axis++)
        mean[axis] /= total;
    return support;
}

/* The mean of the neighbours could fall between two clusters. So the row starts at the neighbour
 * that has most others near it, and far ones pull little. */
static void place_by_forces(const rt_placer *self, const rt_ranked *nearest, double *next,
                            double *coordinates) {
    size_t bytes = sizeof *next * (size_t)self->model.embedding.dims;
    double most = -1;
    for (int i = 0; i < self->model.k && nearest[i].cost < INFINITY; i++) {
        double support = pull_of_neighbours(self, nearest, fitted(self, nearest[i].index), next);
        if (support > most)
            memcpy(coordinates, next, bytes);
        most = fmax(most, support);
    }
    for (int step = 0; step < FORCE_STEPS; step++) {
        pull_of_neighbours(self, nearest, coordinates, next);
        memcpy(coordinates, next, bytes);
    }
}

/* Given distances can be 0 between points that differ, so the likest row is taken. */
static int32_t twin_of(const rt_placer *self, const double *row, const rt_ranked *nearest) {
    rt_ranked twin = {INFINITY, nearest[0].index};
    for (int i = 0; self->points.values && i < self->model.k && nearest[i].cost == 0; i++)
        rt_shortlist_offer(
            &twin, 1,
            (rt_ranked){
                rt_squared_gap(row, rt_point(&self->points, nearest[i].index), self->points.dims),
                nearest[i].index});
    return twin.index;
}

static void place_row(const rt_placer *self, const double *row, const rt_ranked *nearest,
                      double *scratch, double *coordinates) {
    const rt_embedding *embedding = &self->model.embedding;
    int64_t dims = embedding->dims;
    memset(coordinates, 0, sizeof(double) * (size_t)dims);
    if (self->model.placement == RT_PLACE_BY_COMPONENTS) {
        for (int64_t i = 0; i < embedding->anchors; i++)
            for (int64_t axis = 0; axis < dims; axis++)
                coordinates[axis] += (row[i] - embedding->offsets[i]) * self->model.unit *
                                     embedding->pulls[i * dims + axis];
    } else if (isinf(nearest[0].cost)) {
        coordinates[0] = NAN;
    } else if (nearest[0].cost == 0 && !self->points.are_affinities) {
        memcpy(coordinates, fitted(self, twin_of(self, row, nearest)),
               sizeof(double) * (size_t)dims);
    } else if (self->model.placement == RT_PLACE_BY_STRESS) {
        place_by_stress(self, row, nearest[0], scratch, coordinates);
    } else if (self->model.placement == RT_PLACE_BY_FORCES) {
        place_by_forces(self, nearest, scratch, coordinates);
    } else if (self->model.placement == RT_PLACE_BY_AFFINITY) {
        place_by_affinity(self, row, nearest, coordinates);
    } else if (self->model.placement == RT_PLACE_BY_NEIGHBOURS) {
        place_by_neighbours(self, nearest, scratch, coordinates);
    } else {
        place_by_anchors(self, row, nearest, scratch, coordinates);
    }
}

typedef struct block_job {
    const rt_placer *placer;
    const double *rows;
    rt_ranked *nearest;
    double *scratch, *coordinates;
} block_job;

static void place_in_block(void *argument, int64_t row, int worker) {
    const block_job *job = argument;
    const rt_placer *self = job->placer;
    place_row(self, job->rows + row * self->points.dims, job->nearest + row * self->model.k,
              job->scratch + worker * scratch_size(self),
              job->coordinates + row * self->model.embedding.dims);
}

retino_status rt_place_block(retino_context *context, const rt_placer *self, const double *rows,
                             int64_t count, double *coordinates) {
    retino_status status;
    rt_arena arena = {0};
    block_job job = {self, rows, RT_NEW_2D(context, &arena, rt_ranked, count, self->model.k),
                     RT_NEW_2D(context, &arena, double, context->threads, scratch_size(self))};
    job.coordinates = coordinates;
    RT_TRY(arena.status);
    if (self->search)
        RT_TRY(rt_point_search_run(context, self->search, rows, (int32_t)count, job.nearest));
    status = rt_parallel(context, count, place_in_block, &job);
cleanup:
    rt_arena_free(&arena);
    return status;
}
