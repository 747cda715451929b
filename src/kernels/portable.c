/* Plain C, in a form that compilers turn into SSE2 or NEON. */
#include "kernels/generic.h"

#include <string.h>

/* A panel holds int16 values, one column after another. */
static void pack(const uint8_t *bytes, int64_t stride, uint8_t flip, rt_panel *panel) {
    int64_t rows = panel->rows;
    int16_t *values = panel->values;
    for (int column = 0; column < panel->columns; column++, values += rows) {
        for (int64_t row = 0; row < rows; row++)
            values[row] = (int16_t)((bytes[row * stride + column] ^ flip ^ 0x80) - 128);
        int32_t sum = 0;
        int16_t low = INT8_MAX, high = INT8_MIN;
        for (int64_t row = 0; row < rows; row++) {
            sum += values[row];
            low = (int16_t)RT_MIN(low, values[row]);
            high = (int16_t)RT_MAX(high, values[row]);
        }
        panel->sum[column] = sum;
        panel->minimum[column] = (int8_t)low;
        panel->maximum[column] = (int8_t)high;
    }
    memset(values, 0, (size_t)((RT_PANEL_COLUMNS - panel->columns) * rows) * sizeof *values);
}

static void multiply(const rt_panel *a, const rt_panel *b, int32_t *tile) {
    enum {
        BLOCK = 3
    };
    int64_t rows = a->rows;
    for (int64_t i = 0; i < a->columns; i += BLOCK) {
        for (int64_t j = 0; j < b->columns; j += BLOCK) {
            const int16_t *left = (const int16_t *)a->values + i * rows;
            const int16_t *right = (const int16_t *)b->values + j * rows;
            int32_t sums[BLOCK][BLOCK] = {{0}};
            for (int64_t row = 0; row < rows; row++)
                for (int u = 0; u < BLOCK; u++)
                    for (int v = 0; v < BLOCK; v++)
                        sums[u][v] += left[u * rows + row] * right[v * rows + row];
            for (int u = 0; u < BLOCK; u++)
                memcpy(tile + (i + u) * RT_PANEL_COLUMNS + j, sums[u], sizeof sums[u]);
        }
    }
}

static void byte_products(const int8_t *one, const int8_t *all, int64_t length,
                          const int32_t *others, int count, int32_t *products) {
    for (int i = 0; i < count; i++) {
        const int8_t *other = all + others[i] * length;
        int32_t sum = 0;
        for (int64_t j = 0; j < length; j++)
            sum += one[j] * other[j];
        products[i] = sum;
    }
}

static void screen(const rt_code_block *block, int64_t quads, const float *bias,
                   rt_screening *screening) {
    for (int query = 0; query < screening->count; query++) {
        int16_t sums[RT_CODE_BLOCK][4] = {{0}};
        const int8_t *levels = block->levels;
        const uint8_t *bytes = screening->queries[query];
        for (int64_t quad = 0; quad < quads; quad++, bytes += 4)
            for (int code = 0; code < RT_CODE_BLOCK; code++, levels += 4)
                for (int i = 0; i < 4; i++)
                    sums[code][i] =
                        (int16_t)(sums[code][i] + (bytes[i] - RT_CODE_LIMIT) * levels[i]);
        screening->passed[query] = 0;
        for (int code = 0; code < RT_CODE_BLOCK; code++) {
            int product = sums[code][0] + sums[code][1] + sums[code][2] + sums[code][3];
            float term = (float)product * block->steps[code] * screening->weights[query];
            screening->terms[query][code] = term;
            screening->passed[query] |= (uint32_t)(term + bias[code] < screening->bars[query])
                                        << code;
        }
    }
}

const rt_kernels rt_portable_kernels = {
    .name = "portable",
    .panel_value_bytes = 2,
    .pack = pack,
    .multiply = multiply,
    .byte_products = byte_products,
    .screen = screen,
    RT_GENERIC_KERNELS,
};
