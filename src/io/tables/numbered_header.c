#include "io/tables/numbered_header.h"

#include <stdlib.h>
#include <string.h>

#define ROWS_COMPARED 50
#define LEAST_UNCLEAR 5 /* small whole numbers, of which up to 2% are in some order by chance */
#define LEAST_SURE 8
#define MANY_REPEATS 12 /* per row; a row of such data has none with a chance of e^-12 */

#define SAME_NAMES 0.9 /* of the expected ones; the rest may be columns that are absent */
/* So many random numbers have gaps within this ratio of each other about once in a million rows. */
#define LEAST_SCALE 10
#define EVEN_GAPS 1.3

typedef struct numbering {
    int64_t count, others, repeats; /* others: fractions and negative numbers */
    bool is_complete;               /* it has each number from 0 or 1 on, once */
} numbering;

static numbering survey(const rt_text_sample *sample, int index, int64_t fields,
                        const rt_field_tally *body, rt_keyed *whole) {
    rt_record record = sample->records[index];
    numbering seen = {0};
    int32_t count = 0;
    rt_cell cell;
    for (int64_t field = 0;
         field < fields && rt_next_cell(&record, sample->dialect.separator, &cell); field++) {
        double value;
        if (rt_is_text_field(&body[field]) ||
            rt_read_cell(cell, sample->dialect, &value) != RT_CELL_NUMBER)
            continue;
        seen.count++;
        if (value >= 0 && value < 0x1p53 && value == floor(value))
            whole[count++] = (rt_keyed){(uint64_t)value, 0};
    }
    seen.others = seen.count - count;
    rt_sort_keyed(whole, count);
    for (int32_t i = 1; i < count; i++)
        seen.repeats += whole[i].key == whole[i - 1].key;
    seen.is_complete = count > 0 && seen.others + seen.repeats == 0 && whole[0].key <= 1 &&
                       whole[count - 1].key - whole[0].key + 1 == (uint64_t)count;
    return seen;
}

rt_row_kind rt_judge_numbering(const rt_text_sample *sample, int index, int64_t fields,
                               const rt_field_tally *body, rt_keyed *scratch) {
    numbering own = survey(sample, index, fields, body, scratch), below = {0};
    int rows = RT_MIN(sample->count - index - 1, ROWS_COMPARED), complete = 0;
    if (own.count < 3 || own.others + own.repeats > 0 || rows == 0)
        return RT_ROW_OF_DATA;
    for (int i = 1; i <= rows; i++) {
        numbering row = survey(sample, index + i, fields, body, scratch);
        below.count += row.count;
        below.others += row.others;
        below.repeats += row.repeats;
        complete += row.is_complete;
    }
    /* The rows of a table of ranks are all complete. */
    if (10 * complete > rows)
        return RT_ROW_OF_DATA;
    bool stands_out =
        3 * below.others > 2 * below.count || below.repeats >= (int64_t)MANY_REPEATS * rows;
    if (own.is_complete + stands_out + (own.count >= LEAST_SURE) >= 2)
        return RT_ROW_OF_NAMES;
    return own.is_complete && own.count >= LEAST_UNCLEAR ? RT_ROW_UNCLEAR : RT_ROW_OF_DATA;
}

static int compare_numbers(const void *a, const void *b) {
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/* NULL when the arena fails. */
static double *sort_numbers(retino_context *context, rt_arena *scratch,
                            const rt_text_sample *sample, int index, int64_t *count) {
    rt_record record = sample->records[index];
    double *numbers = RT_NEW(context, scratch, double, (record.end - record.begin) / 2 + 2);
    *count = 0;
    for (rt_cell cell; numbers && rt_next_cell(&record, sample->dialect.separator, &cell);)
        *count += rt_read_cell(cell, sample->dialect, &numbers[*count]) == RT_CELL_NUMBER;
    if (numbers)
        qsort(numbers, (size_t)*count, sizeof *numbers, compare_numbers);
    return numbers;
}

retino_status rt_repeats_names(retino_context *context, rt_arena *scratch,
                               const rt_text_sample *sample, int index,
                               const retino_read_options *options, bool *repeats) {
    *repeats = false;
    if (!options->names || options->name_count < 2 || options->transpose)
        return RETINO_OK;
    int64_t count, found = 0;
    const double *numbers = sort_numbers(context, scratch, sample, index, &count);
    RT_CHECK(scratch->status);
    for (int64_t i = 0; i < options->name_count; i++) {
        double value;
        rt_cell name = {options->names[i], strchr(options->names[i], 0)};
        found += rt_read_cell(name, sample->dialect, &value) == RT_CELL_NUMBER &&
                 bsearch(&value, numbers, (size_t)count, sizeof value, compare_numbers);
    }
    *repeats = (double)found >= SAME_NAMES * (double)options->name_count;
    return RETINO_OK;
}

retino_status rt_is_shuffled_scale(retino_context *context, rt_arena *scratch,
                                   const rt_text_sample *sample, int index, bool *is_scale) {
    bool is_even[2] = {false, true};
    for (int row = 0; row < 2 && index + row < sample->count && (row == 0 || is_even[0]); row++) {
        int64_t count;
        const double *numbers = sort_numbers(context, scratch, sample, index + row, &count);
        RT_CHECK(scratch->status);
        double least = INFINITY, greatest = 0;
        for (int64_t i = 1; i < count; i++) {
            least = fmin(least, numbers[i] - numbers[i - 1]);
            greatest = fmax(greatest, numbers[i] - numbers[i - 1]);
        }
        is_even[row] = count >= LEAST_SCALE && least > 0 && greatest <= EVEN_GAPS * least;
    }
    *is_scale = is_even[0] && !is_even[1];
    return RETINO_OK;
}
