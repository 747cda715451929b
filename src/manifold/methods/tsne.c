/* t-SNE (van der Maaten and Hinton, 2008), with a tree for the pushes (van der Maaten, 2014) and a
 * learning rate that grows with the rows (Belkina et al., 2019). */
#include "core/pool.h"
#include "core/shape.h"
#include "manifold/forces/tree_pushes.h"
#include "manifold/methods/by_forces.h"
#include "numeric/kd_tree.h"

#define USUAL_STEPS 750
#define EARLY_STEPS 250
#define LEAST_RATE 200
#define MOMENTUM 0.8F
#define LONGEST_MOVE 5.0F
#define CHECK_EVERY 50
#define BAND 1024
#define FEW_POINTS 500 /* among which a tree saves no time */

typedef struct descent {
    rt_arena arena;
    rt_field field;
    rt_push_tree tree;
    float *moves, *gains;
    double exaggeration, rate;
    double total, ties; /* the sums of q and of the ties, over all ordered pairs */
    double *sums;       /* by band */
} descent;

static int64_t count_neighbours(const retino_embed_options *options, double points) {
    /* Among many points, the last third would cost more memory than it is worth. */
    return (int64_t)((points > RT_MOST_EXACT_POINTS && !options->exact ? 2 : 3) *
                     options->perplexity) +
           1;
}

/* Each coordinate's gain grows while it keeps its direction (Jacobs, 1988). */
static void move_band(void *argument, int64_t band, int worker) {
    (void)worker;
    const descent *self = argument;
    const rt_field *field = &self->field;
    float pull = (float)(self->exaggeration / self->ties), push = (float)(1 / self->total),
          rate = (float)self->rate;
    double squares = 0;
    for (int64_t i = band * BAND * field->dims;
         i < RT_MIN((band + 1) * BAND, field->count) * field->dims; i++) {
        float slope = pull * field->pulls[i] - push * field->pushes[i];
        self->gains[i] = slope * self->moves[i] < 0 ? self->gains[i] + 0.2F
                                                    : RT_MAX(0.8F * self->gains[i], 0.01F);
        float move = MOMENTUM * self->moves[i] - rate * self->gains[i] * slope;
        field->points[i] += self->moves[i] = RT_MAX(-LONGEST_MOVE, RT_MIN(move, LONGEST_MOVE));
        squares += (double)slope * slope;
    }
    self->sums[band] = squares;
}

static void diverge_band(void *argument, int64_t band, int worker) {
    (void)worker;
    const descent *self = argument;
    const rt_field *field = &self->field;
    double sum = 0;
    for (int64_t point = band * BAND; point < RT_MIN((band + 1) * BAND, field->count); point++) {
        const float *own = field->points + point * field->dims;
        RT_EACH_LINK (link, &field->graph, point) {
            if (link->to > point)
                continue;
            const float *other = field->points + (int64_t)link->to * field->dims;
            float square = 1;
            for (int axis = 0; axis < field->dims; axis++)
                square += (own[axis] - other[axis]) * (own[axis] - other[axis]);
            sum += 2 * link->weight * logf(link->weight * square);
        }
    }
    self->sums[band] = sum;
}

static retino_status add_up(retino_context *context, descent *self, rt_task task, double *sum) {
    int64_t bands = rt_ceil_div(self->field.count, BAND);
    RT_CHECK(rt_parallel(context, bands, task, self));
    *sum = 0;
    for (int64_t band = 0; band < bands; band++)
        *sum += self->sums[band];
    return RETINO_OK;
}

/* A row of the history has the steps so far, the Kullback-Leibler divergence and the gradient's
 * norm. */
