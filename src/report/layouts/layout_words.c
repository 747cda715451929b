/* A layout's verdict and its columns set aside, in plain words. */
#include "layout/score.h"
#include "report/layouts/layout_view.h"

#include <inttypes.h>
#include <math.h>

#define SURE 0.9

rt_line rt_name_column(const rt_layout_view *view, int64_t column, int letters) {
    char number[32];
    const char *name = retino_model_column_name(view->report->model, column);
    snprintf(number, sizeof number, "column %" PRId64, rt_column_number(&view->layout, column));
    return rt_tidy_text(name ? name : number, letters);
}

static void say_arrangement(const rt_layout_view *view) {
    rt_report *report = view->report;
    const rt_layout *layout = &view->layout;
    int32_t modules = layout->modules.count;
    if (modules > 0)
        rt_say(report,
               "<h1>%" PRId64 " columns, arranged in %d module%s</h1>\n<p>Related columns lie side "
               "by side. The table has no grid of its own, so a column's exact cell means "
               "nothing.</p>\n",
               layout->columns, modules, rt_plural(modules));
    else
        rt_say(report,
               "<h1>No geometry was found</h1>\n<p>This is an arrangement that puts related "
               "columns side by side, not a recovered geometry. If you expected a grid, add "
               "rows, or check that the rows are the examples.</p>\n");
    if (layout->settings.scale == RETINO_SCALE_NONE)
        rt_say(report, "<p><b>Next:</b> if the columns differ in scale, fit with <code>--scale "
                       "standard</code>, <code>log</code> or <code>quantile</code>.</p>\n");
}

static const char *advise_on_manifold(const rt_layout *layout) {
    if (layout->cell_use == RT_NEAREST_CELLS)
        return "if they lie on a grid, fit with <code>--method grid</code>, which gives each its "
               "own cell.";
    return layout->settings.effort == RETINO_EFFORT_THOROUGH
               ? "if they lie on a grid of another shape, give that as <code>--shape</code>. For "
                 "scattered sensors, use <code>--shape free</code>."
               : "if they lie on a grid, try <code>--effort thorough</code>, with its "
                 "<code>--shape</code> if that is another. For scattered sensors, use "
                 "<code>--shape free</code>.";
}

static void say_finding(const rt_layout_view *view) {
    rt_report *report = view->report;
    const rt_layout *layout = &view->layout;
    int64_t sure = 0;
    for (int64_t column = 0; column < layout->columns; column++)
        sure += layout->confidence[column] >= SURE;
    if (layout->is_checked_map)
        rt_say_check(view);
    else if (layout->structure.kind == RT_GRID)
        rt_say(report,
               "<h1>A grid was recovered</h1>\n<p>Independent searches agree on where the columns "
               "lie, and are sure of %" PRId64 " of the %" PRId64 ".%s</p>\n"
               "<p><b>Next:</b> draw your rows with <code>retino apply</code>. Check any dark "
               "cells of the confidence map before you rely on them.</p>\n",
               sure, layout->columns,
               layout->is_oriented ? ""
                                   : " The data cannot tell the layout from its mirror image; "
                                     "<code>--anchors</code> can.");
    else if (layout->site && layout->structure.kind == RT_NO_STRUCTURE)
        rt_say(
            report,
            "<h1>The recording does not tell which column lies on which site</h1>\n<p>The match "
            "below is the best that was found, and only a guess.</p>\n<p><b>Next:</b> record for "
            "longer, and check that these are the instrument's sites.</p>\n");
    else if (layout->site)
        rt_say(report,
               "<h1>The columns were matched with their sites</h1>\n<p>The sites of %" PRId64
               " of the %" PRId64 " columns are sure.</p>\n<p><b>Next:</b> %s</p>\n",
               sure, layout->columns,
               layout->is_oriented
                   ? "check the dark marks of the confidence map before you rely on them."
                   : "give three or more columns with known sites as <code>--anchors</code>, which "
                     "fix the mirror and the turn.");
    else if (layout->settings.method == RETINO_LAYOUT_FREE && layout->structure.kind == RT_MANIFOLD)
        rt_say(report,
               "<h1>The columns were given positions</h1>\n<p>They lie in a space of dimension "
               "%d. Near "
               "columns are near here, but no single place is exact.</p>\n<p><b>Next:</b> "
               "<code>--edges</code> "
               "lists each column's nearest, and <code>--sites</code> assigns the columns to "
               "places that "
               "you know.</p>\n",
               layout->structure.dimension);
    else if (layout->structure.kind == RT_MANIFOLD)
        rt_say(report,
               "<h1>The columns have a geometry, but no grid was recovered</h1>\n<p>They lie in a "
               "space of dimension %d. Near columns are near here, but no single place is "
               "exact.</p>\n<p><b>Next:</b> %s</p>\n",
               layout->structure.dimension, advise_on_manifold(layout));
    else
        say_arrangement(view);
}

