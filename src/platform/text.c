#include "platform/text.h"

#include <strings.h>

#define DIGITS "0123456789"

const char *rt_find_bytes(const char *bytes, size_t size, const char *part, size_t part_size) {
    for (size_t at = 0; at + part_size <= size; at++)
        if (memcmp(bytes + at, part, part_size) == 0)
            return bytes + at;
    return NULL;
}

const char *rt_find_in_any_case(const char *text, const char *part) {
    for (size_t length = strlen(part); *text; text++)
        if (strncasecmp(text, part, length) == 0)
            return text;
    return NULL;
}

char *rt_split_off(char **rest, const char *separators) {
    char *first = *rest;
    *rest = first ? strpbrk(first, separators) : NULL;
    if (*rest)
        *(*rest)++ = 0;
    return first;
}

int rt_compare_naturally(const char *a, const char *b) {
    size_t same = 0, number = 0; /* where the digits begin that run up to the first difference */
    for (; a[same] && a[same] == b[same]; same++)
        number = strchr(DIGITS, a[same]) ? number : same + 1;
    size_t own = strspn(a + number, DIGITS), other = strspn(b + number, DIGITS);
    if (own && other && own != other && a[number] != '0' && b[number] != '0')
        return own < other ? -1 : 1;
    return (unsigned char)a[same] - (unsigned char)b[same];
}
