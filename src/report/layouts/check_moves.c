/* Where a check moved each channel, and when each fault held. */
#include "core/shape.h"
#include "report/layouts/layout_view.h"

#include <retino/check.h>

#include <string.h>

#define MOST_NAMES 150
#define MOST_BARS 30
#define BAR_PITCH 24
#define BARS_LEFT 250
#define BEND 0.15 /* of its length, so that the two arrows of a swap lie apart */

/* Colours for the colour-blind, as in rt_key_color(). Faults are also larger. */
const rt_mark rt_fault_marks[] = {{.size = 1.5F, .color = 0x000000},
                                  {.size = 1.5F, .color = 0xe69f00},
                                  {.size = 1.5F, .color = 0x0072b2},
                                  {.size = 1.5F, .color = 0xcc79a7},
                                  {.size = 1.5F, .color = 0x009e73},
                                  {.size = 1.5F, .color = 0xd55e00},
                                  {.size = 1.5F, .color = 0x56b4e9},
                                  {.size = 0.8F, .color = 0xb4b4b4},
                                  {.size = 0.8F, .color = 0x888888, .is_hollow = true}};

const char *const rt_fault_keys[] = {"dead",  "swapped", "misplaced", "bridged",   "inverted",
                                     "noisy", "clipped", "no fault",  "not tested"};

static uint32_t fault_color(const char *kind) {
    return rt_fault_marks[RT_MAX(rt_find_column(rt_fault_keys, RT_FAULT_KINDS, kind), 0)].color;
}

static void draw_arrow(cairo_t *pen, rt_mark from, rt_mark to) {
    double across = to.x - from.x, down = to.y - from.y, length = hypot(across, down);
    if (!(length > 1))
        return;
    double bend = fmin(BEND, 40 / length);
    double x = from.x + across / 2 - bend * down, y = from.y + down / 2 + bend * across;
    double heading = atan2(to.y - y, to.x - x), gap = fmin(6, length / 4),
           head = fmin(9, length / 3);
    to = (rt_mark){to.x - gap * cos(heading), to.y - gap * sin(heading)};
    cairo_move_to(pen, from.x, from.y);
    cairo_curve_to(pen, x, y, x, y, to.x, to.y);
    cairo_stroke(pen);
    cairo_move_to(pen, to.x, to.y);
    for (int side = -1; side <= 1; side += 2)
        cairo_line_to(pen, to.x - head * cos(heading + 0.4 * side),
                      to.y - head * sin(heading + 0.4 * side));
    cairo_fill(pen);
}

static rt_mark place_of(const rt_chart *array, int64_t column) {
    return (rt_mark){rt_chart_x(array, column), rt_chart_y(array, column)};
}

/* The model has a site's place only through the channel that now lies there. */
static retino_status draw_arrows(const rt_layout_view *view, cairo_t *pen, const rt_chart *array) {
    rt_report *report = view->report;
    const int32_t *site = view->layout.site,
                  *given = rt_model_find(report->model, "map_site", RETINO_INT32,
                                         rt_shape_1d(array->count));
    if (!site || !given)
        return RETINO_OK;
    int32_t sites = 0;
    for (int64_t column = 0; column < array->count; column++)
        sites = RT_MAX(sites, RT_MIN(site[column], RETINO_MAX_COLUMNS) + 1);
    int32_t *holder = RT_NEW(report->context, &report->arena, int32_t, sites); /* from 1 */
    RT_CHECK(report->arena.status);
    for (int32_t column = 0; column < array->count; column++)
        if (site[column] >= 0 && site[column] < sites)
            holder[site[column]] = column + 1;
    cairo_new_path(pen);
    cairo_set_source_rgba(pen, 0.7, 0.05, 0.05, 0.75);
    for (int64_t column = 0; column < array->count; column++)
        if (given[column] >= 0 && given[column] < sites && holder[given[column]])
            draw_arrow(pen, place_of(array, holder[given[column]] - 1), place_of(array, column));
    return RETINO_OK;
}

/* Faulty channels first, and then the others of a small array, each where there is room. */
static void name_channels(const rt_layout_view *view, rt_canvas *canvas, const rt_chart *array) {
    const retino_model *model = view->report->model;
    rt_box taken[MOST_NAMES];
    int count = 0;
    for (int round = 0; round < 1 + (array->count <= MOST_NAMES); round++)
        for (int64_t column = 0; column < array->count && count < MOST_NAMES; column++) {
            const char *reason, *verdict = retino_check_channel(model, column, &reason);
            bool is_faulty = verdict && strcmp(verdict, "faulty") == 0;
            if (is_faulty == (round == 1))
                continue;
            rt_line line = rt_name_column(view, column, 16);
            const char *name = line.text + (model->column_names ? 0 : strlen("column "));
            rt_text_style style = {11, 0.5, is_faulty ? RT_INK : RT_FAINT_INK, is_faulty};
            rt_box box = {rt_chart_x(array, column), rt_chart_y(array, column) - 14,
                          rt_text_width(name, style), 11};
            bool is_clear = isfinite(box.left + box.top);
            for (int i = 0; i < count; i++)
                is_clear &= fabs(taken[i].left - box.left) > (taken[i].width + box.width) / 2 + 2 ||
                            fabs(taken[i].top - box.top) > box.height;
            if (!is_clear)
                continue;
            taken[count++] = box;
            rt_draw_text(canvas, box.left, box.top, name, style);
        }
}

