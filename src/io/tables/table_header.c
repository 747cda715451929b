#include "io/tables/table_header.h"

#include "io/tables/numbered_header.h"
#include "numeric/ranking.h"

#define LEAST_RISING 5 /* numbers that rise in a row are seldom chance from here on */

typedef struct finder {
    const rt_text_sample *sample;
    int64_t fields;
    rt_field_tally *body; /* of the later records, which are surely data */
    rt_keyed *scratch;    /* one per field */
} finder;

/* One record. The counts from `numbers` on are over the fields that hold numbers further down. */
typedef struct profile {
    int64_t cells, filled, reach; /* reach: cells up to the last filled one */
    bool is_comment, has_blank_corner;
    int64_t numbers, texts, newly_quoted, rises, steps_of_one, fractions;
} profile;

static profile profile_of(const finder *self, int index) {
    rt_record record = self->sample->records[index];
    profile seen = {.is_comment = *record.begin == '#' || *record.begin == '%'};
    double value, last = NAN;
    for (rt_cell cell; rt_next_cell(&record, self->sample->dialect.separator, &cell);
         seen.cells++) {
        rt_cell_kind kind = rt_read_cell(cell, self->sample->dialect, &value);
        seen.is_comment &= seen.cells > 0 || !rt_is_error_cell(cell);
        if (kind != RT_CELL_BLANK) {
            seen.filled++;
            seen.reach = seen.cells + 1;
        }
        if (!self->body || seen.cells >= self->fields)
            continue;
        const rt_field_tally *below = &self->body[seen.cells];
        if (seen.cells == 0 && kind == RT_CELL_BLANK && below->numbers + below->texts > 0)
            seen.has_blank_corner = below->texts > 0 || below->steps_of_one == below->numbers - 1;
        if (below->numbers == 0 || rt_is_text_field(below) || kind < RT_CELL_NUMBER)
            continue;
        if (kind == RT_CELL_TEXT) {
            seen.texts++;
            continue;
        }
        seen.numbers++;
        seen.newly_quoted += cell.quoted && below->quoted == 0;
        seen.rises += value > last;
        seen.steps_of_one += value == last + 1;
        seen.fractions += value != floor(value);
        last = value;
    }
    return seen;
}

/* The commonest number of cells. Later records win a tie, as titles come first. */
static int64_t usual_width(const finder *self) {
    rt_keyed widths[RT_SAMPLE_RECORDS], best = {0, 0};
    int count = self->sample->count, best_run = 0;
    for (int i = 0; i < count; i++)
        widths[i] = (rt_keyed){(uint64_t)profile_of(self, i).cells, i};
    rt_sort_keyed(widths, count);
    for (int i = 0, run = 0; i < count; i++) {
        run = i > 0 && widths[i].key == widths[i - 1].key ? run + 1 : 1;
        if (run > best_run || (run == best_run && widths[i].index > best.index)) {
            best_run = run;
            best = widths[i];
        }
    }
    return (int64_t)best.key;
}

static int64_t used_fields(const finder *self) {
    int64_t used = 0;
    for (int64_t field = 0; field < self->fields; field++)
        used += self->body[field].numbers + self->body[field].texts + self->body[field].missing > 0;
    return used;
}

static bool is_data(const finder *self, int index) {
    profile seen = profile_of(self, index);
    return seen.numbers > seen.texts && 2 * seen.cells > used_fields(self) && !seen.is_comment;
}

/* A title fills few cells, or stands above a line of words that fills more. */
static bool is_title(const finder *self, int index) {
    profile seen = profile_of(self, index);
    if (index + 1 == self->sample->count || (seen.numbers > 0 && seen.filled == seen.numbers))
        return false;
    profile next = profile_of(self, index + 1);
    int64_t used = used_fields(self);
    if (!is_data(self, index + 1) && next.filled >= seen.filled + !seen.is_comment)
        return !is_data(self, index);
    if (seen.is_comment)
        return seen.cells != self->fields + (self->sample->dialect.separator == ' ') ||
               seen.filled < used - 1;
    return seen.filled < used - 1 && 2 * seen.filled <= used &&
           (seen.texts > 0 || seen.reach < used) &&
           (seen.cells < used - 1 || seen.numbers <= seen.texts);
}

static bool is_units(const finder *self, int index) {
    profile seen = profile_of(self, index);
    return seen.numbers == 0 &&
           (seen.has_blank_corner || (seen.texts >= 2 && 2 * seen.texts >= seen.filled));
}

static bool counts_up(const profile *seen) {
    if (seen->numbers >= LEAST_RISING)
        return 10 * seen->rises >= 9 * (seen->numbers - 1);
    return seen->numbers >= 2 && seen->steps_of_one == seen->numbers - 1;
}

