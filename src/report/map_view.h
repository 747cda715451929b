/* What the parts of a map's report share. */
#ifndef RT_REPORT_MAP_VIEW_H
#define RT_REPORT_MAP_VIEW_H

#include "report/frame/explorer.h"
#include "som/targets.h"
#include "som/training.h"

typedef struct rt_map_view {
    rt_report *report;
    rt_map map;
    const int64_t *hits;
    const double *heights;
    const uint8_t *colors;
    rt_chart chart;
    double *values; /* one per unit */
    /* The named rows of each unit, as a chain of row numbers from 1. */
    const char **names;
    int32_t *first, *next, named;
    int32_t *repeats; /* of each name in its unit, where it stands once */
    int64_t label;    /* the input's that names the rows */
    const char *label_name;
    rt_unit_targets targets;
    int64_t color_column; /* -1 unless --color names one */
    retino_source *assigned;
    rt_table rows; /* the first of those: each one's row, col and distance, and its labels */
} rt_map_view;

/* The class of each unit, with the share of its rows that have it. */
typedef struct rt_unit_classes {
    rt_classes classes;
    int32_t *own;
    double *shares;
} rt_unit_classes;

/* -1 for a row that has none. */
int32_t rt_unit_of_row(const rt_map_view *view, const double *found);

retino_status rt_read_map_rows(rt_map_view *view);

/* Of the named rows, or else those that the model predicts. */
retino_status rt_classify_units(rt_map_view *view, bool of_named_rows, rt_unit_classes *found);

void rt_color_units(rt_map_view *view);

retino_status rt_explore_map(rt_map_view *view);

#endif
