#include "support.h"

retino_context *context;
rt_arena arena;
rt_random dice;

int set_up(void **state) {
    (void)state;
    context = retino_context_new();
    dice = rt_random_stream(1, 0);
    return context == NULL;
}

int tear_down(void **state) {
    (void)state;
    rt_arena_free(&arena);
    retino_context_free(context);
    return 0;
}

void check_ok(retino_status status, const char *call) {
    if (status != RETINO_OK)
        fail_msg("%s: %s", call, retino_context_message(context));
}

void check_close(double value, double expected, double tolerance, const char *what) {
    if (!(fabs(value - expected) <= tolerance))
        fail_msg("%s is %.17g, not %.17g", what, value, expected);
}

void assert_fails(retino_status status, retino_status expected, const char *message_part) {
    assert_int_equal(status, expected);
    if (!strstr(retino_context_message(context), message_part))
        fail_msg("'%s' lacks '%s'", retino_context_message(context), message_part);
}

uint8_t *smooth_pictures(int64_t rows, int height, int width) {
    uint8_t *table = NEW(uint8_t, rows * height * width), *next = table;
    int64_t stride = width + 1;
    double *picture = NEW(double, (height + 1) * stride);
    for (int64_t row = 0; row < rows; row++) {
        for (int y = 1; y <= height; y++) {
            for (double *at = picture + y * stride + 1; at < picture + (y + 1) * stride; at++) {
                *at = 0.7 * (at[-1] + at[-stride]) - 0.49 * at[-stride - 1] +
                      rt_random_between(&dice, -30, 30);
                *next++ = (uint8_t)fmin(fmax(128 + *at, 0), 255);
            }
        }
    }
    return table;
}

retino_moments *moments_of(const void *data, retino_type type, int64_t first_row, int64_t rows,
                           int64_t columns) {
    retino_source *source;
    retino_moments *moments;
    const char *start = (const char *)data + (size_t)(first_row * columns) * retino_type_size(type);
    assert_ok(retino_source_from_memory(context, start, type, rows, columns, &source));
    assert_ok(retino_moments_new(context, 0, &moments));
    assert_ok(retino_moments_add(context, moments, source, first_row));
    retino_source_free(source);
    return moments;
}

retino_model *layout_of(const void *data, retino_type type, int64_t rows, int64_t columns,
                        const retino_layout_options *options) {
    retino_source *source;
    retino_model *model;
    assert_ok(retino_source_from_memory(context, data, type, rows, columns, &source));
    assert_ok(retino_layout_fit(context, source, options, &model));
    retino_source_free(source);
    return model;
}
