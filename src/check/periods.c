#include "check/periods.h"

#include "check/onset.h"
#include "check/signals/signals.h"
#include "core/held_notes.h"

#include <stdio.h>

/* A column shows a move if that raises its match by this much. Those inside a block keep theirs. */
#define SHOWS_MOVE 0.1

enum {
    OUTSIDE,
    INSIDE
};

typedef struct comparison {
    const retino_layout_options *options;
    rt_timeline timeline;
    rt_onset onset;
    rt_check periods[2]; /* of which only the map and the faults outlast the examination */
} comparison;

static rt_period period_of(const comparison *self, int which) {
    const rt_onset *onset = &self->onset;
    int64_t margin = which == INSIDE ? onset->margin : -onset->margin, rows = self->timeline.rows;
    return (rt_period){onset->first + margin,
                       onset->end == rows ? rows : RT_MIN(onset->end - margin, rows),
                       which == OUTSIDE};
}

static int longer_period(const comparison *self) {
    return 2 * (self->onset.end - self->onset.first) > self->timeline.rows ? INSIDE : OUTSIDE;
}

/* The shorter period comes second, and leaves aside the signals that the longer one found faulty.
 */
static retino_status examine_period(retino_context *context, const rt_check *whole,
                                    comparison *self, int which) {
    retino_status status;
    rt_table_summary table = {0};
    rt_held_notes dropped;
    rt_hold_notes(context, whole->arena, &dropped);
    RT_TRY(rt_summarise_period(context, &self->timeline, period_of(self, which), self->options,
                               &table));
    RT_TRY(rt_begin_period(context, &table, whole, self->options, &self->periods[which]));
    for (int32_t column = 0; which != longer_period(self) && column < whole->moments->columns;
         column++) {
        self->periods[which].is_sound[column] = self->periods[!which].is_sound[column];
        self->periods[which].is_viewed[column] = self->periods[!which].is_viewed[column];
    }
    status =
        rt_examine(context, &table, self->options, !self->onset.is_marked, &self->periods[which]);
cleanup:
    rt_stop_holding(&dropped);
    rt_table_summary_free(&table);
    /* So few rows may be all alike, or too few for a forced band. */
    if (status != RETINO_BAD_INPUT && status != RETINO_BAD_OPTION)
        return status;
    rt_leave_undecided(&self->periods[which].faults, "too few rows");
    return RETINO_OK;
}

static bool has_fault(const rt_faults *faults, rt_fault_kind kind, int32_t column) {
    for (int32_t i = 0; i < faults->count; i++)
        for (int64_t at = faults->starts[i]; faults->kinds[i] == kind && at < faults->starts[i + 1];
             at++)
            if (faults->columns[at] == column)
                return true;
    return false;
}

/* A fault may be missed in one period, so many of the columns that show it must also have changed.
 */
static bool is_passing(const comparison *self, int which, int32_t index) {
    const rt_check *own = &self->periods[which], *other = &self->periods[!which];
    const rt_faults *faults = &own->faults;
    bool is_move = rt_is_move(faults->kinds[index]);
    int64_t differing = 0, showing = 0, changed = 0;
    for (int64_t at = faults->starts[index]; at < faults->starts[index + 1]; at++) {
        int32_t column = faults->columns[at];
        bool shows =
            !is_move || faults->agreement[column] > faults->given_agreement[column] + SHOWS_MOVE;
        differing += is_move ? own->site_of[column] != other->site_of[column]
                             : !has_fault(&other->faults, faults->kinds[index], column);
        showing += shows;
        changed += shows && self->onset.is_changed[column];
    }
    return 4 * changed > showing &&
           2 * differing > faults->starts[index + 1] - faults->starts[index];
}

static bool do_periods_differ(const comparison *self) {
    for (int which = 0; which < 2; which++)
        for (int32_t i = 0; i < self->periods[which].faults.count; i++)
            if (rt_is_move(self->periods[which].faults.kinds[i]) && is_passing(self, which, i))
                return true;
    return false;
}

static void merge_periods(retino_context *context, const comparison *self, rt_check *whole) {
    const rt_onset *onset = &self->onset;
    int longer = longer_period(self);
    int64_t first = rt_timeline_input_row(&self->timeline, onset->first),
            end = onset->end < self->timeline.rows
                      ? rt_timeline_input_row(&self->timeline, onset->end)
                      : 0;
    rt_faults *faults = &whole->faults;
    for (int which = 0; which < 2; which++) {
        const rt_faults *own = &self->periods[which].faults;
        for (int32_t i = 0; i < own->count; i++) {
            bool is_dated =
                (which != longer || rt_is_move(own->kinds[i])) && is_passing(self, which, i);
            bool is_lasting =
                own->kinds[i] != RT_INVERTED ||
                has_fault(&self->periods[!which].faults, RT_INVERTED, own->columns[own->starts[i]]);
            if (is_dated || (which == longer && is_lasting))
                rt_copy_fault(own, i, faults);
            if (is_dated)
                rt_date_fault(faults, which == INSIDE ? first : 0, which == INSIDE ? end : first);
            if (!is_dated || which == INSIDE || end == 0)
                continue;
            rt_copy_fault(own, i, faults);
            rt_date_fault(faults, end, 0);
        }
    }
    const rt_check *own = &self->periods[longer];
    whole->site_of = own->site_of;
    whole->view = own->view;
    faults->given_match = own->faults.given_match;
    faults->corrected_match = own->faults.corrected_match;
    faults->findings = own->faults.findings;
    faults->given_agreement = own->faults.given_agreement;
    faults->agreement = own->faults.agreement;
    faults->pair_count = own->faults.pair_count;
    faults->pairs = own->faults.pairs;
    rt_note(context, RETINO_WARNING,
            "the wiring changes at about row %" PRId64
            "%s; the corrected map is that of the longer part, and --rows checks any part alone",
            first, end ? ", and later back" : "");
}

/* A marked change that cannot be examined keeps a map from being called right. */
static void doubt_the_whole(retino_context *context, const comparison *self, rt_check *whole) {
    char text[2 * RT_EVIDENCE_SIZE];
    snprintf(
        text, sizeof text,
        "%.100s changes its partners at about row %" PRId64
        ", and the rows on one side of that cannot test the map",
        rt_describe_chosen_column(&whole->choice, whole->moments->column_names, self->onset.column)
            .text,
        rt_timeline_input_row(&self->timeline, self->onset.first));
    if (whole->faults.count == 0 && !*whole->faults.doubt)
        rt_leave_undecided(&whole->faults, "%s", text);
    else
        rt_note(context, RETINO_WARNING, "%s", text);
}

retino_status rt_examine_periods(retino_context *context, const rt_table_summary *table,
                                 const retino_layout_options *options, rt_check *whole) {
    comparison self = {options, rt_order_sample(table)};
    bool is_decided = true;
    RT_CHECK(rt_find_onset(context, &self.timeline, whole, &self.onset));
    for (int i = 0; self.onset.first > 0 && is_decided && i < 2; i++) {
        int which = i ^ longer_period(&self);
        RT_CHECK(examine_period(context, whole, &self, which));
        is_decided = !*self.periods[which].faults.doubt;
    }
    if (is_decided && do_periods_differ(&self)) {
        merge_periods(context, &self, whole);
        return RETINO_OK;
    }
    RT_CHECK(rt_find_episodes(context, &self.timeline, whole));
    RT_CHECK(rt_examine(context, table, options, false, whole));
    if (!is_decided && self.onset.is_marked)
        doubt_the_whole(context, &self, whole);
    return RETINO_OK;
}
