#include "stats/spoilt/fill_search.h"

#include "core/sources/fill_values.h"
#include "core/types.h"

#define MOST_CODES 32
#define LEAST_FILL 4      /* spreads; in a column that comes nearer, the code may be a reading */
#define FILL_BREAK 2      /* a fill value is so many times as remote as any other in its column */
#define LONE_BREAK 30     /* and so many times, if it comes only once */
#define FILL_REPEATS 3    /* in one column, which chance does not explain */
#define FILL_COLUMNS 0.05 /* or once each in this share of the columns */
#define FILL_RIVALS 4     /* and in so many times more than come near it with other values */
#define MOST_LEVELS 20    /* a column with no more distinct values holds prices or grades */

typedef struct code {
    double value;
    uint8_t *counts; /* per column, up to FILL_REPEATS */
} code;

typedef struct finder {
    retino_context *context;
    rt_arena scratch;
    const retino_moments *moments;
    const void *const *rows;
    const rt_body *bodies;
    double *reach; /* per column: the greatest remoteness of a sampled value that is no code */
    int count;
    code codes[MOST_CODES];
} finder;

static void count_code(finder *self, int64_t column, double value, bool is_sampled) {
    code *own = self->codes;
    while (own < self->codes + self->count && own->value != value)
        own++;
    if (own == self->codes + MOST_CODES)
        return;
    if (own == self->codes + self->count) {
        *own =
            (code){value, RT_NEW(self->context, &self->scratch, uint8_t, self->moments->columns)};
        if (!own->counts)
            return;
        self->count++;
    }
    own->counts[column] += own->counts[column] < (is_sampled ? FILL_REPEATS : 1);
}

static void tally(finder *self, double *line) {
    const retino_moments *moments = self->moments;
    for (int64_t row = 0; row < moments->sample.count; row++) {
        rt_to_doubles(moments->type, self->rows[row], moments->columns, line);
        for (int64_t column = 0; column < moments->columns; column++) {
            double remoteness = rt_remoteness(self->bodies[column], line[column]);
            if (remoteness >= LEAST_FILL && rt_is_fill_code(line[column]))
                count_code(self, column, line[column], true);
            else
                self->reach[column] = RT_MAX(remoteness, self->reach[column]);
        }
    }
    /* The ends are those of all the rows. */
    for (int64_t column = 0; column < moments->columns; column++) {
        double ends[] = {moments->minimum[column], moments->maximum[column]};
        for (int end = 0; end < 2 && ends[0] < ends[1]; end++)
            if (rt_is_fill_code(ends[end]))
                count_code(self, column, ends[end], false);
    }
}

static bool is_apart(const finder *self, const code *own, int64_t column, double times) {
    return own->counts[column] > 0 && rt_remoteness(self->bodies[column], own->value) >=
                                          fmax(RT_LEAST_REMOTE, times * self->reach[column]);
}

typedef enum standing {
    ORDINARY,
    LONE,
    RECURRING
} standing;

/* A fill value stands apart in most of the columns that hold it. A signal that is clipped at such a
 * code comes close to it too. */
static standing judge_standing(const finder *self, const code *own) {
    int64_t columns = self->moments->columns;
    double holders = 0, apart = 0, remoteness = 0, rivals = 0;
    bool repeats = false, is_lone = false;
    for (int64_t column = 0; column < columns; column++) {
        if (own->counts[column] == 0)
            continue;
        holders++;
        remoteness += rt_remoteness(self->bodies[column], own->value);
        apart += is_apart(self, own, column, FILL_BREAK);
        repeats |= is_apart(self, own, column, FILL_BREAK) && own->counts[column] == FILL_REPEATS;
        is_lone |= is_apart(self, own, column, LONE_BREAK);
    }
    for (int64_t column = 0; column < columns; column++)
        rivals += self->reach[column] > remoteness / holders / FILL_BREAK;
    if (2 * apart <= holders)
        return ORDINARY;
    bool is_widespread =
        apart >= fmax(fmax(FILL_COLUMNS * (double)columns, 2), FILL_RIVALS * rivals);
    return repeats || is_widespread ? RECURRING : is_lone ? LONE : ORDINARY;
}

