/* Swaps cannot slide a whole region along by one site. Graduated assignment (Gold and Rangarajan,
 * 1996) can: each column is spread over the sites near it, and the spread is slowly frozen. A step
 * takes about 600 products per column. */
#ifndef RT_LAYOUT_SITE_SEARCH_GRADUATED_ASSIGNMENT_H
#define RT_LAYOUT_SITE_SEARCH_GRADUATED_ASSIGNMENT_H

#include "layout/site_search/site_assignment.h"

/* One thread's scratch space. */
typedef struct rt_graduation rt_graduation;

retino_status rt_new_graduation(retino_context *context, rt_arena *arena, const rt_judge *judge,
                                rt_graduation **scratch);

/* Ends with a few sweeps of swaps. The score may come out lower than it was. */
void rt_graduate_assignment(retino_context *context, int worker, rt_graduation *scratch,
                            rt_site_assignment *state, int steps);

#endif
