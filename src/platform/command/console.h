/* What the command needs of the system. This folder is no part of the library. */
#ifndef RT_PLATFORM_COMMAND_CONSOLE_H
#define RT_PLATFORM_COMMAND_CONSOLE_H

#include <stdbool.h>

/* The command's main(), in a module of its own. OpenBLAS reads its number of threads from the
 * environment as it loads, and retino uses none of them. So a launcher sets that, and then loads
 * the module. The arguments are in UTF-8 on Windows. */
typedef int command_main(int count, char **arguments);

/* Makes the standard streams carry bytes as they are, and a console show them as UTF-8. */
void console_prepare(void);

/* Whether standard error is a terminal that can redraw a line. */
bool console_is_live(void);

/* From here on Ctrl-C only sets a flag, and a second one kills. */
void console_catch_interrupts(void);
bool console_was_interrupted(void);

/* Ends the process as the interruption would have, if there was one. */
void console_pass_on_interrupt(void);

/* Left to itself, glibc comes to keep freed blocks of up to 32 MiB. */
void return_freed_memory(void);

#endif
