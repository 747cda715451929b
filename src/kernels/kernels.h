/* Hot loops. Each has a plain version and tuned twins that give the same result. */
#ifndef RT_KERNELS_KERNELS_H
#define RT_KERNELS_KERNELS_H

#include "core/context.h"

#define RT_PANEL_COLUMNS 48
/* 255 * 128 * 2048 fits an int32 with room to spare, and two panels fit the L2 cache. */
#define RT_PANEL_ROWS 2048

/* A strip of a table of bytes, as signed values, laid out as one kernel likes them. */
typedef struct rt_panel {
    int rows, columns;
    int32_t sum[RT_PANEL_COLUMNS];
    int8_t minimum[RT_PANEL_COLUMNS], maximum[RT_PANEL_COLUMNS];
    void *values; /* rt_panel_bytes(), aligned to 64 */
} rt_panel;

#define RT_VECTOR_BYTES 64
#define RT_LONGEST_BYTES 131008 /* products of 128 * 128 that fit an int32, in whole vectors */

#define RT_PATH_LANES 32
#define RT_PRECISE_LANES 16
#define RT_ROW_LANES 16

#define RT_FRAME_BLOCK 32
#define RT_CONTEXT 12    /* pixels from which another is predicted */
#define RT_ROUGH_CELLS 7 /* of those after the first, which tell how rough a frame is there */

/* Weights on the differences d of a context's other pixels from its first. The prediction is the
 * first plus mean . d, and its squared scale is least_scale + |innovation d|^2. */
typedef struct rt_predictor {
    float mean[RT_CONTEXT - 1];
    float innovation[RT_ROUGH_CELLS][RT_ROUGH_CELLS]; /* the lower triangle */
    float least_scale;
} rt_predictor;

typedef struct rt_link {
    int32_t to;
    float weight;
} rt_link;

/* A row of uint8, float32 or float64, whose values count times `factor`. */
typedef struct rt_stored_row {
    const void *values;
    retino_type type;
    double factor;
} rt_stored_row;

/* A code is a vector rounded to whole levels. Its length is at most the root of 2^15, so that the
 * product of two fits 16 bits, and its levels are so small that vpmaddubsw cannot saturate. */
#define RT_CODE_LIMIT 90
#define RT_CODE_BLOCK 32  /* codes side by side, and the step to which their bytes are padded */
#define RT_CODE_QUERIES 6 /* that meet a block at once */

typedef struct rt_code {
    uint8_t *bytes; /* each level plus RT_CODE_LIMIT */
    float step;     /* what a level stands for */
    float squares;  /* the squared length of what the code stands for */
    int32_t sum;    /* of the levels */
} rt_code;

typedef struct rt_code_block {
    float steps[RT_CODE_BLOCK], squares[RT_CODE_BLOCK];
    int32_t offsets[RT_CODE_BLOCK]; /* -RT_CODE_LIMIT times the sum, in the low 16 bits */
    int8_t levels[];                /* for each four axes, the four levels of each code in turn */
} rt_code_block;

/* A term is a query's weight, times a code's step, times the product of their levels. */
typedef struct rt_screening {
    int count;
    const uint8_t *queries[RT_CODE_QUERIES];
    float weights[RT_CODE_QUERIES], bars[RT_CODE_QUERIES];
    float terms[RT_CODE_QUERIES][RT_CODE_BLOCK];
    uint32_t
        passed[RT_CODE_QUERIES]; /* a bit for each code whose term plus bias is under the bar */
} rt_screening;

/* One row of four long vectors. */
#define RT_QUAD 4
typedef struct rt_quad {
    double lanes[RT_QUAD];
} rt_quad;

static inline void rt_add_quad(rt_quad *restrict sum, double factor, const rt_quad *restrict term) {
    for (int lane = 0; lane < RT_QUAD; lane++)
        sum->lanes[lane] += factor * term->lanes[lane];
}

/* With the squared gap s between two points, q = 1 / (1 + a s^b). Each force is its factor times
 * the gap, times a weight. */
typedef enum rt_force_kind {
    RT_CAUCHY_PULL, /* q, where a and b are 1 */
    RT_CAUCHY_PUSH, /* q^2, likewise */
    RT_CURVE_PULL,  /* a b s^(b - 1) q */
    RT_CURVE_PUSH   /* b q / s, softened near 0 */
} rt_force_kind;

#define RT_FORCE_LANES 8
#define RT_MOST_FORCE_DIMS 128

/* Points that act on another. Their number is a multiple of RT_FORCE_LANES. */
typedef struct rt_bodies {
    const float *by_axis, *weights;
    int64_t count, stride; /* the stride is from one axis to the next */
    int dims;
    float a, b;
} rt_bodies;

