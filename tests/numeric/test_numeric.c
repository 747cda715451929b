#include "support.h"

#include "numeric/eigen.h"
#include "numeric/graphs/paths.h"
#include "numeric/kd_tree.h"
#include "numeric/procrustes.h"
#include "numeric/solvers/lowest_eigen.h"

CASE(both_path_methods_equal_floyd_warshall) {
    for (int trial = 0; trial < 12; trial++) {
        int64_t n = 1 + rt_random_below(&dice, 150), count = n * (1 + trial % 4);
        rt_edge *edges = NEW(rt_edge, count);
        float *expected = NEW(float, n *n), *all = NEW(float, n *n), *each = NEW(float, n *n);
        for (int64_t i = 0; i < n * n; i++)
            expected[i] = i % (n + 1) ? INFINITY : 0;
        for (int64_t i = 0; i < count; i++) {
            rt_edge edge = edges[i] =
                (rt_edge){rt_random_below(&dice, (int32_t)n), rt_random_below(&dice, (int32_t)n),
                          (float)rt_random_below(&dice, 20)};
            expected[edge.from * n + edge.to] = expected[edge.to * n + edge.from] =
                fminf(expected[edge.from * n + edge.to], edge.weight);
        }
        for (int64_t via = 0; via < n; via++)
            for (int64_t i = 0; i < n * n; i++)
                expected[i] =
                    fminf(expected[i], expected[i / n * n + via] + expected[via * n + i % n]);
        rt_graph graph;
        assert_ok(rt_graph_build(context, &arena, (int32_t)n, edges, count, RT_KEEP_LEAST, &graph));
        assert_ok(rt_all_paths(context, &graph, (rt_lengths){all}));
        assert_ok(rt_paths_from(context, &graph, NULL, (int32_t)n, each));
        assert_memory_equal(all, expected, sizeof(float) * (size_t)(n * n));
        assert_memory_equal(each, expected, sizeof(float) * (size_t)(n * n));

        double *doubles = NEW(double, n *n);
        graph.precise = NEW(double, graph.start[n]);
        for (int64_t i = 0; i < graph.start[n]; i++)
            graph.precise[i] = graph.links[i].weight * (1 + 0x1p-40);
        assert_ok(rt_all_paths(context, &graph, (rt_lengths){.doubles = doubles}));
        for (int64_t i = 0; i < n * n; i++)
            assert_true(doubles[i] == expected[i] * (1 + 0x1p-40));
    }
}

/* A ring's adjacency matrix has the eigenvalues 2 cos(2 pi k / n), most of them twice. */
static retino_status apply_ring(retino_context *unused, void *self, const double *in, int count,
                                double *out) {
    (void)unused;
    int64_t n = *(int64_t *)self;
    for (int64_t i = 0; i < count * n; i++)
        out[i] = in[i / n * n + (i + 1) % n] + in[i / n * n + (i + n - 1) % n];
    return RETINO_OK;
}

/* The Laplacian of a ring, with a shift. */
static rt_csr ring_laplacian(int n, double shift) {
    rt_csr ring = {n, NEW(int, n + 1), NEW(int, 3 * (int64_t)n), NEW(double, 3 * (int64_t)n)};
    for (int i = 0; i < 3 * n; i++) {
        ring.start[i / 3 + 1] = i + 1;
        ring.index[i] = (i / 3 + n + i % 3 - 1) % n;
        ring.value[i] = i % 3 == 1 ? 2 + shift : -1;
    }
    return ring;
}

