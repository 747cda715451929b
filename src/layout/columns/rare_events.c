#include "layout/columns/rare_events.h"

#include "core/types.h"

#include <retino/layout.h>

#define RARE 0.07          /* of the rows; a normal column reaches that only in thousands of rows */
#define AT_REST 0.4        /* deviations from the mean, within which 31% of normal values lie */
#define FOLLOWED 0.8       /* a correlation with a lively column that no one shared event gives */
#define RESTING_SAMPLE 200 /* rows */

/* The share of the rows that events as large as the column's largest would fill. */
static double event_rate(const rt_correlations *columns, int32_t a) {
    const retino_moments *moments = columns->moments;
    double peak = fmax(moments->maximum[columns->column[a]] - columns->mean[a],
                       columns->mean[a] - moments->minimum[columns->column[a]]);
    return 1 / (1 + pow(peak / columns->deviation[a], 2));
}

/* Chernoff's bound on a Poisson count of shared events, as the z that is about as unlikely. With
 * many events it tends to the usual correlation times the root of the rows. */
static double surprise(const rt_correlations *columns, int32_t a, rt_ranked partner) {
    double both = event_rate(columns, a) * event_rate(columns, partner.index);
    double expected = columns->shared_rows * both;
    double shared = expected - partner.cost * columns->shared_rows * sqrt(both);
    return sqrt(2 * fmax(shared * log(shared / expected) - shared + expected, 0));
}

static bool is_rare(const rt_partner_graph *varying, int32_t a) {
    return varying->columns.deviation[a] > 0 && event_rate(&varying->columns, a) < RARE;
}

static bool is_coincidence(const rt_partner_graph *varying, int32_t a) {
    const rt_correlations *columns = &varying->columns;
    const rt_ranked *partners = rt_partners_of(&varying->partners, a);
    for (int i = 0; i < varying->partners.length && -partners[i].cost >= FOLLOWED; i++)
        if (!is_rare(varying, partners[i].index))
            return false;
    return surprise(columns, a, *partners) <= rt_chance_deviations(columns);
}

/* Counts each column's sampled values that lie near its mean. */
static retino_status count_resting(retino_context *context, rt_arena *arena,
                                   const rt_correlations *columns, int64_t sampled,
                                   int32_t *resting) {
    const retino_moments *moments = columns->moments;
    const void **rows = rt_row_sample_rows(context, arena, &moments->sample);
    double *line = RT_NEW(context, arena, double, moments->columns);
    RT_CHECK(arena->status);
    for (int64_t row = 0; row < sampled; row++) {
        rt_to_doubles(moments->type, rows[row], moments->columns, line);
        for (int32_t a = 0; a < columns->count; a++)
            resting[a] += fabsf(rt_standardise(columns, a, line)) < AT_REST;
    }
    return RETINO_OK;
}

retino_status rt_mark_coincidences(retino_context *context, const rt_partner_graph *varying,
                                   uint8_t *status) {
    const rt_correlations *columns = &varying->columns;
    int32_t lead = 0;
    for (int32_t a = 0; columns->count > 1 && a < columns->count; a++)
        if (is_rare(varying, a))
            lead += is_coincidence(varying, a) ? 1 : -1;
    /* Where most such columns are related, as at the rim of MNIST, the rest probably are too. */
    if (lead <= 0)
        return RETINO_OK;
    rt_arena arena = {0};
    int64_t sampled = RT_MIN(columns->moments->sample.count, RESTING_SAMPLE);
    int32_t *resting = RT_NEW(context, &arena, int32_t, columns->count);
    retino_status counted = count_resting(context, &arena, columns, sampled, resting);
    /* A lively column with one spike has more to go by than that event. */
    for (int32_t a = 0; counted == RETINO_OK && a < columns->count; a++)
        if (2 * (int64_t)resting[a] > sampled && is_rare(varying, a) && is_coincidence(varying, a))
            status[columns->column[a]] = RETINO_COLUMN_NOISE;
    rt_arena_free(&arena);
    return counted;
}
