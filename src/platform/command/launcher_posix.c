/* The program `retino`; console.h says why it is only a launcher. */
#include "console.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    setenv("OPENBLAS_NUM_THREADS", "1", 1);
    void *module = dlopen(COMMAND_MODULE, RTLD_LAZY);
    command_main *run = module ? (command_main *)dlsym(module, "retino_command_main") : NULL;
    if (run)
        return run(count, arguments);
    fprintf(stderr, "retino: cannot load its libraries: %s\n", dlerror());
    return EXIT_FAILURE;
}
