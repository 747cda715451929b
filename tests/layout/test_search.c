#include "support.h"

#include "layout/lattice_search/repair.h"

#include "platform/threads.h"

CASE(repair_keeps_the_assignment_whole_and_its_score_true) {
    enum {
        COLUMNS = 58,
        EDGES = 150
    };
    const retino_shape shapes[] = {{1, {58}}, {2, {6, 10}}, {2, {30, 30}}, {3, {3, 4, 5}}};
    rt_edge edges[EDGES];
    for (int i = 0; i < EDGES; i++)
        edges[i] = (rt_edge){rt_random_below(&dice, 50), rt_random_below(&dice, 50),
                             (float)rt_random_between(&dice, 0.05, 0.3)};
    rt_graph bonds;
    assert_ok(rt_graph_build(context, &arena, COLUMNS, edges, EDGES, RT_ADD_UP, &bonds));
    for (int i = 0; i < RT_COUNT_OF(shapes); i++) {
        rt_geometry geometry;
        rt_lattice_assignment assignment;
        assert_ok(rt_new_geometry(
            context, &arena, &(rt_lattice_region){shapes[i], &rt_square_lattice, NULL}, &geometry));
        assert_ok(rt_new_lattice_assignment(context, &arena, &geometry, COLUMNS, &assignment));
        rt_load_columns(&assignment, &bonds, NULL);
        rt_repair(context, 0, &assignment, 0, 0);
        double grown = assignment.score, score = 0;
        rt_repair(context, 0, &assignment, 100, 0);
        assert_true(assignment.score > grown);
        for (int32_t column = 0; column < COLUMNS; column++) {
            assert_int_equal(assignment.placed.column_at[assignment.placed.site_of[column]],
                             column);
            score += rt_worth_at(&assignment, column, assignment.placed.site_of[column]) / 2;
        }
        assert_close(assignment.score, score, 1e-3);
    }
}

enum {
    ROWS = 40, /* few enough to leave the search some doubt */
    SIDE = 14,
    PIXELS = SIDE * SIDE
};

typedef struct fit_job {
    const uint8_t *table;
    retino_model *model;
} fit_job;

static void fit_in_own_context(void *argument) {
    fit_job *job = argument;
    retino_context *own = retino_context_new();
    retino_source *source;
    retino_context_set_threads(own, 3);
    if (retino_source_from_memory(own, job->table, RETINO_UINT8, ROWS, PIXELS, &source) ==
        RETINO_OK)
        retino_layout_fit(own, source, NULL, &job->model);
    retino_source_free(source);
    retino_context_free(own);
}

CASE(fits_side_by_side_equal_one_on_a_single_thread) {
    const uint8_t *table = smooth_pictures(ROWS, SIDE, SIDE);
    retino_context_set_threads(context, 1);
    retino_model *alone = layout_of(table, RETINO_UINT8, ROWS, PIXELS, NULL);
    fit_job jobs[2] = {{table, NULL}, {table, NULL}};
    uv_thread_t threads[2];
    for (int i = 0; i < 2; i++)
        assert_true(rt_start_thread(&threads[i], fit_in_own_context, &jobs[i]));
    for (int i = 0; i < 2; i++) {
        uv_thread_join(&threads[i]);
        assert_non_null(jobs[i].model);
        assert_memory_equal(retino_model_array(jobs[i].model, "cells", NULL, NULL),
                            retino_model_array(alone, "cells", NULL, NULL),
                            sizeof(int32_t) * 2 * PIXELS);
        retino_model_free(jobs[i].model);
    }
    retino_model_free(alone);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(repair_keeps_the_assignment_whole_and_its_score_true),
                                       TEST(fits_side_by_side_equal_one_on_a_single_thread)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
