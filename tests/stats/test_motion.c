#include "support.h"

#include "stats/partners/motion.h"

enum {
    SIDE = 11,
    COLUMNS = SIDE * SIDE,
    SCENES = 60,
    ROWS = 20 * SCENES
};

/* The weight of a pixel in a periodic picture that is moved by a fraction of one. */
static double dirichlet(double gap) {
    double half_turn = acos(-1);
    return sin(half_turn * gap) / (SIDE * sin(half_turn * gap / SIDE));
}

/* Scenes of white noise, whose neighbours do not correlate, each seen at many small shifts. As a
 * face's expressions do, they share one subject, from which the motion is first seen. */
static float *shaken_scenes(int scenes) {
    float *table = NEW(float, (int64_t)ROWS *COLUMNS);
    double scene[SIDE][SIDE], weights[2][SIDE], subject[COLUMNS];
    for (int i = 0; i < COLUMNS; i++)
        subject[i] = rt_random_between(&dice, -1, 1);
    for (int row = 0; row < ROWS; row++) {
        for (int i = 0; row % (ROWS / scenes) == 0 && i < COLUMNS; i++)
            scene[i / SIDE][i % SIDE] = subject[i] + rt_random_between(&dice, -1, 1);
        for (int axis = 0; axis < 2; axis++) {
            double shift = rt_random_between(&dice, -0.4, 0.4);
            for (int gap = 0; gap < SIDE; gap++)
                weights[axis][gap] = dirichlet(gap + shift);
        }
        for (int i = 0; i < COLUMNS; i++)
            for (int j = 0; j < COLUMNS; j++)
                table[row * COLUMNS + i] +=
                    (float)(scene[(i / SIDE + j / SIDE) % SIDE][(i + j) % SIDE] *
                            weights[0][j / SIDE] * weights[1][j % SIDE]);
    }
    return table;
}

static int steps_apart(int a, int b) {
    int down = abs(a / SIDE - b / SIDE), across = abs(a % SIDE - b % SIDE);
    return RT_MIN(down, SIDE - down) + RT_MIN(across, SIDE - across);
}

/* The share of the true neighbours that are among the partners, or -1 where no motion is seen. */
static double neighbours_found(int scenes) {
    retino_moments *moments = moments_of(shaken_scenes(scenes), RETINO_FLOAT32, 0, ROWS, COLUMNS);
    rt_edge *edges = NEW(rt_edge, (int64_t)COLUMNS * RT_MOTION_PARTNERS);
    rt_correlations columns;
    bool is_found;
    double found = 0;
    assert_ok(rt_correlate_varying(context, &arena, moments, &columns));
    assert_ok(rt_regress_on_motion(context, &columns, edges, &is_found));
    for (int i = 0; is_found && i < COLUMNS * RT_MOTION_PARTNERS; i++)
        found += steps_apart(columns.column[edges[i].from], columns.column[edges[i].to]) == 1;
    retino_moments_free(moments);
    return is_found ? found / (4 * COLUMNS) : -1;
}

CASE(motion_finds_neighbours_that_do_not_correlate) {
    assert_close(neighbours_found(SCENES), 1, 0.05);
}

CASE(unrelated_rows_show_no_motion) {
    assert_close(neighbours_found(ROWS), -1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(motion_finds_neighbours_that_do_not_correlate),
                                       TEST(unrelated_rows_show_no_motion)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
