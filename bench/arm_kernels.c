/* arm_kernels NAME TIMES calls one kernel of RETINO_KERNEL's set, for `./run cross` to count its
 * instructions. */
#include "kernels/kernels.h"

#include <stdlib.h>
#include <string.h>

enum {
    ROWS = 256,
    LENGTH = 768,
    QUADS = 16
};

static _Alignas(64) int8_t bytes[ROWS * RT_PANEL_COLUMNS], values[2 * sizeof bytes];
static int32_t tile[RT_PANEL_COLUMNS * RT_PANEL_COLUMNS];

int main(int count, char **arguments) {
    const rt_kernels *kernels;
    retino_context *context = retino_context_new();
    if (count != 3 || !context || rt_choose_kernels(context, &kernels) != RETINO_OK)
        return EXIT_FAILURE;
    const uint8_t *input = (const uint8_t *)bytes;
    rt_panel panel = {.rows = ROWS, .columns = RT_PANEL_COLUMNS, .values = values};
    rt_screening screening = {RT_CODE_QUERIES, {input, input, input, input, input, input}};
    const int32_t others[] = {0, 1, 2, 3, 4, 5, 6, 7};
    const float bias[RT_CODE_BLOCK] = {0};
    for (long left = strtol(arguments[2], NULL, 10); left > 0; left--) {
        if (strcmp(arguments[1], "pack") == 0)
            kernels->pack(input, RT_PANEL_COLUMNS, 0, &panel);
        else if (strcmp(arguments[1], "multiply") == 0)
            kernels->multiply(&panel, &panel, tile);
        else if (strcmp(arguments[1], "byte_products") == 0)
            kernels->byte_products(bytes, bytes, LENGTH, others, RT_COUNT_OF(others), tile);
        else
            kernels->screen((const rt_code_block *)values, QUADS, bias, &screening);
    }
    retino_context_free(context);
    return EXIT_SUCCESS;
}