/* Numbers can be names too: years, wavelengths, or the 0, 1, 2 that pandas writes. */
static rt_row_kind judge_numbers(const finder *self, int index, const profile *seen) {
    if (seen->has_blank_corner || (seen->numbers > 0 && seen->newly_quoted == seen->numbers))
        return RT_ROW_OF_NAMES;
    if (!counts_up(seen))
        return rt_judge_numbering(self->sample, index, self->fields, self->body, self->scratch);
    int alike = 0, with_fractions = 0, others = RT_MIN(self->sample->count - index - 1, 50);
    for (int i = 1; i <= others; i++) {
        profile below = profile_of(self, index + i);
        alike += counts_up(&below);
        with_fractions += below.fractions > 0;
    }
    if (others == 0 || 10 * alike > others)
        return RT_ROW_OF_DATA;
    bool is_sure = seen->numbers >= LEAST_RISING + 3 || (seen->fractions == 0 && with_fractions);
    if (is_sure)
        return RT_ROW_OF_NAMES;
    return seen->fractions > 0 || alike > 0 ? RT_ROW_OF_DATA : RT_ROW_UNCLEAR;
}

static rt_row_kind judge(const finder *self, int index) {
    profile seen = profile_of(self, index);
    if (seen.is_comment || (seen.texts > 0 && seen.texts >= seen.numbers))
        return RT_ROW_OF_NAMES;
    if (seen.texts == 0 && seen.cells < self->fields - (self->body[0].texts > 0))
        return RT_ROW_OF_DATA;
    rt_row_kind by_numbers = judge_numbers(self, index, &seen);
    if (seen.texts > 0)
        return by_numbers == RT_ROW_OF_DATA ? RT_ROW_UNCLEAR : RT_ROW_OF_NAMES;
    return by_numbers;
}

retino_status rt_find_header(retino_context *context, rt_arena *arena, const char *name,
                             const rt_text_sample *sample, const retino_read_options *options,
                             rt_table_top *top) {
    finder self = {.sample = sample};
    self.fields = usual_width(&self);
    if (self.fields > RETINO_MAX_COLUMNS)
        return RT_FAIL(context, RETINO_BAD_INPUT, "%s has %" PRId64 " columns; the limit is %d",
                       name, self.fields, RETINO_MAX_COLUMNS);
    self.body = RT_NEW(context, arena, rt_field_tally, self.fields);
    self.scratch = RT_NEW(context, arena, rt_keyed, self.fields);
    RT_CHECK(arena->status);
    rt_tally_fields(sample, RT_MIN(sample->count / 2, 20), self.fields, self.body);

    int first = 0;
    while (options->skip < 0 && is_title(&self, first))
        first++;
    rt_row_kind found = options->header == RETINO_HEADER_YES ? RT_ROW_OF_NAMES : RT_ROW_OF_DATA;
    if (options->header == RETINO_HEADER_AUTO) {
        bool is_named = (found = judge(&self, first)) == RT_ROW_OF_NAMES;
        if (!is_named)
            RT_CHECK(rt_repeats_names(context, arena, sample, first, options, &is_named));
        if (!is_named)
            RT_CHECK(rt_is_shuffled_scale(context, arena, sample, first, &is_named));
        found = is_named ? RT_ROW_OF_NAMES : found;
    }
    if (found == RT_ROW_UNCLEAR)
        return RT_FAIL(context, RETINO_BAD_INPUT,
                       "%s, line %" PRId64 ": cannot tell whether this row holds names or data; "
                       "give --header yes or --header no",
                       name, sample->records[first].line);

    profile seen = profile_of(&self, first);
    const rt_field_tally *last = &self.body[self.fields - 1];
    *top = (rt_table_top){.fields = self.fields, .header = -1, .first_record = first};
    if (found == RT_ROW_OF_NAMES) {
        top->header = top->first_record++;
        top->is_short =
            seen.cells == self.fields - 1 && last->numbers + last->texts + last->missing;
    }
    if (found == RT_ROW_OF_NAMES && top->first_record + 1 < sample->count &&
        is_units(&self, top->first_record))
        rt_note(context, RETINO_NOTE, "%s: passed over line %" PRId64 ", which looks like units",
                name, sample->records[top->first_record++].line);
    if (first > 0)
        rt_note(context, RETINO_NOTE, "%s: the table begins on line %" PRId64, name,
                sample->records[first].line);
    if (found == RT_ROW_OF_NAMES && seen.texts == 0 && seen.numbers > 0 && !options->header)
        rt_note(context, RETINO_NOTE,
                "%s: the numbers on line %" PRId64 " were taken for names (if they are data, give "
                "--header no)",
                name, sample->records[first].line);
    return RETINO_OK;
}
