#include "console.h"

#include <fcntl.h>
#include <io.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

static atomic_bool was_interrupted;
static UINT code_page_before;

/* The console outlives the command. */
static void restore_code_page(void) {
    fflush(stdout);
    SetConsoleOutputCP(code_page_before);
}

void console_prepare(void) {
    for (int stream = 0; stream < 3; stream++)
        _setmode(stream, _O_BINARY);
    code_page_before = GetConsoleOutputCP();
    if (code_page_before && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_code_page);
}

bool console_is_live(void) {
    HANDLE errors = GetStdHandle(STD_ERROR_HANDLE);
    DWORD mode;
    return GetConsoleMode(errors, &mode) &&
           SetConsoleMode(errors, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

static BOOL WINAPI catch_event(DWORD event) {
    return (event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT) &&
           !atomic_exchange(&was_interrupted, true);
}

void console_catch_interrupts(void) {
    SetConsoleCtrlHandler(catch_event, TRUE);
}

bool console_was_interrupted(void) {
    return was_interrupted;
}

void console_pass_on_interrupt(void) {
    if (was_interrupted)
        exit((int)STATUS_CONTROL_C_EXIT);
}

void return_freed_memory(void) {}
