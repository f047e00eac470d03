#include "passes/variable_blame.h"

#include "model/liveness.h"
#include "passes/history.h"

struct VariableBlame {
    Observer observer;
    const char *name;
    History *history;
    GPtrArray *followed;
    uint32_t passes;
    bool in_machine_code;
};

static void followed_free(void *data) {
    FollowedVariable *followed = data;
    g_free(followed->function);
    g_free(followed->path);
    g_free(followed->location);
    g_hash_table_unref(followed->holders);
    g_free(followed);
}

static const char *function_of(const Variable *variable) {
    const Scope *function = scope_function(variable->scope);
    return function ? function->name : NULL;
}

// Machine code says only the line, and some compilers give every parameter line 0.
bool followed_variable_is(const FollowedVariable *followed, const Variable *variable) {
    return followed->line == variable->declared.line &&
           (followed->line != 0 || g_strcmp0(followed->function, function_of(variable)) == 0);
}

static FollowedVariable *follow(VariableBlame *blame, const Variable *variable) {
    for (guint i = 0; i < blame->followed->len; i++)
        if (followed_variable_is(blame->followed->pdata[i], variable))
            return blame->followed->pdata[i];
    FollowedVariable *followed = g_new(FollowedVariable, 1);
    *followed = (FollowedVariable){
        g_strdup(function_of(variable)),
        g_strdup(variable->declared.file ? variable->declared.file->path : NULL),
        variable->declared.line,
        .holders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    g_ptr_array_add(blame->followed, followed);
    return followed;
}

// A global is held by "", the module.
static void forget_what_was_read(const FollowedVariable *followed, const Step *step, bool whole) {
    for (guint i = 0; i < step->changes->len; i++) {
        const FunctionChange *change = &g_array_index(step->changes, FunctionChange, i);
        if (change->before)
            g_hash_table_remove(followed->holders, change->before->symbol);
    }
    for (guint i = 0; i < step->program->functions->len; i++)
        g_hash_table_remove(followed->holders,
                            ((const Function *)step->program->functions->pdata[i])->symbol);
    if (whole)
        g_hash_table_remove(followed->holders, "");
}

static void note_locations(FollowedVariable *followed, const Variable *variable) {
    for (guint i = 0; i < variable->ranges->len; i++) {
        const LiveRange *range = &g_array_index(variable->ranges, LiveRange, i);
        g_hash_table_add(followed->holders,
                         g_strdup(range->function ? range->function->symbol : ""));
        g_free(followed->location);
        followed->location = live_range_text(range);
        followed->pass = NULL;
    }
}

static void on_pass(void *data, const PassEvent *event) {
    VariableBlame *blame = data;
    blame->passes += event->code || event->machine;
    const Step *step = history_advance(blame->history, event);
    // Once a function is machine code, a tool may still print the IR that it came from.
    blame->in_machine_code |= event->machine != NULL;
    if (!step->program || (blame->in_machine_code && !event->function))
        return;
    for (guint i = 0; i < blame->followed->len; i++)
        forget_what_was_read(blame->followed->pdata[i], step, !event->function);
    for (guint i = 0; i < step->program->variables->len; i++) {
        const Variable *variable = step->program->variables->pdata[i];
        if (g_str_equal(variable->name, blame->name))
            note_locations(follow(blame, variable), variable);
    }
    for (guint i = 0; i < blame->followed->len; i++) {
        FollowedVariable *followed = blame->followed->pdata[i];
        if (followed->pass || g_hash_table_size(followed->holders) > 0)
            continue;
        followed->pass = g_intern_string(event->name);
        followed->stage = event->stage;
        followed->lost_at = blame->passes;
    }
}

VariableBlame *variable_blame_new(const char *name) {
    VariableBlame *blame = g_new(VariableBlame, 1);
    *blame = (VariableBlame){
        .observer = {.pass = on_pass, .data = blame, .reads_code = true},
        .name = name,
        .history = history_new(true),
        .followed = g_ptr_array_new_with_free_func(followed_free),
    };
    return blame;
}

void variable_blame_free(VariableBlame *blame) {
    history_free(blame->history);
    g_ptr_array_unref(blame->followed);
    g_free(blame);
}

const Observer *variable_blame_observer(VariableBlame *blame) {
    return &blame->observer;
}

const GPtrArray *variable_blame_all(const VariableBlame *blame) {
    return blame->followed;
}
