/* Columns to be assigned to known sites. */
#ifndef RT_LAYOUT_SITE_SEARCH_PROBLEM_H
#define RT_LAYOUT_SITE_SEARCH_PROBLEM_H

#include "layout/search/result.h"
#include "layout/site_search/judge.h"

#include <retino/layout.h>

typedef struct rt_site_problem {
    rt_judge *judge; /* which has the columns and the sites */
    rt_evidence *evidence;
    uint64_t seed;
    retino_effort effort;
    int32_t known_count;
    const int32_t *known_column, *known_site; /* anchors */
    /* A candidate from elsewhere, or NULL: each column's site, or RT_NO_SITE. */
    const int32_t *start;
    double start_agreement; /* of the independent runs that gave it */
    bool is_start_a_map;    /* which settles all that the recording leaves open */
    bool ignores_opposites; /* as the judge's columns were found */
    const int32_t
        *grown; /* one more candidate beside a map, with a site for each column; or NULL */
} rt_site_problem;

/* What the user is warned of, if a search's layout is kept. */
typedef struct rt_site_doubts {
    int32_t pieces; /* groups of columns with little between them */
    int32_t strays; /* anchors that the recording contradicts */
} rt_site_doubts;

#endif
