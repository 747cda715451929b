#include "report/drawing/classes.h"

#include "core/names.h"
#include "io/text/numbers.h"
#include "platform/text.h"

#include <stdlib.h>

#define MOST_GROUPS 60
#define MOST_NUMBERED_GROUPS 30 /* more whole numbers than this are counts or measures */

static int compare_names(const void *a, const void *b) {
    return rt_compare_naturally(((const rt_named *)a)->name, ((const rt_named *)b)->name);
}

static void read_numbers(rt_classes *classes, int64_t texts) {
    bool are_numbers = classes->count > 0;
    classes->are_codes = are_numbers;
    for (int64_t i = 0; i < classes->count; i++) {
        const char *name = classes->names[i], *end = strchr(name, 0);
        double *number = &classes->numbers[i];
        if (rt_parse_number(name, end, '.', number) != end)
            *number = NAN;
        are_numbers &= !isnan(*number) || strcmp(name, "NA") == 0 || strcasecmp(name, "nan") == 0;
        classes->are_codes &= *number == floor(*number) && *number >= -1 && *number < 1000;
    }
    bool do_repeat = 2 * classes->count <= texts;
    classes->are_measures =
        are_numbers && !(classes->are_codes && do_repeat && classes->count <= MOST_NUMBERED_GROUPS);
    classes->are_groups =
        !classes->are_measures && do_repeat && classes->count > 1 && classes->count <= MOST_GROUPS;
}

retino_status rt_find_classes(retino_context *context, rt_arena *arena, const char *const *texts,
                              int64_t count, int64_t stride, rt_classes *classes) {
    retino_status status;
    rt_arena scratch = {0};
    rt_named *sorted = RT_NEW(context, &scratch, rt_named, count);
    *classes = (rt_classes){.of_text = RT_NEW(context, arena, int32_t, count)};
    RT_TRY(scratch.status);
    RT_TRY(arena->status);
    int64_t given = 0, different = 0;
    for (int32_t i = 0; i < count; i++) {
        classes->of_text[i] = -1;
        if (texts[i * stride] && *texts[i * stride])
            sorted[given++] = (rt_named){texts[i * stride], i};
    }
    qsort(sorted, (size_t)given, sizeof *sorted, compare_names);
    for (int64_t i = 0; i < given; i++) {
        different += i == 0 || strcmp(sorted[i].name, sorted[i - 1].name) != 0;
        classes->of_text[sorted[i].column] = (int32_t)different - 1;
    }
    classes->names = RT_NEW(context, arena, const char *, different);
    classes->numbers = RT_NEW(context, arena, double, different);
    RT_TRY(arena->status);
    classes->count = different;
    for (int64_t i = 0; i < given; i++)
        classes->names[classes->of_text[sorted[i].column]] = sorted[i].name;
    read_numbers(classes, given);
    snprintf(classes->more, sizeof classes->more, "and %" PRId64 " more", different - RT_MOST_KEYS);
cleanup:
    rt_arena_free(&scratch);
    return status;
}

retino_status rt_number_classes(retino_context *context, rt_arena *arena, const int32_t *numbers,
                                int64_t count, rt_classes *classes) {
    const char **texts = RT_NEW(context, arena, const char *, count);
    char(*spelt)[12] = rt_allocate(context, arena, count, 1, sizeof *spelt);
    RT_CHECK(arena->status);
    for (int64_t i = 0; i < count; i++)
        if (numbers[i] >= 0 && snprintf(spelt[i], sizeof *spelt, "%d", numbers[i]) > 0)
            texts[i] = spelt[i];
    RT_CHECK(rt_find_classes(context, arena, texts, count, 1, classes));
    classes->are_measures = false;
    return RETINO_OK;
}

/* A code is its own place in the palette, so it keeps its colour where others are absent. The
 * code -1, for noise or none, is grey. */
uint32_t rt_class_color(const rt_palette *palette, const rt_classes *classes, int64_t index) {
    bool goes_by_code = index >= 0 && classes->are_codes && palette->count == 0;
    return rt_key_color(palette, goes_by_code ? (int64_t)classes->numbers[index] : index);
}

void rt_list_keys(rt_chart *chart, const rt_classes *classes) {
    chart->key_count = RT_MIN(classes->count, RT_MOST_KEYS + 1);
    for (int64_t key = 0; key < chart->key_count; key++) {
        bool stands_for_rest = key == RT_MOST_KEYS && classes->count > chart->key_count;
        chart->keys[key] = stands_for_rest ? classes->more : classes->names[key];
        chart->key_marks[key] = (rt_mark){.size = !stands_for_rest,
                                          .color = rt_class_color(&chart->palette, classes, key)};
    }
}

void rt_color_by_class(rt_chart *chart, const rt_classes *classes, double *values) {
    for (int64_t i = 0; i < chart->count; i++) {
        values[i] = rt_class_number(classes, i);
        chart->marks[i].color = rt_class_color(&chart->palette, classes, classes->of_text[i]);
    }
    chart->key_count = 0;
    if (classes->are_measures)
        rt_color_by_value(chart, values, 1);
    else
        rt_list_keys(chart, classes);
    if (classes->count == 0)
        chart->legend = NULL;
}
