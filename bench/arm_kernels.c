/* arm_kernels SET KERNEL TIMES calls one kernel, for `./run cross arm` to count its instructions.
 */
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
    if (count != 4)
        return EXIT_FAILURE;
    const rt_kernels *kernels = strcmp(arguments[1], "dotprod") == 0 ? &rt_dotprod_kernels
                                : strcmp(arguments[1], "neon") == 0  ? &rt_neon_kernels
                                                                     : &rt_portable_kernels;
    const uint8_t *input = (const uint8_t *)bytes;
    rt_panel panel = {.rows = ROWS, .columns = RT_PANEL_COLUMNS, .values = values};
    rt_screening screening = {RT_CODE_QUERIES, {input, input, input, input, input, input}};
    const int32_t others[] = {0, 1, 2, 3, 4, 5, 6, 7};
    const float bias[RT_CODE_BLOCK] = {0};
    for (long left = strtol(arguments[3], NULL, 10); left > 0; left--) {
        if (strcmp(arguments[2], "pack") == 0)
            kernels->pack(input, RT_PANEL_COLUMNS, 0, &panel);
        else if (strcmp(arguments[2], "multiply") == 0)
            kernels->multiply(&panel, &panel, tile);
        else if (strcmp(arguments[2], "byte_products") == 0)
            kernels->byte_products(bytes, bytes, LENGTH, others, RT_COUNT_OF(others), tile);
        else
            kernels->screen((const rt_code_block *)values, QUADS, bias, &screening);
    }
    return EXIT_SUCCESS;
}
