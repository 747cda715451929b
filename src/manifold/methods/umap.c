/* UMAP (McInnes, Healy and Melville, 2018). All points move at once along the gradient that its
 * sampling has on average, by Adam's steps (Kingma and Ba, 2015). */
#include "core/pool.h"
#include "manifold/forces/sampled_pushes.h"
#include "manifold/methods/by_forces.h"

#define FEW_POINTS 10000
#define START_SPREAD 2.5
#define MOMENTUM 0.5F
#define MEMORY 0.9F /* of the squared gradient */
#define CURVE_POINTS 300
#define BAND 2048

typedef struct descent {
    rt_arena arena;
    rt_field field;
    rt_push_sampler sampler;
    float *pushed; /* by point: how many others push it in an epoch */
    float *means, *squares, rate;
} descent;

static double curve_misfit(double min_dist, double a, double b) {
    double sum = 0;
    for (int i = 1; i < CURVE_POINTS; i++) {
        double x = 3.0 * i / (CURVE_POINTS - 1);
        sum += pow(1 / (1 + a * pow(x, 2 * b)) - exp(-fmax(x - min_dist, 0)), 2);
    }
    return sum;
}

/* The curve that is nearest to 1 up to `min_dist`, and falls exponentially beyond. */
static void fit_curve(const retino_embed_options *options, rt_force_setting *setting) {
    double min_dist = options->min_dist / options->spread, a = 1, b = 1;
    double least = curve_misfit(min_dist, a, b);
    for (int halvings = 2; halvings < 12;) {
        double before = least, step = ldexp(1, -halvings);
        for (int way = 0; way < 4; way++) {
            double next_a = a * exp(way < 2 ? (2 * way - 1) * step : 0),
                   next_b = b * exp(way < 2 ? 0 : (2 * way - 5) * step);
            double misfit = curve_misfit(min_dist, next_a, next_b);
            if (misfit < least) {
                least = misfit;
                a = next_a;
                b = next_b;
            }
        }
        halvings += least == before;
    }
    setting->a = (float)(a / pow(options->spread, 2 * b));
    setting->b = (float)b;
}

/* An edge pulls from both of its ends, and only one end is pushed. */
static void move_band(void *argument, int64_t band, int worker) {
    (void)worker;
    const descent *self = argument;
    const rt_field *field = &self->field;
    for (int64_t i = band * BAND;
         i < RT_MIN((band + 1) * BAND, (int64_t)field->count * field->dims); i++) {
        float slope = 2 * field->pulls[i] - self->pushed[i] * field->pushes[i];
        self->means[i] += (1 - MOMENTUM) * (slope - self->means[i]);
        self->squares[i] += (1 - MEMORY) * (slope * slope + 1e-12F - self->squares[i]);
        field->points[i] -= self->rate * self->means[i] / sqrtf(self->squares[i]);
    }
}

static retino_status run_umap(retino_context *context, rt_embed_job *job) {
    const retino_embed_options *options = &job->options;
    if (options->dims > RT_MOST_FORCE_DIMS || options->min_dist > options->spread)
        return RT_FAIL(context, RETINO_BAD_OPTION,
                       "UMAP needs --dims of at most %d, and --min-dist of at most --spread",
                       RT_MOST_FORCE_DIMS);
    retino_status status;
    descent self = {0};
    int64_t count = job->space->count, size = count * options->dims;
    int64_t epochs = options->epochs > 0 ? options->epochs : count <= FEW_POINTS ? 500 : 200;
    rt_force_setting setting = {options->neighbors, 0, RT_EITHER, START_SPREAD};
    double width, rate = options->learning_rate > 0 ? options->learning_rate : 1;
    fit_curve(options, &setting);
    self.pushed = RT_NEW(context, &self.arena, float, size);
    self.means = RT_NEW(context, &self.arena, float, size);
    self.squares = RT_NEW(context, &self.arena, float, size);
    RT_TRY(rt_begin_forces(context, &self.arena, job, &setting, &self.field, &width));
    RT_TRY(rt_new_push_sampler(context, &self.arena, &self.field, (uint64_t)options->seed,
                               &self.sampler));
    for (int64_t i = 0; i < size; i++) {
        RT_EACH_LINK (link, &self.field.graph, i / options->dims) {
            self.pushed[i] += (float)options->repulsion * link->weight;
        }
    }
    for (int64_t epoch = 0; epoch < epochs; epoch++) {
        double done = (double)epoch / (double)epochs, steps = (double)epoch + 1;
        self.rate =
            (float)(rate * (1 - done) * sqrt(1 - pow(MEMORY, steps)) / (1 - pow(MOMENTUM, steps)));
        RT_TRY(rt_progress(context, "moving the points", done));
        RT_TRY(rt_find_pulls(context, &self.field, RT_CURVE_PULL));
        RT_TRY(rt_push_by_sample(context, &self.sampler));
        RT_TRY(rt_parallel(context, rt_ceil_div(size, BAND), move_band, &self));
    }
    rt_read_field(&self.field, job->embedding.points);
    rt_model_add_integer(context, job->model, "epochs", epochs);
    rt_model_add_integer(context, job->model, "graph_neighbors",
                         RT_MIN(options->neighbors, count - 1));
    rt_model_add_real(context, job->model, "min_dist", options->min_dist);
    rt_model_add_real(context, job->model, "spread", options->spread);
    rt_model_add_list(context, job->model, "curve", RETINO_FLOAT64,
                      (double[]){setting.a, setting.b}, 2);
cleanup:
    rt_arena_free(&self.arena);
    return status;
}

static double bytes_per_point(const retino_embed_options *options, double count, double k) {
    (void)options;
    (void)count;
    return 64 * k;
}

const rt_method rt_umap_method = {.run = run_umap,
                                  .bytes_per_point = bytes_per_point,
                                  .has_neighbour_count = true,
                                  .takes = RT_TAKES_START | RT_TAKES_GRAPH | RT_TAKES_CURVE |
                                           RT_TAKES_EPOCHS,
                                  .placement = RT_PLACE_BY_FORCES,
                                  .has_unit_axes = true};
