/* The different values of a label, and their colours. */
#ifndef RT_REPORT_DRAWING_CLASSES_H
#define RT_REPORT_DRAWING_CLASSES_H

#include "core/arena.h"
#include "report/drawing/chart.h"

typedef struct rt_classes {
    int64_t count;
    const char **names; /* in natural order */
    double *numbers;    /* what each spells, or NaN */
    int32_t *of_text;   /* -1 for a text that is NULL or empty */
    bool are_codes;     /* all are small whole numbers, as those of clusters are */
    bool are_measures;  /* all are numbers, and they are shown on a ramp */
    bool are_groups;    /* they are few, and repeat */
    char more[32];      /* a legend's last line */
} rt_classes;

/* Of every `stride`th text, which the classes borrow. */
retino_status rt_find_classes(retino_context *context, rt_arena *arena, const char *const *texts,
                              int64_t count, int64_t stride, rt_classes *classes);

/* The same of groups that have numbers, where a negative one is none. */
retino_status rt_number_classes(retino_context *context, rt_arena *arena, const int32_t *numbers,
                                int64_t count, rt_classes *classes);

/* It depends on the label's values alone, so it is the same in every figure and report. */
uint32_t rt_class_color(const rt_palette *palette, const rt_classes *classes, int64_t index);

static inline double rt_class_number(const rt_classes *classes, int64_t text) {
    return classes->of_text[text] < 0 ? NAN : classes->numbers[classes->of_text[text]];
}

/* The chart then borrows from the classes. */
void rt_list_keys(rt_chart *chart, const rt_classes *classes);

/* For classes with a text for each mark. `values` is scratch, with room for the marks. */
void rt_color_by_class(rt_chart *chart, const rt_classes *classes, double *values);

#endif
