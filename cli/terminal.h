/* Standard error: errors, notes and the progress bar. Also Ctrl-C. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include <retino/retino.h>

#include <stdio.h>

void terminal_attach(retino_context *context, bool quiet);

/* Takes the progress bar away, before other output. */
void terminal_clear(void);

void terminal_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* For text from a user's file, whose control characters must not reach the terminal. */
void terminal_print_text(FILE *to, const char *text);

double terminal_seconds(void);

#endif
