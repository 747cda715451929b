/* A few rows as given, scattered at their columns' positions, and rebuilt. */
#include "core/shape.h"
#include "core/types.h"
#include "report/layouts/layout_view.h"

#include <retino/apply.h>

#include <math.h>

enum {
    TITLE_WIDTH = 94,
    SIDE = 105,
    PITCH = 111
};

typedef struct samples {
    const rt_layout_view *view;
    int64_t count;
    double *given; /* count x the model's columns */
    rt_picture rebuilt;
    double *pixels; /* scratch, for a picture of any kind */
} samples;

/* A line is one row of pixels, and the layers of a volume lie one above the other. */
static retino_status rebuild(rt_report *report, samples *self) {
    retino_status status;
    retino_context *context = report->context;
    retino_source *rows = NULL, *images = NULL;
    const rt_layout *layout = &self->view->layout;
    rt_block block;
    /* The figure shows any gaps, so they need no warning. */
    retino_note_callback note = context->note;
    context->note = NULL;
    RT_TRY(retino_source_from_memory(context, self->given, RETINO_FLOAT64, self->count,
                                     layout->columns, &rows));
    rows->choice = (rt_column_choice){layout->input_columns, NULL, layout->input_column};
    RT_TRY(retino_model_apply(context, report->model, rows, NULL, &images));
    RT_TRY(rt_source_next(context, images, RT_SAMPLES, &block));
    double *values = RT_NEW_2D(context, &report->arena, double, RT_SAMPLES, images->columns);
    self->pixels = RT_NEW_2D(context, &report->arena, double, 2, images->columns + layout->columns);
    RT_TRY(report->arena.status);
    rt_to_doubles(images->type, block.data, block.rows * images->columns, values);
    int64_t width = layout->shape.extent[layout->axes - 1], cells = rt_shape_size(&layout->shape);
    self->rebuilt = (rt_picture){values, cells / width, width, images->columns / cells};
cleanup:
    context->note = note;
    retino_source_free(images);
    retino_source_free(rows);
    return status;
}

static void draw_given(rt_canvas *canvas, const samples *self, const double *row, rt_box box) {
    int64_t columns = self->view->layout.columns;
    retino_shape square = rt_near_square(columns);
    for (int64_t i = 0; i < rt_shape_size(&square); i++)
        self->pixels[i] = i < columns ? row[i] : NAN;
    rt_draw_picture(canvas, &(rt_picture){self->pixels, square.extent[0], square.extent[1], 1},
                    box);
}

static void draw_scattered(rt_canvas *canvas, const samples *self, const double *row,
                           const double *truth, rt_box box) {
    rt_chart chart = self->view->chart;
    chart.x_title = chart.y_title = NULL;
    rt_color_by_value(&chart, row, 1);
    for (int64_t column = 0, axes = self->view->layout.axes; column < chart.count; column++) {
        double share = (row[column] - chart.low) / fmax(chart.high - chart.low, 1e-300);
        chart.marks[column].color = isfinite(share) ? 0x010101 * (uint32_t)(235 * share) : 0xcfe0f0;
        chart.marks[column].size = truth                   ? 1
                                   : chart.kind == RT_DOTS ? 1.6F
                                                           : 0.8F * self->view->mark_size;
        if (truth) {
            chart.marks[column].x = truth[column * axes + 1];
            chart.marks[column].y = truth[column * axes];
        }
    }
    if (truth)
        chart = (rt_chart){RT_SQUARES, chart.count, chart.marks, .keeps_aspect = true,
                           .runs_down = true};
    rt_draw_chart(canvas, &chart,
                  (rt_box){box.left - 4, box.top - 10, box.width + 8, box.height + 14});
}

static bool is_lattice_truth(const rt_layout_view *view) {
    bool is_whole = view->truth && view->layout.axes == 2 && view->truth_axes == 2;
    for (int64_t i = 0; is_whole && i < 2 * view->layout.columns; i++)
        is_whole = !(fabs(view->truth[i] - round(view->truth[i])) > 0);
    return is_whole;
}

retino_status rt_draw_samples(const rt_layout_view *view) {
    static const char *const titles[] = {"As given", "Scattered", "Rebuilt", "True"};
    rt_report *report = view->report;
    samples self = {view, RT_MIN(view->rows.sample_count, RT_SAMPLES), view->rows.samples};
    RT_CHECK(rebuild(report, &self));
    int lines = is_lattice_truth(view) ? 4 : 3;
    rt_canvas *canvas =
        rt_begin_figure(report, RT_FIGURE_WIDTH, lines * PITCH, RT_SAMPLES * view->chart.count);
    /* The truth comes last, as it moves the marks. */
    for (int line = 0; line < lines; line++) {
        rt_draw_text(canvas, 0, line * PITCH + SIDE / 2.0, titles[line],
                     (rt_text_style){14, 0, RT_INK});
        for (int64_t sample = 0; sample < self.count; sample++) {
            rt_box box = {(double)(TITLE_WIDTH + sample * PITCH), line * PITCH + 3, SIDE, SIDE};
            const double *row = self.given + sample * view->layout.columns;
            rt_picture picture = self.rebuilt;
            picture.values += sample * picture.height * picture.width * picture.channels;
            if (line == 0)
                draw_given(canvas, &self, row, box);
            else if (line == 2)
                rt_draw_picture(canvas, &picture, box);
            else
                draw_scattered(canvas, &self, row, line == 3 ? view->truth : NULL, box);
        }
    }
    rt_end_figure(report, "Sample rows",
                  "The first rows: in the input's order, with each value at its column's position, "
                  "and as <code>retino apply</code> draws them.",
                  NULL);
    return RETINO_OK;
}
