/* The part of a page that can be zoomed, coloured and selected from. This writes its data, which
 * page/data.js reads. The data comes last, and takes the room that the page has left. */
#ifndef RT_REPORT_FRAME_EXPLORER_H
#define RT_REPORT_FRAME_EXPLORER_H

#include "report/drawing/classes.h"
#include "report/frame/report.h"

/* Keeps its place on the page. `kind` is "embedding", "map" or "layout". */
void rt_place_explorer(rt_report *report, const char *kind);

/* Every `item_step`th mark, with its colour if `has_own_colors`. */
void rt_give_marks(rt_report *report, const rt_chart *chart, bool has_own_colors);

/* Values of any type, of which every `step`th row is given. */
typedef struct rt_page_values {
    const void *values;
    retino_type type;
    int64_t rows, columns, step;
    const char *const *names;      /* may be NULL */
    const double *offset, *factor; /* undo a scale; may be NULL */
} rt_page_values;

double rt_page_value(const rt_page_values *from, int64_t row, int64_t column);

/* A `role` says what the script does with them. A "field" colours the marks, and has the `name`. */
void rt_give_numbers(rt_report *report, const char *role, const char *name, rt_page_values values);

/* A "field" has a text for each mark, and a "label" one for each row. */
void rt_give_classes(rt_report *report, const char *role, const char *name,
                     const rt_classes *classes, int64_t count, int64_t step);

/* Each label of a table for which there is room, but the one that was `given` before, or -1. */
void rt_give_labels(rt_report *report, const char *const *names, const char *const *texts,
                    int64_t labels, int64_t rows, int64_t step, int64_t given);

/* The columns of the parts, which have the same rows, for colouring and comparing. Where there is
 * no room for all, it gives coarser values, then fewer rows, and then the columns that vary most.
 */
void rt_give_columns(rt_report *report, const rt_page_values *parts, int count);

/* As many of the first rows as there is room for. */
void rt_give_frames(rt_report *report, rt_page_values rows);

#endif
