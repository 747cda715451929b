#include "io/text/numbered_header.h"

#define ROWS_COMPARED 50
#define LEAST_UNCLEAR 5 /* small whole numbers, of which up to 2% are in some order by chance */
#define LEAST_SURE 8
#define MANY_REPEATS 12 /* per row; a row of such data has none with a chance of e^-12 */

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
