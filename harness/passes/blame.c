#include "passes/blame.h"

struct Blame {
    Observer observer;
    History *history;
    GHashTable *lines; // a set of Followed
    uint32_t passes;
    const char *breaker;
    GError *fault; // of the module as `breaker` left it
};

static guint followed_hash(const void *data) {
    const Followed *followed = data;
    return g_direct_hash(followed->line.path) * 31U + followed->line.line;
}

static gboolean followed_equal(const void *left, const void *right) {
    return source_line_equal(((const Followed *)left)->line, ((const Followed *)right)->line);
}

static void followed_free(void *data) {
    loss_clear(&((Followed *)data)->loss);
    g_free(data);
}

static void count(Blame *blame, const Function *function, int step, GHashTable *touched) {
    for (guint i = 0; function && i < function->instructions->len; i++) {
        const Instruction *instruction = function_instruction(function, i);
        if (!instruction_has_line(instruction) || instruction->ops & OP_HOUSEKEEPING)
            continue;
        const Followed key = {.line = source_line_of(instruction->frame)};
        Followed *followed = g_hash_table_lookup(blame->lines, &key);
        if (!followed)
            g_hash_table_add(blame->lines, followed = g_memdup2(&key, sizeof key));
        followed->instructions += step;
        g_hash_table_add(touched, followed);
    }
}

// A module may be invalid for a few passes and then mend, so only the last break counts.
static void validate(Blame *blame, const PassEvent *event) {
    g_autoptr(GError) fault = NULL;
    if (event->code->format->validate(event->code, &fault)) {
        g_clear_error(&blame->fault);
    } else if (!blame->fault) {
        blame->fault = g_steal_pointer(&fault);
        blame->breaker = g_intern_string(event->name);
    }
}

static void on_pass(void *data, const PassEvent *event) {
    Blame *blame = data;
    blame->passes += event->code || event->machine;
    if (event->code && event->code->format && event->code->format->validate)
        validate(blame, event);
    const Step *step = history_advance(blame->history, event);
    g_autoptr(GHashTable) touched = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < step->changes->len; i++) {
        const FunctionChange *change = &g_array_index(step->changes, FunctionChange, i);
        count(blame, change->before, -1, touched);
        count(blame, change->after, 1, touched);
    }
    GHashTableIter lines;
    g_hash_table_iter_init(&lines, touched);
    for (void *key; g_hash_table_iter_next(&lines, &key, NULL);) {
        Followed *followed = key;
        if (followed->instructions > 0)
            continue;
        loss_clear(&followed->loss);
        followed->loss = loss_of(followed->line, step);
        followed->pass = g_intern_string(event->name);
        followed->stage = event->stage;
        followed->lost_at = blame->passes;
    }
}

Blame *blame_new(void) {
    Blame *blame = g_new(Blame, 1);
    *blame = (Blame){
        .observer = {.pass = on_pass, .data = blame, .reads_code = true},
        .history = history_new(false),
        .lines = g_hash_table_new_full(followed_hash, followed_equal, followed_free, NULL),
    };
    return blame;
}

void blame_free(Blame *blame) {
    history_free(blame->history);
    g_hash_table_unref(blame->lines);
    g_clear_error(&blame->fault);
    g_free(blame);
}

const Observer *blame_observer(Blame *blame) {
    return &blame->observer;
}

// Stages may spell one file in several ways, so the spelling that lasted longest counts.
const Followed *blame_find(const Blame *blame, Locator *locator, Place line) {
    const Followed *best = NULL;
    GHashTableIter lines;
    g_hash_table_iter_init(&lines, blame->lines);
    for (void *key; g_hash_table_iter_next(&lines, &key, NULL);) {
        const Followed *followed = key;
        const Place place = locator_place(locator, &(ProgramFile){.path = followed->line.path},
                                          followed->line.line);
        if (place.source != line.source || place.line != line.line)
            continue;
        if (followed->instructions > 0)
            return followed;
        best = !best || followed->lost_at > best->lost_at ? followed : best;
    }
    return best;
}

const char *blame_breaker(const Blame *blame, const char **why) {
    *why = blame->fault ? blame->fault->message : NULL;
    return blame->fault ? blame->breaker : NULL;
}
