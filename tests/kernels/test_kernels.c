#include "support.h"

#include "kernels/kernels.h"
#include "stats/moments.h"

#include <stdio.h>

static const char *const names[] = {"portable", "avx2", "avx512"};

/* Runs a check with each set of kernels that this processor has. */
static void with_each_kernel(void (*check)(const rt_kernels *kernels)) {
    for (int i = 0; i < RT_COUNT_OF(names); i++) {
        const rt_kernels *kernels;
        setenv("RETINO_KERNEL", names[i], 1);
        if (i > 0 && rt_choose_kernels(context, &kernels) == RETINO_UNSUPPORTED) {
            printf("this processor lacks %s\n", names[i]);
            continue;
        }
        assert_ok(rt_choose_kernels(context, &kernels));
        assert_string_equal(kernels->name, names[i]);
        check(kernels);
    }
    unsetenv("RETINO_KERNEL");
}

static int64_t value_of(const uint8_t *data, retino_type type, int64_t cell) {
    return type == RETINO_INT8 ? ((const int8_t *)data)[cell] : data[cell];
}

static void assert_exact_sums(const uint8_t *data, retino_type type, int64_t rows,
                              int64_t columns) {
    retino_moments *moments = moments_of(data, type, 0, rows, columns);
    int64_t shift = (int64_t)moments->shift[0];
    for (int64_t i = 0; i < columns; i++) {
        int64_t sum = 0, low = 999, high = -999;
        for (int64_t row = 0; row < rows; row++) {
            int64_t value = value_of(data, type, row * columns + i);
            sum += value - shift;
            low = RT_MIN(low, value);
            high = RT_MAX(high, value);
        }
        assert_int_equal((int64_t)moments->sum[i], sum);
        assert_int_equal((int64_t)moments->minimum[i], low);
        assert_int_equal((int64_t)moments->maximum[i], high);
        for (int64_t j = 0; j <= i; j++) {
            int64_t product = 0;
            for (int64_t row = 0; row < rows; row++)
                product += (value_of(data, type, row * columns + i) - shift) *
                           (value_of(data, type, row * columns + j) - shift);
            assert_int_equal((int64_t)moments->products[i * columns + j], product);
        }
    }
    retino_moments_free(moments);
}

static void check_ragged_sizes(const rt_kernels *kernels) {
    (void)kernels;
    static const int sizes[][2] = {{1, 1},  {2, 3},  {3, 15},   {5, 17},   {7, 47},
                                   {4, 48}, {9, 49}, {131, 97}, {2047, 9}, {2051, 50}};
    for (int i = 0; i < RT_COUNT_OF(sizes); i++) {
        int64_t rows = sizes[i][0], columns = sizes[i][1];
        /* Of just this size, so that the sanitiser sees any read past the end. */
        uint8_t *data = malloc((size_t)(rows * columns));
        for (int64_t cell = 0; cell < rows * columns; cell++)
            data[cell] = (uint8_t)rt_random_bits(&dice);
        assert_exact_sums(data, RETINO_UINT8, rows, columns);
        assert_exact_sums(data, RETINO_INT8, rows, columns);
        free(data);
    }
}

CASE(ragged_sizes_give_exact_sums) {
    with_each_kernel(check_ragged_sizes);
}

static void check_extremes(const rt_kernels *kernels) {
    (void)kernels;
    int64_t rows = 300001; /* 127 x 127 x rows passes 2^32 */
    uint8_t *data = NEW(uint8_t, rows * 5);
    for (int64_t row = 0; row < rows; row++)
        memcpy(data + row * 5, (uint8_t[]){255, 255, 0, 128, row % 2 ? 255 : 0}, 5);
    assert_exact_sums(data, RETINO_UINT8, rows, 5);
    assert_exact_sums(data, RETINO_INT8, rows, 5);
}

CASE(extreme_columns_pass_32_bits_unharmed) {
    with_each_kernel(check_extremes);
}

static void check_relax(const rt_kernels *kernels) {
    float lanes[3][RT_PATH_LANES], out[RT_PATH_LANES];
    for (int lane = 0; lane < RT_PATH_LANES; lane++) {
        lanes[0][lane] = (float)lane;
        lanes[1][lane] = INFINITY;
        lanes[2][lane] = (float)(RT_PATH_LANES - lane);
        out[lane] = 12;
    }
    kernels->relax(lanes[0], (rt_link[]){{0, 1}, {1, 0}, {2, 0.5F}}, 3, out);
    for (int lane = 0; lane < RT_PATH_LANES; lane++)
        assert_close(out[lane], fmin(12, fmin(lane + 1, RT_PATH_LANES - lane + 0.5)), 0);
}

CASE(relax_takes_the_least_of_each_lane) {
    with_each_kernel(check_relax);
}

CASE(an_unknown_kernel_is_refused) {
    const char *name;
    setenv("RETINO_KERNEL", "mmx", 1);
    assert_fails(retino_kernel_name(context, &name), RETINO_UNSUPPORTED, "'mmx'");
    unsetenv("RETINO_KERNEL");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(ragged_sizes_give_exact_sums), TEST(extreme_columns_pass_32_bits_unharmed),
        TEST(relax_takes_the_least_of_each_lane), TEST(an_unknown_kernel_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
