/* The string functions that only some C libraries have. */
#ifndef RT_PLATFORM_TEXT_H
#define RT_PLATFORM_TEXT_H

#include <stdbool.h>
#include <string.h>

/* As mempcpy(): copies, and gives the end of the copy. */
static inline void *rt_put_bytes(void *to, const void *bytes, size_t size) {
    return (char *)memcpy(to, bytes, size) + size;
}

/* As stpcpy(): copies, and gives the place of the copy's closing zero. */
static inline char *rt_put_text(char *to, const char *text) {
    return (char *)rt_put_bytes(to, text, strlen(text) + 1) - 1;
}

/* As memmem(), for short texts. */
const char *rt_find_bytes(const char *bytes, size_t size, const char *part, size_t part_size);

/* As strcasestr(). */
const char *rt_find_in_any_case(const char *text, const char *part);

/* As strsep(). */
char *rt_split_off(char **rest, const char *separators);

/* Digits count as numbers, so frame2 comes before frame10. Those that begin with a zero count as
 * fractions, so 0.05 comes before 0.1. */
int rt_compare_naturally(const char *a, const char *b);

/* Whether all of the text is a number, with a decimal point whatever the locale. */
bool rt_read_plain_number(const char *text, double *value);

#endif
