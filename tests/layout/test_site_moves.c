#include "support.h"

#include "layout/site_search/graduated_assignment.h"
#include "layout/site_search/regrowth.h"
#include "layout/site_search/starts.h"
#include "layout/site_search/sweeps.h"

enum {
    ROWS = 400,
    HEIGHT = 20,
    WIDTH = 2,
    COLUMNS = HEIGHT * WIDTH
};

typedef struct strip {
    retino_moments *moments;
    rt_partner_graph graph;
    rt_sites sites;
    rt_judge judge;
    rt_site_assignment state;
} strip;

/* Pictures on their true sites, with so many more rows of sites beyond them. */
static void pose_problem(strip *self, int spare_rows) {
    retino_source *source;
    rt_correlations columns;
    rt_lattice_region region = {{2, {HEIGHT + spare_rows, WIDTH}}, &rt_square_lattice, NULL};
    assert_ok(retino_source_from_memory(context, smooth_pictures(ROWS, HEIGHT, WIDTH), RETINO_UINT8,
                                        ROWS, COLUMNS, &source));
    assert_ok(retino_moments_new(context, 0, &self->moments));
    assert_ok(retino_moments_add(context, self->moments, source, 0));
    retino_source_free(source);
    assert_ok(rt_correlate_varying(context, &arena, self->moments, &columns));
    assert_ok(rt_build_partner_graph(context, &arena, &columns, 32, &self->graph));
    assert_ok(rt_sites_of_region(context, &arena, &region, &self->sites));
    assert_ok(rt_new_judge(context, &arena, &self->graph, &self->sites, &self->judge));
    assert_ok(rt_new_site_assignment(context, &arena, &self->judge, columns.column, &self->state));
    rt_fit_judge(&self->judge, columns.column);
}

/* By its definition, over all pairs. */
static double match_by_brute_force(const rt_site_assignment *state) {
    const int32_t *site_of = state->placed.site_of;
    double squares = 0;
    for (int32_t a = 0; a < COLUMNS; a++) {
        squares += 4 * state->judge->toll[site_of[a]];
        for (int32_t b = 0; b < COLUMNS; b++)
            squares += pow(rt_graph_weight(&state->judge->ties, a, b) -
                               rt_graph_weight(&state->judge->closeness, site_of[a], site_of[b]),
                           2);
    }
    return 1 - squares / (2 * COLUMNS);
}

CASE(a_move_gains_the_difference_of_the_scores) {
    for (int spare_rows = 0; spare_rows <= 3; spare_rows += 3) {
        strip own;
        pose_problem(&own, spare_rows);
        for (int32_t site = 0; spare_rows && site < own.sites.count; site++)
            own.judge.toll[site] = (float)rt_random_between(&dice, -0.1, 0.1);
        for (int move = 0; move < 200; move++) {
            int32_t column = rt_random_below(&dice, COLUMNS),
                    site = rt_random_below(&dice, own.sites.count);
            double before = match_by_brute_force(&own.state),
                   gain = rt_move_gain(&own.state, column, site);
            assert_close(rt_layout_match(&own.state), before, 1e-5);
            if (site == own.state.placed.site_of[column])
                continue;
            rt_move_column(&own.state.placed, column, site);
            assert_close(gain, (match_by_brute_force(&own.state) - before) * COLUMNS / 2, 1e-4);
        }
        retino_moments_free(own.moments);
    }
}

static void assert_whole(const rt_site_assignment *state, int32_t pinned_site) {
    int32_t taken = 0;
    for (int32_t column = 0; column < COLUMNS; column++)
        assert_int_equal(state->placed.column_at[state->placed.site_of[column]], column);
    for (int32_t site = 0; site < state->placed.sites; site++)
        taken += state->placed.column_at[site] != RT_NO_COLUMN;
    assert_int_equal(taken, COLUMNS);
    assert_int_equal(state->placed.site_of[0], pinned_site);
}

CASE(every_proposer_keeps_the_assignment_whole_and_an_anchor_in_place) {
    strip own;
    rt_embedding outline;
    rt_graduation *graduation;
    rt_regrowth *regrowth;
    rt_sweeper *sweeper;
    const bool is_pinned[COLUMNS] = {true};
    pose_problem(&own, 2);
    assert_ok(rt_outline_sites(context, &arena, &own.sites, &outline));
    assert_ok(rt_new_graduation(context, &arena, &own.judge, &graduation));
    assert_ok(rt_new_regrowth(context, &arena, &own.judge, &regrowth));
    assert_ok(rt_new_sweeper(context, &arena, &own.sites, &outline, &sweeper));
    own.state.is_pinned = is_pinned;
    int32_t pinned_site = own.state.placed.site_of[0];
    for (int round = 0; round < 8; round++) {
        rt_regrow(regrowth, &own.state, round / 8.0);
        assert_whole(&own.state, pinned_site);
        rt_sweep(sweeper, &own.state, round & 1, round & 2);
        assert_whole(&own.state, pinned_site);
        rt_graduate_assignment(context, 0, graduation, &own.state, 5);
        assert_whole(&own.state, pinned_site);
    }
    retino_moments_free(own.moments);
}

CASE(a_sweep_undoes_a_twist) {
    strip own;
    rt_embedding outline;
    rt_sweeper *sweeper;
    pose_problem(&own, 0);
    assert_ok(rt_outline_sites(context, &arena, &own.sites, &outline));
    assert_ok(rt_new_sweeper(context, &arena, &own.sites, &outline, &sweeper));
    double straight = rt_layout_match(&own.state);
    for (int32_t site = COLUMNS / 2; site < COLUMNS; site += WIDTH)
        rt_move_column(&own.state.placed, own.state.placed.column_at[site], site + 1);
    assert_true(rt_layout_match(&own.state) < straight - 1e-3);
    rt_sweep(sweeper, &own.state, false, false);
    assert_close(rt_layout_match(&own.state), straight, 1e-5);
    retino_moments_free(own.moments);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_move_gains_the_difference_of_the_scores),
        TEST(every_proposer_keeps_the_assignment_whole_and_an_anchor_in_place),
        TEST(a_sweep_undoes_a_twist)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