static retino_status descend(retino_context *context, rt_embed_job *job, descent *self,
                             int64_t steps, double *history, int64_t *checks) {
    const retino_embed_options *options = &job->options;
    double least = INFINITY, least_at = 0, sum;
    for (int64_t step = 0; step < steps; step++) {
        self->exaggeration = step < EARLY_STEPS ? options->exaggeration : 1;
        self->rate = options->learning_rate > 0
                         ? 4 * options->learning_rate
                         : fmax(self->field.count / self->exaggeration, LEAST_RATE);
        RT_CHECK(rt_progress(context, "moving the points", (double)step / (double)steps));
        RT_CHECK(rt_find_pulls(context, &self->field, RT_CAUCHY_PULL));
        RT_CHECK(rt_push_by_tree(context, &self->tree, &self->total));
        if ((step + 1) % CHECK_EVERY && step + 1 < steps) {
            RT_CHECK(add_up(context, self, move_band, &sum));
            continue;
        }
        double *check = history + 3 * (*checks)++;
        RT_CHECK(add_up(context, self, diverge_band, &check[1]));
        RT_CHECK(add_up(context, self, move_band, &sum));
        check[0] = (double)(step + 1);
        check[1] = check[1] / self->ties + log(self->total / self->ties);
        check[2] = 4 * sqrt(sum);
        if (step < EARLY_STEPS || check[1] < least) {
            least = step < EARLY_STEPS ? INFINITY : check[1];
            least_at = check[0];
        }
        if (step >= EARLY_STEPS &&
            (check[2] <= options->tolerance || check[0] - least_at > (double)options->patience))
            break;
    }
    return RETINO_OK;
}

static retino_status run_tsne(retino_context *context, rt_embed_job *job) {
    const retino_embed_options *options = &job->options;
    int32_t count = job->space->count;
    if (options->dims > RT_KD_MOST_DIMS)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "t-SNE gives at most %d dimensions; use --method umap", RT_KD_MOST_DIMS);
    retino_status status;
    descent self = {0};
    rt_force_setting setting = {
        count_neighbours(options, count), options->perplexity, RT_ADD_UP, 1e-4, 1, 1};
    if (setting.perplexity >= count) {
        setting.perplexity = fmax((count - 1) / 3.0, 1);
        rt_note(context, RETINO_NOTE, "among %d rows, the perplexity is %.3g", count,
                setting.perplexity);
    }
    int64_t steps = options->epochs > 0 ? options->epochs : USUAL_STEPS, checks = 0;
    double width, *history = RT_NEW_2D(context, &self.arena, double, steps / CHECK_EVERY + 1, 3);
    self.moves = RT_NEW_2D(context, &self.arena, float, count, options->dims);
    self.gains = RT_NEW_2D(context, &self.arena, float, count, options->dims);
    self.sums = RT_NEW(context, &self.arena, double, rt_ceil_div(count, BAND));
    RT_TRY(rt_begin_forces(context, &self.arena, job, &setting, &self.field, &width));
    RT_TRY(rt_new_push_tree(context, &self.arena, &self.field,
                            count > FEW_POINTS ? options->angle : 0, &self.tree));
    for (int64_t i = 0; i < count * options->dims; i++)
        self.gains[i] = 1;
    self.ties = 1e-30;
    for (int64_t i = 0; i < self.field.graph.start[count]; i++)
        self.ties += self.field.graph.links[i].weight;
    RT_TRY(descend(context, job, &self, steps, history, &checks));
    rt_read_field(&self.field, job->embedding.points);
    rt_model_add_real(context, job->model, "perplexity", setting.perplexity);
    rt_model_add_real(context, job->model, "mean_sigma", fmin(width * M_SQRT1_2, 1e300));
    rt_model_add_real(context, job->model, "kl_divergence", history[3 * checks - 2]);
    rt_model_add_integer(context, job->model, "epochs", (int64_t)history[3 * checks - 3]);
    rt_model_add_copy(context, job->model, "history", RT_ENTRY_ARRAY, RETINO_FLOAT64,
                      rt_shape_2d(checks, 3), history);
cleanup:
    rt_arena_free(&self.arena);
    return status;
}

static double bytes_per_point(const retino_embed_options *options, double count, double k) {
    (void)k;
    return 44 * fmin((double)count_neighbours(options, count), count);
}

const rt_method rt_tsne_method = {.run = run_tsne,
                                  .bytes_per_point = bytes_per_point,
                                  .has_neighbour_count = true,
                                  .takes = RT_TAKES_START | RT_TAKES_GRAPH | RT_TAKES_PERPLEXITY |
                                           RT_TAKES_EPOCHS,
                                  .placement = RT_PLACE_BY_FORCES,
                                  .has_unit_axes = true};
