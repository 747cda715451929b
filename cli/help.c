#include "command.h"

#include <string.h>

#define INDENT 26
#define WIDTH 80

static void print_entry(const char *name, const char *value_name, const char *help) {
    int at = printf("  %s--%s %s", strcmp(name, "output") == 0 ? "-o, " : "", name,
                    value_name ? value_name : "");
    for (bool first = true; *help; first = false) {
        int length = (int)strcspn(help, " ");
        if (first ? at >= INDENT : at + 1 + length > WIDTH) {
            putchar('\n');
            at = 0;
        }
        at += printf("%*s%.*s", at < INDENT ? INDENT - at : 1, "", length, help);
        help += length + strspn(help + length, " ");
    }
    putchar('\n');
}

static void print_option(const retino_option *option) {
    char choices[128] = "", help[512];
    int used = snprintf(help, sizeof help, "%s", option->help);
    size_t room = sizeof help - (size_t)used;
    if (option->kind == RETINO_OPTION_CHOICE) {
        for (int i = 0, at = 0; option->choices[i]; i++)
            at += snprintf(choices + at, sizeof choices - (size_t)at, "%s%s", i ? "|" : "",
                           option->choices[i]);
        snprintf(help + used, room, " (default: %s)", option->choices[(int)option->fallback]);
    } else if ((option->kind == RETINO_OPTION_INTEGER || option->kind == RETINO_OPTION_REAL) &&
               option->fallback >= option->minimum) {
        snprintf(help + used, room, " (default: %g)", option->fallback);
    }
    print_entry(option->name, *choices ? choices : option->value_name, help);
}

static void print_flags(const flag *flags) {
    for (; flags->name; flags++)
        print_entry(flags->name, flags->value_name, flags->help);
}

void print_help(const command *chosen) {
    printf("Usage: retino %s\n\n%s.\n\nOptions:\n", chosen->synopsis, chosen->summary);
    print_flags(chosen->flags);
    for (const option_group *group = chosen->groups; group->set; group++) {
        if (group->title)
            printf("\n%s:\n", group->title);
        const retino_option *option;
        for (int64_t i = 0; (option = retino_option_at(group->set(), i)); i++)
            print_option(option);
    }
    printf("\nCommon options:\n");
    print_flags(common_flags);
    print_entry("help", NULL, "show this text");
    print_entry("version", NULL, "show the version");
    printf("\nExamples:\n%s", chosen->examples);
}