typedef struct rt_kernels {
    const char *name;
    int panel_value_bytes;

    /* Fills a panel whose size is set. Each value is (int8_t)(byte ^ flip). */
    void (*pack)(const uint8_t *bytes, int64_t stride, uint8_t flip, rt_panel *panel);

    /* tile[i * RT_PANEL_COLUMNS + j] = the sum over rows of a's column i times b's column j.
     * Entries outside the panels' columns are unspecified. */
    void (*multiply)(const rt_panel *a, const rt_panel *b, int32_t *tile);

    /* These three take vectors whose length is a multiple of RT_VECTOR_BYTES in bytes. The first
     * multiplies `one` with each of the `others` among `all`, up to RT_LONGEST_BYTES long. */
    void (*byte_products)(const int8_t *one, const int8_t *all, int64_t length,
                          const int32_t *others, int count, int32_t *products);
    int64_t (*short_product)(const int16_t *a, const int16_t *b, int64_t length);
    double (*float_product)(const float *a, const float *b, int64_t length);

    /* Puts the entries into a falling list of at most 64, whose least drop out. One that is there
     * already is passed over. All are under 2^63. */
    void (*keep_greatest)(uint64_t *list, int length, const uint64_t *entries, int count);

    /* The row less `origin`, within +-1e12. */
    void (*narrow)(rt_stored_row row, const double *origin, int64_t dims, float *out);
    /* `a` has the type and the factor of `b`, or else is of float64. */
    double (*squared_gap)(rt_stored_row a, rt_stored_row b, int64_t dims);
    /* Rounds `vector` less `centre`. The length is a multiple of RT_CODE_BLOCK. */
    void (*encode)(const float *vector, const float *centre, int64_t length, rt_code *code);
    /* Sets the terms and `passed`, from the first 4 x `quads` levels. */
    void (*screen)(const rt_code_block *block, int64_t quads, const float *bias,
                   rt_screening *screening);
    /* Puts an entry into a falling list in place of its first, which is greater. The length is a
     * multiple of 4, and one more value follows, which is 0. */
    void (*keep_least)(double *list, int64_t length, double entry);

    /* For `a` and `b` of count x 4, the first adds a' b to a square, and the second a x square to
     * b. */
    void (*add_quad_products)(const rt_quad *a, const rt_quad *b, int64_t count, rt_quad *square);
    void (*add_quad_mixtures)(const rt_quad *a, const rt_quad *square, int64_t count, rt_quad *b);

    /* Lowers each of RT_PATH_LANES values in `out` to that of a linked row of `lanes` plus the
     * link's weight, where that is less. False when none is lowered. */
    bool (*relax)(const float *lanes, const rt_link *links, int64_t count, float *out);
    /* The same for RT_PRECISE_LANES doubles, with a weight for each link. */
    bool (*relax_precisely)(const double *lanes, const rt_link *links, const double *weights,
                            int64_t count, double *out);

    /* One point's part of a step of stress majorisation, for points laid out dims x count. Sets
     * pull = sum of weight x target / distance x (the point - the other), and returns the sum of
     * weight x (distance - target)^2. NULL weights are all 1. */
    double (*majorise)(const double *by_axis, int64_t count, int dims, int64_t point,
                       const double *targets, const double *weights, double *pull);
    /* Sets the sum of the forces, directed from the bodies to the point. The Cauchy kinds return
     * that of weight x q. */
    float (*sum_forces)(rt_force_kind kind, const rt_bodies *bodies, const float *point,
                        float *force);
    /* The first of `count` rows that is nearest to `target`, in the values whose `present` is 1 and
     * not 0. The width is a multiple of RT_ROW_LANES. */
    int64_t (*nearest_row)(const float *rows, int64_t count, int64_t width, const float *target,
                           const float *present);
    /* Lists the scores that are at most `slack` above the least, or else above the second least,
     * and returns their number. The count is a multiple of RT_ROW_LANES, and `places` has room for
     * one more. */
    int32_t (*list_least)(const float *scores, int32_t count, bool from_second, float slack,
                          int32_t *places);
    /* Moves those values of a row a share of the way to the target. */
    void (*move_row)(float *row, int64_t width, const float *target, const float *present,
                     float share);

    /* These two take vectors that fill whole blocks of RT_FRAME_BLOCK, and sum logarithms to within
     * 0.02 a term. The first gives each frame's prediction and 1 over its squared scale, and
     * returns the sum of ln(squared scale) over the first `count`. */
    float (*predict)(const float *const *context, const rt_predictor *predictor, int count,
                     float *mean, float *precision);
    /* The sum of ln(1 + precision x (value - mean)^2). */
    float (*surprise)(const float *values, const float *mean, const float *precision, int length);
} rt_kernels;

extern const rt_kernels rt_portable_kernels, rt_avx2_kernels, rt_avx512_kernels, rt_neon_kernels,
    rt_dotprod_kernels;

/* Fails when RETINO_KERNEL names kernels that this processor cannot run. */
retino_status rt_choose_kernels(retino_context *context, const rt_kernels **kernels);

static inline int64_t rt_panel_bytes(const rt_kernels *kernels, int64_t rows) {
    return rt_ceil_div(rows, 4) * 4 * RT_PANEL_COLUMNS * kernels->panel_value_bytes;
}

#endif
