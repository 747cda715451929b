/* Runs the fuzz target on the files named, without libFuzzer. */
#include <stdio.h>
#include <stdlib.h>

#include "fuzz.h"

int main(int count, char **paths) {
    static uint8_t bytes[1 << 20];
    for (int i = 1; i < count; i++) {
        FILE *file = fopen(paths[i], "rb");
        if (!file)
            return EXIT_FAILURE;
        size_t size = fread(bytes, 1, sizeof bytes, file);
        fclose(file);
        puts(paths[i]);
        LLVMFuzzerTestOneInput(bytes, size);
    }
    return count > 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
