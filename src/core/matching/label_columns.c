/* Tells a clock or an identifier from data. Its name says what a column may be, and its values
 * must bear that out. */
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "core/source.h"
#include "platform/text.h"

#define LONGEST_NAME 80
#define LEAST_RUN 5 /* values in order are seldom chance from here on */
#define MOSTLY 0.8  /* of a clock's steps go forward; it may start again at each trial */

/* Lists of words, each between spaces. */
#define CLOCKS " time times timestamp timepoint datetime date "
#define SERIALS " frame sample "
#define UNITS                                                                                      \
    " s sec secs second seconds ms msec millis us µs μs ns min mins minutes h hr hours days "
#define PERIODS " t epoch step tick day week month year "
#define COUNTERS " no nr num number idx index "
#define NAMERS " key row unnamed subject patient participant record case obs "
#define ASIDES " elapsed in stamp utc unix "

/* In lower case and each between spaces, as " sample id " for "sampleID" or "#Sample_ID". */
typedef struct words {
    char text[2 * LONGEST_NAME + 3];
} words;

static bool is_word_letter(unsigned char letter) {
    return isalnum(letter) || letter > 127;
}

static words split_name(const char *name) {
    words own = {" "};
    char *next = own.text + 1;
    for (const unsigned char *first = (const unsigned char *)name, *at = first;
         *at && at < first + LONGEST_NAME; at++) {
        if (next[-1] != ' ' && (!is_word_letter(*at) || (isupper(*at) && islower(at[-1]))))
            *next++ = ' ';
        if (is_word_letter(*at))
            *next++ = (char)(*at < 128 ? tolower(*at) : *at);
    }
    *next = next[-1] == ' ' ? 0 : ' ';
    return own;
}

/* How many of the name's words are on the list, or for NULL how many it has. */
static int count_words(const words *name, const char *list) {
    int count = 0;
    for (const char *at = name->text, *end; (end = strchr(at + 1, ' ')); at = end)
        count += !list || rt_find_bytes(list, strlen(list), at, (size_t)(end + 1 - at));
    return count;
}

static bool has_only(const words *name, const char *needed, const char *allowed) {
    return count_words(name, needed) > 0 && count_words(name, allowed) == count_words(name, NULL);
}

retino_role retino_guess_role(const char *name, bool is_first, const double *values,
                              int64_t count) {
    int64_t known = 0, rises = 0, falls = 0;
    bool is_whole = true;
    double last = NAN;
    for (const double *value = values; value < values + count; value++) {
        if (isnan(*value))
            continue;
        known++;
        rises += *value > last;
        falls += *value < last;
        is_whole &= *value == floor(*value);
        last = *value;
    }
    words own = split_name(name);
    size_t length = strlen(own.text);
    bool runs =
        (rises > 0 && falls == 0) || (double)RT_MAX(rises, falls) >= MOSTLY * (double)(known - 1);
    bool is_clock = has_only(&own, CLOCKS SERIALS, CLOCKS SERIALS UNITS COUNTERS ASIDES " t ");
    bool is_identifier = (length >= 4 && strcmp(own.text + length - 4, " id ") == 0) ||
                         strncmp(name, "Unnamed: 0", 10) == 0 ||
                         ((is_first || rises == known - 1) &&
                          has_only(&own, SERIALS COUNTERS NAMERS, SERIALS COUNTERS NAMERS));
    bool is_period = is_first && known >= LEAST_RUN &&
                     has_only(&own, UNITS PERIODS, UNITS PERIODS COUNTERS ASIDES);

    if (known > 0 && ((is_identifier && is_whole) || ((is_clock || is_period) && runs)))
        return RETINO_ROLE_LABEL;
    return is_clock && is_first && rises + falls > 0 ? RETINO_ROLE_UNCLEAR : RETINO_ROLE_DATA;
}
