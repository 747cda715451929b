#include "stats/partners/affinity.h"

#include "core/pool.h"

#define MOST RT_MOST_PARTNERS
#define LEAST_GRADIENT 1e-7
#define LEAST_PIVOT 1e-9

/* Lawson and Hanson's active-set method. Only the few partners that become active need their row
 * of correlations, which is most of the cost on the wide route. */
typedef struct regression {
    int count, active_count;
    int active[MOST];
    double target[MOST], coefficient[MOST];
    double gram[MOST][MOST];
    double factor[MOST][MOST]; /* Cholesky's, of the active rows */
    int factored;
} regression;

/* Solves on the active set. False when its matrix is not positive definite. */
static bool solve_active(regression *self, double *solution) {
    int count = self->active_count;
    for (int i = self->factored; i < count; self->factored = ++i) {
        for (int j = 0; j <= i; j++) {
            double rest = self->gram[self->active[i]][self->active[j]];
            for (int k = 0; k < j; k++)
                rest -= self->factor[i][k] * self->factor[j][k];
            if (j == i && rest < LEAST_PIVOT)
                return false;
            /* The diagonal is kept as its reciprocal. */
            self->factor[i][j] = j < i ? rest * self->factor[j][j] : 1 / sqrt(rest);
        }
    }
    for (int i = 0; i < count; i++) {
        double rest = self->target[self->active[i]];
        for (int k = 0; k < i; k++)
            rest -= self->factor[i][k] * solution[k];
        solution[i] = rest * self->factor[i][i];
    }
    for (int i = count - 1; i >= 0; i--) {
        for (int k = i + 1; k < count; k++)
            solution[i] -= self->factor[k][i] * solution[k];
        solution[i] *= self->factor[i][i];
    }
    return true;
}

/* Moves towards the active set's solution, dropping each coefficient that reaches 0 on the way. */
static bool descend(regression *self) {
    for (int blocker = 0; blocker >= 0;) {
        double solution[MOST] = {0}, step = 1;
        if (!solve_active(self, solution))
            return false;
        blocker = -1;
        for (int i = 0; i < self->active_count; i++) {
            double now = self->coefficient[self->active[i]];
            if (solution[i] < 0 && now / (now - solution[i]) < step) {
                step = now / (now - solution[i]);
                blocker = i;
            }
        }
        for (int i = 0; i < self->active_count; i++) {
            double *coefficient = &self->coefficient[self->active[i]];
            *coefficient =
                i == blocker ? 0 : fmax(*coefficient + step * (solution[i] - *coefficient), 0);
        }
        if (blocker >= 0) {
            self->active[blocker] = self->active[--self->active_count];
            self->factored = blocker;
        }
    }
    return true;
}

static int steepest_partner(const regression *self) {
    double gradient[MOST], most = LEAST_GRADIENT;
    for (int j = 0; j < self->count; j++)
        gradient[j] = self->target[j];
    for (int i = 0; i < self->active_count; i++)
        for (int j = 0; j < self->count; j++)
            gradient[j] -= self->gram[self->active[i]][j] * self->coefficient[self->active[i]];
    for (int i = 0; i < self->active_count; i++)
        gradient[self->active[i]] = 0;
    int steepest = -1;
    for (int j = 0; j < self->count; j++) {
        steepest = gradient[j] > most ? j : steepest;
        most = RT_MAX(most, gradient[j]);
    }
    return steepest;
}

typedef struct affinity_job {
    const rt_correlations *correlations;
    const rt_partners *partners;
    double ridge;
    rt_edge *edges;
} affinity_job;

static void regress_column(void *argument, int64_t column, int worker) {
    (void)worker;
    const affinity_job *job = argument;
    const rt_ranked *partners = rt_partners_of(job->partners, column);
    regression self = {.count = job->partners->length};
    double sign[MOST] = {0};
    bool has_row[MOST] = {false};
    for (int j = 0; j < self.count; j++) {
        sign[j] =
            copysign(1, rt_correlation(job->correlations, (int32_t)column, partners[j].index));
        self.target[j] = -partners[j].cost;
    }
    for (int step = 0, next; step < 3 * MOST && (next = steepest_partner(&self)) >= 0; step++) {
        for (int j = 0; !has_row[next] && j < self.count; j++)
            self.gram[next][j] = has_row[j]
                                     ? self.gram[j][next]
                                     : sign[next] * sign[j] *
                                           rt_correlation(job->correlations, partners[next].index,
                                                          partners[j].index);
        self.gram[next][next] = 1 + job->ridge;
        has_row[next] = true;
        self.active[self.active_count++] = next;
        if (!descend(&self))
            break;
    }
    for (int j = 0; j < self.count; j++)
        job->edges[column * self.count + j] =
            (rt_edge){(int32_t)column, partners[j].index, (float)fmin(self.coefficient[j], 1)};
}

retino_status rt_regress_on_partners(retino_context *context, const rt_correlations *correlations,
                                     const rt_partners *partners, double ridge, rt_edge *edges) {
    affinity_job job = {correlations, partners, ridge + rt_gap_ridge(correlations), edges};
    return rt_parallel_stage(context, "finding neighbours", correlations->count, regress_column,
                             &job);
}

double rt_residual_variance(const rt_correlations *correlations, int32_t column,
                            const int32_t *others, int count, double ridge) {
    ridge += rt_gap_ridge(correlations);
    if (count <= 0)
        return 1;
    regression self;
    self.active_count = count;
    self.factored = 0;
    for (int i = 0; i < count; i++) {
        self.active[i] = i;
        self.target[i] = rt_correlation(correlations, column, others[i]);
        for (int j = 0; j < i; j++)
            self.gram[i][j] = rt_correlation(correlations, others[i], others[j]);
        self.gram[i][i] = 1 + ridge;
    }
    double solution[MOST] = {0}, left = 1 + ridge;
    if (!solve_active(&self, solution))
        return 1;
    for (int i = 0; i < count; i++)
        left -= solution[i] * self.target[i];
    return fmax(left, ridge) / (1 + ridge);
}