/* What a column holds beside its codes. */
typedef struct others {
    int levels; /* up to MOST_LEVELS + 1 */
    bool has_positive;
} others;

static others look_at_others(const finder *self, int64_t column) {
    const retino_moments *moments = self->moments;
    others seen = {0};
    double levels[MOST_LEVELS + 1], value;
    for (int64_t row = 0; row < moments->sample.count; row++) {
        rt_to_doubles(moments->type,
                      (const char *)self->rows[row] + column * retino_type_size(moments->type), 1,
                      &value);
        if (isnan(value) || rt_is_fill_code(value))
            continue;
        seen.has_positive |= value > 0;
        int level = 0;
        while (level < seen.levels && levels[level] != value)
            level++;
        if (level == seen.levels && level <= MOST_LEVELS)
            levels[seen.levels++] = value;
    }
    return seen;
}

/* The ends of a type's range are no readings. A row of nines may be a price, a count or a debt,
 * unless it is negative among positive values, or two columns of measurements both hold it. Gives a
 * column in which it may be real, or -1. */
static int64_t find_doubt(const finder *self, const code *own) {
    double size = fabs(own->value);
    if (size >= 0x1p31 || (size >= INT16_MAX && size <= UINT16_MAX))
        return -1;
    int64_t first = -1, measured = 0;
    for (int64_t column = 0; column < self->moments->columns; column++) {
        if (!is_apart(self, own, column, FILL_BREAK))
            continue;
        others seen = look_at_others(self, column);
        measured += seen.levels > MOST_LEVELS;
        if (measured == 2 || (own->value < 0 && seen.has_positive))
            return -1;
        first = first < 0 ? column : first;
    }
    return first;
}

/* The code stays a value in a column whose other values reach it. */
static void accept(const finder *self, const code *own, retino_missing *missing, uint8_t *marks) {
    const retino_moments *moments = self->moments;
    for (int64_t column = 0; column < moments->columns; column++) {
        bool holds_nothing_else =
            moments->minimum[column] == own->value && moments->maximum[column] == own->value;
        if (holds_nothing_else || moments->minimum[column] > moments->maximum[column] ||
            rt_remoteness(self->bodies[column], own->value) >=
                fmax(LEAST_FILL, self->reach[column]))
            marks[column] |= 1 << missing->count;
    }
    missing->values[missing->count++] = own->value;
    missing->columns = marks;
}

retino_status rt_find_fill_values(retino_context *context, rt_arena *arena,
                                  const retino_moments *moments, const void *const *rows,
                                  const rt_body *bodies, const rt_column_choice *choice,
                                  retino_missing *missing) {
    retino_status status;
    finder self = {context, .moments = moments, rows, bodies};
    uint8_t *marks = RT_NEW(context, arena, uint8_t, moments->columns);
    double *line = RT_NEW(context, &self.scratch, double, moments->columns);
    self.reach = RT_NEW(context, &self.scratch, double, moments->columns);
    *missing = (retino_missing){0};
    RT_TRY(arena->status);
    RT_TRY(self.scratch.status);
    tally(&self, line);
    RT_TRY(self.scratch.status);

    for (const code *own = self.codes;
         own < self.codes + self.count && missing->count < RETINO_MAX_FILL_VALUES; own++) {
        standing found = judge_standing(&self, own);
        int64_t doubt = found == ORDINARY ? -1 : find_doubt(&self, own);
        if (found == RECURRING && doubt >= 0)
            RT_TRY(RT_FAIL(
                context, RETINO_BAD_INPUT,
                "%s: %s holds %.7g, where about %.3g is usual, and that may be a real "
                "value or stand for a missing one; give --missing none if it is real, or "
                "else --missing %.7g",
                moments->name, rt_describe_chosen_column(choice, moments->column_names, doubt).text,
                own->value, bodies[doubt].centre, own->value));
        if (found != ORDINARY && doubt < 0)
            accept(&self, own, missing, marks);
    }
cleanup:
    rt_arena_free(&self.scratch);
    return status;
}