CASE(both_solvers_find_the_lowest_pairs_of_a_ring) {
    enum {
        N = 300
    };
    rt_csr ring = ring_laplacian(N, 1e-9);
    double null[N], values[10], *vectors = NEW(double, (int64_t)N * 10);
    for (int i = 0; i < N; i++)
        null[i] = 1 / sqrt(N);
    for (int trial = 0; trial < 6; trial++) {
        int count = 2 + trial / 2 * 4;
        rt_low_problem problem = {&ring, 1e-9, null, count, 1e-12, trial < 4 ? 1e-2 : 10};
        assert_ok(
            (trial % 2 ? rt_lobpcg : rt_lowest_eigenpairs)(context, &problem, values, vectors));
        for (int axis = 0; axis < count; axis++) {
            int waves = axis / 2 + 1;
            assert_close(values[axis], 2 - 2 * cos(2 * M_PI * waves / N), 1e-9);
            for (int i = 0; i < N; i++)
                assert_close((2 - values[axis]) * vectors[i * count + axis],
                             vectors[(i + 1) % N * count + axis] +
                                 vectors[(i + N - 1) % N * count + axis],
                             1e-5);
        }
    }
}

CASE(repeated_eigenvalues_are_all_found) {
    for (int64_t n = 5; n < 400; n = 3 * n + 1) {
        double values[5], *vectors = NEW(double, 5 * n), *images = NEW(double, 5 * n);
        assert_ok(rt_leading_eigenpairs(context, &(rt_operator){n, apply_ring, &n},
                                        (rt_eigen_request){5, 5, 1e-10}, values, vectors));
        apply_ring(context, &n, vectors, 5, images);
        for (int i = 0; i < 5; i++)
            assert_close(values[i], 2 * cos(2 * M_PI * ceil(i / 2.0) / (double)n), 1e-10);
        for (int64_t i = 0; i < 5 * n; i++)
            assert_close(images[i], values[i / n] * vectors[i], 1e-9);
    }
}

CASE(the_tree_agrees_with_brute_force_ties_included) {
    enum {
        COUNT = 500,
        DIMS = 3,
        K = 7
    };
    double points[COUNT][DIMS];
    for (int i = 0; i < COUNT * DIMS; i++)
        points[i / DIMS][i % DIMS] = rt_random_below(&dice, 7);
    for (rt_kd_cost cost = RT_KD_ABSOLUTE; cost <= RT_KD_SQUARED; cost++) {
        rt_kd_tree tree;
        assert_ok(rt_kd_build(context, &arena, points[0], COUNT, DIMS, cost, &tree));
        for (int32_t i = 0; i < COUNT; i++) {
            rt_ranked all[COUNT], nearest[K];
            int32_t within = 0;
            for (int32_t j = 0; j < COUNT; j++) {
                all[j] = (rt_ranked){0, j};
                for (int axis = 0; axis < DIMS; axis++)
                    all[j].cost += pow(fabs(points[i][axis] - points[j][axis]), 1 + cost);
                within += all[j].cost < 4;
            }
            all[i].cost = INFINITY;
            rt_rank(all, COUNT);
            rt_kd_nearest(&tree, points[i], i, nearest, K);
            for (int k = 0; k < K; k++)
                assert_int_equal(nearest[k].index, all[k].index);
            assert_int_equal(rt_kd_within(&tree, points[i], 4, NULL), within);
        }
    }
}

CASE(procrustes_undoes_turn_mirror_shift_and_scale) {
    double target[20][2], points[20][2], error;
    for (int i = 0; i < 20; i++) {
        double x = target[i][0] = rt_random_between(&dice, 0, 9);
        double y = target[i][1] = rt_random_between(&dice, 0, 3);
        points[i][0] = 5 + 3 * (0.6 * x + 0.8 * y);
        points[i][1] = -2 + 3 * (0.8 * x - 0.6 * y);
    }
    assert_ok(rt_procrustes(context, points[0], target[0], 20, 2, &error));
    assert_close(error, 0, 1e-12);
    assert_close(points[7][1], target[7][1], 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(both_path_methods_equal_floyd_warshall),
                                       TEST(both_solvers_find_the_lowest_pairs_of_a_ring),
                                       TEST(repeated_eigenvalues_are_all_found),
                                       TEST(the_tree_agrees_with_brute_force_ties_included),
                                       TEST(procrustes_undoes_turn_mirror_shift_and_scale)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
