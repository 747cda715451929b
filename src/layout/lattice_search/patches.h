/* A large plane is cut into patches of some hundreds of bonded columns, which are laid out side by
 * side on any number of threads. Each takes in a rim of its neighbours' columns, to be stitched by.
 */
#ifndef RT_LAYOUT_LATTICE_SEARCH_PATCHES_H
#define RT_LAYOUT_LATTICE_SEARCH_PATCHES_H

#include "layout/lattice_search/search.h"

typedef struct rt_patch_member {
    int32_t column;
    int16_t at[2];
    bool is_agreed; /* two independent runs put it there */
} rt_patch_member;

typedef struct rt_patch {
    /* The members are its own columns, then those bonded to them, and then the rest of the rim. */
    int32_t own, bonded, count, capacity;
    rt_patch_member *members;
    double agreement; /* among its own */
} rt_patch;

typedef struct rt_patches {
    const rt_lattice *lattice;
    int32_t columns, count; /* the count is 0 where the first few showed no lattice */
    rt_patch *each;
    int32_t *patch_of, *member_of; /* per column; the patch is -1 where bonds lead to none */
} rt_patches;

retino_status rt_grow_patches(retino_context *context, rt_arena *arena,
                              const rt_search_problem *problem, const rt_graph *bonds,
                              rt_patches *patches);

static inline rt_lattice_point rt_member_point(const rt_patch_member *member) {
    return (rt_lattice_point){{member->at[0], member->at[1]}};
}

#endif
