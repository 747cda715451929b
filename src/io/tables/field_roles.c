#include "io/tables/field_roles.h"

#include <math.h>
#include <string.h>
#include <strings.h>

/* A first column that goes 0, 1, 2 or 1, 2, 3 for this long only counts the rows. */
#define LEAST_COUNTED_ROWS 5

/* One that rises in even steps is a clock under any name, if the table is too wide to be the
 * coordinates of a curve. The steps may differ by this ratio, as times are rounded. */
#define LEAST_TIMED_ROWS 8
#define LEAST_TIMED_FIELDS 5
#define EVEN_STEPS 1.25

static bool is_empty(const rt_field_tally *tally) {
    return tally->numbers + tally->texts + tally->missing == 0;
}

/* Such a field is a label whatever its values look like, as dates come in many spellings. */
static bool names_a_date(const char *name, int64_t field) {
    return strcasecmp(name, "date") == 0 || strcasecmp(name, "datetime") == 0 ||
           strcasecmp(name, "timestamp") == 0 || (field == 0 && strcasecmp(name, "time") == 0);
}

static rt_field_role guess_role(const rt_table_plan *plan, int64_t field, bool is_first,
                                const rt_field_tally *tally, int rows) {
    const char *name = plan->names ? plan->names[field] : "";
    bool is_unnamed = !name[strspn(name, ",;")];
    if (is_unnamed && is_empty(tally))
        return is_first || plan->names || field == plan->fields - 1 ||
                       plan->roles[field + 1] == RT_FIELD_VOID
                   ? RT_FIELD_VOID
                   : RT_FIELD_NUMBER;

    bool counts_rows = rows >= LEAST_COUNTED_ROWS && tally->steps_of_one == rows - 1 &&
                       (tally->first == 0 || tally->first == 1);
    if (is_first && plan->fields > 1 && (counts_rows || (plan->names && is_unnamed)))
        return RT_FIELD_LABEL;
    return rt_is_text_field(tally) || names_a_date(name, field) ? RT_FIELD_LABEL : RT_FIELD_NUMBER;
}

static bool ticks_evenly(const rt_table_plan *plan, const rt_field_tally *tallies, int64_t field,
                         int rows) {
    const rt_field_tally *own = &tallies[field];
    int64_t rising = 0;
    for (int64_t other = field; other < plan->fields; other++)
        rising += tallies[other].rises == rows - 1;
    return rows >= LEAST_TIMED_ROWS && plan->fields - field >= LEAST_TIMED_FIELDS &&
           own->rises == rows - 1 && rising == 1 &&
           own->greatest_step <= EVEN_STEPS * own->least_step;
}

/* Only the few fields whose names leave it open have their values listed. */
static retino_status judge_by_names(retino_context *context, rt_arena *scratch,
                                    const rt_text_sample *sample, int64_t first,
                                    rt_table_plan *plan, int64_t *unclear) {
    static const double ideal_clock[] = {0, 1, 2, 3, 4, 5, 6, 7};
    int rows = sample->count - plan->first_record;
    double **values = RT_NEW(context, scratch, double *, plan->fields);
    int64_t last = -1;
    for (int64_t field = 0; values && field < plan->fields; field++)
        if (plan->roles[field] == RT_FIELD_NUMBER &&
            retino_guess_role(plan->names[field], field == first, ideal_clock,
                              RT_COUNT_OF(ideal_clock)))
            values[last = field] = RT_NEW(context, scratch, double, rows);
    RT_CHECK(scratch->status);

    for (int row = 0; row < rows; row++) {
        rt_record record = sample->records[plan->first_record + row];
        for (int64_t field = 0; field <= last; field++) {
            rt_cell cell;
            bool exists = rt_next_cell(&record, sample->dialect.separator, &cell);
            if (values[field] && (!exists || rt_read_cell(cell, sample->dialect,
                                                          &values[field][row]) != RT_CELL_NUMBER))
                values[field][row] = NAN;
        }
    }
    for (int64_t field = 0; field <= last; field++) {
        retino_role role = values[field] ? retino_guess_role(plan->names[field], field == first,
                                                             values[field], rows)
                                         : RETINO_ROLE_DATA;
        plan->roles[field] = role == RETINO_ROLE_DATA ? plan->roles[field] : RT_FIELD_LABEL;
        *unclear = role == RETINO_ROLE_UNCLEAR ? field : *unclear;
    }
    return RETINO_OK;
}

retino_status rt_guess_roles(retino_context *context, rt_arena *scratch,
                             const rt_text_sample *sample, const rt_field_tally *tallies,
                             const retino_read_options *options, rt_table_plan *plan,
                             int64_t *unclear) {
    int rows = sample->count - plan->first_record;
    int64_t first = 0;
    *unclear = -1;
    while (first + 1 < plan->fields && !(plan->names && *plan->names[first]) &&
           is_empty(&tallies[first]))
        first++;
    for (int64_t field = plan->fields - 1; field >= 0; field--)
        plan->roles[field] =
            (uint8_t)guess_role(plan, field, field <= first, &tallies[field], rows);
    /* A table of one column, such as a list of targets, has nothing for a label to name. */
    if (plan->fields - first < 2)
        return RETINO_OK;

    if (!options->distances && ticks_evenly(plan, tallies, first, rows))
        plan->roles[first] = RT_FIELD_LABEL;
    if (plan->names)
        RT_CHECK(judge_by_names(context, scratch, sample, first, plan, unclear));

    bool *is_expected;
    RT_CHECK(rt_find_expected(context, scratch, options, plan, &is_expected));
    for (int64_t field = 0; is_expected && field < plan->fields; field++)
        if (is_expected[field] && plan->roles[field] == RT_FIELD_LABEL &&
            !rt_is_text_field(&tallies[field]))
            plan->roles[field] = RT_FIELD_NUMBER;
    return RETINO_OK;
}
