#include "support.h"

#include "core/types.h"
#include "stats/partners/affinity.h"

enum {
    SIDE = 17,
    COLUMNS = SIDE * SIDE
};

static double *as_doubles(const uint8_t *bytes, int64_t count, double offset, double factor) {
    double *values = NEW(double, count);
    for (int64_t i = 0; i < count; i++)
        values[i] = offset + factor * bytes[i];
    return values;
}

/* Frees the moments. */
static double *correlations_of(retino_moments *moments) {
    double *matrix = NEW(double, moments->columns * moments->columns);
    assert_ok(retino_moments_correlations(context, moments, matrix));
    retino_moments_free(moments);
    return matrix;
}

static double two_pass_correlation(const double *values, int64_t rows, int a, int b) {
    long double mean_a = 0, mean_b = 0, ab = 0, aa = 0, bb = 0;
    for (int64_t row = 0; row < rows; row++) {
        mean_a += values[row * COLUMNS + a];
        mean_b += values[row * COLUMNS + b];
    }
    for (int64_t row = 0; row < rows; row++) {
        long double x = values[row * COLUMNS + a] - mean_a / rows;
        long double y = values[row * COLUMNS + b] - mean_b / rows;
        ab += x * y;
        aa += x * x;
        bb += y * y;
    }
    return (double)(ab / sqrtl(aa * bb));
}

CASE(a_mean_of_a_billion_spreads_costs_no_accuracy) {
    int64_t rows = 1300;
    double *values = as_doubles(smooth_pictures(rows, SIDE, SIDE), rows * COLUMNS, 1e9, 0.0271);
    double *matrix = correlations_of(moments_of(values, RETINO_FLOAT64, 0, rows, COLUMNS));
    for (int a = 0; a < COLUMNS; a += 7)
        for (int b = 0; b < COLUMNS; b += 3)
            assert_close(matrix[a * COLUMNS + b], two_pass_correlation(values, rows, a, b), 1e-12);
}

static retino_moments *through_bytes(retino_moments *moments) {
    size_t size = retino_moments_packed_size(moments);
    char *bytes = NEW(char, (int64_t)size);
    retino_moments_pack(moments, bytes);
    retino_moments_free(moments);
    assert_fails(retino_moments_unpack(context, bytes, size - 1, &moments), RETINO_BAD_INPUT,
                 "cut off");
    assert_ok(retino_moments_unpack(context, bytes, size, &moments));
    return moments;
}

static void assert_parts_equal_whole(const void *data, retino_type type, int64_t rows,
                                     int64_t columns) {
    int64_t cuts[] = {0, 1, rows / 5, rows};
    retino_moments *whole = moments_of(data, type, 0, rows, columns), *merged;
    assert_ok(retino_moments_new(context, 0, &merged));
    for (int i = 2; i >= 0; i--) {
        retino_moments *part =
            through_bytes(moments_of(data, type, cuts[i], cuts[i + 1] - cuts[i], columns));
        assert_ok(retino_moments_merge(context, merged, part));
        retino_moments_free(part);
    }
    assert_int_equal(retino_moments_rows(merged), rows);
    assert_int_equal(merged->sample.count, whole->sample.count);
    const void **kept = rt_row_sample_rows(context, &arena, &whole->sample);
    const void **merged_kept = rt_row_sample_rows(context, &arena, &merged->sample);
    for (int64_t i = 0; i < whole->sample.count; i++)
        assert_memory_equal(kept[i], merged_kept[i], whole->sample.row_bytes);
    assert_memory_equal(correlations_of(whole), correlations_of(merged),
                        sizeof(double) * (size_t)(columns * columns));
}

CASE(merged_parts_equal_one_pass_on_integers) {
    int64_t rows = 5000;
    uint8_t *bytes = smooth_pictures(rows, SIDE, SIDE);
    assert_parts_equal_whole(bytes, RETINO_UINT8, rows, COLUMNS);
    assert_parts_equal_whole(as_doubles(bytes, rows * COLUMNS, -1e6, 3), RETINO_FLOAT64, rows,
                             COLUMNS);
}

CASE(wide_and_tall_parts_merge) {
    assert_parts_equal_whole(smooth_pictures(1400, 42, 50), RETINO_UINT8, 1400, 2100);
}

static rt_partners partners_of(const void *data, retino_type type, int64_t rows, int64_t columns,
                               bool is_tall, rt_correlations *correlations) {
    /* One byte short of what the matrix needs. */
    retino_context_set_memory(context, is_tall ? 0 : 16 * columns * columns - 1);
    retino_moments *moments = moments_of(data, type, 0, rows, columns);
    assert_int_equal(moments->products != NULL, is_tall);
    int32_t count, *order = NEW(int32_t, columns);
    rt_partners partners;
    assert_ok(rt_varying_columns(context, moments, order, &count));
    assert_ok(rt_correlate(context, &arena, moments, order, count, correlations));
    assert_ok(rt_find_partners(context, &arena, correlations, RT_MOST_PARTNERS, &partners));
    retino_moments_free(moments);
    return partners;
}

CASE(both_routes_find_the_same_partners) {
    int64_t rows = 150, columns = 899;
    uint8_t *bytes = smooth_pictures(rows, 29, 31);
    const void *tables[] = {bytes, as_doubles(bytes, rows * columns, 5000, 7)};
    for (int i = 0; i < 2; i++) {
        rt_correlations correlations;
        retino_type type = i ? RETINO_FLOAT64 : RETINO_UINT8;
        rt_partners tall = partners_of(tables[i], type, rows, columns, true, &correlations);
        rt_partners wide = partners_of(tables[i], type, rows, columns, false, &correlations);
        for (int64_t j = 0; j < columns * RT_MOST_PARTNERS; j++) {
            assert_int_equal(wide.lists[j].index, tall.lists[j].index);
            assert_close(wide.lists[j].cost, tall.lists[j].cost, 0);
        }
    }
}

/* At the optimum the gradient is 0 where a coefficient is positive, and not positive elsewhere. */
CASE(regressions_meet_the_conditions_of_an_optimum) {
    rt_correlations rho;
    rt_partners partners =
        partners_of(smooth_pictures(60, SIDE, SIDE), RETINO_UINT8, 60, COLUMNS, true, &rho);
    rt_edge *edges = NEW(rt_edge, (int64_t)COLUMNS * RT_MOST_PARTNERS);
    assert_ok(rt_regress_on_partners(context, &rho, &partners, 0.003, edges));
    for (int32_t column = 0; column < COLUMNS; column++, edges += RT_MOST_PARTNERS) {
        for (int i = 0; i < RT_MOST_PARTNERS; i++) {
            double target = rt_correlation(&rho, column, edges[i].to), fitted = 0;
            for (int j = 0; j < RT_MOST_PARTNERS; j++)
                fitted += rt_correlation(&rho, edges[i].to, edges[j].to) *
                          copysign(edges[j].weight, rt_correlation(&rho, column, edges[j].to));
            double gradient = copysign(1, target) * (target - fitted) - 0.003 * edges[i].weight;
            assert_true(edges[i].weight >= 0);
            assert_close(edges[i].weight > 0 ? gradient : fmax(gradient, 0), 0, 1e-5);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(a_mean_of_a_billion_spreads_costs_no_accuracy),
                                       TEST(merged_parts_equal_one_pass_on_integers),
                                       TEST(wide_and_tall_parts_merge),
                                       TEST(both_routes_find_the_same_partners),
                                       TEST(regressions_meet_the_conditions_of_an_optimum)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
