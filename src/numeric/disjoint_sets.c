#include "numeric/disjoint_sets.h"

retino_status rt_new_disjoint_sets(retino_context *context, rt_arena *arena, int32_t members,
                                   rt_disjoint_sets *sets) {
    *sets = (rt_disjoint_sets){.members = members,
                               .parent = RT_NEW(context, arena, int32_t, members),
                               .size = RT_NEW(context, arena, int32_t, members),
                               .opposes_parent = RT_NEW(context, arena, bool, members)};
    RT_CHECK(arena->status);
    rt_separate_sets(sets);
    return RETINO_OK;
}

void rt_separate_sets(rt_disjoint_sets *sets) {
    sets->count = sets->members;
    for (int32_t member = 0; member < sets->members; member++) {
        sets->parent[member] = member;
        sets->size[member] = 1;
        sets->opposes_parent[member] = false;
    }
}

int32_t rt_set_of(const rt_disjoint_sets *sets, int32_t member) {
    while (sets->parent[member] != member)
        member = sets->parent[member];
    return member;
}

bool rt_opposes_root(const rt_disjoint_sets *sets, int32_t member) {
    bool opposes = false;
    for (; sets->parent[member] != member; member = sets->parent[member])
        opposes ^= sets->opposes_parent[member];
    return opposes;
}

bool rt_join_sets(rt_disjoint_sets *sets, int32_t a, int32_t b, bool are_opposed, int64_t largest) {
    int32_t first = rt_set_of(sets, a), second = rt_set_of(sets, b);
    if (first == second || sets->size[first] + sets->size[second] > largest)
        return false;
    int32_t root = sets->size[first] >= sets->size[second] ? first : second;
    int32_t child = first + second - root;
    sets->opposes_parent[child] = are_opposed ^ rt_opposes_root(sets, a) ^ rt_opposes_root(sets, b);
    sets->parent[child] = root;
    sets->size[root] += sets->size[child];
    sets->count--;
    return true;
}
