#include "io/tables/table_plan.h"

#include "io/tables/field_roles.h"
#include "io/tables/som_formats.h"
#include "io/tables/table_header.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static retino_status read_names(retino_context *context, rt_arena *arena, rt_text_window *window,
                                const rt_text_sample *sample, const rt_table_top *top,
                                rt_table_plan *plan) {
    rt_record record = sample->records[top->header];
    RT_CHECK(rt_text_check(context, window, record.begin, record.end, record.line));
    /* numpy.savetxt() writes its header as a comment. */
    if (record.end - record.begin > 2 && memcmp(record.begin, "# ", 2) == 0)
        record.begin += 2;
    plan->names = RT_NEW(context, arena, const char *, plan->fields);
    char *next = RT_NEW(context, arena, char, record.end - record.begin + 1);
    RT_CHECK(arena->status);
    rt_cell cell;
    for (int64_t field = 0; field < plan->fields; field++) {
        plan->names[field] = "";
        if (field >= top->is_short && rt_next_cell(&record, sample->dialect.separator, &cell)) {
            plan->names[field] = next;
            next = rt_cell_text(cell, next);
        }
    }
    while (rt_next_cell(&record, sample->dialect.separator, &cell))
        if (cell.begin < cell.end && !strchr(",;", *cell.begin))
            return RT_FAIL(context, RETINO_BAD_INPUT,
                           "%s, line %" PRId64 ": the header has more cells than the rows, which "
                           "have %" PRId64 "; check --separator, or pass over titles with --skip",
                           window->stream->name, record.line, plan->fields);
    return RETINO_OK;
}

/* A column that only rises tells the time, and no map counts it as a channel. */
static void ignore_clocks(rt_table_plan *plan, const rt_field_tally *tallies) {
    for (int64_t field = 0; field < plan->fields; field++)
        if (plan->roles[field] == RT_FIELD_DROPPED &&
            tallies[field].rises == tallies[field].numbers - 1)
            plan->roles[field] = RT_FIELD_IGNORED;
}

static void set_role(rt_table_plan *plan, int64_t field, rt_field_role role) {
    bool is_channel = plan->roles[field] == RT_FIELD_NUMBER || plan->roles[field] == role;
    plan->roles[field] =
        (uint8_t)(role == RT_FIELD_DROPPED && !is_channel ? RT_FIELD_IGNORED : role);
}

static bool assign_role(rt_table_plan *plan, const char *item, size_t length, rt_field_role role) {
    bool found = false;
    for (int64_t field = 0; plan->names && field < plan->fields; field++) {
        if (strlen(plan->names[field]) == length && memcmp(plan->names[field], item, length) == 0) {
            set_role(plan, field, role);
            found = true;
        }
    }
    char *end;
    long long number = strtoll(item, &end, 10);
    if (found || length == 0 || end != item + length || number < 0 || number >= plan->fields)
        return found;
    set_role(plan, number, role);
    return true;
}

static retino_status assign_roles(retino_context *context, const char *name, rt_table_plan *plan,
                                  const char *option, const char *list, rt_field_role role) {
    /* One name may itself hold a comma. */
    if (!list || assign_role(plan, list, strlen(list), role))
        return RETINO_OK;
    for (const char *item = list;; item++) {
        size_t length = strcspn(item, ",");
        if (!assign_role(plan, item, length, role))
            return RT_FAIL(context, RETINO_BAD_INPUT, "%s has no column '%.*s', which --%s names",
                           name, (int)length, item, option);
        item += length;
        if (!*item)
            return RETINO_OK;
    }
}

retino_status rt_assign_roles(retino_context *context, const char *name,
                              const retino_read_options *options, rt_table_plan *plan) {
    RT_CHECK(assign_roles(context, name, plan, "keep", options->keep, RT_FIELD_NUMBER));
    RT_CHECK(assign_roles(context, name, plan, "label", options->label, RT_FIELD_LABEL));
    return assign_roles(context, name, plan, "drop", options->drop, RT_FIELD_DROPPED);
}

static retino_status refuse_wordy_table(retino_context *context, rt_text_window *window,
                                        const rt_text_sample *sample) {
    rt_record record = sample->records[sample->count - 1];
    RT_CHECK(rt_text_check(context, window, record.begin, record.end, record.line));
    if (sample->count == 1)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s has a line of text but no rows of numbers",
                       window->stream->name);
    rt_cell cell = {0};
    rt_next_cell(&record, sample->dialect.separator, &cell);
    bool is_requoted = cell.quoted && !record.begin;
    return RT_FAIL(context, RETINO_BAD_INPUT, "%s has no column of numbers; %s",
                   window->stream->name,
                   is_requoted ? "each whole line is in quotes, as when a spreadsheet saves a CSV "
                                 "that it opened as one column: split it into columns and save it "
                                 "again"
                               : "if it is a text table, check --separator and --decimal");
}

retino_status rt_plan_table(retino_context *context, rt_arena *arena, rt_text_window *window,
                            rt_text_sample *sample, const retino_read_options *options,
                            rt_table_plan *plan) {
    if (options->header == RETINO_HEADER_AUTO && options->skip < 0) {
        RT_CHECK(rt_plan_som_table(context, arena, window, sample, plan));
        if (plan->fields > 0)
            return rt_assign_roles(context, window->stream->name, options, plan);
    }
    retino_status status;
    rt_arena scratch = {0};
    const char *name = window->stream->name;
    rt_table_top top;
    RT_TRY(rt_find_header(context, &scratch, name, sample, options, &top));
    *plan = (rt_table_plan){.fields = top.fields,
                            .roles = RT_NEW(context, arena, uint8_t, top.fields),
                            .first_record = top.first_record};
    rt_field_tally *tallies = RT_NEW(context, &scratch, rt_field_tally, top.fields);
    RT_TRY(arena->status);
    RT_TRY(scratch.status);
    if (top.first_record == sample->count)
        RT_TRY(RT_FAIL(context, RETINO_BAD_INPUT, "%s has a header but no rows", name));
    if (top.header >= 0)
        RT_TRY(read_names(context, arena, window, sample, &top, plan));

    rt_tally_fields(sample, top.first_record, top.fields, tallies);
    int64_t unclear;
    RT_TRY(rt_guess_roles(context, &scratch, sample, tallies, options, plan, &unclear));
    bool is_open = unclear >= 0 && plan->roles[unclear] == RT_FIELD_LABEL;
    if (is_open)
        plan->roles[unclear] = RT_FIELD_VOID; /* until an option gives it a role */
    RT_TRY(rt_assign_roles(context, name, options, plan));
    if (is_open && plan->roles[unclear] == RT_FIELD_VOID)
        RT_TRY(RT_FAIL(
            context, RETINO_BAD_INPUT,
            "%s: '%.60s' is named like a clock, but does not run like one; give it to --label if "
            "it only says when a row was taken, or to --keep if it is a measurement",
            name, plan->names[unclear]));
    ignore_clocks(plan, tallies);
    if (!memchr(plan->roles, RT_FIELD_NUMBER, (size_t)plan->fields))
        status = refuse_wordy_table(context, window, sample);
cleanup:
    rt_arena_free(&scratch);
    return status;
}
