/* With no loop and no callback, libuv's requests are plain calls. */
#include "platform/files.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#define MOST_PER_READ (1U << 30)

const char *rt_file_name(const char *path) {
    for (const char *separator; (separator = strpbrk(path, rt_path_separators));)
        path = separator + 1;
    return path;
}

size_t rt_trimmed_path_length(const char *path) {
    size_t length = strlen(path);
    while (length > 0 && strchr(rt_path_separators, path[length - 1]))
        length--;
    return length;
}

static bool finish(uv_fs_t *request, int outcome) {
    uv_fs_req_cleanup(request);
    if (outcome < 0)
        errno = rt_errno_of(outcome);
    return outcome >= 0;
}

static bool finish_facts(uv_fs_t *request, int outcome, rt_file_facts *facts) {
    const uv_stat_t *found = &request->statbuf;
    *facts = (rt_file_facts){0};
    if (outcome >= 0)
        *facts = (rt_file_facts){.is_file = S_ISREG(found->st_mode),
                                 .is_folder = S_ISDIR(found->st_mode),
                                 .permissions = (int)(found->st_mode & 0777),
                                 .size = (int64_t)found->st_size,
                                 .device = found->st_dev,
                                 .inode = found->st_ino,
                                 .changed = (uint64_t)found->st_mtim.tv_sec * 1000000000 +
                                            (uint64_t)found->st_mtim.tv_nsec};
    return finish(request, outcome);
}

bool rt_facts_of_path(const char *path, rt_file_facts *facts) {
    uv_fs_t request;
    return finish_facts(&request, uv_fs_stat(NULL, &request, path, NULL), facts);
}

bool rt_facts_of_descriptor(int descriptor, rt_file_facts *facts) {
    uv_fs_t request;
    return finish_facts(&request, uv_fs_fstat(NULL, &request, descriptor, NULL), facts);
}

bool rt_exists(const char *path) {
    rt_file_facts facts;
    return rt_facts_of_path(path, &facts);
}

bool rt_is_folder(const char *path) {
    rt_file_facts facts;
    return rt_facts_of_path(path, &facts) && facts.is_folder;
}

bool rt_is_writable(const char *path) {
    uv_fs_t request;
    return finish(&request, uv_fs_access(NULL, &request, path, W_OK, NULL));
}

bool rt_resolve_path(const char *path, char resolved[RT_PATH_SIZE]) {
    uv_fs_t request;
    int outcome = uv_fs_realpath(NULL, &request, path, NULL);
    if (outcome >= 0 && snprintf(resolved, RT_PATH_SIZE, "%s", (char *)request.ptr) >= RT_PATH_SIZE)
        outcome = UV_ENAMETOOLONG;
    return finish(&request, outcome);
}

int rt_open_descriptor(const char *path, rt_opening opening) {
    static const int flags[] = {[RT_TO_READ] = UV_FS_O_RDONLY,
                                [RT_TO_WRITE] = UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_TRUNC,
                                [RT_TO_CREATE] = UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_EXCL};
    uv_fs_t request;
    int descriptor = uv_fs_open(NULL, &request, path, flags[opening], 0666, NULL);
    return finish(&request, descriptor) ? descriptor : -1;
}

FILE *rt_open_path(const char *path, rt_opening opening) {
    int descriptor = rt_open_descriptor(path, opening);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, opening == RT_TO_READ ? "rb" : "wb");
    if (!file && descriptor >= 0)
        close(descriptor);
    return file;
}

bool rt_read_at(int descriptor, void *bytes, size_t size, int64_t offset) {
    if (offset < 0) /* which libuv would take for the present position */
        return false;
    for (size_t done = 0; done < size;) {
        uv_fs_t request;
        size_t wanted = size - done < MOST_PER_READ ? size - done : MOST_PER_READ;
        uv_buf_t piece = uv_buf_init((char *)bytes + done, (unsigned)wanted);
        int count = uv_fs_read(NULL, &request, descriptor, &piece, 1, offset + (int64_t)done, NULL);
        if (!finish(&request, count) || count == 0)
            return false;
        done += (size_t)count;
    }
    return true;
}

bool rt_set_permissions(FILE *file, int permissions) {
    uv_fs_t request;
    return finish(&request, uv_fs_fchmod(NULL, &request, fileno(file), permissions, NULL));
}

bool rt_make_folder(const char *path) {
    uv_fs_t request;
    return finish(&request, uv_fs_mkdir(NULL, &request, path, 0777, NULL));
}

bool rt_rename(const char *from, const char *to) {
    uv_fs_t request;
    return finish(&request, uv_fs_rename(NULL, &request, from, to, NULL));
}

static bool remove_entry(void *user, const char *path, const char *name) {
    (void)user, (void)name;
    return rt_remove(path);
}

/* The folder is listed last, as that needs memory, which may be what ran out. */
bool rt_remove(const char *path) {
    uv_fs_t request;
    return finish(&request, uv_fs_unlink(NULL, &request, path, NULL)) ||
           finish(&request, uv_fs_rmdir(NULL, &request, path, NULL)) ||
           (rt_list_folder(path, remove_entry, NULL) &&
            finish(&request, uv_fs_rmdir(NULL, &request, path, NULL)));
}

bool rt_list_folder(const char *folder, rt_entry_visitor *visit, void *user) {
    uv_fs_t request;
    uv_dirent_t entry;
    int outcome = uv_fs_scandir(NULL, &request, *folder ? folder : ".", 0, NULL);
    /* To the end in any case, as libuv 1.44 leaks an entry of a listing that is left early. */
    for (bool has_list = outcome >= 0, goes_on = true;
         has_list && uv_fs_scandir_next(&request, &entry) == 0;) {
        char path[RT_PATH_SIZE];
        if (snprintf(path, sizeof path, "%s%s%s", folder, *rt_file_name(folder) ? "/" : "",
                     entry.name) >= RT_PATH_SIZE)
            outcome = UV_ENAMETOOLONG;
        goes_on = goes_on && outcome >= 0 && visit(user, path, entry.name);
    }
    return finish(&request, outcome);
}
