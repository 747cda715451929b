#include "support.h"

#include "stats/partners/partner_graph.h"

enum {
    ROWS = 300,
    SIDE = 10,
    COLUMNS = SIDE * SIDE,
    PARTNERS = 12
};

/* A list holds other columns, once each, with costs that rise and never overstate a partner. */
static void assert_sound_list(const rt_partner_graph *graph, int32_t column) {
    const rt_ranked *list = rt_partners_of(&graph->partners, column);
    for (int32_t i = 0; i < graph->partners.length; i++) {
        assert_in_range(list[i].index, 0, graph->columns.count - 1);
        assert_int_not_equal(list[i].index, column);
        assert_close(list[i].cost, -fabs(rt_correlation(&graph->columns, column, list[i].index)),
                     1e-12);
        for (int32_t j = 0; j < i; j++)
            assert_true(list[j].index != list[i].index && list[j].cost <= list[i].cost);
    }
}

/* Returns the share of the partners from all pairs that the narrowed graph has too. Those that the
 * whole graph knew must all be there, in their order. */
static double compare_with_all_pairs(const rt_partner_graph *whole, const bool *is_kept) {
    rt_partner_graph narrow, fresh;
    rt_correlations kept;
    int32_t *columns = NEW(int32_t, COLUMNS), count = 0, found = 0;
    for (int32_t i = 0; i < whole->columns.count; i++)
        if (is_kept[whole->columns.column[i]])
            columns[count++] = whole->columns.column[i];
    assert_ok(rt_correlate(context, &arena, whole->columns.moments, columns, count, &kept));
    assert_ok(rt_build_partner_graph(context, &arena, &kept, PARTNERS, &fresh));
    assert_ok(rt_narrow_partner_graph(context, &arena, *whole, is_kept, &narrow));
    assert_int_equal(narrow.columns.count, count);
    assert_memory_equal(narrow.columns.column, columns, sizeof *columns * (size_t)count);
    assert_int_equal(narrow.partners.length, fresh.partners.length);
    const int32_t *in_whole = rt_index_columns(context, &arena, &whole->columns);
    for (int32_t a = 0; a < count; a++) {
        const rt_ranked *list = rt_partners_of(&narrow.partners, a),
                        *best = rt_partners_of(&fresh.partners, a),
                        *before = rt_partners_of(&whole->partners, in_whole[columns[a]]);
        assert_sound_list(&narrow, a);
        for (int32_t b = 0; b < count; b++)
            assert_close(rt_correlation(&narrow.columns, a, b), rt_correlation(&kept, a, b), 1e-12);
        for (int32_t i = 0; i < fresh.partners.length; i++) {
            if (best[i].cost <= before[PARTNERS - 1].cost)
                assert_int_equal(list[i].index, best[i].index);
            for (int32_t j = 0; j < fresh.partners.length; j++)
                found += list[j].index == best[i].index;
        }
    }
    return count > 1 ? (double)found / (count * fresh.partners.length) : 1;
}

CASE(narrowing_agrees_with_a_graph_from_all_pairs) {
    retino_moments *moments =
        moments_of(smooth_pictures(ROWS, SIDE, SIDE), RETINO_UINT8, 0, ROWS, COLUMNS);
    rt_correlations varying;
    rt_partner_graph whole;
    assert_ok(rt_correlate_varying(context, &arena, moments, &varying));
    assert_ok(rt_build_partner_graph(context, &arena, &varying, PARTNERS, &whole));
    const struct {
        int kept;
        double least_share;
    } cases[] = {{COLUMNS, 1}, {COLUMNS - 1, 0.99}, {80, 0.95}, {PARTNERS + 1, 1}, {2, 1}, {1, 1}};
    for (int i = 0; i < RT_COUNT_OF(cases); i++) {
        bool is_kept[COLUMNS] = {false};
        for (int column = 0; column < cases[i].kept; column++)
            is_kept[column * 37 % COLUMNS] = true;
        assert_true(compare_with_all_pairs(&whole, is_kept) >= cases[i].least_share);
    }
    retino_moments_free(moments);
}

CASE(lists_that_must_be_filled_up_make_no_hubs) {
    enum {
        ALL = 2000,
        KEPT = 100
    };
    int8_t *noise = NEW(int8_t, (int64_t)ROWS * ALL);
    rt_random random = rt_random_stream(0, 0);
    for (int i = 0; i < ROWS * ALL; i++)
        noise[i] = (int8_t)rt_random_below(&random, INT8_MAX);
    retino_moments *moments = moments_of(noise, RETINO_INT8, 0, ROWS, ALL);
    rt_correlations varying;
    rt_partner_graph whole, narrow;
    bool is_kept[ALL] = {false};
    int listed[KEPT] = {0};
    memset(is_kept, true, KEPT);
    assert_ok(rt_correlate_varying(context, &arena, moments, &varying));
    assert_ok(rt_build_partner_graph(context, &arena, &varying, PARTNERS, &whole));
    assert_ok(rt_narrow_partner_graph(context, &arena, whole, is_kept, &narrow));
    for (int i = 0; i < KEPT * PARTNERS; i++)
        assert_in_range(++listed[narrow.partners.lists[i].index], 1, 3 * PARTNERS);
    retino_moments_free(moments);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(narrowing_agrees_with_a_graph_from_all_pairs),
                                       TEST(lists_that_must_be_filled_up_make_no_hubs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
