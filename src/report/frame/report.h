/* A report is a page with all of a model's figures, or a file with one of them. What the file has
 * no room for is passed over. */
#ifndef RT_REPORT_FRAME_REPORT_H
#define RT_REPORT_FRAME_REPORT_H

#include "core/model.h"
#include "core/source.h"
#include "report/drawing/chart.h"

#include <retino/figures.h>

#define RT_FIGURE_WIDTH 760

typedef struct rt_report {
    retino_context *context;
    const retino_model *model;
    retino_report_options options;
    rt_arena arena; /* its status also keeps the failure of a figure */
    rt_output output;
    bool is_page, is_drawn;
    rt_canvas_form form;
    rt_palette palette;
    char offered[256]; /* the figures' names */
    int64_t item_step; /* every so manyth item can be hovered and found */
    rt_canvas canvas;
    /* For retino_figure_marks(): what it gives, and the figure's chart if that is all it shows. */
    retino_model *marks;
    const rt_chart *whole_chart;
    rt_output transcript;
} rt_report;

/* Adds the whole chart, and the words on it, to `report->marks`. */
void rt_keep_marks(rt_report *report);

/* Whether to draw this figure. The first one offered is the main one. */
bool rt_wants_figure(rt_report *report, const char *name);
/* The same for a figure that is drawn only when it is named, and never on the page. */
bool rt_names_figure(rt_report *report, const char *name);
/* The drawing is scaled to any size that was asked for, and gets the title above it. */
rt_canvas *rt_begin_figure(rt_report *report, double width, double height, int64_t marks);
/* Begins a figure with the chart, which is widened for a long legend. */
rt_canvas *rt_begin_chart(rt_report *report, rt_chart *chart, double width);
/* `items`, unless it is NULL, has a mark for each item of the page. */
void rt_end_figure(rt_report *report, const char *title, const char *caption,
                   const rt_chart *items);

/* Markup for the page. Users' text goes through rt_say_text() only. */
void rt_say(rt_report *report, const char *format, ...) RT_PRINTF(2);
void rt_say_text(rt_report *report, const char *text);
/* A layout's column by its name or number, after the markup `before`. */
void rt_say_column(rt_report *report, const char *before, int64_t column);
/* A table of those of the model's facts that it has. `facts` holds names and titles in turn, and
 * ends with NULL. */
void rt_say_facts(rt_report *report, const char *const *facts);

/* The columns, rows or units that hovering names and the search box finds. `describe` appends an
 * item's name to `name`, and what else there is to say to `detail`. It is NULL for rows that the
 * explorer names by their labels. */
typedef struct rt_item {
    char name[sizeof(rt_line)], detail[128];
} rt_item;
void rt_list_items(rt_report *report, const char *noun, int64_t count,
                   void (*describe)(const void *self, int64_t index, rt_item *item),
                   const void *self);

/* The first place of a name among the `names`, which may be NULL; or -1. */
int64_t rt_find_column(const char *const *names, int64_t count, const char *name);
retino_status rt_refuse_color(const rt_report *report);

/* Writes each mark's name on or beside it, where they are few enough to read. */
void rt_name_marks(rt_canvas *canvas, const rt_chart *chart, const char *const *names,
                   int64_t stride);
bool rt_names_marks(const rt_chart *chart, const char *const *names);
/* A small disc with the number, on the mark. */
void rt_number_mark(rt_canvas *canvas, const rt_chart *chart, int64_t mark, int number);
/* Black or white, whichever reads better on the colour. */
uint32_t rt_ink_on(uint32_t color);
void rt_draw_spectrum(rt_report *report);

#endif
