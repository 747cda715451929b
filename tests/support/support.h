/* What the C tests share. */
#ifndef TEST_SUPPORT_H
#define TEST_SUPPORT_H

#include "core/arena.h"
#include "core/random.h"

#include <retino/retino.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* Fresh for each test that TEST() lists. */
extern retino_context *context;
extern rt_arena arena;
extern rt_random dice;

int set_up(void **state);
int tear_down(void **state);

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
#define CASE(name) static void name(void **state __attribute__((unused)))
#define NEW(type, count) RT_NEW(context, &arena, type, count)

#define assert_ok(call) check_ok(call, #call)
#define assert_close(a, b, tolerance) check_close(a, b, tolerance, #a)
void check_ok(retino_status status, const char *call);
void check_close(double value, double expected, double tolerance, const char *what);
void assert_fails(retino_status status, retino_status expected, const char *message_part);

/* Rows of smooth random pictures, in their true order, as bytes. */
uint8_t *smooth_pictures(int64_t rows, int height, int width);

/* The caller frees these. */
retino_moments *moments_of(const void *data, retino_type type, int64_t first_row, int64_t rows,
                           int64_t columns);
retino_model *layout_of(const void *data, retino_type type, int64_t rows, int64_t columns,
                        const retino_layout_options *options);

#endif
