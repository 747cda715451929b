#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>

#include "fuzz.h"

#define MARK "@@@@"
#define MARK_SIZE 4

static void add_member(zip_t *archive, const char *begin, const char *end) {
    const char *name_end = memchr(begin, '\n', (size_t)(end - begin));
    if (!name_end)
        return;
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)(name_end - begin), begin);
    zip_source_t *content = zip_source_buffer(archive, name_end + 1, end - name_end - 1, 0);
    zip_int64_t index = zip_file_add(archive, name, content, 0);
    if (index < 0)
        zip_source_free(content);
    else
        zip_set_file_compression(archive, index, ZIP_CM_STORE, 0);
}

static void write_all(int file, const void *bytes, size_t size) {
    if (write(file, bytes, size) != (ssize_t)size)
        abort();
}

void fuzz_write_file(int file, const uint8_t *bytes, size_t size) {
    if (size < MARK_SIZE || memcmp(bytes, MARK, MARK_SIZE) != 0) {
        write_all(file, bytes, size);
        return;
    }
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_t *archive = zip_open_from_source(memory, ZIP_TRUNCATE, NULL);
    zip_source_keep(memory);
    for (const char *at = (const char *)bytes, *end = at + size, *next; at < end; at = next) {
        at += MARK_SIZE;
        next = memmem(at, (size_t)(end - at), MARK, MARK_SIZE);
        next = next ? next : end;
        add_member(archive, at, next);
    }
    char chunk[4096];
    if (zip_close(archive) != 0)
        zip_discard(archive);
    else if (zip_source_open(memory) == 0)
        for (zip_int64_t got; (got = zip_source_read(memory, chunk, sizeof chunk)) > 0;)
            write_all(file, chunk, (size_t)got);
    zip_source_free(memory);
}
