#include "io/text/cells.h"

#include "io/text/numbers.h"
#include "platform/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#define LONGEST_GROUPED 64 /* bytes */

static bool begins_with(const char *at, const char *end, const char *word) {
    return (size_t)(end - at) >= strlen(word) && memcmp(at, word, strlen(word)) == 0;
}

static bool is_spelled(rt_cell cell, const char *word) {
    size_t length = (size_t)(cell.end - cell.begin);
    return strlen(word) == length && strncasecmp(cell.begin, word, length) == 0;
}

static bool means_missing(rt_cell cell) {
    static const char *const spellings[] = {"na",   "n/a", "n.a.", "#na", "<na>", "null",
                                            "none", "nil", "\\n",  "?",   "-",    "--",
                                            ".",    "..",  "...",  "–",   "—",    "missing"};
    for (int i = 0; i < RT_COUNT_OF(spellings); i++)
        if (is_spelled(cell, spellings[i]))
            return true;
    return false;
}

bool rt_is_error_cell(rt_cell cell) {
    static const char *const unmarked[] = {"#N/A", "#NV", "#N/D", "#N/B", "#GETTING_DATA"};
    for (int i = 0; i < RT_COUNT_OF(unmarked); i++)
        if (is_spelled(cell, unmarked[i]))
            return true;
    size_t length = (size_t)(cell.end - cell.begin);
    if (length == 7 && begins_with(cell.begin, cell.end, "Err:5")) /* LibreOffice's */
        return true;
    return length > 3 && length < 24 && *cell.begin == '#' && !memchr(cell.begin, ' ', length) &&
           (cell.end[-1] == '!' || cell.end[-1] == '?');
}

static int count_digits(const char *at, const char *end) {
    int count = 0;
    while (at + count < end && isdigit((unsigned char)at[count]))
        count++;
    return count;
}

static const char *find_group_mark(const char *at, rt_cell cell, rt_dialect dialect) {
    const char *const marks[] = {
        dialect.decimal == '.' ? "," : ".", "'", "’", "\u00a0", "\u202f", "\u2009", " "};
    /* Between commas, "5 234" may be two halves of numbers that spaces separate. */
    int64_t count = RT_COUNT_OF(marks) - (dialect.separator == ',' && !cell.quoted);
    for (int i = 0; i < count; i++)
        if (begins_with(at, cell.end, marks[i]))
            return marks[i];
    return NULL;
}

rt_grouping rt_read_grouped(rt_cell cell, rt_dialect dialect, double *value) {
    if (cell.end - cell.begin < 5 || cell.end - cell.begin > LONGEST_GROUPED)
        return RT_NOT_GROUPED;
    const char *first = cell.begin + (*cell.begin == '-' || *cell.begin == '+');
    const char *at = first + count_digits(first, cell.end);
    const char *mark = find_group_mark(at, cell, dialect);
    if (at == first || at - first > 3 || *first == '0' || !mark)
        return RT_NOT_GROUPED;
    char plain[LONGEST_GROUPED], *next = rt_put_bytes(plain, cell.begin, (size_t)(at - cell.begin));
    int groups = 0;
    for (; begins_with(at, cell.end, mark) && count_digits(at + strlen(mark), cell.end) == 3;
         at += strlen(mark) + 3, groups++)
        next = rt_put_bytes(next, at + strlen(mark), 3);
    bool has_fraction = at < cell.end;
    next = rt_put_bytes(next, at, (size_t)(cell.end - at));
    if (groups == 0 || (has_fraction && *at != dialect.decimal) ||
        rt_parse_number(plain, next, dialect.decimal, value) != next)
        return RT_NOT_GROUPED;
    /* Points also part addresses and versions, and spaces part numbers as tabs do. */
    bool is_doubtful = *mark == '.' || (*mark == ',' && groups == 1) ||
                       (*mark == ' ' && dialect.separator == '\t' && !cell.quoted);
    return is_doubtful && !has_fraction ? RT_MAYBE_GROUPED : RT_SURELY_GROUPED;
}

rt_cell_kind rt_read_cell(rt_cell given, rt_dialect dialect, double *value) {
    static const char minus_sign[] = "−";
    rt_cell cell = rt_trim_cell(given.begin, given.end);
    size_t sign = sizeof minus_sign - 1;
    if (!begins_with(cell.begin, cell.end, minus_sign) || cell.begin + sign == cell.end)
        sign = 0;
    rt_cell digits = {cell.begin + sign, cell.end, given.quoted};
    if (cell.begin < cell.end &&
        (rt_parse_number(digits.begin, digits.end, dialect.decimal, value) == digits.end ||
         rt_read_grouped(digits, dialect, value) >=
             (dialect.has_groups ? RT_MAYBE_GROUPED : RT_SURELY_GROUPED))) {
        *value = sign ? -*value : *value;
        return isnan(*value) ? RT_CELL_MISSING : RT_CELL_NUMBER;
    }
    *value = NAN;
    if (cell.begin == cell.end)
        return RT_CELL_BLANK;
    bool is_missing = means_missing(cell) || rt_is_error_cell(cell) ||
                      (dialect.is_som_pak && is_spelled(cell, "x"));
    return is_missing ? RT_CELL_MISSING : RT_CELL_TEXT;
}
