/* Columns go on sites as one graph is matched with another. Each column is tied to its strongest
 * partners and each site is close to its nearest, by the same rule, and a layout is best where the
 * two sets of weights differ least in the sum of squares.
 *
 * Each view gives its own ties, and each way of measuring distance its own closeness. The judge
 * mixes both in the proportions that suit a layout best, so layouts from any view compare fairly.
 */
#ifndef RT_LAYOUT_SITE_SEARCH_JUDGE_H
#define RT_LAYOUT_SITE_SEARCH_JUDGE_H

#include "layout/search/assignment.h"
#include "layout/site_search/parts.h"
#include "layout/views/evidence.h"

#define RT_MOST_MIXED (RT_MOST_VIEWS + 1)

/* Graphs on the same vertices. In each, the squares of a vertex's weights add up to 1 on average.
 */
typedef struct rt_mixture {
    int count;
    rt_graph graphs[RT_MOST_MIXED];
    double cosines[RT_MOST_MIXED][RT_MOST_MIXED], shares[RT_MOST_MIXED];
    int clearest; /* the graph that suited the latest layout best by itself */
} rt_mixture;

typedef struct rt_judge {
    rt_arena *arena;
    const rt_sites *sites;
    const rt_partner_graph *usable; /* the columns, in the plain view */
    rt_array_parts array;     /* where its parts are layers, no site is close to another layer's */
    rt_mixture views;         /* the plain one, and then those of the evidence */
    rt_mixture metrics;       /* plain distance comes first */
    rt_graph ties, closeness; /* the two as they are mixed now */
    float *toll;  /* per site, for taking it while others are vacant; 0 but in a trial */
    float *field; /* scratch, per site; all 0 between calls */
} rt_judge;

/* It starts with the plain view alone. */
retino_status rt_new_judge(retino_context *context, rt_arena *arena, const rt_partner_graph *usable,
                           const rt_sites *sites, rt_judge *judge);

/* Gathers the evidence, which covers at least the judge's columns, and takes in its views. */
retino_status rt_add_views(retino_context *context, rt_evidence *evidence, rt_judge *judge);

/* Judges by one view and by plain distance. */
void rt_judge_by_view(rt_judge *judge, int view);

/* Mixes the views and the metrics to suit a layout. */
void rt_fit_judge(rt_judge *judge, const int32_t *site_of);

/* The view that suited that layout best by itself. */
rt_view rt_clearest_view(const rt_judge *judge, const rt_evidence *evidence);

static inline bool rt_has_spare_sites(const rt_judge *judge) {
    return judge->closeness.vertices > judge->ties.vertices;
}

#endif
