#include "base/inputs.h"
#include "base/turns.h"
#include "tests/support/test.h"

enum { TAKERS = 3 };

typedef struct Story {
    GString *said;
    int turns_left;
    gulong sleep_of_first;
    gint64 microseconds[TAKERS];
} Story;

// The work of index N passes its turn N + 1 times.
static void say(void *data, size_t index) {
    Story *story = data;
    g_usleep(index == 0 ? story->sleep_of_first : 0);
    for (size_t i = 0; i <= index; i++) {
        g_string_append_c(story->said, (char)('a' + index));
        turn_pass();
    }
    g_string_append_c(story->said, (char)('A' + index));
}

static bool count_turn(void *data, G_GNUC_UNUSED size_t index, G_GNUC_UNUSED gint64 microseconds) {
    return ((Story *)data)->turns_left-- > 0;
}

static const struct {
    int turns;
    gulong sleep_of_first;
    const char *said;
    bool is_clean;
} stories[] = {
    {99, 0, "abcAbcBcC", true},
    {99, 100000, "aAbcbcBcC", true},
    {4, 0, "abcA", false},
    {1, 100000, "aA", true},
};

TEST_EACH(small_work_takes_turns_until_it_is_stopped, stories) {
    g_autoptr(GString) said = g_string_new(NULL);
    Story story = {said, stories[row].turns, .sleep_of_first = stories[row].sleep_of_first};
    ck_assert(turns_run(&(Turns){TAKERS, say, count_turn, &story}, story.microseconds) ==
              stories[row].is_clean);
    ck_assert_str_eq(said->str, stories[row].said);
    for (int i = 0; i < TAKERS; i++)
        ck_assert((story.microseconds[i] >= 0) == (strchr(said->str, 'A' + i) != NULL));
    ck_assert_int_ge(story.microseconds[0], (gint64)story.sleep_of_first);
}

static void read_own_file(void *data, size_t index) {
    g_autoptr(Inputs) inputs = inputs_start();
    turn_pass();
    inputs_note_file(format("/no/file%zu", index));
    turn_pass();
    inputs_finish(inputs);
    g_autoptr(GVariant) states = g_variant_ref_sink(inputs_to_variant(inputs));
    ((const char **)data)[index] = keep(g_variant_print(states, FALSE));
}

static bool always(G_GNUC_UNUSED void *data, G_GNUC_UNUSED size_t index,
                   G_GNUC_UNUSED gint64 microseconds) {
    return true;
}

TEST(each_piece_of_work_records_its_own_inputs) {
    const char *recorded[TAKERS] = {NULL};
    gint64 microseconds[TAKERS];
    ck_assert(turns_run(&(Turns){TAKERS, read_own_file, always, (void *)recorded}, microseconds));
    for (int i = 0; i < TAKERS; i++) {
        assert_has(recorded[i], format("/no/file%d", i));
        ck_assert_uint_eq(count_of(recorded[i], "/no/file"), 1);
    }
}
