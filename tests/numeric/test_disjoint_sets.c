#include "support.h"

#include "numeric/disjoint_sets.h"

enum {
    MEMBERS = 40
};

/* The plain way: every member has a label and a sign, and a join rewrites those of one set. */
typedef struct labelling {
    int32_t label[MEMBERS];
    bool is_negative[MEMBERS];
} labelling;

static int32_t count_label(const labelling *plain, int32_t label) {
    int32_t count = 0;
    for (int32_t i = 0; i < MEMBERS; i++)
        count += plain->label[i] == label;
    return count;
}

static bool join_plainly(labelling *plain, int32_t a, int32_t b, bool are_opposed, int largest) {
    int32_t kept = plain->label[a], gone = plain->label[b];
    if (kept == gone || count_label(plain, kept) + count_label(plain, gone) > largest)
        return false;
    bool flips = (plain->is_negative[a] != plain->is_negative[b]) != are_opposed;
    for (int32_t i = 0; i < MEMBERS; i++) {
        if (plain->label[i] == gone) {
            plain->label[i] = kept;
            plain->is_negative[i] ^= flips;
        }
    }
    return true;
}

static void assert_same_sets(const rt_disjoint_sets *sets, const labelling *plain) {
    int32_t count = 0;
    for (int32_t a = 0; a < MEMBERS; a++) {
        int32_t root = rt_set_of(sets, a);
        count += plain->label[a] == a;
        assert_int_equal(sets->size[root], count_label(plain, plain->label[a]));
        assert_int_equal(rt_opposes_root(sets, a),
                         plain->is_negative[a] != plain->is_negative[root]);
        for (int32_t b = 0; b < a; b++)
            assert_int_equal(root == rt_set_of(sets, b), plain->label[a] == plain->label[b]);
    }
    assert_int_equal(sets->count, count);
}

CASE(joins_agree_with_relabelling_every_member) {
    const int limits[] = {MEMBERS, 1, 3, 11};
    rt_disjoint_sets sets;
    assert_ok(rt_new_disjoint_sets(context, &arena, MEMBERS, &sets));
    for (int i = 0; i < RT_COUNT_OF(limits); i++) {
        labelling plain = {{0}, {false}};
        for (int32_t member = 0; member < MEMBERS; member++)
            plain.label[member] = member;
        for (int join = 0; join < 3 * MEMBERS; join++) {
            int32_t a = rt_random_below(&dice, MEMBERS), b = rt_random_below(&dice, MEMBERS);
            bool are_opposed = rt_random_below(&dice, 2);
            assert_int_equal(rt_join_sets(&sets, a, b, are_opposed, limits[i]),
                             join_plainly(&plain, a, b, are_opposed, limits[i]));
            assert_same_sets(&sets, &plain);
        }
        rt_separate_sets(&sets);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {TEST(joins_agree_with_relabelling_every_member)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
