#include "base/diff.h"
#include "golden/rename.h"
#include "tests/support/test.h"

static bool same(const char *old, const char *fresh) {
    g_autofree char *renamed = rename_to_match(old, fresh);
    return g_str_equal(old, renamed);
}

static const struct {
    const char *old;
    const char *fresh;
    bool is_same;
} pairs[] = {
    {"f:\n    jmp BB2\nBB2:\n    ret\n", "f:\n    jmp BB1\nBB1:\n    ret\n", true},
    {"f\n    br label %BB7\nBB7:\n    %gep4 = getelementptr i8\n    %call9 = tail call @g(%gep4)\n",
     "f\n    br label %BB1\nBB1:\n    %gep1 = getelementptr i8\n    %call1 = tail call @g(%gep1)\n",
     true},
    {"f\n    @%p ex2.f32 %ex2_5, 1\n", "f\n    @%p ex2.f32 %ex2_1, 1\n", true},
    {"f\n    !tbaa2 = !{}\n    load !tbaa2\n", "f\n    !tbaa1 = !{}\n    load !tbaa1\n", true},
    {"f\n    ld %ld2\n\ng\n    ld %ld3\n", "f\n    ld %ld1\n\ng\n    ld %ld1\n", true},
    {"f:\n    rol %r8\n", "f:\n    rol %r9\n", false},
    {"f\n    mov.u32 %mov1, %envreg1\n", "f\n    mov.u32 %mov1, %envreg2\n", false},
    {"f\n    %x1 = OpVariable\n", "f\n    %x2 = OpVariable\n", false},
    {"f\n    ld %ld1, \"%ld1\"\n", "f\n    ld %ld2, \"%ld2\"\n", false},
    {"f\nBB1:\n    call @BB1\n", "f\nBB2:\n    call @BB2\n", false},
    {"f\n    ld %ld1\n    ld %ld1\n", "f\n    ld %ld1\n    ld %ld2\n", false},
    {"f\n    ld %ld1\n    ld %ld2\n", "f\n    ld %ld1\n    ld %ld1\n", false},
    {"%Undef1 = OpUndef\n\nf\n    %Undef2 = OpUndef\n    use %Undef1\n",
     "%Undef1 = OpUndef\n\nf\n    %Undef2 = OpUndef\n    use %Undef2\n", false},
    {"", "f\n    ld %ld1", false},
};

TEST_EACH(only_the_names_that_karat_gives_may_differ, pairs) {
    ck_assert(same(pairs[row].old, pairs[row].fresh) == pairs[row].is_same);
}

enum { KINDS = 3 };

typedef struct Step {
    int kind;
    int constant;
    int operands[2]; // earlier steps
} Step;

// With the names that karat gives, or with `shuffle` any others.
static const char *text_of(const Step *steps, int count, GRand *shuffle) {
    static const char *const kinds[KINDS] = {"FSub", "FDiv", "Load"};
    g_autofree int *numbers = g_new(int, count);
    int next[KINDS] = {0};
    for (int i = 0; i < count; i++)
        numbers[i] = shuffle ? i + 1 : ++next[steps[i].kind];
    for (int i = count - 1; shuffle && i > 0; i--) {
        const int other = g_rand_int_range(shuffle, 0, i + 1);
        const int number = numbers[other];
        numbers[other] = numbers[i];
        numbers[i] = number;
    }
    GString *text = g_string_new("OpCapability Shader\n\n%main = OpFunction\n");
    for (int i = 0; i < count; i++) {
        const char *kind = kinds[steps[i].kind];
        g_string_append_printf(text, "    %%%s%d = Op%s %%int_%d", kind, numbers[i], kind,
                               steps[i].constant);
        for (int j = 0; i > 0 && j < 2; j++)
            g_string_append_printf(text, " %%%s%d", kinds[steps[steps[i].operands[j]].kind],
                                   numbers[steps[i].operands[j]]);
        g_string_append_c(text, '\n');
    }
    return keep(g_string_free(text, FALSE));
}

static Step *random_steps(GRand *random, int count, int constants) {
    enum { REACH = 8 };
    Step *steps = g_new0(Step, count + 1);
    for (int i = 0; i < count; i++) {
        steps[i].kind = g_rand_int_range(random, 0, KINDS);
        steps[i].constant = g_rand_int_range(random, 0, constants);
        for (int j = 0; i > 0 && j < 2; j++)
            steps[i].operands[j] = g_rand_int_range(random, MAX(0, i - REACH), i);
    }
    return steps;
}

TEST(any_renaming_is_the_same_and_any_swap_of_operands_is_not) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int swaps = 0;
    for (int trial = 0; trial < 500; trial++) {
        const int count = g_rand_int_range(random, 3, 40);
        g_autofree Step *steps = random_steps(random, count, 1 + trial % 3);
        const char *golden = text_of(steps, count, random);
        ck_assert(same(golden, text_of(steps, count, NULL)));
        int *operands = steps[g_rand_int_range(random, 2, count)].operands;
        const int first = operands[0];
        operands[0] = operands[1];
        operands[1] = first;
        swaps += operands[0] != operands[1];
        const char *fresh = text_of(steps, count, NULL);
        const char *updated = keep(rename_to_match(golden, fresh));
        ck_assert(g_str_equal(golden, updated) == (operands[0] == operands[1]));
        ck_assert(same(updated, fresh) && same(fresh, updated));
    }
    ck_assert_int_gt(swaps, 300);
}

static const int sizes[] = {10, 100, 1000, 100000};

TEST_EACH(one_more_instruction_changes_few_lines, sizes) {
    const int count = sizes[row];
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)row);
    g_autofree Step *steps = random_steps(random, count, 1);
    const char *golden = text_of(steps, count, NULL);
    const int place = count / 4;
    memmove(&steps[place + 1], &steps[place], (size_t)(count - place) * sizeof *steps);
    for (int i = place + 1; i <= count; i++)
        for (int j = 0; j < 2; j++)
            steps[i].operands[j] += steps[i].operands[j] >= place;
    steps[place + 1].operands[0] = place;
    const char *updated = keep(rename_to_match(golden, text_of(steps, count + 1, NULL)));
    const char *diff = keep(diff_unified(golden, updated, 0));
    ck_assert_msg(count_of(diff, "\n+") + count_of(diff, "\n-") < 12, "%.2000s", diff);
}