retino_status rt_draw_moves(const rt_layout_view *view, rt_canvas *canvas, const rt_chart *array) {
    RT_CHECK(draw_arrows(view, canvas->pen, array));
    name_channels(view, canvas, array);
    return RETINO_OK;
}

static void draw_bar(const rt_layout_view *view, rt_canvas *canvas, const retino_fault *fault,
                     double y, double rows) {
    char text[160];
    int used = snprintf(text, sizeof text, "%s: %.80s", fault->kind,
                        fault->count ? rt_name_column(view, fault->columns[0], 14).text : "");
    if (fault->count == 2)
        snprintf(text + used, sizeof text - (size_t)used, ", %.60s",
                 rt_name_column(view, fault->columns[1], 10).text);
    else if (fault->count > 2)
        snprintf(text + used, sizeof text - (size_t)used, " and %" PRId64 " more",
                 fault->count - 1);
    rt_draw_text(canvas, BARS_LEFT - 10, y, text, (rt_text_style){12, 1, RT_INK});
    double width = RT_FIGURE_WIDTH - BARS_LEFT - 20, ends[] = {0, 1};
    const int64_t given[] = {fault->from_row, fault->until_row};
    rt_set_color(canvas->pen, 0xf1f1f1);
    cairo_rectangle(canvas->pen, BARS_LEFT, y - 8, width, 16);
    cairo_fill(canvas->pen);
    for (int end = 0; end < 2; end++)
        ends[end] = given[end] > 0 ? (double)given[end] / rows : ends[end];
    uint32_t color = fault_color(fault->kind);
    rt_set_color(canvas->pen, color);
    cairo_rectangle(canvas->pen, BARS_LEFT + width * ends[0], y - 8, width * (ends[1] - ends[0]),
                    16);
    cairo_fill(canvas->pen);
    /* A date stands beside the bar, or inside it where the track has no room. */
    for (int end = 0; end < 2; end++) {
        bool is_inside = fabs(end - ends[end]) < 0.16, runs_left = end == is_inside;
        snprintf(text, sizeof text, "row %" PRId64, given[end]);
        if (given[end] > 0)
            rt_draw_text(canvas, BARS_LEFT + width * ends[end] + (runs_left ? -4 : 4), y, text,
                         (rt_text_style){11, runs_left, is_inside ? rt_ink_on(color) : RT_INK});
    }
}

void rt_draw_timeline(const rt_layout_view *view) {
    rt_report *report = view->report;
    retino_fault fault;
    int64_t count = 0;
    /* Of a long recording only stretches were read, so a date may lie beyond their count. */
    double rows = retino_model_number(report->model, "rows");
    for (; retino_fault_at(report->model, count, &fault, sizeof fault); count++)
        rows = fmax(rows, 1.05 * (double)RT_MAX(fault.from_row, fault.until_row));
    if (count == 0 || !rt_wants_figure(report, "timeline"))
        return;
    int bars = (int)RT_MIN(count, MOST_BARS), drawn = 0;
    rt_canvas *canvas = rt_begin_figure(report, RT_FIGURE_WIDTH, BAR_PITCH * (bars + 1), 0);
    for (int is_whole = 0; is_whole < 2; is_whole++)
        for (int64_t i = 0; drawn < bars && retino_fault_at(report->model, i, &fault, sizeof fault);
             i++)
            if ((fault.from_row == 0 && fault.until_row == 0) == is_whole)
                draw_bar(view, canvas, &fault, BAR_PITCH * (drawn++ + 0.5), rows);
    double y = BAR_PITCH * (bars + 0.4);
    rt_draw_text(canvas, BARS_LEFT, y, "start", (rt_text_style){12, 0, RT_FAINT_INK});
    rt_draw_text(canvas, RT_FIGURE_WIDTH - 20, y, "end", (rt_text_style){12, 1, RT_FAINT_INK});
    rt_end_figure(report, "Timeline",
                  count > bars ? "When the first 30 faults hold. The rows are rough."
                               : "When each fault holds. The rows are rough.",
                  NULL);
}
