#include "support.h"

#include "layout/columns/group_moments.h"

enum {
    SIDE = 5,
    COLUMNS = SIDE * SIDE,
    GROUPS = 7
};

static void assert_equal_to_summed_table(int64_t rows) {
    const uint8_t *table = smooth_pictures(rows, SIDE, SIDE);
    retino_moments *moments = moments_of(table, RETINO_UINT8, 0, rows, COLUMNS), *grouped;
    rt_correlations columns, found, expected;
    assert_ok(rt_correlate_varying(context, &arena, moments, &columns));
    int32_t group_of[COLUMNS];
    float weight[COLUMNS];
    double *sums = NEW(double, rows *GROUPS);
    for (int32_t a = 0; a < COLUMNS; a++) {
        group_of[a] = a % GROUPS;
        weight[a] = (float)(a % 3 - 1);
        for (int64_t row = 0; row < rows; row++)
            sums[row * GROUPS + group_of[a]] +=
                weight[a] * (table[row * COLUMNS + columns.column[a]] - columns.mean[a]) /
                columns.deviation[a];
    }
    retino_moments *summed = moments_of(sums, RETINO_FLOAT64, 0, rows, GROUPS);
    assert_ok(rt_group_moments(context, &columns, group_of, weight, GROUPS, &grouped));
    assert_ok(rt_correlate(context, &arena, grouped, NULL, GROUPS, &found));
    assert_ok(rt_correlate(context, &arena, summed, NULL, GROUPS, &expected));
    assert_int_equal(found.rows, rows);
    for (int32_t a = 0; a < GROUPS; a++) {
        assert_close(found.mean[a], expected.mean[a], 1e-5);
        assert_close(found.deviation[a], expected.deviation[a], 1e-5);
        for (int32_t b = 0; b < GROUPS; b++)
            assert_close(rt_correlation(&found, a, b), rt_correlation(&expected, a, b), 1e-5);
    }
    retino_moments_free(grouped);
    retino_moments_free(summed);
    retino_moments_free(moments);
}

CASE(groups_of_a_table_that_is_kept_whole) {
    assert_equal_to_summed_table(RT_SAMPLE_ROWS / 10);
}

CASE(groups_of_a_table_that_is_longer_than_its_sample) {
    assert_equal_to_summed_table(5 * (int64_t)RT_SAMPLE_ROWS);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(groups_of_a_table_that_is_kept_whole),
                                       TEST(groups_of_a_table_that_is_longer_than_its_sample)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
