#include "io/stream/guard.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/random.h"

typedef struct identity {
    uint64_t device, inode;
    /* The time of the last change, as an inode is used again once its file is deleted. A file that
     * does not exist yet has its folder's inode, and here a hash of its name. */
    uint64_t stamp;
} identity;

/* The outputs come first, so that an input is compared with those few alone. */
struct rt_run_files {
    size_t outputs, count, capacity;
    identity list[];
};

static identity identify(const rt_file_facts *facts) {
    return (identity){facts->device, facts->inode, facts->changed};
}

/* False for a device or a pipe, in which nothing can be lost. */
static bool identify_output(const char *path, identity *own) {
    rt_file_facts facts;
    bool is_standard = strcmp(path, "-") == 0;
    if (is_standard ? rt_facts_of_descriptor(STDOUT_FILENO, &facts)
                    : rt_facts_of_path(path, &facts)) {
        *own = identify(&facts);
        return facts.is_file;
    }
    const char *name = rt_file_name(path);
    char folder[RT_PATH_SIZE];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    if (is_standard || !rt_facts_of_path(folder, &facts))
        return false;
    *own = (identity){facts.device, facts.inode, 0};
    for (int letter; (letter = (unsigned char)*name); name++)
        own->stamp =
            rt_hash(own->stamp, (uint64_t)(rt_paths_ignore_case ? tolower(letter) : letter));
    return true;
}

static bool is_among(const struct rt_run_files *files, bool outputs, identity own) {
    if (!files)
        return false;
    for (size_t i = outputs ? 0 : files->outputs; i < (outputs ? files->outputs : files->count);
         i++)
        if (files->list[i].device == own.device && files->list[i].inode == own.inode &&
            files->list[i].stamp == own.stamp)
            return true;
    return false;
}

static retino_status record(retino_context *context, identity own, bool is_output) {
    struct rt_run_files *files = context->files;
    if (!files || files->count == files->capacity) {
        struct rt_run_files head = files ? *files : (struct rt_run_files){0};
        head.capacity = 2 * head.capacity + 16;
        files = realloc(files, sizeof head + head.capacity * sizeof own);
        if (!files)
            return RT_FAIL(context, RETINO_NO_MEMORY, "out of memory");
        *(context->files = files) = head;
    }
    files->list[files->count] = own;
    if (is_output) {
        files->list[files->count] = files->list[files->outputs];
        files->list[files->outputs++] = own;
    }
    files->count++;
    return RETINO_OK;
}

static retino_status refuse_input(retino_context *context, const char *name) {
    return RT_FAIL(context, RETINO_IO_ERROR,
                   "an output would overwrite %s, which is also read; give the output another name",
                   name);
}

retino_status rt_guard_input(retino_context *context, const char *name,
                             const rt_file_facts *facts) {
    if (!facts->is_file)
        return RETINO_OK;
    identity own = identify(facts);
    return is_among(context->files, true, own) ? refuse_input(context, name)
                                               : record(context, own, false);
}

retino_status rt_guard_output(retino_context *context, const char *path, rt_file_kind kind) {
    identity own;
    if (!identify_output(path, &own))
        return RETINO_OK;
    bool is_standard = strcmp(path, "-") == 0;
    if (is_among(context->files, false, own))
        return refuse_input(context, is_standard ? "the file behind standard output" : path);
    rt_file_kind held = is_standard || kind == RT_ANY_FILE ? kind : rt_kind_of_file(path);
    if (held == kind || held == RT_ANY_FILE)
        return RETINO_OK;
    return RT_FAIL(context, RETINO_IO_ERROR,
                   "%s would overwrite %s, which holds %s; give the output another name, or delete "
                   "that file first",
                   rt_describe_file_kind(kind), path, rt_describe_file_kind(held));
}

retino_status rt_reserve_output(retino_context *context, const char *path) {
    identity own;
    if (!identify_output(path, &own))
        return RETINO_OK;
    if (is_among(context->files, true, own))
        return RT_FAIL(context, RETINO_IO_ERROR,
                       "one output would overwrite another in %s; give each a name of its own",
                       strcmp(path, "-") == 0 ? "the file behind standard output" : path);
    return record(context, own, true);
}
