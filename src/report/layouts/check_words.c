/* A check's verdict, its faults and what it could not test, in plain words. */
#include "report/layouts/layout_view.h"

#include <retino/check.h>

#include <inttypes.h>
#include <math.h>
#include <string.h>

static void say_fault(rt_report *report, const retino_fault *fault) {
    rt_say(report, "<li><b>%s</b>", fault->kind);
    if (fault->description) {
        rt_say(report, ": <b>");
        rt_say_text(report, fault->description);
        rt_say(report, "</b>. Columns");
    }
    int64_t shown = fault->description ? RT_NAMES_SHOWN / 6 : RT_NAMES_SHOWN;
    for (int64_t i = 0; i < RT_MIN(fault->count, shown); i++)
        rt_say_column(report, i ? ", " : " ", fault->columns[i]);
    if (fault->count > shown)
        rt_say(report, " and %" PRId64 " more", fault->count - shown);
    if (fault->from_row > 0)
        rt_say(report, ", from about row %" PRId64, fault->from_row);
    if (fault->until_row > 0)
        rt_say(report, ", until about row %" PRId64, fault->until_row);
    rt_say(report, ": ");
    rt_say_text(report, fault->evidence);
    rt_say(report, ".\n");
}

static void say_faults(rt_report *report) {
    retino_fault fault;
    int64_t count = 0;
    rt_say(report, "<ul>\n");
    for (; retino_fault_at(report->model, count, &fault, sizeof fault); count++)
        if (count < RT_NAMES_SHOWN)
            say_fault(report, &fault);
    if (count > RT_NAMES_SHOWN)
        rt_say(report, "<li>and %" PRId64 " more\n", count - RT_NAMES_SHOWN);
    rt_say(report, "</ul>\n");
}

static void say_agreement(rt_report *report) {
    double given = retino_model_number(report->model, "map_agreement"),
           corrected = retino_model_number(report->model, "corrected_agreement");
    if (isnan(given))
        return;
    rt_say(report, "<p><b>Agreement with the recording:</b> %.2f of at most 1", given);
    if (corrected != given)
        rt_say(report, " as given, and %.2f once corrected", corrected);
    rt_say(report, ".</p>\n");
}

static void say_untested(const rt_layout_view *view) {
    rt_report *report = view->report;
    int64_t count = 0, shown = 0;
    for (int64_t column = 0; column < view->layout.columns; column++)
        count += retino_check_is_untested(report->model, column);
    rt_say(report, "<p><b>Not tested:</b> the recording cannot tell the map from its mirror image, "
                   "or from a turn of the whole array or of a whole shank.");
    if (count > 0)
        rt_say(report,
               " It also says too little of the places of %" PRId64 " of the %" PRId64 " columns%s",
               count, view->layout.columns, count < view->layout.columns ? ":" : ".");
    rt_say(report, "</p>\n");
    if (count == 0 || count == view->layout.columns)
        return;
    rt_say(report, "<ul class=\"names\">");
    for (int64_t column = 0; column < view->layout.columns; column++)
        if (retino_check_is_untested(report->model, column) && shown++ < RT_NAMES_SHOWN)
            rt_say_column(report, "<li>", column);
    if (count > RT_NAMES_SHOWN)
        rt_say(report, "<li>and %" PRId64 " more", count - RT_NAMES_SHOWN);
    rt_say(report, "</ul>\n");
}

/* One sentence, of up to three steps. */
static void say_what_to_do(const rt_layout_view *view) {
    static const char *const steps[] = {"use the corrected map for", "flip the sign of",
                                        "leave out"};
    rt_report *report = view->report;
    int64_t counts[3] = {0}, change = 0;
    bool *is_counted = RT_NEW_2D(report->context, &report->arena, bool, view->layout.columns, 3);
    retino_fault fault;
    for (int64_t i = 0; is_counted && retino_fault_at(report->model, i, &fault, sizeof fault);
         i++) {
        bool is_move = strcmp(fault.kind, "swapped") == 0 || strcmp(fault.kind, "misplaced") == 0;
        int step = is_move ? 0 : strcmp(fault.kind, "inverted") == 0 ? 1 : 2;
        for (int64_t j = 0; j < fault.count; j++) {
            counts[step] += !is_counted[3 * (int64_t)fault.columns[j] + step];
            is_counted[3 * (int64_t)fault.columns[j] + step] = true;
        }
        if (step < 2 && !change)
            change = fault.from_row ? fault.from_row : fault.until_row;
    }
    int left = (counts[0] > 0) + (counts[1] > 0) + (counts[2] > 0);
    if (change > 0)
        rt_say(report,
               "Split the recording near row %" PRId64
               ", where its wiring changes, and check each part",
               change);
    else if (left == 0)
        rt_say(report, "Keep the map as it is");
    for (int step = 0, said = 0; !change && step < 3; step++) {
        if (counts[step] == 0)
            continue;
        const char *before = said == 0 ? "" : said + 1 == left ? ", and " : ", ";
        rt_say(report, "%s%c%s %" PRId64 "%s channel%s", before,
               *steps[step] - (said ? 0 : 'a' - 'A'), steps[step] + 1, counts[step],
               step == 2 ? " faulty" : "", rt_plural(counts[step]));
        said++;
    }
}

void rt_say_check(const rt_layout_view *view) {
    rt_report *report = view->report;
    retino_fault fault;
    const char *doubt = retino_model_text(report->model, "doubt");
    bool has_faults = retino_fault_at(report->model, 0, &fault, sizeof fault);
    rt_say(report, "<h1>");
    if (doubt)
        rt_say(report, "Check a longer recording before you rely on this map");
    else
        say_what_to_do(view);
    rt_say(report, ".</h1>\n<p><b>%s.</b></p>\n",
           doubt        ? "The check is undecided"
           : has_faults ? "The recording shows faults"
                        : "The recording shows no fault in the map");
    if (doubt) {
        rt_say(report, "<p>Do not take the map for right: ");
        rt_say_text(report, doubt);
        rt_say(report, ". No channel was moved.</p>\n");
    }
    if (has_faults)
        say_faults(report);
    if (!retino_model_text(report->model, "verdict"))
        rt_say(report, "<p><b>Note:</b> this check holds no verdict, and may have passed a map "
                       "whose blocks are reversed, shifted or exchanged. Run it again.</p>\n");
    say_agreement(report);
    say_untested(view);
    if (doubt)
        rt_say(report, "<p><b>Next:</b> make sure that the map is this array's, and check a longer "
                       "or livelier recording. <code>retino fit --sites</code> lays the channels "
                       "out without regard to the map's wiring.</p>\n");
    else if (has_faults)
        rt_say(report, "<p><b>Next:</b> <code>retino check -o FILE.csv</code> writes a map with "
                       "the swapped and misplaced columns put right, and <code>retino apply "
                       "--mend</code> the recording with those and the inverted ones put right. "
                       "The others are faults of the hardware.</p>\n");
}
