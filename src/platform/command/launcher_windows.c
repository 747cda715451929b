/* The program `retino.exe`; console.h says why it is only a launcher. */
#include "console.h"

#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

/* The shells of Windows leave `*.npy` to the program, and this asks the C library to expand it.
 * NOLINTNEXTLINE(bugprone-reserved-identifier) */
int _dowildcard = -1;

int wmain(int count, wchar_t **wide);

static char *to_utf8(const wchar_t *wide) {
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = malloc((size_t)size);
    if (text)
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

int wmain(int count, wchar_t **wide) {
    _putenv("OPENBLAS_NUM_THREADS=1");
    HMODULE module = LoadLibraryA(COMMAND_MODULE);
    command_main *run =
        module ? (command_main *)(void *)GetProcAddress(module, "retino_command_main") : NULL;
    if (!run) {
        fprintf(stderr, "retino: cannot load %s, or a DLL that it needs\n", COMMAND_MODULE);
        return EXIT_FAILURE;
    }
    static char **arguments; /* kept until the process ends */
    bool has_all = (arguments = calloc((size_t)count + 1, sizeof *arguments)) != NULL;
    for (int i = 0; has_all && i < count; i++)
        has_all = (arguments[i] = to_utf8(wide[i])) != NULL;
    if (has_all)
        return run(count, arguments);
    fputs("retino: out of memory\n", stderr);
    return EXIT_FAILURE;
}
