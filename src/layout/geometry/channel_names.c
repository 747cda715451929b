#include "layout/geometry/channel_names.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

#define LONGEST_NAME 256 /* a longer one must match exactly */

static void loosen(char *name) {
    char *end = name;
    for (char *letter = name; *letter; letter++) {
        if (*letter >= 'A' && *letter <= 'Z')
            *letter += 'a' - 'A';
        if (*letter != '.' && *letter != ' ')
            end = letter + 1;
    }
    *end = 0;
}

/* EDF+ puts the kind of signal first. */
static char *without_kind(char *name) {
    static const char *const kinds[] = {"eeg", "meg", "ecog", "seeg", "ieeg", "emg", "eog", "pol"};
    for (int i = 0; i < RT_COUNT_OF(kinds); i++) {
        size_t length = strlen(kinds[i]);
        if (strncmp(name, kinds[i], length) != 0)
            continue;
        size_t gap = strspn(name + length, " _:");
        if (name[length + gap] && (gap > 0 || isdigit((unsigned char)name[length])))
            return name + length + gap;
    }
    return name;
}

/* Not any second name: Fp1-F7 is a pair of electrodes, and lies at neither. */
static char *strip(char *loose, const char *shared_reference) {
    static const char *const references[] = {"-ref", "-le", "-re", "-avg", "-av", "-ar",  "-car",
                                             "-a1",  "-a2", "-m1", "-m2",  "-lm", "-a1a2"};
    char *name = without_kind(loose), *dash = strrchr(name, '-');
    bool is_reference = dash && strcasecmp(dash, shared_reference) == 0;
    for (int i = 0; dash && i < RT_COUNT_OF(references); i++)
        is_reference |= strcmp(dash, references[i]) == 0;
    if (is_reference && dash > name)
        *dash = 0;
    loosen(name);
    return name;
}

static const char *ending_of(const char *name) {
    const char *dash = strrchr(name, '-');
    return dash ? dash : "";
}

/* By the majority vote of Boyer and Moore. */
static const char *find_shared_reference(const char *const *names, int64_t count) {
    const char *leader = "";
    int64_t lead = 0, votes = 0;
    for (int64_t i = 0; i < count; i++) {
        leader = lead == 0 ? ending_of(names[i]) : leader;
        lead += strcasecmp(leader, ending_of(names[i])) == 0 ? 1 : -1;
    }
    for (int64_t i = 0; i < count; i++)
        votes += strcasecmp(leader, ending_of(names[i])) == 0;
    return 2 * votes > count ? leader : "";
}

retino_status rt_index_channels(retino_context *context, rt_arena *arena, const char *const *names,
                                int64_t count, rt_channel_names *index) {
    char **loose = rt_copy_texts(context, arena, names, count);
    char **bare = rt_copy_texts(context, arena, names, count);
    RT_CHECK(arena->status);
    index->reference = find_shared_reference(names, count);
    for (int64_t column = 0; column < count; column++) {
        loosen(loose[column]);
        loosen(bare[column]);
        bare[column] = strip(bare[column], index->reference);
    }
    RT_CHECK(rt_index_names(context, arena, names, count, &index->exact));
    RT_CHECK(rt_index_names(context, arena, (const char *const *)loose, count, &index->loose));
    return rt_index_names(context, arena, (const char *const *)bare, count, &index->bare);
}

int32_t rt_find_channel(const rt_channel_names *index, const char *name) {
    if (index->exact.count == 0)
        return -1;
    char copy[LONGEST_NAME];
    int32_t column = rt_find_name(&index->exact, name);
    if (column != -1 || snprintf(copy, sizeof copy, "%s", name) >= LONGEST_NAME)
        return column;
    loosen(copy);
    column = rt_find_name(&index->loose, copy);
    return column != -1 ? column : rt_find_name(&index->bare, strip(copy, index->reference));
}
