#include "support.h"

#include "stats/partners/partners.h"

enum {
    ROWS = 700,
    COLUMNS = 2100,
    MODULES = 7,
    PARTNERS = 6
};

/* Counts, of which a column's module makes more in some rows. */
static float *sparse_counts(void) {
    float *table = NEW(float, (int64_t)ROWS *COLUMNS);
    for (int64_t cell = 0; cell < (int64_t)ROWS * COLUMNS; cell++) {
        bool is_active = cell / COLUMNS % MODULES == cell % COLUMNS % MODULES;
        if (rt_random_bits(&dice) % 100 < (is_active ? 20U : 2U))
            table[cell] = (float)(1 + rt_random_bits(&dice) % 9);
    }
    return table;
}

static double plain_correlation(const float *table, int64_t a, int64_t b) {
    double x = 0, y = 0, xx = 0, yy = 0, xy = 0;
    for (const float *row = table; row < table + (int64_t)ROWS * COLUMNS; row += COLUMNS) {
        x += row[a];
        y += row[b];
        xx += row[a] * row[a];
        yy += row[b] * row[b];
        xy += row[a] * row[b];
    }
    return (xy - x * y / ROWS) / sqrt((xx - x * x / ROWS) * (yy - y * y / ROWS));
}

static retino_model *fit_sparse(const float *table, int threads) {
    retino_layout_options options;
    retino_layout_options_init(&options, sizeof options);
    options.effort = RETINO_EFFORT_QUICK;
    retino_context_set_threads(context, threads);
    return layout_of(table, RETINO_FLOAT32, ROWS, COLUMNS, &options);
}

CASE(correlations_and_partners_are_those_of_the_formula) {
    const float *table = sparse_counts();
    retino_moments *moments;
    retino_source *source;
    rt_correlations columns;
    rt_partners partners;
    assert_ok(retino_moments_new(context, 0, &moments));
    moments->may_be_sparse = true;
    assert_ok(retino_source_from_memory(context, table, RETINO_FLOAT32, ROWS, COLUMNS, &source));
    assert_ok(retino_moments_add(context, moments, source, 0));
    assert_non_null(moments->sparse);
    assert_ok(rt_correlate_varying(context, &arena, moments, &columns));
    assert_ok(rt_find_partners(context, &arena, &columns, PARTNERS, &partners));
    assert_int_equal(columns.count, COLUMNS);
    assert_int_equal(columns.rows, ROWS);
    for (int32_t a = 0; a < COLUMNS; a += 149) {
        rt_ranked best[PARTNERS];
        rt_shortlist_clear(best, PARTNERS);
        for (int32_t b = 0; b < COLUMNS; b++) {
            double rho = plain_correlation(table, columns.column[a], columns.column[b]);
            assert_close(rt_correlation(&columns, a, b), rho, 1e-6);
            if (b != a)
                rt_shortlist_offer(best, PARTNERS, (rt_ranked){-fabs(rho), b});
        }
        for (int i = 0; i < PARTNERS; i++)
            assert_close(rt_partners_of(&partners, a)[i].cost, best[i].cost, 1e-6);
    }
    retino_source_free(source);
    retino_moments_free(moments);
}

CASE(the_layout_is_the_same_at_any_thread_count) {
    const float *table = sparse_counts();
    retino_model *alone = fit_sparse(table, 1), *threaded = fit_sparse(table, 5);
    assert_memory_equal(retino_model_array(alone, "cells", NULL, NULL),
                        retino_model_array(threaded, "cells", NULL, NULL),
                        sizeof(int32_t) * 2 * COLUMNS);
    retino_model_free(alone);
    retino_model_free(threaded);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(correlations_and_partners_are_those_of_the_formula),
                                       TEST(the_layout_is_the_same_at_any_thread_count)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
