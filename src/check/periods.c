#include "check/periods.h"

#include "check/onset.h"
#include "core/held_notes.h"

#include <stdio.h>

typedef struct comparison {
    const retino_places *map;
    const retino_layout_options *options;
    rt_timeline timeline;
    rt_onset onset;
    rt_check periods[2]; /* of which only the map and the faults outlast the examination */
} comparison;

static retino_status examine_period(retino_context *context, rt_arena *arena, comparison *self,
                                    bool is_later) {
    retino_status status;
    rt_table_summary table = {0};
    rt_held_notes dropped;
    const rt_onset *onset = &self->onset;
    rt_hold_notes(context, arena, &dropped);
    RT_TRY(rt_summarise_period(context, &self->timeline, is_later ? onset->row + onset->margin : 0,
                               is_later ? self->timeline.rows : onset->row - onset->margin,
                               self->options, &table));
    status = rt_examine(context, arena, &table, self->map, self->options, &self->periods[is_later]);
cleanup:
    rt_stop_holding(&dropped);
    rt_table_summary_free(&table);
    /* So few rows may be all alike, or too few for a forced band. */
    if (status != RETINO_BAD_INPUT && status != RETINO_BAD_OPTION)
        return status;
    rt_leave_undecided(&self->periods[is_later].faults, "too few rows");
    return RETINO_OK;
}

static bool is_move(rt_fault_kind kind) {
    return kind == RT_SWAPPED || kind == RT_MISPLACED;
}

static bool has_fault(const rt_faults *faults, rt_fault_kind kind, int32_t column) {
    for (int32_t i = 0; i < faults->count; i++)
        for (int64_t at = faults->starts[i]; faults->kinds[i] == kind && at < faults->starts[i + 1];
             at++)
            if (faults->columns[at] == column)
                return true;
    return false;
}

/* A faint fault may be missed in one period, so a column of it must also have changed. */
static bool is_passing(const comparison *self, bool is_later, int32_t index) {
    const rt_check *own = &self->periods[is_later], *other = &self->periods[!is_later];
    const rt_faults *faults = &own->faults;
    rt_fault_kind kind = faults->kinds[index];
    int64_t differing = 0, changed = 0;
    for (int64_t at = faults->starts[index]; at < faults->starts[index + 1]; at++) {
        int32_t column = faults->columns[at];
        differing += is_move(kind) ? own->site_of[column] != other->site_of[column]
                                   : !has_fault(&other->faults, kind, column);
        changed += self->onset.is_changed[column];
    }
    return changed > 0 && 2 * differing > faults->starts[index + 1] - faults->starts[index];
}

static int32_t count_passing(const comparison *self) {
    int32_t count = 0;
    for (int period = 0; period < 2; period++)
        for (int32_t i = 0; i < self->periods[period].faults.count; i++)
            count += is_passing(self, period, i);
    return count;
}

static retino_status merge_periods(retino_context *context, const comparison *self,
                                   rt_check *whole) {
    bool is_later_longer = 2 * self->onset.row < self->timeline.rows;
    const rt_check *longer = &self->periods[is_later_longer];
    int64_t row = rt_timeline_input_row(&self->timeline, self->onset.row);
    whole->site_of = longer->site_of;
    whole->view = longer->view;
    whole->faults = longer->faults;
    RT_CHECK(rt_clear_faults(context, whole->arena, 2 * whole->moments->columns, &whole->faults));
    for (int period = 0; period < 2; period++) {
        const rt_faults *own = &self->periods[period].faults;
        for (int32_t i = 0; i < own->count; i++) {
            bool is_dated = is_passing(self, period, i);
            if (is_dated || period == is_later_longer)
                rt_copy_fault(own, i, &whole->faults);
            if (is_dated)
                rt_date_fault(&whole->faults, period ? row : 0, period ? 0 : row);
        }
    }
    rt_note(context, RETINO_WARNING,
            "the channels change at about row %" PRId64
            "; the corrected map is that of the rows %s "
            "it, and --rows checks either part alone",
            row, is_later_longer ? "after" : "before");
    return RETINO_OK;
}

/* A marked change that cannot be examined keeps a map from being called right. */
static void doubt_the_whole(retino_context *context, const comparison *self, rt_check *whole) {
    char text[2 * RT_EVIDENCE_SIZE];
    if (!self->onset.is_marked)
        return;
    snprintf(
        text, sizeof text,
        "%.100s changes its partners at about row %" PRId64
        ", and the rows on one side of that cannot test the map",
        rt_describe_chosen_column(&whole->choice, whole->moments->column_names, self->onset.column)
            .text,
        rt_timeline_input_row(&self->timeline, self->onset.row));
    if (whole->faults.count == 0 && !*whole->faults.doubt)
        rt_leave_undecided(&whole->faults, "%s", text);
    else
        rt_note(context, RETINO_WARNING, "%s", text);
}

retino_status rt_compare_periods(retino_context *context, const rt_table_summary *table,
                                 const retino_places *map, const retino_layout_options *options,
                                 rt_check *whole) {
    comparison self = {map, options, rt_order_sample(table)};
    RT_CHECK(
        rt_find_onset(context, whole->arena, &self.timeline, &whole->usable.varying, &self.onset));
    if (self.onset.row == 0)
        return RETINO_OK;
    for (int period = 0; period < 2; period++) {
        RT_CHECK(examine_period(context, whole->arena, &self, period));
        if (*self.periods[period].faults.doubt) {
            doubt_the_whole(context, &self, whole);
            return RETINO_OK;
        }
    }
    return count_passing(&self) > 0 ? merge_periods(context, &self, whole) : RETINO_OK;
}
