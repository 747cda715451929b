/* Forward selection, as a Cholesky factorisation that pivots on whole groups. */
#include "stats/partners/motion_regression.h"

#define RIDGE 1e-4 /* of a term's own square; above the rounding of float sums */

/* Every array has rows of one value for each carrier. */
typedef struct selection {
    int64_t carriers;
    int terms;
    double *square, *target; /* of a carrier's group, what the terms so far leave unexplained */
    double *factor;          /* RT_MOTIONS rows for each term */
    double solved[RT_MOTION_GROUPS * RT_MOTIONS];
} selection;

static int product_of(int i, int j) {
    return RT_MAX(i, j) * (RT_MAX(i, j) + 1) / 2 + RT_MIN(i, j);
}

double rt_solve_motion(double *triangle, double *values) {
    double product = 0;
    for (int i = 0; i < RT_MOTIONS; i++) {
        for (int j = 0; j <= i; j++) {
            double rest = triangle[product_of(i, j)];
            for (int k = 0; k < j; k++)
                rest -= triangle[product_of(i, k)] * triangle[product_of(j, k)];
            triangle[product_of(i, j)] =
                j < i ? rest / triangle[product_of(j, j)] : sqrt(fmax(rest, 1e-30));
        }
        for (int k = 0; k < i; k++)
            values[i] -= triangle[product_of(i, k)] * values[k];
        values[i] /= triangle[product_of(i, i)];
        product += values[i] * values[i];
    }
    for (int i = RT_MOTIONS - 1; i >= 0; i--) {
        for (int k = i + 1; k < RT_MOTIONS; k++)
            values[i] -= triangle[product_of(k, i)] * values[k];
        values[i] /= triangle[product_of(i, i)];
    }
    return product;
}

static double *factor_row(const selection *self, int64_t term, int part) {
    return self->factor + (term * RT_MOTIONS + part) * self->carriers;
}

static void begin(const selection *self, const rt_motion_sums *sums, int64_t column) {
    int64_t carriers = self->carriers;
    for (int64_t i = 0; i < RT_MOTIONS * carriers; i++)
        self->target[i] = sums->targets[column * RT_MOTIONS * carriers + i];
    for (int64_t carrier = 0; carrier < carriers; carrier++) {
        const float *own = sums->squares + carrier * RT_MOTION_PRODUCTS * carriers + carrier;
        for (int k = 0; k < RT_MOTION_PRODUCTS; k++)
            self->square[k * carriers + carrier] = own[k * carriers];
        for (int i = 0; i < RT_MOTIONS; i++) {
            int64_t diagonal = product_of(i, i) * carriers;
            self->square[diagonal + carrier] += RIDGE * own[diagonal] + 1e-9;
        }
    }
}

static int32_t best_carrier(const selection *self, const rt_motion_fit *fit) {
    int32_t best = 0;
    double most = -1;
    for (int32_t carrier = 0; carrier < self->carriers; carrier++) {
        double square[RT_MOTION_PRODUCTS], target[RT_MOTIONS];
        for (int k = 0; k < RT_MOTION_PRODUCTS; k++)
            square[k] = self->square[k * self->carriers + carrier];
        for (int i = 0; i < RT_MOTIONS; i++)
            target[i] = self->target[i * self->carriers + carrier];
        double gain = rt_solve_motion(square, target);
        for (int group = 0; group < fit->groups; group++)
            gain = fit->carrier[group] == carrier ? -1 : gain;
        best = gain > most ? carrier : best;
        most = fmax(most, gain);
    }
    return best;
}

static void subtract_multiple(double *from, const double *row, double times, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        from[i] -= times * row[i];
}

/* `cross` has the sums of the term's carrier with each other one. Returns the variance explained.
 */
static double take_term(selection *self, int32_t own, int part, const float *cross) {
    int64_t carriers = self->carriers;
    int term = self->terms++;
    double pivot = sqrt(fmax(self->square[product_of(part, part) * carriers + own], 1e-9));
    self->solved[term] = self->target[part * carriers + own] / pivot;
    for (int i = 0; i < RT_MOTIONS; i++) {
        double *row = factor_row(self, term, i);
        for (int64_t carrier = 0; carrier < carriers; carrier++)
            row[carrier] = cross[product_of(part, i) * carriers + carrier] * (1 / pivot);
        for (int earlier = 0; earlier < term; earlier++)
            subtract_multiple(row, factor_row(self, earlier, i),
                              factor_row(self, earlier, part)[own] / pivot, carriers);
        row[own] = i == part ? pivot : row[own];
        subtract_multiple(self->target + i * carriers, row, self->solved[term], carriers);
        for (int j = 0; j <= i; j++) {
            double *square = self->square + product_of(i, j) * carriers;
            const double *other = factor_row(self, term, j);
            for (int64_t carrier = 0; carrier < carriers; carrier++)
                square[carrier] -= row[carrier] * other[carrier];
        }
    }
    return self->solved[term] * self->solved[term];
}

static void find_coefficients(selection *self, rt_motion_fit *fit) {
    for (int term = self->terms - 1; term >= 0; term--) {
        double *own = &self->solved[term];
        for (int later = term + 1; later < self->terms; later++)
            *own -= factor_row(self, term, later % RT_MOTIONS)[fit->carrier[later / RT_MOTIONS]] *
                    self->solved[later];
        *own /= factor_row(self, term, term % RT_MOTIONS)[fit->carrier[term / RT_MOTIONS]];
        fit->coefficient[term / RT_MOTIONS][term % RT_MOTIONS] = (float)*own;
    }
}

void rt_fit_motion(const rt_motion_sums *sums, int32_t column, double *scratch,
                   rt_motion_fit *fit) {
    int64_t carriers = sums->carriers;
    selection self = {carriers, 0, scratch, scratch + RT_MOTION_PRODUCTS * carriers,
                      scratch + (RT_MOTION_PRODUCTS + RT_MOTIONS) * carriers};
    begin(&self, sums, column);
    double whole = sums->wholes[column] + 1e-6, left = whole;
    *fit = (rt_motion_fit){.carrier = {(int32_t)carriers - 1, column}};
    for (int group = 0; group < RT_MOTION_GROUPS; fit->groups = ++group) {
        if (group >= 2)
            fit->carrier[group] = best_carrier(&self, fit);
        int32_t own = fit->carrier[group];
        double gain = 0;
        for (int part = 0; part < RT_MOTIONS; part++)
            gain +=
                take_term(&self, own, part, sums->squares + own * carriers * RT_MOTION_PRODUCTS);
        fit->explained[group] = (float)fmin(gain / left, 1);
        left = fmax(left - gain, RIDGE * whole);
    }
    fit->weight = 1 / left;
    find_coefficients(&self, fit);
}