void rt_say_verdict(const rt_layout_view *view) {
    rt_report *report = view->report;
    say_finding(view);
    const char *advice = view->layout.advice;
    if (advice) {
        rt_say(report, "<p><b>Note:</b> ");
        rt_say_text(report, advice);
        rt_say(report, ".</p>\n");
    }
    retino_score score;
    if (view->truth && rt_score_layout(report->context, report->model, view->truth,
                                       view->truth_axes, &score) == RETINO_OK) {
        rt_say(report, "<p><b>Against the truth:</b> ");
        if (!isnan(score.exact))
            rt_say(report, "%.1f%% of the columns are exact. ", 100 * score.exact);
        rt_say(report, "The error after alignment is %.3f.</p>\n", score.error);
    }
    if (view->is_arrangement) {
        rt_say_facts(report,
                     (const char *[]){"shape", "Shape", "columns", "Columns", "rows", "Rows",
                                      "modules", "Modules", "scale", "Scale", NULL});
        return;
    }
    /* A check's searches start from the map, so their agreement says nothing beside its verdict. */
    double agreement = view->layout.agreement;
    if (!isnan(agreement) && !view->layout.is_checked_map)
        rt_say(report,
               "<p>Two independent searches gave %.0f%% of the columns the same place.%s</p>\n",
               floor(100 * agreement),
               view->layout.is_oriented && agreement < 0.5 ? " Anchors count as sure even so."
                                                           : "");
    rt_say_facts(report, (const char *[]){"method",    "Method",    "shape",      "Shape",
                                          "lattice",   "Lattice",   "channels",   "Channels",
                                          "sites",     "Sites",     "columns",    "Columns",
                                          "rows",      "Rows",      "view",       "View",
                                          "dimension", "Dimension", "symmetries", "Open symmetries",
                                          NULL});
}

void rt_say_set_aside(const rt_layout_view *view) {
    static const char *const reasons[RT_STATUS_COUNT] = {
        [RETINO_COLUMN_CONSTANT] = "never vary, so nothing tells where they lie",
        [RETINO_COLUMN_NOISE] = "correlate with no other beyond chance",
        [RETINO_COLUMN_DUPLICATE] = "copy another column, so the two could be swapped",
        [RETINO_COLUMN_QUIET] = "vary less than <code>--delta</code> allows",
        [RETINO_COLUMN_MISSING] = "have no value in any row",
        [RETINO_COLUMN_UNPLACED] = "see too little change to be joined to the rest of the picture"};
    rt_report *report = view->report;
    const rt_layout *layout = &view->layout;
    int64_t total = 0;
    rt_say(report, "<h2>Columns %s</h2>\n", view->is_arrangement ? "of note" : "set aside");
    for (int status = RETINO_COLUMN_CONSTANT; status < RT_STATUS_COUNT; status++) {
        int64_t count = 0;
        for (int64_t column = 0; column < layout->columns; column++) {
            if (layout->status[column] != status || count++ >= RT_NAMES_SHOWN)
                continue;
            if (count == 1)
                rt_say(report, "<p><b>%s</b>: these %s.</p>\n<ul class=\"names\">",
                       retino_column_status_name(status), reasons[status]);
            rt_say_column(report, "<li>", column);
        }
        if (count > RT_NAMES_SHOWN)
            rt_say(report, "<li>and %" PRId64 " more", count - RT_NAMES_SHOWN);
        if (count > 0)
            rt_say(report, "</ul>\n");
        total += count;
    }
    if (total == 0)
        rt_say(report, "<p>None.</p>\n");
}
