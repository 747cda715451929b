#include "terminal.h"

#include <console.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define BAR_WIDTH 30
#define BAR_DELAY 0.3 /* seconds; quick work shows none */

static bool is_quiet, wants_bar, shows_bar;
static double started;

double terminal_seconds(void) {
    struct timespec now;
    timespec_get(&now, TIME_UTC);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void terminal_clear(void) {
    if (shows_bar)
        fputs("\r\033[K", stderr);
    shows_bar = false;
}

void terminal_print_text(FILE *to, const char *text) {
    for (; *text; text++)
        fputc((unsigned char)*text < ' ' ? '?' : *text, to);
}

/* Messages quote users' files, whose control characters must not reach the terminal. */
static void say(const char *prefix, const char *text) {
    char line[2048];
    snprintf(line, sizeof line, "%s", text);
    for (char *at = line; *at; at++)
        if ((unsigned char)*at < ' ')
            *at = '?';
    terminal_clear();
    fprintf(stderr, "%s: %s\n", prefix, line);
}

void terminal_error(const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    say("retino", text);
}

static void show_note(void *user, retino_note_level level, const char *text) {
    (void)user;
    if (level == RETINO_WARNING || !is_quiet)
        say(level == RETINO_WARNING ? "warning" : "note", text);
}

static bool show_progress(void *user, const char *stage, double fraction) {
    (void)user;
    double elapsed = terminal_seconds() - started;
    if (wants_bar && elapsed > BAR_DELAY) {
        char bar[BAR_WIDTH + 1] = "";
        memset(bar, ' ', BAR_WIDTH);
        if (fraction < 0)
            memset(bar + (int64_t)(elapsed * 10) % (BAR_WIDTH - 2), '#', 3);
        else
            memset(bar, '#', fraction < 1 ? (size_t)(fraction * BAR_WIDTH) : BAR_WIDTH);
        fprintf(stderr, "\r%-20s [%s] %.0f s\033[K", stage, bar, elapsed);
        shows_bar = true;
    }
    return !console_was_interrupted();
}

void terminal_attach(retino_context *context, bool quiet) {
    is_quiet = quiet;
    wants_bar = !quiet && console_is_live();
    started = terminal_seconds();
    retino_context_set_notes(context, show_note, NULL);
    retino_context_set_progress(context, show_progress, NULL);
    console_catch_interrupts();
}
