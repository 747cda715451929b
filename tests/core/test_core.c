#include "support.h"

#include "core/blas.h"
#include "core/pool.h"
#include "core/types.h"

static void count_visit(void *job, int64_t index, int worker) {
    ((int *)job)[index] += worker < context->threads && openblas_get_num_threads() == 1;
}

static bool visits_each_once(void) {
    int visits[1000] = {0}, wrong = 0;
    assert_ok(rt_parallel(context, RT_COUNT_OF(visits), count_visit, visits));
    for (int i = 0; i < RT_COUNT_OF(visits); i++)
        wrong += visits[i] != 1;
    return wrong == 0;
}

CASE(the_pool_runs_each_task_once_and_restores_blas) {
    openblas_set_num_threads(2);
    for (int threads = 1; threads <= 5; threads += 2) {
        retino_context_set_threads(context, threads);
        for (int batch = 0; batch < 50; batch++)
            assert_true(visits_each_once());
    }
    assert_int_equal(openblas_get_num_threads(), 2);
}

static bool cancel(void *user, const char *stage, double fraction) {
    (void)user, (void)stage, (void)fraction;
    return false;
}

CASE(a_cancelled_context_can_be_used_again) {
    retino_context_set_progress(context, cancel, NULL);
    assert_fails(rt_parallel(context, 1000, count_visit, NEW(int, 1000)), RETINO_CANCELLED,
                 "interrupted");
    retino_context_set_progress(context, NULL, NULL);
    assert_true(visits_each_once());
}

CASE(sizes_that_overflow_are_refused) {
    rt_arena own = {0};
    assert_null(RT_NEW_2D(context, &own, double, INT64_MAX / 2, 4));
    assert_null(RT_NEW(context, &own, char, 1));
    assert_fails(own.status, RETINO_NO_MEMORY, "out of memory");
}

CASE(every_half_float_survives_a_round_trip) {
    for (int bits = 0; bits <= UINT16_MAX; bits++) {
        uint16_t half = (uint16_t)bits, back;
        double value;
        rt_to_doubles(RETINO_FLOAT16, &half, 1, &value);
        assert_true(rt_from_double(RETINO_FLOAT16, value, &back));
        assert_true(isnan(value) ? (half & 0x7fff) > 0x7c00 : back == half);
    }
}

CASE(a_struct_from_an_older_release_gets_defaults) {
    size_t old_size = offsetof(retino_layout_options, seed);
    void *old = malloc(old_size);
    retino_layout_options_init(old, old_size);
    assert_ok(retino_option_parse(context, retino_layout_option_set(), old, "method", "isomap"));
    retino_model *model = layout_of(smooth_pictures(100, 4, 4), RETINO_UINT8, 100, 16, old);
    assert_close(retino_model_number(model, "neighbors"), 4, 0);
    retino_model_free(model);
    free(old);
}

CASE(bad_options_are_named) {
    retino_layout_options options = {0};
    retino_moments *moments = moments_of(smooth_pictures(9, 2, 2), RETINO_UINT8, 0, 9, 4);
    retino_model *model;
    assert_fails(retino_layout_fit_moments(context, moments, &options, &model), RETINO_BAD_OPTION,
                 "init function");
    retino_layout_options_init(&options, sizeof options);
    options.delta = NAN;
    assert_fails(retino_layout_fit_moments(context, moments, &options, &model), RETINO_BAD_OPTION,
                 "--delta");
    retino_moments_free(moments);
}

CASE(memory_sources_borrow_or_gather) {
    int16_t table[3][2] = {{1, 2}, {3, 4}, {5, 6}};
    retino_source *source;
    const void *data;
    int64_t rows;
    assert_ok(retino_source_from_memory(context, table, RETINO_INT16, 3, 2, &source));
    assert_ok(retino_source_read(context, source, 10, &data, &rows));
    assert_ptr_equal(data, table);
    retino_source_free(source);

    assert_ok(retino_source_from_strided(context, table[2], RETINO_INT16, 2, 3, 2, -4, &source));
    assert_ok(retino_source_read(context, source, 10, &data, &rows));
    assert_memory_equal(data, ((int16_t[]){5, 3, 1, 6, 4, 2}), sizeof table);
    retino_source_free(source);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(the_pool_runs_each_task_once_and_restores_blas),
                                       TEST(a_cancelled_context_can_be_used_again),
                                       TEST(sizes_that_overflow_are_refused),
                                       TEST(every_half_float_survives_a_round_trip),
                                       TEST(a_struct_from_an_older_release_gets_defaults),
                                       TEST(bad_options_are_named),
                                       TEST(memory_sources_borrow_or_gather)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
