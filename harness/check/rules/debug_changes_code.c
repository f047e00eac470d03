// `debug-changes-code`: code or bindings differ from the same case at `debug: none`.
#include "base/diff.h"
#include "check/rules/context.h"

// Names are debug info, and may differ.
static bool same_argument(const Argument *left, const Argument *right) {
    return left->kind == right->kind && left->set == right->set && left->binding == right->binding;
}

static guint count_bindings(const Kernel *kernel) {
    guint count = 0;
    for (guint i = 0; i < kernel->arguments->len; i++) {
        const ArgumentKind kind = ((const Argument *)kernel->arguments->pdata[i])->kind;
        count += kind == ARGUMENT_BUFFER || kind == ARGUMENT_IMAGE;
    }
    return count;
}

static bool check_kernel(RuleContext *context, const Kernel *kernel, const Kernel *plain) {
    if (count_bindings(kernel) != count_bindings(plain))
        return rule_report(context, (Place){0},
                           "debug info changes the bindings of '%s' from %u to %u", kernel->name,
                           count_bindings(plain), count_bindings(kernel));
    bool same = kernel->arguments->len == plain->arguments->len;
    for (guint i = 0; same && i < kernel->arguments->len; i++)
        same = same_argument(kernel->arguments->pdata[i], plain->arguments->pdata[i]);
    return !same && rule_report(context, (Place){0}, "debug info changes the arguments of '%s'",
                                kernel->name);
}

static void append_diff(Finding *finding, const char *before, const char *after) {
    enum { CONTEXT_LINES = 1, MOST_LINES = 16 };
    g_autofree char *diff = diff_unified(before, after, CONTEXT_LINES);
    g_auto(GStrv) lines = g_strsplit(g_strchomp(diff), "\n", MOST_LINES + 1);
    finding_append(finding, "from `debug: none` to this case:");
    for (size_t i = 0; lines[i]; i++)
        finding_append(finding, "%s", i < MOST_LINES ? lines[i] : "...");
}

// SPIR-V lists a function's variables first, in any order, and keeps an unused one that debug info
// describes. Neither changes what runs.
static char *code_without_variables(const Program *program) {
    GString *code = g_string_new(program->preamble->str);
    for (guint i = 0; i < program->functions->len; i++) {
        Function function = *(const Function *)program->functions->pdata[i];
        g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(Instruction));
        for (guint j = 0; j < function.instructions->len; j++) {
            Instruction instruction = *function_instruction(&function, j);
            // The label of the first block may be on one of them.
            instruction.label = kept->len == 0 ? NULL : instruction.label;
            if (g_strcmp0(instruction.mnemonic, "OpVariable") != 0)
                g_array_append_val(kept, instruction);
        }
        function.instructions = kept;
        function_append_code(&function, code);
    }
    return g_string_free(code, FALSE);
}

void rule_debug_changes_code(RuleContext *context) {
    const Program *plain = context->input->undebugged;
    if (!plain)
        return;
    bool reported = false;
    for (guint i = 0; i < context->program->kernels->len; i++) {
        const Kernel *kernel = context->program->kernels->pdata[i];
        const Kernel *twin = kernels_find(plain->kernels, kernel->name);
        reported |= twin && check_kernel(context, kernel, twin);
    }
    // Other bindings mean other code: that is one fault.
    if (reported)
        return;
    g_autofree char *before = code_without_variables(plain);
    g_autofree char *after = code_without_variables(context->program);
    if (!g_str_equal(before, after))
        append_diff(rule_report(context, (Place){0}, "debug info changes the code"), before, after);
}
