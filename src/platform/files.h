/* Files and folders, by paths in UTF-8 on Windows. All reading and writing is binary. What fails
 * sets errno, and what is opened is not handed on to other programs. */
#ifndef RT_PLATFORM_FILES_H
#define RT_PLATFORM_FILES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#define RT_PATH_SIZE 4096
#define RT_LONGEST_FILE_NAME 255

extern const char rt_path_separators[];
extern const bool rt_paths_ignore_case; /* as the system's usual file systems do */

/* What follows the last separator. */
const char *rt_file_name(const char *path);

/* The length without any separators at the end. */
size_t rt_trimmed_path_length(const char *path);

typedef struct rt_file_facts {
    bool is_file, is_folder; /* neither for a device or a pipe */
    int permissions;
    int64_t size;
    uint64_t device, inode, changed; /* the last in nanoseconds */
} rt_file_facts;

/* Both follow links, and leave the facts zero when they fail. */
bool rt_facts_of_path(const char *path, rt_file_facts *facts);
bool rt_facts_of_descriptor(int descriptor, rt_file_facts *facts);

bool rt_exists(const char *path);
bool rt_is_folder(const char *path);
bool rt_is_writable(const char *path);
bool rt_resolve_path(const char *path, char resolved[RT_PATH_SIZE]);

typedef enum rt_opening {
    RT_TO_READ,
    RT_TO_WRITE,
    RT_TO_CREATE /* fails if the file exists */
} rt_opening;

/* Negative or NULL when they fail. */
int rt_open_descriptor(const char *path, rt_opening opening);
FILE *rt_open_path(const char *path, rt_opening opening);

/* Whether all the bytes were read. It leaves the position alone. */
bool rt_read_at(int descriptor, void *bytes, size_t size, int64_t offset);

bool rt_set_permissions(FILE *file, int permissions);
bool rt_make_folder(const char *path);

/* Replaces a file at `to`. */
bool rt_rename(const char *from, const char *to);

/* Removes a file, or a folder and all that it holds. */
bool rt_remove(const char *path);

/* Hands each entry to `visit`, in no set order, until that returns false. */
typedef bool rt_entry_visitor(void *user, const char *path, const char *name);
bool rt_list_folder(const char *folder, rt_entry_visitor *visit, void *user);

/* For the platform's own files. */
int rt_errno_of(int libuv_error);

#endif
