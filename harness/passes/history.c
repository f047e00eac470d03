#include "passes/history.h"

#include <llvm-c/Core.h>

#include "base/files.h"
#include "base/text.h"
#include "bridge/modules.h"

typedef struct Unit {
    Program **owner; // counted, since the functions of one program are replaced one by one
    const Function *function;
    bool is_machine_code;
} Unit;

struct History {
    GHashTable *units;  // by symbol
    GPtrArray *retired; // of Unit: those that the last step replaced
    char *preamble;
    char *old_preamble;
    Step step;
    Program **read; // the step's program
    bool with_variables;
};

static void owner_clear(void *owner) {
    program_free(*(Program **)owner);
}

static void unit_free(void *data) {
    Unit *unit = data;
    g_rc_box_release_full(unit->owner, owner_clear);
    g_free(unit);
}

static void owner_release(Program **owner) {
    g_rc_box_release_full(owner, owner_clear);
}

History *history_new(bool with_variables) {
    History *history = g_new(History, 1);
    *history = (History){
        .with_variables = with_variables,
        .units = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, unit_free),
        .retired = g_ptr_array_new_with_free_func(unit_free),
        .preamble = g_strdup(""),
        .step = {.changes = g_array_new(FALSE, FALSE, sizeof(FunctionChange))},
    };
    return history;
}

void history_free(History *history) {
    g_hash_table_unref(history->units);
    g_clear_pointer(&history->read, owner_release);
    g_ptr_array_unref(history->retired);
    g_array_unref(history->step.changes);
    g_free(history->preamble);
    g_free(history->old_preamble);
    g_free(history);
}

// Printing a whole module after each pass over each function would take quadratic time. NULL if the
// event's module will do.
static LLVMModuleRef isolate(const PassEvent *event) {
    LLVMModuleRef module = event->code->module;
    LLVMValueRef wanted =
        module && event->function ? LLVMGetNamedFunction(module, event->function) : NULL;
    for (LLVMValueRef at = wanted ? LLVMGetFirstFunction(module) : NULL; at;
         at = LLVMGetNextFunction(at))
        if (at != wanted && !LLVMIsDeclaration(at))
            return bridge_isolate_function(wanted);
    return NULL;
}

// An external compiler's dump is read as a program if it is one, and else taken as it is.
static Program *read_dump(const Artifact *dump) {
    const Artifact known = {format_detect(dump->bytes, NULL), dump->bytes, .skip_validation = true};
    Program *program =
        known.format && !known.format->is_source ? artifact_read(&known, NULL) : NULL;
    if (!program) {
        program = program_new("dump");
        g_string_append_len(program->preamble, g_bytes_get_data(dump->bytes, NULL),
                            (gssize)g_bytes_get_size(dump->bytes));
    }
    return program;
}

static Program *read_event(const PassEvent *event, bool with_variables) {
    if (event->machine)
        return event->read_machine(event);
    if (!event->code->format)
        return read_dump(event->code);
    Artifact code = *event->code;
    LLVMModuleRef isolated = isolate(event);
    code.module = isolated ? isolated : code.module;
    code.skip_validation = true;
    code.skip_variables = !with_variables;
    Program *program = artifact_read(&code, NULL);
    if (isolated)
        LLVMDisposeModule(isolated);
    return program;
}

static bool same_place(const Frame *left, const Frame *right) {
    for (; left && right; left = left->caller, right = right->caller)
        if (left->line != right->line || left->column != right->column ||
            !g_str_equal(left->file->path, right->file->path))
            return false;
    return left == right;
}

static bool same_function(const Function *left, const Function *right) {
    if (left->instructions->len != right->instructions->len ||
        g_strcmp0(left->heading, right->heading) != 0)
        return false;
    for (guint i = 0; i < left->instructions->len; i++) {
        const Instruction *first = function_instruction(left, i);
        const Instruction *second = function_instruction(right, i);
        if (!g_str_equal(first->text, second->text) ||
            g_strcmp0(first->label, second->label) != 0 || !same_place(first->frame, second->frame))
            return false;
    }
    return true;
}

// `unit` is NULL for a function that is gone.
static void replace(History *history, const char *symbol, Unit *unit) {
    void *key = NULL;
    void *found = NULL;
    g_hash_table_steal_extended(history->units, symbol, &key, &found);
    Unit *old = found;
    const FunctionChange change = {old ? old->function : NULL, unit ? unit->function : NULL};
    if (!old || !unit || !same_function(old->function, unit->function))
        g_array_append_val(history->step.changes, change);
    if (old)
        g_ptr_array_add(history->retired, old);
    if (unit) {
        history->step.selects_instructions |= unit->is_machine_code && old && !old->is_machine_code;
        g_hash_table_insert(history->units, g_strdup(symbol), unit);
    }
    g_free(key);
}

// The inliner leaves a function that it has used up as one `unreachable`, for a while.
static bool is_alive(LLVMModuleRef module, const char *symbol) {
    LLVMValueRef function = LLVMGetNamedFunction(module, symbol);
    return function && !LLVMIsDeclaration(function) &&
           (LLVMGetLinkage(function) == LLVMExternalLinkage || LLVMGetFirstUse(function) ||
            !LLVMIsAUnreachableInst(LLVMGetFirstInstruction(LLVMGetFirstBasicBlock(function))));
}

