/* The correlations are looked at each time that the rows have doubled. How far the second half
 * moved them estimates the error that is left, whatever the signal's spectrum. */
#include "layout/columns/stretches.h"

#include "core/random.h"
#include "stats/pairwise.h"

#define STRETCH_ROWS 8192 /* one window of the cleaning, and several blocks of the views */
#define FIRST_LOOK                                                                                 \
    (1 << 18) /* rows; so twice this are read at least, which leaves an error of 0.0014 in white   \
                 noise */
#define LONG_ROWS (1 << 20) /* of fewer, that would not save half */
#define SETTLED 0.03        /* the error, as a share of how much the pairs' correlations differ */
/* Reading ends once it is past both, settled or not: 70 s of 385 channels at 30 kHz. Narrow tables
 * are cheap, and go on for longer. */
#define ENOUGH_ROWS (1 << 21)
#define ENOUGH_VALUES 0x1p29
#define WATCHED_PAIRS (1 << 19) /* all those of 1,024 columns, in 2 MiB */

typedef struct stretches {
    retino_source base;
    retino_source *input;
    const retino_moments *moments;
    int64_t first, length; /* of the recording, in the input's rows */
    int64_t whole;         /* stretches of full length */
    int64_t *starts;       /* the first row of each stretch in the input, in the order of reading */
    int64_t next_look, end;
    float *earlier; /* the correlations at the last look */
} stretches;

/* Bit reversal with Owen's scrambling: the first 2^k lie one in each 2^k-th part of the length, at
 * places with which no periodic signal keeps step. */
static int64_t spread_index(uint64_t turn, int bits) {
    uint64_t path = 1;
    for (int bit = 0; bit < bits; bit++)
        path = 2 * path + (((turn >> bit) ^ rt_hash(0, path)) & 1);
    return (int64_t)(path - ((uint64_t)1 << bits));
}

static void order_stretches(stretches *self) {
    int bits = 0;
    while (((int64_t)1 << bits) < self->whole)
        bits++;
    for (int64_t turn = 0, count = 0; count < self->whole; turn++) {
        int64_t index = spread_index((uint64_t)turn, bits);
        if (index < self->whole)
            self->starts[count++] = self->first + index * self->base.stretch_rows;
    }
    self->starts[self->whole] = self->first + self->whole * self->base.stretch_rows;
}

static int64_t input_row(const retino_source *source, int64_t row) {
    return ((const stretches *)source)->starts[row / source->stretch_rows] +
           row % source->stretch_rows;
}

/* Whether the correlations are as they were at the last look. Moments that keep only rows cannot
 * tell. */
static bool look(stretches *self) {
    const retino_moments *moments = self->moments;
    int64_t columns = moments->columns, watched = 0;
    if (!moments->products || columns < 2)
        return false;
    int64_t step = rt_ceil_div(columns * (columns - 1) / 2, WATCHED_PAIRS);
    double moved = 0, sum = 0, squares = 0;
    for (int64_t i = 1, j = 0; i < columns; j -= i++) {
        for (; j < i; j += step) {
            double all_squares[] = {moments->products[i * columns + i],
                                    moments->products[j * columns + j]};
            double rho = rt_pair_correlation(rt_shared_sums(moments, i, j), 2, all_squares);
            moved += pow(rho - self->earlier[watched], 2);
            sum += rho;
            squares += rho * rho;
            self->earlier[watched++] = (float)rho;
        }
    }
    return moved < SETTLED * SETTLED * (squares - sum * sum / (double)watched);
}

static void decide_whether_to_go_on(retino_context *context, stretches *self) {
    const retino_source *source = &self->base;
    int64_t rows = source->position;
    bool is_settled = look(self) && rows >= 2 * (int64_t)FIRST_LOOK;
    self->next_look = 2 * rows;
    if (!is_settled &&
        (rows < ENOUGH_ROWS || (double)rows * (double)source->columns < ENOUGH_VALUES))
        return;
    self->end = rows;
    rt_note(context, RETINO_NOTE,
            "%s: read %" PRId64 " of the %" PRId64 " rows, in %" PRId64
            " stretches from the whole length, %s; --all-rows reads every row",
            source->name, rows, self->length, rows / source->stretch_rows,
            is_settled ? "after which more rows no longer changed the correlations"
                       : "and stopped there, though more rows might still change the correlations");
}

static retino_status read_rows(retino_context *context, retino_source *source, int64_t most_rows,
                               rt_block *block) {
    stretches *self = (stretches *)source;
    int64_t row = source->position, within = row % source->stretch_rows;
    if (within == 0 && row >= self->next_look && row < self->end)
        decide_whether_to_go_on(context, self);
    if (row == self->end)
        return RETINO_OK;
    RT_CHECK(rt_source_seek(context, self->input, input_row(source, row)));
    return rt_source_next(context, self->input, RT_MIN(most_rows, source->stretch_rows - within),
                          block);
}

retino_status rt_stretched_source(retino_context *context, retino_source *input,
                                  const retino_layout_options *options,
                                  const retino_moments *moments, retino_source **source) {
    static const rt_source_kind kind = {.read = read_rows, .input_row = input_row};
    int64_t length = input->rows - input->position;
    *source = NULL;
    if (options->all_rows || options->scale != RETINO_SCALE_NONE || !input->can_seek ||
        length < LONG_ROWS)
        return RETINO_OK;
    stretches *self = rt_source_new(context, &kind, sizeof *self, input->name);
    if (!self)
        return RETINO_NO_MEMORY;
    retino_status status;
    retino_source *base = &self->base;
    RT_TRY(rt_source_follow(context, base, input, input->type, &input->row_shape));
    base->rows = -1;
    base->rows_from = self->input = input;
    base->column_names = input->column_names;
    base->choice = input->choice;
    base->stretch_rows =
        STRETCH_ROWS * rt_ceil_div(options->remove_drift ? options->drift_rows : 1, STRETCH_ROWS);
    self->moments = moments;
    self->first = input->position;
    self->length = self->end = length;
    self->whole = length / base->stretch_rows;
    self->next_look = FIRST_LOOK;
    self->starts = RT_NEW(context, &base->arena, int64_t, self->whole + 1);
    self->earlier = RT_NEW(context, &base->arena, float,
                           RT_MIN(input->columns * input->columns, WATCHED_PAIRS));
    RT_TRY(base->arena.status);
    order_stretches(self);
cleanup:
    return rt_source_deliver(status, base, source);
}
