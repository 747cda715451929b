/* Not getopt_long(): it takes any unique prefix of a name, so each new option could break a
 * user's script. */
#include "command.h"
#include "terminal.h"

#include <console.h>
#include <stdlib.h>
#include <string.h>

const flag common_flags[] = {
    {FLAG(threads), "N",
     "threads to use (default: one per usable core); results do not depend on it", 0},
    {FLAG(memory), "MIB", "stay within this, beside the program itself, or refuse the work", 0},
    {FLAG(quiet), NULL, "print only results, warnings and errors", 0},
    {0},
};

/* A flag, or an option of a group. */
typedef struct target {
    const flag *flag;
    const option_group *group;
    const retino_option *option;
    bool takes_value;
} target;

static bool is_named(const char *name, const char *typed, size_t length) {
    return strlen(name) == length && strncmp(name, typed, length) == 0;
}

static target find_target(const command *chosen, const char *name, size_t length) {
    const flag *lists[] = {chosen->flags, common_flags};
    for (int list = 0; list < 2; list++)
        for (const flag *each = lists[list]; each->name; each++)
            if (is_named(each->name, name, length))
                return (target){.flag = each, .takes_value = each->value_name != NULL};
    for (const option_group *group = chosen->groups; group->set; group++) {
        const retino_option *option;
        for (int64_t i = 0; (option = retino_option_at(group->set(), i)); i++)
            if (is_named(option->name, name, length))
                return (target){NULL, group, option, option->kind != RETINO_OPTION_FLAG};
    }
    return (target){0};
}

/* A second --drop would silently undo the first. */
static bool is_list_repeated(const invocation *call, target found) {
    if (!found.option || found.option->kind != RETINO_OPTION_TEXT)
        return false;
    return *(const char *const *)((const char *)call + found.group->offset + found.option->offset);
}

/* Takes the option at *index, and its value. */
static bool parse_option(const command *chosen, int count, char **arguments, int *index,
                         invocation *call) {
    const char *typed = arguments[*index];
    const char *name = strcmp(typed, "-o") == 0 ? "output" : typed + 2;
    size_t length = strcspn(name, "=");
    target found = find_target(chosen, name, length);
    if ((!found.flag && !found.option) || (typed[1] != '-' && strcmp(typed, "-o") != 0)) {
        terminal_error("%s has no option %s", chosen->name, typed);
        return false;
    }
    const char *value = name[length] ? name + length + 1 : NULL;
    if (found.takes_value && !value && *index + 1 < count)
        value = arguments[++*index];
    if (found.takes_value ? !value || !*value : value != NULL) {
        terminal_error("--%.*s %s", (int)length, name,
                       found.takes_value ? "needs a value" : "takes no value");
        return false;
    }
    if (is_list_repeated(call, found)) {
        terminal_error("--%.*s is given twice; a list has commas between its items", (int)length,
                       name);
        return false;
    }
    value = value ? value : "1";
    if (found.flag) {
        *(const char **)((char *)call + found.flag->offset) = value;
    } else if (retino_option_parse(call->context, found.group->set(),
                                   (char *)call + found.group->offset, found.option->name,
                                   value) != RETINO_OK) {
        terminal_error("%s", retino_context_message(call->context));
        return false;
    }
    return true;
}

bool parse_count(const char *name, const char *text, int64_t *count) {
    char *end = "";
    *count = text ? strtoll(text, &end, 10) : 0;
    if (!*end && *count >= 0 && *count <= INT32_MAX)
        return true;
    terminal_error("--%s must be a whole number from 0 to %d, not '%s'", name, INT32_MAX, text);
    return false;
}

static bool has_right_extension(const flag *which, const char *path) {
    static const char *const tables[] = {".csv", ".npy", NULL}, *const pictures[] = {".png", ".svg",
                                                                                     ".pdf", NULL};
    if (!path || !(which->traits & (IS_TABLE | IS_PICTURE)) ||
        (which->traits & IS_TABLE && strcmp(path, "-") == 0))
        return true;
    const char *const *wanted = which->traits & IS_TABLE ? tables : pictures,
                      *dot = strrchr(path, '.');
    if (dot && which->traits & MAY_BE_ANNDATA && strcasecmp(dot, ".h5ad") == 0)
        return true;
    for (; dot && *wanted; wanted++)
        if (strcasecmp(dot, *wanted) == 0)
            return true;
    terminal_error(
        "--%s takes %s, not '%s'", which->name,
        which->traits & IS_TABLE ? "FILE.csv or FILE.npy" : "FILE.png, FILE.svg or FILE.pdf", path);
    return false;
}

static bool is_complete(const command *chosen, const invocation *call) {
    if (call->operand_count < chosen->least_operands) {
        terminal_error("%s needs more files: retino %s", chosen->name, chosen->synopsis);
        return false;
    }
    if (call->operand_count > chosen->most_operands) {
        terminal_error("%s has no use for '%s'", chosen->name,
                       call->operands[chosen->most_operands]);
        return false;
    }
    for (const flag *each = chosen->flags; each->name; each++) {
        if (!has_right_extension(each, flag_value(call, each)))
            return false;
        if (each->traits & IS_REQUIRED && !flag_value(call, each)) {
            terminal_error("%s needs --%s: retino %s", chosen->name, each->name, chosen->synopsis);
            return false;
        }
    }
    return true;
}

bool parse_arguments(const command *chosen, int count, char **arguments, invocation *call) {
    retino_read_options_init(&call->read, sizeof call->read);
    retino_layout_options_init(&call->layout, sizeof call->layout);
    retino_check_options_init(&call->check, sizeof call->check);
    retino_apply_options_init(&call->apply, sizeof call->apply);
    retino_embed_options_init(&call->embed, sizeof call->embed);
    retino_report_options_init(&call->report, sizeof call->report);
    retino_som_options_init(&call->som, sizeof call->som);
    retino_spectrogram_options_init(&call->spectrogram, sizeof call->spectrogram);
    bool only_operands = false;
    for (int i = 0; i < count; i++) {
        if (only_operands || arguments[i][0] != '-' || !arguments[i][1])
            call->operands[call->operand_count++] = arguments[i];
        else if (strcmp(arguments[i], "--") == 0)
            only_operands = true;
        else if (!parse_option(chosen, count, arguments, &i, call))
            return false;
    }
    int64_t threads, mebibytes;
    if (!parse_count("threads", call->threads, &threads) ||
        !parse_count("memory", call->memory, &mebibytes))
        return false;
    retino_context_set_threads(call->context, threads);
    retino_context_set_memory(call->context, mebibytes << 20);
    if (mebibytes > 0)
        return_freed_memory();
    return is_complete(chosen, call);
}

retino_status open_for_model(const invocation *call, const retino_model *model,
                             const char *const *paths, int count, retino_source **source) {
    retino_read_options options = call->read;
    while (retino_model_column_name(model, options.name_count))
        options.name_count++;
    const char **names =
        options.name_count ? calloc((size_t)options.name_count, sizeof(char *)) : NULL;
    if (options.name_count && !names) {
        terminal_error("out of memory");
        return RETINO_NO_MEMORY;
    }
    for (int64_t column = 0; column < options.name_count; column++)
        names[column] = retino_model_column_name(model, column);
    options.names = names;
    retino_status status = retino_source_open(call->context, paths, count, &options, source);
    free(names);
    return status;
}

retino_status open_extra(const invocation *call, const char *path, retino_source **source) {
    retino_read_options options;
    retino_read_options_init(&options, sizeof options);
    options.encoding = call->read.encoding;
    return path ? retino_source_open(call->context, &path, 1, &options, source) : RETINO_OK;
}