// A pass over one function may drop others, as the inliner does.
static void drop_missing(History *history, const PassEvent *event, GHashTable *present) {
    g_autoptr(GPtrArray) gone = strings_new();
    GHashTableIter units;
    g_hash_table_iter_init(&units, history->units);
    for (void *symbol, *unit; g_hash_table_iter_next(&units, &symbol, &unit);) {
        if (event->function ? !is_alive(event->code->module, symbol)
                            : !g_hash_table_contains(present, symbol))
            g_ptr_array_add(gone, g_strdup(symbol));
    }
    strings_sort(gone);
    for (guint i = 0; i < gone->len; i++)
        replace(history, gone->pdata[i], NULL);
}

// Declarations come and go with the calls that need them, which the functions show.
static void take_preamble(History *history, const Program *program) {
    GString *kept = g_string_new(NULL);
    for (const char *line = program->preamble->str; *line;) {
        const char *end = strchrnul(line, '\n');
        if (program->functions->len == 0 || !g_str_has_prefix(line, "declare "))
            g_string_append_c(g_string_append_len(kept, line, end - line), '\n');
        line = end + (*end == '\n');
    }
    history->old_preamble = history->preamble;
    history->step.preamble_after = history->preamble = g_string_free(kept, FALSE);
}

static void take_program(History *history, const PassEvent *event, Program *program) {
    Program **owner = g_rc_box_new(Program *);
    *owner = program;
    const Format *format = event->machine ? NULL : event->code->format;
    g_autoptr(GHashTable) present = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < program->functions->len; i++) {
        const Function *function = program->functions->pdata[i];
        char *symbol = g_strdup(function->symbol);
        if (g_hash_table_contains(present, symbol)) { // an overload, in a format with no symbols
            g_free(symbol);
            symbol = g_strdup_printf("%s#%u", function->symbol, i);
        }
        g_hash_table_add(present, symbol);
        const Unit *old = g_hash_table_lookup(history->units, symbol);
        if (old && old->is_machine_code && format && format->needs_back_end)
            continue;
        const Unit unit = {g_rc_box_acquire(owner), function, event->machine != NULL};
        replace(history, symbol, g_memdup2(&unit, sizeof unit));
    }
    if (!event->machine)
        drop_missing(history, event, present);
    if (!event->function)
        take_preamble(history, program);
    history->read = owner;
    history->step.program = program;
}

const Step *history_advance(History *history, const PassEvent *event) {
    g_ptr_array_set_size(history->retired, 0);
    g_clear_pointer(&history->read, owner_release);
    g_clear_pointer(&history->old_preamble, g_free);
    history->step = (Step){.changes = g_array_set_size(history->step.changes, 0),
                           .preamble_before = history->preamble,
                           .preamble_after = history->preamble};
    const Unit *unit =
        event->function ? g_hash_table_lookup(history->units, event->function) : NULL;
    const bool counts = event->machine || (event->code && !(unit && unit->is_machine_code));
    Program *program =
        counts && !event->unchanged ? read_event(event, history->with_variables) : NULL;
    if (program)
        take_program(history, event, program);
    return &history->step;
}

bool step_changed_anything(const Step *step) {
    return step->changes->len > 0 || !g_str_equal(step->preamble_before, step->preamble_after);
}

static GBytes *machine_text(const PassEvent *event) {
    g_autoptr(Program) program = event->read_machine(event);
    GString *text = g_string_new(event->function);
    g_string_append(text, ":\n");
    for (Cursor at = {.program = program}; cursor_next(&at);) {
        if (at.instruction->label)
            g_string_append_printf(text, "%s\n", at.instruction->label);
        g_string_append_printf(text, "    %s", at.instruction->text);
        for (const Frame *frame = at.instruction->frame; frame; frame = frame->caller) {
            const char *name = path_name(frame->file->path);
            g_string_append_printf(text, " %c %s:%u:%u", frame == at.instruction->frame ? ';' : '<',
                                   name, frame->line, frame->column);
        }
        g_string_append_c(text, '\n');
    }
    return g_string_free_to_bytes(text);
}

static GBytes *llvm_text(const PassEvent *event) {
    LLVMModuleRef isolated = isolate(event);
    char *text = LLVMPrintModuleToString(isolated ? isolated : event->code->module);
    if (isolated)
        LLVMDisposeModule(isolated);
    return g_bytes_new_with_free_func(text, strlen(text), (GDestroyNotify)LLVMDisposeMessage, text);
}

GBytes *pass_event_text(const PassEvent *event, const char **extension) {
    const Artifact *code = event->code;
    *extension = !code ? "mir" : code->format ? code->format->extension : "txt";
    if (!code)
        return event->machine ? machine_text(event) : NULL;
    if (code->module)
        return llvm_text(event);
    GBytes *text = code->format && code->format->print ? code->format->print(code) : NULL;
    *extension = text ? code->format->printed_extension : *extension;
    return text ? text : g_bytes_ref(code->bytes);
}
