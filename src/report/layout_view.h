/* What the parts of a layout's report share. */
#ifndef RT_REPORT_LAYOUT_VIEW_H
#define RT_REPORT_LAYOUT_VIEW_H

#include "layout/model/layout_model.h"
#include "report/report.h"

#define RT_NAMES_SHOWN 60

typedef struct rt_layout_view {
    rt_report *report;
    rt_layout layout;
    const double *truth; /* columns x truth_axes, or NULL */
    int truth_axes;
    rt_chart chart;  /* a mark per column */
    float mark_size; /* under 1 where channels share a cell */
} rt_layout_view;

void rt_say_check(const rt_layout_view *view);
retino_status rt_draw_check(const rt_layout_view *view);
void rt_say_verdict(const rt_layout_view *view);
void rt_say_set_aside(const rt_layout_view *view);
retino_status rt_draw_samples(const rt_layout_view *view);

#endif
