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
    size_t room = strstr(help, "(default") ? 1 : sizeof help - (size_t)used;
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

static bool is_listed(const char *list, const char *name) {
    char word[64];
    snprintf(word, sizeof word, " %s ", name);
    return !list || strstr(list, word);
}

static void print_flags(const flag *flags, const char *shown) {
    for (; flags->name; flags++)
        if (is_listed(shown, flags->name))
            print_entry(flags->name, flags->value_name, flags->help);
}

void print_help(const command *chosen, bool shows_all) {
    const char *shown = shows_all ? NULL : chosen->usual;
    printf("Usage: retino %s\n\n%s.\n\nOptions:\n", chosen->synopsis, chosen->summary);
    print_flags(chosen->flags, shown);
    for (const option_group *group = chosen->groups; group->set; group++) {
        if (group->title && shows_all)
            printf("\n%s:\n", group->title);
        const retino_option *option;
        for (int64_t i = 0; (option = retino_option_at(group->set(), i)); i++)
            if (shown ? is_listed(shown, option->name) : shows_all || !group->title)
                print_option(option);
    }
    if (shows_all) {
        printf("\nCommon options:\n");
        print_flags(common_flags, NULL);
        print_entry("help", NULL, "show the usual options");
        print_entry("version", NULL, "show the version");
    }
    print_entry("help-all", NULL, "show every option");
    printf("\nExamples:\n%s", chosen->examples);
}
