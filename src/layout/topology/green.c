/* Green pixels touch their own kind at the corners, and so have closer partners than the others.
 * That rough choice is refined by k-means on each row's colour cast, which all pixels of a colour
 * follow.
 */
#include "layout/topology/green.h"

#include "core/types.h"
#include "layout/topology/tuning.h"

#include <string.h>

enum {
    GREEN,
    RED, /* or blue: the data cannot tell */
    BLUE,
    COLOURS
};

typedef struct colouring {
    const rt_partner_graph *usable;
    int32_t greens;
    bool is_local;
    const void **rows;
    double *line, (*score)[COLOURS];
    uint8_t *colour;
    rt_ranked *order;
} colouring;

/* A score less its mean among the partners, which takes out what depends on the place. */
static double stand_out(const colouring *self, int32_t column, int colour) {
    const rt_partners *partners = &self->usable->partners;
    double sum = 0;
    for (int i = 0; self->is_local && i < partners->length; i++)
        sum += self->score[rt_partners_of(partners, column)[i].index][colour];
    return self->score[column][colour] - sum / partners->length;
}

/* Scores each column's product with each colour's cast, and gives half the casts' squares. */
static void follow_casts(const colouring *self, double *halves) {
    const rt_correlations *columns = &self->usable->columns;
    const retino_moments *moments = columns->moments;
    double count[COLOURS] = {1e-9, 1e-9, 1e-9};
    memset(self->score, 0, sizeof *self->score * (size_t)columns->count);
    for (int32_t a = 0; a < columns->count; a++)
        count[self->colour[a]]++;
    for (int64_t row = 0; row < RT_MIN(moments->sample.count, CAST_ROWS); row++) {
        double cast[COLOURS] = {0}, brightness = 0;
        rt_to_doubles(moments->type, self->rows[row], moments->columns, self->line);
        for (int32_t a = 0; a < columns->count; a++) {
            double value = rt_standardise(columns, a, self->line);
            cast[self->colour[a]] += value / count[self->colour[a]];
            brightness += value / columns->count;
        }
        for (int colour = 0; colour < COLOURS; colour++) {
            cast[colour] -= brightness;
            halves[colour] += cast[colour] * cast[colour] / 2;
            for (int32_t a = 0; a < columns->count; a++)
                self->score[a][colour] += cast[colour] * rt_standardise(columns, a, self->line);
        }
    }
}

static void recolour(const colouring *self, const double *halves, bool keeps_green) {
    int32_t columns = self->usable->columns.count;
    for (int32_t a = 0; a < columns; a++) {
        double red = stand_out(self, a, RED), blue = stand_out(self, a, BLUE);
        double lead = stand_out(self, a, GREEN) - halves[GREEN] -
                      fmax(red - halves[RED], blue - halves[BLUE]);
        self->order[a] = (rt_ranked){keeps_green ? self->colour[a] != GREEN : -lead, a};
        self->colour[a] = red == blue ? RED + a % 2 : red > blue ? RED : BLUE;
    }
    rt_rank(self->order, columns);
    for (int32_t i = 0; i < self->greens; i++)
        self->colour[self->order[i].index] = GREEN;
}

retino_status rt_find_green(retino_context *context, const rt_partner_graph *usable, int32_t count,
                            bool uses_casts, bool *is_green) {
    retino_status status;
    rt_arena arena = {0};
    const retino_moments *moments = usable->columns.moments;
    int32_t columns = usable->columns.count;
    colouring self = {usable,
                      count,
                      uses_casts,
                      rt_row_sample_rows(context, &arena, &moments->sample),
                      RT_NEW(context, &arena, double, moments->columns),
                      rt_allocate(context, &arena, columns, COLOURS, sizeof(double)),
                      RT_NEW(context, &arena, uint8_t, columns),
                      RT_NEW(context, &arena, rt_ranked, columns)};
    RT_TRY(arena.status);
    for (int32_t a = 0; a < columns; a++) {
        const rt_ranked *partners = rt_partners_of(&usable->partners, a);
        self.score[a][GREEN] = -partners[0].cost - partners[1].cost;
    }
    recolour(&self, (double[COLOURS]){0}, false);
    for (int round = 0; uses_casts && moments->sample.count > 0 && round < 2 * CAST_ROUNDS;
         round++) {
        double halves[COLOURS] = {0};
        RT_TRY(rt_poll(context));
        follow_casts(&self, halves);
        recolour(&self, halves, round < CAST_ROUNDS);
    }
    for (int32_t a = 0; a < columns; a++)
        is_green[a] = self.colour[a] == GREEN;
cleanup:
    rt_arena_free(&arena);
    return status;
}
