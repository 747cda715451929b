/* Numbers to and from text, free of the locale. */
#ifndef RT_IO_TEXT_NUMBERS_H
#define RT_IO_TEXT_NUMBERS_H

#ifdef __cplusplus
extern "C" {
#endif

#define RT_NUMBER_ROOM 32

/* Returns where the number ends, or `begin` when there is none. */
const char *rt_parse_number(const char *begin, const char *end, char decimal, double *value);

/* These write the shortest text that reads back the same, and return its end. */
char *rt_format_double(char *text, double value);
char *rt_format_float(char *text, float value);

#ifdef __cplusplus
}
#endif

#endif
