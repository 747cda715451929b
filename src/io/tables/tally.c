#include "io/tables/tally.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* As in $5, 12% or 1,234: not readable, but surely meant as data. Dates and times are not. */
static bool is_dressed_number(rt_cell cell) {
    int digits = 0, run = 0, short_runs = 0, marks = 0;
    for (const char *at = cell.begin; at <= cell.end; at++) {
        if (at < cell.end && isdigit((unsigned char)*at)) {
            digits++;
            run++;
            continue;
        }
        bool is_inner_run = run > 0 && run < digits && at < cell.end && strchr(".,", *at);
        short_runs += is_inner_run && run != 3;
        run = 0;
        if (at == cell.end || strchr(".,' ", *at) || (*at == '-' && digits == 0))
            continue;
        if (!strchr("$%()€£\u00a0\u202f", *at))
            return false;
        marks++;
    }
    return digits > 0 && short_runs == 0 && (marks > 0 || digits > 3 || cell.end - cell.begin < 5);
}

void rt_tally_fields(const rt_text_sample *sample, int first, int64_t fields,
                     rt_field_tally *tallies) {
    memset(tallies, 0, sizeof *tallies * (size_t)fields);
    for (int i = first; i < sample->count; i++) {
        rt_record record = sample->records[i];
        rt_cell cell;
        for (rt_field_tally *tally = tallies;
             tally < tallies + fields && rt_next_cell(&record, sample->dialect.separator, &cell);
             tally++) {
            double value;
            rt_cell_kind kind = rt_read_cell(cell, sample->dialect, &value);
            tally->missing += kind == RT_CELL_MISSING;
            if (kind == RT_CELL_TEXT && !is_dressed_number(cell)) {
                tally->texts++;
            } else if (kind >= RT_CELL_NUMBER) {
                tally->first = tally->numbers++ == 0 ? value : tally->first;
                tally->steps_of_one += tally->numbers > 1 && value == tally->last + 1;
                tally->rises += tally->numbers > 1 && value > tally->last;
                double step = value - tally->last;
                tally->least_step = tally->numbers > 2 ? fmin(tally->least_step, step) : step;
                tally->greatest_step = tally->numbers > 2 ? fmax(tally->greatest_step, step) : step;
                tally->fractions += value != floor(value);
                tally->last = value;
                tally->quoted += cell.quoted;
            }
        }
    }
}
