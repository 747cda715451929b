/* Labels as columns: one for each value, named "label=value", which is 1 in the rows that have that
 * value and 0 in the others. They come after the table's own. */
#ifndef RT_LAYOUT_COLUMNS_CATEGORIES_H
#define RT_LAYOUT_COLUMNS_CATEGORIES_H

#include "core/source.h"

typedef struct rt_categories {
    int64_t count;
    const char *const *texts; /* for each column its label's name and its value, in sorted order */
} rt_categories;

/* Reads the source for the values of the labels in `list`, and goes back to where it was. */
retino_status rt_find_categories(retino_context *context, rt_arena *arena, retino_source *source,
                                 const char *list, rt_categories *categories);

/* Borrows the input and the categories. Gives NULL where there is nothing to add. With
 * `allows_absent`, the columns of a label that the input lacks are gaps. */
retino_status rt_categorised_source(retino_context *context, retino_source *input,
                                    const rt_categories *categories, bool allows_absent,
                                    retino_source **source);

#endif
