/* test_kernels NAME holds one set of kernels to plain formulas, and to the bits of its plain twin.
 */
#include "support.h"

#include "kernels/kernels.h"
#include "numeric/buckets/codes.h"
#include "numeric/ranking.h"
#include "stats/moments.h"

#include <stdio.h>

enum {
    SKIPPED = 77 /* the exit status that tests/CMakeLists.txt has CTest report as such */
};

static const rt_kernels *kernels, *const twin = &rt_portable_kernels;

/* Each list is a block of its own, so that the sanitiser sees any read past its end. */
static double *random_doubles(int64_t count, double low, double high) {
    double *values = NEW(double, count);
    for (int64_t i = 0; i < count; i++)
        values[i] = rt_random_between(&dice, low, high);
    return values;
}

static float *random_floats(int64_t count, double low, double high) {
    float *values = NEW(float, count);
    for (int64_t i = 0; i < count; i++)
        values[i] = (float)rt_random_between(&dice, low, high);
    return values;
}

static float *random_presence(int64_t count) {
    float *present = NEW(float, count);
    for (int64_t i = 0; i < count; i++)
        present[i] = rt_random_bits(&dice) % 4 > 0;
    return present;
}

static float *copy_floats(const float *values, int64_t count) {
    return memcpy(NEW(float, count), values, (size_t)count * sizeof *values);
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

CASE(ragged_sizes_give_exact_sums) {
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

CASE(extreme_columns_pass_32_bits_unharmed) {
    int64_t rows = 300001; /* 127 x 127 x rows passes 2^32 */
    uint8_t *data = NEW(uint8_t, rows * 5);
    for (int64_t row = 0; row < rows; row++)
        memcpy(data + row * 5, (uint8_t[]){255, 255, 0, 128, row % 2 ? 255 : 0}, 5);
    assert_exact_sums(data, RETINO_UINT8, rows, 5);
    assert_exact_sums(data, RETINO_INT8, rows, 5);
}

static rt_panel packed(const rt_kernels *set, const uint8_t *bytes, int rows, int columns,
                       uint8_t flip) {
    rt_panel panel = {.rows = rows, .columns = columns};
    panel.values = NEW(char, rt_panel_bytes(set, rows));
    set->pack(bytes, columns, flip, &panel);
    return panel;
}

static void compare_panels(int rows, const int columns[2], uint8_t flip) {
    rt_panel ours[2], theirs[2];
    for (int side = 0; side < 2; side++) {
        int64_t cells = (int64_t)rows * columns[side];
        uint8_t *bytes = NEW(uint8_t, cells);
        for (int64_t cell = 0; cell < cells; cell++)
            bytes[cell] = (uint8_t)rt_random_bits(&dice);
        ours[side] = packed(kernels, bytes, rows, columns[side], flip);
        theirs[side] = packed(twin, bytes, rows, columns[side], flip);
        assert_memory_equal(ours[side].sum, theirs[side].sum, columns[side] * sizeof(int32_t));
        assert_memory_equal(ours[side].minimum, theirs[side].minimum, columns[side]);
        assert_memory_equal(ours[side].maximum, theirs[side].maximum, columns[side]);
    }
    int32_t tile[RT_PANEL_COLUMNS][RT_PANEL_COLUMNS], expected[RT_PANEL_COLUMNS][RT_PANEL_COLUMNS];
    kernels->multiply(&ours[0], &ours[1], (int32_t *)tile);
    twin->multiply(&theirs[0], &theirs[1], (int32_t *)expected);
    for (int i = 0; i < columns[0]; i++)
        assert_memory_equal(tile[i], expected[i], columns[1] * sizeof(int32_t));
}

CASE(pack_and_multiply_match_the_twin) {
    static const int rows[] = {1, 2, 3, 4, 5, 129, RT_PANEL_ROWS};
    static const int columns[][2] = {{1, 48}, {7, 15}, {16, 17}, {33, 1}, {47, 32}, {48, 48}};
    for (int i = 0; i < RT_COUNT_OF(rows); i++) {
        for (int j = 0; j < RT_COUNT_OF(columns); j++) {
            compare_panels(rows[i], columns[j], 0);
            compare_panels(rows[i], columns[j], 0x80);
        }
    }
}

CASE(relax_takes_the_least_of_each_lane) {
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

CASE(relax_matches_the_twin) {
    for (int count = 0; count < 10; count++) {
        float *lanes = random_floats((int64_t)7 * RT_PATH_LANES, 0, 10);
        float *out = random_floats(RT_PATH_LANES, 0, 10),
              *expected = copy_floats(out, RT_PATH_LANES);
        rt_link *links = NEW(rt_link, count);
        for (int i = 0; i < count; i++)
            links[i] = (rt_link){(int32_t)(rt_random_bits(&dice) % 7), *random_floats(1, 0, 3)};
        assert_int_equal(kernels->relax(lanes, links, count, out),
                         twin->relax(lanes, links, count, expected));
        assert_false(kernels->relax(lanes, links, count, out));
        assert_memory_equal(out, expected, RT_PATH_LANES * sizeof *out);
    }
}

static void compare_majorise(int64_t count, int dims, const double *weights) {
    double *points = random_doubles(dims * count, -1, 1), *targets = random_doubles(count, 0, 2);
    double *pull = NEW(double, dims), *twin_pull = NEW(double, dims), *plain = NEW(double, dims);
    int64_t point = count / 2;
    double stress = kernels->majorise(points, count, dims, point, targets, weights, pull);
    assert_close(stress, twin->majorise(points, count, dims, point, targets, weights, twin_pull),
                 0);
    assert_memory_equal(pull, twin_pull, (size_t)dims * sizeof *pull);

    double plain_stress = 0;
    for (int64_t other = 0; other < count; other++) {
        double distance = 0, weight = weights ? weights[other] : 1;
        for (const double *line = points; line < points + dims * count; line += count)
            distance = hypot(distance, line[point] - line[other]);
        plain_stress += weight * pow(distance - targets[other], 2);
        for (int64_t axis = 0; axis < dims && distance > 0; axis++)
            plain[axis] += weight * targets[other] / distance *
                           (points[axis * count + point] - points[axis * count + other]);
    }
    assert_close(stress, plain_stress, 1e-10);
    for (int axis = 0; axis < dims; axis++)
        assert_close(pull[axis], plain[axis], 1e-10);
}

CASE(majorise_matches_its_formula_and_the_twin) {
    static const int counts[] = {1, 2, 15, 17, 255, 256, 257, 700};
    for (int i = 0; i < RT_COUNT_OF(counts); i++) {
        for (int dims = 1; dims <= 4; dims++) {
            compare_majorise(counts[i], dims, NULL);
            compare_majorise(counts[i], dims, random_doubles(counts[i], 0, 3));
        }
    }
}

static double squared_gap(const float *row, const float *target, const float *present,
                          int64_t width) {
    double sum = 0;
    for (int64_t i = 0; i < width; i++)
        sum += present[i] * pow((double)row[i] - target[i], 2);
    return sum;
}

CASE(nearest_row_gives_the_first_of_the_nearest) {
    for (int64_t count = 1; count < 60; count++) {
        int64_t width = (1 + count % 5) * RT_ROW_LANES, expected = 0;
        float *rows = random_floats(2 * count * width, -1, 1);
        float *target = random_floats(width, -1, 1), *present = random_presence(width);
        memcpy(rows + count * width, rows, (size_t)(count * width) * sizeof *rows);
        for (int64_t row = 1; row < count; row++)
            if (squared_gap(rows + row * width, target, present, width) <
                squared_gap(rows + expected * width, target, present, width))
                expected = row;
        assert_int_equal(kernels->nearest_row(rows, 2 * count, width, target, present), expected);
    }
}

/* The rows hold the same values in other orders, so that only rounding tells them apart. */
CASE(nearest_row_rounds_as_the_twin_does) {
    const int64_t width = (int64_t)3 * RT_ROW_LANES;
    float *rows = NEW(float, width *width), *target = NEW(float, width);
    float *present = random_floats(width, 1, 1);
    for (int trial = 0; trial < 50; trial++) {
        float *values = random_floats(width, -1, 1);
        for (int64_t cell = 0; cell < width * width; cell++)
            rows[cell] = values[(cell / width + cell) % width];
        assert_int_equal(kernels->nearest_row(rows, width, width, target, present),
                         twin->nearest_row(rows, width, width, target, present));
    }
}

CASE(move_row_matches_its_formula_and_the_twin) {
    for (int64_t width = 1; width <= 80; width++) {
        float *before = random_floats(width, -1, 1), *target = random_floats(width, -1, 1);
        float *row = copy_floats(before, width), *expected = copy_floats(before, width);
        float *present = random_presence(width);
        kernels->move_row(row, width, target, present, 0.3F);
        twin->move_row(expected, width, target, present, 0.3F);
        assert_memory_equal(row, expected, (size_t)width * sizeof *row);
        for (int64_t i = 0; i < width; i++)
            assert_close(row[i], present[i] ? 0.7 * before[i] + 0.3 * target[i] : before[i], 1e-6);
    }
}

/* The first trial has the most negative value throughout, whose products overflow soonest. */
CASE(products_of_integers_are_exact) {
    static const int64_t lengths[] = {RT_LONGEST_BYTES, 64, 128, 320, 4160};
    for (int trial = 0; trial < RT_COUNT_OF(lengths); trial++) {
        int64_t length = lengths[trial], short_sum = 0;
        int8_t *bytes = NEW(int8_t, 4 * length);
        int16_t *shorts = NEW(int16_t, 2 * length);
        for (int64_t i = 0; i < 4 * length; i++) {
            bytes[i] = (int8_t)(trial ? (int)(rt_random_bits(&dice) % 256) + INT8_MIN : INT8_MIN);
            shorts[i / 2] =
                (int16_t)(trial ? (int)(rt_random_bits(&dice) % 65536) + INT16_MIN : INT16_MIN);
        }
        const int32_t others[] = {3, 0, 2, 1, 3, 2, 1};
        int32_t products[RT_COUNT_OF(others)];
        kernels->byte_products(bytes + length, bytes, length, others, 7 - trial, products);
        for (int other = 0; other < 7 - trial; other++) {
            int64_t sum = 0;
            for (int64_t i = 0; i < length; i++)
                sum += (int64_t)bytes[length + i] * bytes[others[other] * length + i];
            assert_int_equal(products[other], sum);
        }
        for (int64_t i = 0; i < length; i++)
            short_sum += (int64_t)shorts[i] * shorts[length + i];
        assert_int_equal(kernels->short_product(shorts, shorts + length, length), short_sum);
    }
}

CASE(float_product_matches_its_formula_and_the_twin) {
    for (int64_t length = 16; length < 3000; length *= 3) {
        float *a = random_floats(length, -1, 1), *b = random_floats(length, -1, 1);
        double sum = 0;
        for (int64_t i = 0; i < length; i++)
            sum += (double)a[i] * b[i];
        assert_close(kernels->float_product(a, b, length), sum, 1e-10);
        assert_close(kernels->float_product(a, b, length), twin->float_product(a, b, length), 0);
    }
}

CASE(keep_greatest_keeps_each_of_the_greatest_once) {
    enum {
        VALUES = 150
    };
    for (int length = 1; length <= 64; length++) {
        uint64_t *list = NEW(uint64_t, length), entries[VALUES];
        bool is_offered[VALUES + 1] = {false};
        for (int i = 0; i < VALUES; i++) {
            entries[i] = 1 + rt_random_bits(&dice) % VALUES;
            is_offered[entries[i]] = true;
            entries[i] <<= 55;
        }
        kernels->keep_greatest(list, length, entries, 1);
        kernels->keep_greatest(list, length, entries + 1, VALUES - 1);
        for (int value = VALUES, place = 0; value > 0 && place < length; value--)
            if (is_offered[value])
                assert_int_equal(list[place++], (uint64_t)value << 55);
    }
}

static rt_code encode_with(const rt_kernels *own, const float *vector, int64_t length) {
    rt_code code = {NEW(uint8_t, length)};
    own->encode(vector, NEW(float, length), length, &code);
    return code;
}

/* Trials go from vectors with one large value to ones whose values are all equal, as those reach
 * the limits of a level and of a length. */
static float *trial_vector(int64_t dims, int64_t length, int trial) {
    float *vector = NEW(float, length);
    memcpy(vector, random_floats(dims, trial % 3 == 2 ? 1 : -1, 1), sizeof *vector * (size_t)dims);
    vector[0] *= trial % 3 == 0 ? 50 : 1;
    for (int64_t i = 0; trial % 2 && i < dims; i++)
        vector[i] = -vector[i];
    return vector;
}

static void compare_screening(int64_t dims, int queries) {
    rt_coder coder = {kernels, rt_ceil_div(dims, 4), rt_code_blocks(dims) * RT_CODE_BLOCK};
    char *block = NEW(char, rt_block_bytes(&coder));
    rt_code codes[RT_CODE_BLOCK];
    rt_screening own = {0};
    for (int i = 0; i < RT_CODE_BLOCK; i++) {
        const float *vector = trial_vector(dims, coder.length, i);
        codes[i] = encode_with(kernels, vector, coder.length);
        rt_code plain = encode_with(twin, vector, coder.length);
        assert_memory_equal(codes[i].bytes, plain.bytes, (size_t)coder.length);
        assert_true(codes[i].step == plain.step && codes[i].squares == plain.squares);
        for (int64_t axis = 0; axis < dims; axis++)
            assert_close((codes[i].bytes[axis] - RT_CODE_LIMIT) * (double)codes[i].step,
                         vector[axis], 0.501 * codes[i].step);
        rt_put_code(&coder, block, i, codes + i);
        if (i < queries)
            rt_add_query(&own, codes + i, -2, 0.1F);
    }
    const float *bias = random_floats(RT_CODE_BLOCK, -1, 1);
    rt_screening expected = own;
    kernels->screen(rt_block_at(&coder, block, 0), coder.quads, bias, &own);
    twin->screen(rt_block_at(&coder, block, 0), coder.quads, bias, &expected);
    for (int query = 0; query < queries; query++) {
        assert_int_equal(own.passed[query], expected.passed[query]);
        for (int i = 0; i < RT_CODE_BLOCK; i++) {
            double product = 0;
            for (int64_t axis = 0; axis < dims; axis++)
                product += (codes[query].bytes[axis] - RT_CODE_LIMIT) *
                           (codes[i].bytes[axis] - RT_CODE_LIMIT);
            product *= -2.0 * codes[query].step * codes[i].step;
            assert_close(own.terms[query][i], product, 1e-6 * fabs(product));
            assert_true(own.terms[query][i] == expected.terms[query][i]);
            assert_int_equal(own.passed[query] >> i & 1, own.terms[query][i] + bias[i] < 0.1F);
        }
    }
}

CASE(codes_multiply_exactly_and_as_the_twins_do) {
    static const int64_t lengths[] = {1, 2, 4, 11, 50, 128, 785, 9000};
    for (int i = 0; i < RT_COUNT_OF(lengths); i++)
        for (int queries = 1; queries <= RT_CODE_QUERIES; queries += i < 6 ? 1 : 5)
            compare_screening(lengths[i], queries);
}

CASE(rows_of_each_type_match_their_doubles) {
    for (int64_t dims = 1; dims < 100000; dims = 3 * dims + 2) {
        uint8_t *bytes = NEW(uint8_t, 2 * dims);
        float *floats = NEW(float, 2 * dims), *narrowed = NEW(float, dims);
        double *doubles = NEW(double, 2 * dims), expected = 0;
        for (int64_t i = 0; i < 2 * dims; i++)
            doubles[i] = floats[i] = bytes[i] =
                dims > 50000 ? (uint8_t)(255 * (i < dims)) : (uint8_t)rt_random_bits(&dice);
        for (int64_t i = 0; i < dims; i++)
            expected += pow(doubles[i] - doubles[dims + i], 2) / 16;
        const rt_stored_row firsts[] = {{bytes, RETINO_UINT8, 0.25},
                                        {floats, RETINO_FLOAT32, 0.25},
                                        {doubles, RETINO_FLOAT64, 0.25}};
        const void *seconds[] = {bytes + dims, floats + dims, doubles + dims};
        for (int i = 0; i < 3; i++) {
            rt_stored_row second = {seconds[i], firsts[i].type, 0.25};
            assert_close(kernels->squared_gap(firsts[i], second, dims), expected, 0);
            assert_close(kernels->squared_gap(firsts[2], second, dims), expected, 0);
            kernels->narrow(second, doubles, dims, narrowed);
            for (int64_t axis = 0; axis < dims; axis++)
                assert_close(narrowed[axis], doubles[dims + axis] / 4 - doubles[axis], 0);
        }
    }
}

CASE(short_lists_keep_and_list_the_least) {
    for (int32_t count = RT_ROW_LANES; count < 200; count += 3 * RT_ROW_LANES) {
        float *scores = random_floats(count, 1, 2);
        double *list = NEW(double, 13);
        int32_t *places = NEW(int32_t, count + 1);
        rt_ranked *ranked = NEW(rt_ranked, count);
        rt_clear_entries(list, 12);
        for (int32_t i = 0; i < count; i++) {
            ranked[i] = (rt_ranked){scores[i], i};
            if (rt_make_entry(scores[i], i) < list[0])
                kernels->keep_least(list, 12, rt_make_entry(scores[i], i));
        }
        rt_rank(ranked, count);
        for (int i = 0; i < 12; i++)
            assert_int_equal(rt_entry_number(list[11 - i]), ranked[i].index);
        assert_int_equal(kernels->list_least(scores, count, false, 0, places), 1);
        assert_int_equal(places[0], ranked[0].index);
        int32_t listed = kernels->list_least(scores, count, true, 0.2F, places);
        float bar = (float)ranked[1].cost + 0.2F;
        assert_true(ranked[listed - 1].cost <= bar && ranked[listed].cost > bar);
        for (int32_t i = 0; i < listed; i++)
            assert_true(scores[places[i]] <= bar);
    }
}

CASE(quads_multiply_as_matrices_and_as_the_twins_do) {
    enum {
        ROWS = 37
    };
    const rt_quad *a = (rt_quad *)random_doubles((int64_t)ROWS * RT_QUAD, -1, 1);
    const rt_quad *b = (rt_quad *)random_doubles((int64_t)ROWS * RT_QUAD, -1, 1);
    rt_quad squares[2][RT_QUAD] = {0}, mixed[2][ROWS] = {0};
    for (int i = 0; i < 2; i++) {
        (i ? twin : kernels)->add_quad_products(a, b, ROWS, squares[i]);
        (i ? twin : kernels)->add_quad_mixtures(a, b, ROWS, mixed[i]);
    }
    assert_memory_equal(squares[0], squares[1], sizeof squares[0]);
    assert_memory_equal(mixed[0], mixed[1], sizeof mixed[0]);
    for (int row = 0; row < ROWS; row++) {
        for (int i = 0; i < RT_QUAD; i++) {
            rt_add_quad(squares[0] + i, -a[row].lanes[i], b + row);
            rt_add_quad(mixed[0] + row, -a[row].lanes[i], b + i);
        }
    }
    for (int i = 0; i < RT_QUAD * ROWS; i++) {
        assert_close(squares[0][i / RT_QUAD % RT_QUAD].lanes[i % RT_QUAD], 0, 1e-13);
        assert_close(mixed[0][i / RT_QUAD].lanes[i % RT_QUAD], 0, 1e-13);
    }
}

CASE(forces_match_their_formulas_and_the_twin) {
    enum {
        COUNT = 3 * RT_FORCE_LANES
    };
    for (int trial = 0; trial < 16; trial++) {
        rt_force_kind kind = trial % 4;
        int dims = 1 + trial / 4;
        bool is_curved = kind >= RT_CURVE_PULL;
        rt_bodies bodies = {random_floats((int64_t)COUNT * dims, -3, 3),
                            random_floats(COUNT, 0, 1),
                            COUNT,
                            COUNT,
                            dims,
                            is_curved ? 1.6F : 1,
                            is_curved ? 0.9F : 1};
        float *point = random_floats(dims, -1, 1), force[4], twin_force[4];
        double expected[4] = {0}, size = 0, total = 0;
        float own_total = kernels->sum_forces(kind, &bodies, point, force);
        assert_true(own_total == twin->sum_forces(kind, &bodies, point, twin_force));
        assert_memory_equal(force, twin_force, sizeof *force * (size_t)dims);
        for (int i = 0; i < COUNT; i++) {
            double square = 0;
            for (int axis = 0; axis < dims; axis++)
                square += pow(point[axis] - bodies.by_axis[axis * COUNT + i], 2);
            double curve = bodies.a * pow(square, bodies.b), q = 1 / (1 + curve);
            const double factors[] = {q, q * q, bodies.b * curve / square * q,
                                      bodies.b * q / (square + 0.03)};
            total += bodies.weights[i] * q;
            size += bodies.weights[i] * factors[kind] * sqrt(square);
            for (int axis = 0; axis < dims; axis++)
                expected[axis] += bodies.weights[i] * factors[kind] *
                                  (point[axis] - bodies.by_axis[axis * COUNT + i]);
        }
        assert_close(own_total, is_curved ? 0 : total, 1e-5);
        for (int axis = 0; axis < dims; axis++)
            assert_close(force[axis], expected[axis], (is_curved ? 5e-3 : 1e-5) * size);
    }
}

static void force_kernels(const char *name) {
    static char setting[64];
    snprintf(setting, sizeof setting, "RETINO_KERNEL=%s", name);
    putenv(setting);
}

CASE(an_unknown_kernel_is_refused) {
    const char *name;
    force_kernels("mmx");
    retino_status status = retino_kernel_name(context, &name);
    force_kernels(kernels->name);
    assert_fails(status, RETINO_UNSUPPORTED, "'mmx'");
}

/* The last block is padded with zeros, as a caller's frames are. */
static float *random_frames(int count, int length) {
    float *values = random_floats(length, -100, 100);
    memset(values + count, 0, sizeof *values * (size_t)(length - count));
    return values;
}

static double squared_scale(const rt_predictor *predictor, const float *const *pixels, int frame) {
    double scale = predictor->least_scale;
    for (int i = 0; i < RT_ROUGH_CELLS; i++) {
        double innovation = 0;
        for (int j = 0; j <= i; j++)
            innovation += predictor->innovation[i][j] * (pixels[j + 1][frame] - pixels[0][frame]);
        scale += innovation * innovation;
    }
    return scale;
}

static void prediction_and_surprise_match_their_formulas_and_the_twin(void **state) {
    (void)state;
    for (int count = 1; count < 300; count += 31) {
        int length = (int)rt_ceil_div(count, RT_FRAME_BLOCK) * RT_FRAME_BLOCK;
        const float *pixels[RT_CONTEXT], *own = random_frames(count, length);
        rt_predictor predictor = {.least_scale = 0.3F};
        memcpy(predictor.mean, random_floats(RT_CONTEXT - 1, -0.3, 0.3), sizeof predictor.mean);
        memcpy(predictor.innovation,
               random_floats((int64_t)RT_ROUGH_CELLS * RT_ROUGH_CELLS, -0.1, 0.1),
               sizeof predictor.innovation);
        for (int i = 0; i < RT_CONTEXT; i++)
            pixels[i] = random_frames(count, length);
        float *mean = NEW(float, length), *precision = NEW(float, length);
        float *twin_mean = NEW(float, length), *twin_precision = NEW(float, length);
        float scales = kernels->predict(pixels, &predictor, count, mean, precision);
        float surprise = kernels->surprise(own, mean, precision, length);
        assert_true(scales == twin->predict(pixels, &predictor, count, twin_mean, twin_precision));
        assert_true(surprise == twin->surprise(own, mean, precision, length));
        assert_memory_equal(mean, twin_mean, sizeof *mean * (size_t)length);
        double true_scales = 0, true_surprise = 0;
        for (int frame = 0; frame < count; frame++) {
            double expected = pixels[0][frame], scale = squared_scale(&predictor, pixels, frame);
            for (int i = 1; i < RT_CONTEXT; i++)
                expected += predictor.mean[i - 1] * (pixels[i][frame] - pixels[0][frame]);
            assert_true(fabs(mean[frame] - expected) < 1e-3 &&
                        fabs(precision[frame] * scale - 1) < 1e-4);
            true_scales += log(scale);
            true_surprise += log1p(pow(own[frame] - expected, 2) / scale);
        }
        assert_true(fabs(scales - true_scales) < 0.02 * length);
        assert_true(fabs(surprise - true_surprise) < 0.02 * length);
    }
}

int main(int count, char **arguments) {
    if (count != 2 || set_up(NULL) != 0)
        return EXIT_FAILURE;
    force_kernels(arguments[1]);
    retino_status status = rt_choose_kernels(context, &kernels);
    if (status != RETINO_OK)
        puts(retino_context_message(context));
    tear_down(NULL);
    if (status != RETINO_OK)
        return SKIPPED;
    if (strcmp(kernels->name, arguments[1]) != 0)
        return EXIT_FAILURE;

    const struct CMUnitTest tests[] = {
        TEST(ragged_sizes_give_exact_sums),
        TEST(extreme_columns_pass_32_bits_unharmed),
        TEST(pack_and_multiply_match_the_twin),
        TEST(relax_takes_the_least_of_each_lane),
        TEST(relax_matches_the_twin),
        TEST(majorise_matches_its_formula_and_the_twin),
        TEST(nearest_row_gives_the_first_of_the_nearest),
        TEST(nearest_row_rounds_as_the_twin_does),
        TEST(move_row_matches_its_formula_and_the_twin),
        TEST(products_of_integers_are_exact),
        TEST(float_product_matches_its_formula_and_the_twin),
        TEST(keep_greatest_keeps_each_of_the_greatest_once),
        TEST(prediction_and_surprise_match_their_formulas_and_the_twin),
        TEST(codes_multiply_exactly_and_as_the_twins_do),
        TEST(rows_of_each_type_match_their_doubles),
        TEST(short_lists_keep_and_list_the_least),
        TEST(quads_multiply_as_matrices_and_as_the_twins_do),
        TEST(forces_match_their_formulas_and_the_twin),
        TEST(an_unknown_kernel_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
