#include "support.h"

#include "numeric/neighbour_descent.h"
#include "numeric/ranking.h"

enum {
    ROWS = 256,
    SIDE = 50,
    COUNT = SIDE * SIDE,
    LENGTH = 24,
    NEEDED = 8
};

/* The columns of a table of bytes, in a scattered order, and every other one upside down. */
static rt_byte_vectors vectors_of(const uint8_t *table) {
    int8_t *values = NEW(int8_t, (int64_t)COUNT * ROWS);
    rt_byte_norm *norms = NEW(rt_byte_norm, COUNT);
    rt_byte_vectors vectors = {NULL, COUNT, ROWS, values, norms};
    assert_ok(rt_choose_kernels(context, &vectors.kernels));
    for (int64_t a = 0; a < COUNT; a++) {
        double sum = 0, squares = 0;
        for (int64_t row = 0; row < ROWS; row++) {
            int value = table[row * COUNT + a * 997 % COUNT];
            value = a % 2 ? 127 - value : value - 128;
            values[a * ROWS + row] = (int8_t)value;
            sum += value;
            squares += value * value;
        }
        norms[a] = (rt_byte_norm){sum / sqrt(ROWS), 1 / sqrt(squares - sum * sum / ROWS)};
    }
    return vectors;
}

static int32_t *descend(const rt_byte_vectors *vectors, int threads, double *recall) {
    int32_t *neighbours = NEW(int32_t, (int64_t)COUNT * LENGTH);
    retino_context_set_threads(context, threads);
    assert_ok(rt_descend_to_neighbours(context, &(rt_descent){vectors, LENGTH, NEEDED, 0.3},
                                       neighbours, recall));
    return neighbours;
}

static double recall_by_brute_force(const rt_byte_vectors *vectors, const int32_t *neighbours) {
    double found = 0, all = 0;
    for (int32_t a = 0; a < COUNT; a += 7) {
        rt_ranked best[NEEDED];
        rt_shortlist_clear(best, NEEDED);
        for (int32_t b = 0; b < COUNT; b++) {
            double likeness;
            rt_likenesses(vectors, a, &b, 1, &likeness);
            if (b != a)
                rt_shortlist_offer(best, NEEDED, (rt_ranked){-likeness, b});
        }
        for (int i = 0; i < NEEDED * LENGTH; i++)
            found += best[i / LENGTH].index == neighbours[a * LENGTH + i % LENGTH];
        all += NEEDED;
    }
    return found / all;
}

CASE(a_surface_gives_its_true_neighbours_at_any_thread_count) {
    rt_byte_vectors vectors = vectors_of(smooth_pictures(ROWS, SIDE, SIDE));
    double recall, threaded_recall;
    const int32_t *neighbours = descend(&vectors, 1, &recall);
    double truth = recall_by_brute_force(&vectors, neighbours);
    assert_close(truth, 1, 0.02); /* what the search for partners asks of it */
    assert_close(recall, truth, 0.02);
    assert_memory_equal(descend(&vectors, 5, &threaded_recall), neighbours,
                        sizeof *neighbours * COUNT * LENGTH);
}

CASE(noise_admits_a_low_recall) {
    uint8_t *table = NEW(uint8_t, (int64_t)ROWS * COUNT);
    for (int cell = 0; cell < ROWS * COUNT; cell++)
        table[cell] = (uint8_t)rt_random_bits(&dice);
    rt_byte_vectors vectors = vectors_of(table);
    double recall, truth = recall_by_brute_force(&vectors, descend(&vectors, 2, &recall));
    assert_true(truth < 0.9);
    assert_close(recall, truth, 0.08);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_surface_gives_its_true_neighbours_at_any_thread_count),
        TEST(noise_admits_a_low_recall)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
