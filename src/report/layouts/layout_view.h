/* What the parts of a layout's report share. */
#ifndef RT_REPORT_LAYOUTS_LAYOUT_VIEW_H
#define RT_REPORT_LAYOUTS_LAYOUT_VIEW_H

#include "layout/model/layout_model.h"
#include "report/frame/report.h"

#define RT_NAMES_SHOWN 60

#define RT_SAMPLES 6
#define RT_MOST_CLASSES 24

/* What the figures need of the rows that were given, in the model's order of columns. */
typedef struct rt_layout_rows {
    int64_t sample_count;
    double *samples;   /* the first rows; a page keeps more than RT_SAMPLES */
    const char *label; /* that gives the classes; NULL where none does */
    int class_count;
    bool has_more_classes;
    struct rt_class_mean {
        const char *name;
        int64_t rows;
        double *values; /* in standard deviations from the mean of all the rows */
    } classes[RT_MOST_CLASSES];
} rt_layout_rows;

typedef struct rt_layout_view {
    rt_report *report;
    rt_layout layout;
    const double *truth; /* columns x truth_axes, or NULL */
    int truth_axes;
    rt_chart chart;      /* a mark per column */
    float mark_size;     /* under 1 where channels share a cell */
    bool is_arrangement; /* of related columns, where no geometry was found */
    const char **faults; /* of a check: each column's kind of fault, or NULL */
    rt_layout_rows rows;
} rt_layout_view;

/* Reads only the samples, unless `wants_classes`. */
retino_status rt_read_layout_rows(rt_layout_view *view, bool wants_classes);

retino_status rt_draw_modules(const rt_layout_view *view);
retino_status rt_say_modules(const rt_layout_view *view);
void rt_draw_class_means(const rt_layout_view *view);
retino_status rt_draw_saliency(const rt_layout_view *view);
retino_status rt_draw_column_labels(const rt_layout_view *view);

/* Its name, or "column 7". */
rt_line rt_name_column(const rt_layout_view *view, int64_t column, int letters);

/* The marks, the rows to play and each column's partners. */
retino_status rt_explore_layout(rt_layout_view *view, double *values);

/* On a chart of the array: an arrow for each moved channel, and the channels' names. */
retino_status rt_draw_moves(const rt_layout_view *view, rt_canvas *canvas, const rt_chart *array);
void rt_draw_timeline(const rt_layout_view *view);

/* How each kind of fault is named and drawn, and then a channel that has none. */
enum {
    RT_FAULT_KINDS = 7,
    RT_IN_PLACE = RT_FAULT_KINDS,
    RT_NOT_TESTED
};
extern const char *const rt_fault_keys[RT_NOT_TESTED + 1];
extern const rt_mark rt_fault_marks[RT_NOT_TESTED + 1];

void rt_say_check(const rt_layout_view *view);
retino_status rt_draw_check(const rt_layout_view *view);
void rt_say_verdict(const rt_layout_view *view);
void rt_say_set_aside(const rt_layout_view *view);
retino_status rt_draw_samples(const rt_layout_view *view);

#endif
