#include "command.h"
#include "terminal.h"

#include <console.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static const command *const commands[] = {&fit_command,
                                          &embed_command,
                                          &som_command,
                                          &apply_command,
                                          &info_command,
                                          &report_command,
                                          &score_command,
                                          &check_command,
                                          &convert_command,
                                          &correlate_command,
                                          &spectrogram_command,
                                          &demo_command,
                                          NULL};

static void print_overview(FILE *to) {
    fprintf(to, "retino finds where each column of a table lies, and draws its rows as images.\n\n"
                "Usage: retino COMMAND [OPTIONS]\n\nCommands:\n");
    for (int i = 0; commands[i]; i++)
        fprintf(to, "  %-12s %s\n", commands[i]->name, commands[i]->summary);
    fprintf(to, "\nExamples:\n"
                "  retino fit shuffled.npy -o model.retino --shape 28x28\n"
                "  retino apply model.retino shuffled.npy -o images.npy\n"
                "  retino fit --help\n\n"
                "Exit status: 0 done, 1 bad input or failure, 2 wrong usage, 3 check found "
                "faults,\n4 check is undecided.\n");
}

static bool asks_for(int count, char **arguments, const char *word) {
    for (int i = 1; i < count && strcmp(arguments[i], "--") != 0; i++)
        if (strcmp(arguments[i], word) == 0)
            return true;
    return false;
}

/* So that a slip shows before the work, not after it. */
static retino_status reserve_outputs(const command *chosen, const invocation *call) {
    retino_status status = RETINO_OK;
    for (const flag *each = chosen->flags; each->name && status == RETINO_OK; each++)
        /* With --each, the one output is the table of checks. */
        if (each->traits & IS_WRITTEN && flag_value(call, each))
            status = retino_output_reserve(call->context, flag_value(call, each),
                                           call->each ? RETINO_OUTPUT_STUDY : each->output);
    return status;
}

static int run(const command *chosen, int count, char **arguments, invocation *call) {
    if (!parse_arguments(chosen, count, arguments, call)) {
        fprintf(stderr, "Try 'retino %s --help'.\n", chosen->name);
        return EXIT_USAGE;
    }
    terminal_attach(call->context, call->quiet != NULL);
    retino_status status = reserve_outputs(chosen, call);
    if (status == RETINO_OK)
        status = chosen->run(call);
    terminal_clear();
    if (status == RETINO_OK)
        return *call->outcome;
    if (*retino_context_message(call->context))
        terminal_error("%s", retino_context_message(call->context));
    console_pass_on_interrupt();
    return status == RETINO_BAD_OPTION ? EXIT_USAGE : EXIT_FAILURE;
}

static int dispatch(int count, char **arguments) {
    const command *chosen = NULL;
    for (int i = 0; count > 1 && commands[i]; i++)
        if (strcmp(arguments[1], commands[i]->name) == 0)
            chosen = commands[i];
    if (asks_for(count, arguments, "--version")) {
        printf("retino %s\n", retino_version());
        return EXIT_SUCCESS;
    }
    bool wants_all = asks_for(count, arguments, "--help-all");
    if (wants_all || asks_for(count, arguments, "--help") || asks_for(count, arguments, "-h")) {
        if (chosen)
            print_help(chosen, wants_all);
        else
            print_overview(stdout);
        return EXIT_SUCCESS;
    }
    if (!chosen) {
        if (count > 1)
            terminal_error("there is no command '%s'", arguments[1]);
        print_overview(stderr);
        return EXIT_USAGE;
    }

    int outcome = EXIT_FAILURE;
    invocation call = {.context = retino_context_new(),
                       .operands = calloc((size_t)count, sizeof(char *)),
                       .outcome = &(int){EXIT_SUCCESS}};
    if (call.context && call.operands)
        outcome = run(chosen, count - 2, arguments + 2, &call);
    else
        terminal_error("out of memory");
    free(call.operands);
    retino_context_free(call.context);
    return outcome;
}

RETINO_COMMAND_EXPORT command_main retino_command_main;

int retino_command_main(int count, char **arguments) {
    console_prepare();
    int outcome = dispatch(count, arguments);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        terminal_error("cannot write standard output: %s", strerror(errno));
        return EXIT_FAILURE;
    }
    return outcome;
}
